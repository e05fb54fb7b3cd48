//! The rows of equation 13.

use std::ops::Range;

use formation_sim::Trajectory;

/// The steps of a trajectory that have every reading at both ends. Step `k` leads from sample `k`
/// to sample `k + 1`.
pub(super) struct Steps<'a> {
    positions: &'a [f64],
    pub agents: usize,
    pub axes: usize,
    pub period: f64,
    complete: Vec<usize>,
}

impl<'a> Steps<'a> {
    pub fn new(trajectory: &'a Trajectory) -> Self {
        let (samples, agents, axes) = trajectory.positions().dim();
        let positions = trajectory.positions().to_slice();
        let positions = positions.expect("a trajectory is in standard layout");
        // A fold has no early exit, so it is vectorised.
        let is_whole = |frame: &[f64]| frame.iter().fold(true, |whole, x| whole & !x.is_nan());
        let whole: Vec<_> = positions
            .chunks_exact(agents * axes)
            .map(is_whole)
            .collect();
        Self {
            positions,
            agents,
            axes,
            period: trajectory.period(),
            complete: (0..samples - 1)
                .filter(|&k| whole[k] && whole[k + 1])
                .collect(),
        }
    }

    /// The complete steps in a range of steps.
    pub fn within(&self, steps: Range<usize>) -> &[usize] {
        let rank = |step| self.complete.partition_point(|&known| known < step);
        &self.complete[rank(steps.start)..rank(steps.end)]
    }

    /// Every agent's coordinate on one axis: the paper's `z_x(t_k)`.
    #[inline]
    pub fn coordinates(&self, sample: usize, axis: usize) -> impl Iterator<Item = f64> + use<'a> {
        let width = self.agents * self.axes;
        let frame = &self.positions[sample * width..][..width];
        frame.chunks_exact(self.axes).map(move |point| point[axis])
    }
}
