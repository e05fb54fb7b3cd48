//! The frame in which a recording is fitted, so that the user's origin, unit and axes do not matter.

use faer::{Mat, Side};
use glam::{DMat3, DVec3};

use super::track::Track;
use crate::numeric::median;

/// A direction with less than this share of the liveliest one's step variance holds no motion.
/// Counting it would overstate the number of equations.
const FLAT: f64 = 1e-3;

#[derive(Debug, Clone)]
pub(crate) struct Frame {
    origin: DVec3,
    /// Projects on the directions of motion, liveliest first. The unused rows are zero.
    projection: DMat3,
    /// The team's typical step, in the user's unit.
    pub unit: f64,
    pub axes: usize,
}

impl Frame {
    pub(super) fn of(tracks: &[Track]) -> Self {
        let mut spread = DMat3::ZERO;
        let mut lengths = Vec::new();
        for track in tracks {
            let (mut count, mut sum, mut moment) = (0.0, DVec3::ZERO, DMat3::ZERO);
            for step in track.steps() {
                (count, sum, moment) = (count + 1.0, sum + step, moment + outer(step));
            }
            let energy = moment.x_axis.x + moment.y_axis.y + moment.z_axis.z;
            if energy > 0.0 && energy.is_finite() {
                spread += moment - outer(sum) / count;
                lengths.push((energy / count).sqrt());
            }
        }
        let unit = if lengths.is_empty() {
            1.0
        } else {
            median(&mut lengths)
        };
        let directions = lively_directions(spread / (unit * unit));
        let row = |axis: usize| directions.get(axis).copied().unwrap_or_default();
        let first_reading = |track: &Track| {
            track
                .pieces()
                .first()
                .map(|piece| track.points[piece.start])
        };
        Self {
            origin: tracks.iter().find_map(first_reading).unwrap_or_default(),
            projection: DMat3::from_cols(row(0), row(1), row(2)).transpose(),
            unit,
            axes: directions.len(),
        }
    }

    /// A displacement in this frame, in the user's.
    pub fn restore(&self, displacement: DVec3) -> DVec3 {
        self.projection.transpose() * displacement * self.unit
    }

    /// The part of the user's `point` that this frame leaves out.
    pub(super) fn aside(&self, point: DVec3) -> DVec3 {
        point - self.origin - self.restore(self.place(point))
    }

    /// The user's x and z, as near as this frame has them. A formation turns about the second.
    pub fn east_and_up(&self) -> (DVec3, DVec3) {
        let normal = self.projection.row(0).cross(self.projection.row(1));
        let up = if self.axes == 3 {
            self.projection * DVec3::Z
        } else {
            DVec3::Z * normal.z.signum()
        };
        (
            (self.projection * DVec3::X)
                .try_normalize()
                .unwrap_or(DVec3::X),
            up,
        )
    }

    /// The user's `point` in this frame.
    pub(super) fn place(&self, point: DVec3) -> DVec3 {
        self.projection * (point - self.origin) / self.unit
    }
}

fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

fn lively_directions(spread: DMat3) -> Vec<DVec3> {
    let matrix = Mat::from_fn(3, 3, |row, column| spread.col(column)[row]);
    let Ok(eigen) = matrix.self_adjoint_eigen(Side::Lower) else {
        return DVec3::AXES.to_vec();
    };
    // The eigenvalues come in ascending order.
    let (values, vectors) = (eigen.S().column_vector(), eigen.U());
    let lively = (0..3)
        .rev()
        .filter(|&axis| axis == 2 || values[axis] >= FLAT * values[2]);
    lively
        .map(|axis| DVec3::from_array(std::array::from_fn(|row| vectors[(row, axis)])))
        .collect()
}
