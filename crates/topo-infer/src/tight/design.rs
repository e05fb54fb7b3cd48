//! The filter linearised: how its predictions move with each weight, the offset and its own gain.
//!
//! The law is linear in the weights once the agent's true path is known. So a regression on these
//! columns prices every neighbour set, and not only those near the one that the filter ran with.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::{Accum, ColRef, Mat, MatMut, MatRef, Par};
use glam::DVec3;

use super::{Model, Pass, Scene};
use crate::law::earlier;
use crate::rivals::Regression;

/// Columns, in order: one per candidate, one per axis of the offset, the gain's, and the target.
/// Rows are indexed `[sample][axis]`.
pub(crate) struct Design {
    /// Ascending.
    pub candidates: Vec<usize>,
    pub axes: usize,
    /// The rms distance to each candidate.
    pub(super) distances: Vec<f64>,
    height: usize,
    cells: Vec<f64>,
}

impl Design {
    /// `candidates` is ascending, and holds the model's set.
    pub fn new(scene: &Scene, model: &Model, pass: &Pass, candidates: Vec<usize>) -> Self {
        let axes = scene.recording.axes();
        let (start, height) = (pass.range.start, pass.range.len() * axes);
        let mut cells = vec![0.0; height * (candidates.len() + axes + 2)];
        let mut columns = cells.chunks_mut(height);
        let response = Response {
            scene,
            pass,
            total: model.total(),
            axes,
        };
        let heard = scene.terms.heard_age(response.total);
        let own: Vec<DVec3> = (0..pass.path.len()).map(|at| pass.own(scene, at)).collect();
        let mut distances = Vec::with_capacity(candidates.len());
        for (&candidate, column) in candidates.iter().zip(&mut columns) {
            let mut squares = 0.0;
            response.to_command(column, |at| {
                let gap = earlier(&scene.paths[candidate], start + at, heard) - own[at];
                squares += gap.length_squared();
                gap
            });
            distances.push((squares / own.len() as f64).sqrt());
        }
        for (axis, column) in DVec3::AXES[..axes].iter().zip(&mut columns) {
            response.to_command(column, |at| scene.turned(*axis, start + at));
        }
        if let (Some(gain), Some(target)) = (columns.next(), columns.next()) {
            response.to_gain(gain);
            target
                .chunks_exact_mut(axes)
                .zip(&pass.innovations)
                .for_each(|(cells, innovation)| write(cells, *innovation));
        }
        // Adding back what the model explains makes the coefficients weights, not changes to them.
        let (regressors, target) = cells.split_at_mut(height * (candidates.len() + axes + 1));
        let places = model
            .set
            .iter()
            .filter_map(|neighbour| candidates.binary_search(neighbour).ok());
        let offsets = (candidates.len()..).zip(model.offset.to_array()).take(axes);
        for (column, coefficient) in places.zip(model.weights.iter().copied()).chain(offsets) {
            target
                .iter_mut()
                .zip(&regressors[column * height..])
                .for_each(|(cell, value)| *cell += coefficient * value);
        }
        Self {
            candidates,
            axes,
            distances,
            height,
            cells,
        }
    }

    pub fn width(&self) -> usize {
        self.candidates.len() + self.axes + 2
    }

    /// The regression on all candidates, with the offset projected out of the columns.
    pub fn regression(&mut self) -> Regression<'_> {
        let (height, width, count) = (self.height, self.width(), self.candidates.len());
        for axis in count..count + self.axes {
            let offset = self.cells[axis * height..][..height].to_vec();
            let offset = ColRef::from_slice(&offset);
            let energy = offset.squared_norm_l2().max(f64::MIN_POSITIVE);
            for column in self.cells.chunks_mut(height) {
                let share = offset.transpose() * ColRef::from_slice(column) / energy;
                column
                    .iter_mut()
                    .zip(offset.iter())
                    .for_each(|(cell, offset)| *cell -= share * offset);
            }
        }
        let columns = MatRef::from_column_major_slice(&self.cells, height, width);
        let products = move |column: usize| {
            let mut products = vec![0.0; count];
            let out = MatMut::from_column_major_slice_mut(&mut products, count, 1);
            matmul(
                out,
                Accum::Replace,
                columns.subcols(0, count).transpose(),
                columns.subcols(column, 1),
                1.0,
                Par::Seq,
            );
            products
        };
        Regression::new(
            products(width - 1),
            (0..count)
                .map(|column| columns.col(column).squared_norm_l2())
                .collect(),
            products,
        )
    }

    /// The columns' Gram matrix over these offsets into the range.
    pub fn gram(&self, offsets: Range<usize>) -> Mat<f64> {
        let rows = MatRef::from_column_major_slice(&self.cells, self.height, self.width())
            .subrows(offsets.start * self.axes, offsets.len() * self.axes);
        let mut gram = Mat::zeros(self.width(), self.width());
        matmul(
            &mut gram,
            Accum::Replace,
            rows.transpose(),
            rows,
            1.0,
            Par::Seq,
        );
        gram
    }
}

#[inline]
fn write(cells: &mut [f64], value: DVec3) {
    match cells {
        [x, y] => (*x, *y) = (value.x, value.y),
        [x, y, z] => (*x, *y, *z) = value.into(),
        _ => cells[0] = value.x,
    }
}

struct Response<'a> {
    scene: &'a Scene<'a>,
    pass: &'a Pass,
    total: f64,
    axes: usize,
}

impl Response<'_> {
    /// The change in every prediction when `input` is added to every command.
    fn to_command(&self, column: &mut [f64], input: impl FnMut(usize) -> DVec3) {
        self.propagate(column, input, |_| DVec3::ZERO);
    }

    /// The change in every prediction when the filter takes in more of each innovation.
    fn to_gain(&self, column: &mut [f64]) {
        let pass = self.pass;
        // Misses where the filter knew nothing say nothing about its steady gain.
        let steady = pass
            .updates
            .iter()
            .fold(f64::MIN_POSITIVE, |most, update| most.max(update.scale))
            .recip();
        self.propagate(column, |_| DVec3::ZERO, |at| pass.innovations[at] * steady);
    }

    #[inline]
    fn propagate(
        &self,
        column: &mut [f64],
        mut input: impl FnMut(usize) -> DVec3,
        kick: impl Fn(usize) -> DVec3,
    ) {
        let terms = &self.scene.terms;
        let (carry, delay) = (terms.carry(), terms.timing.own);
        let (mut position, mut step) = (DVec3::ZERO, DVec3::ZERO);
        let rows = column
            .chunks_exact_mut(self.axes)
            .zip(&self.pass.updates)
            .enumerate();
        if carry == 0.0 && delay == 0.0 && terms.limit.is_none() {
            let keep = 1.0 - self.total;
            for (at, (cells, update)) in rows {
                write(cells, position * update.scale);
                let kept = if update.restart {
                    0.0
                } else {
                    keep * (1.0 - update.gains.0)
                };
                position = kept * position + (keep * kick(at) + input(at));
            }
            return;
        }
        let mut history = Vec::with_capacity(self.pass.updates.len());
        for (at, (cells, update)) in rows {
            write(cells, position * update.scale);
            (position, step) = match update.restart {
                true => (DVec3::ZERO, DVec3::ZERO),
                false => (
                    (1.0 - update.gains.0) * position + kick(at),
                    step - update.gains.1 * position,
                ),
            };
            history.push(position);
            let mut command = input(at) - self.total * earlier(&history, at, delay);
            if let Some(Some(cut)) = self.pass.cuts.get(at) {
                command = *cut * command;
            }
            step = carry * step + (1.0 - carry) * command;
            position += step;
        }
    }
}
