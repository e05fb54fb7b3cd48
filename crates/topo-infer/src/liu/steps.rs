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
        self.frame(sample)
            .chunks_exact(self.axes)
            .map(move |point| point[axis])
    }

    /// Stores those coordinates less `centre` in `slots`, in the way that `store` says.
    #[inline(always)]
    pub fn centre(
        &self,
        sample: usize,
        axis: usize,
        centre: &[f64],
        slots: &mut [f64],
        store: impl Fn(&mut f64, f64),
    ) {
        // Only a stride that is known to the compiler is vectorised.
        #[inline]
        fn strided<const AXES: usize, const AXIS: usize>(
            frame: &[f64],
            centre: &[f64],
            slots: &mut [f64],
            store: impl Fn(&mut f64, f64),
        ) {
            for ((slot, point), centre) in slots
                .iter_mut()
                .zip(frame.as_chunks::<AXES>().0)
                .zip(centre)
            {
                store(slot, point[AXIS] - centre);
            }
        }
        let frame = self.frame(sample);
        match (self.axes, axis) {
            (1, _) => strided::<1, 0>(frame, centre, slots, store),
            (2, 0) => strided::<2, 0>(frame, centre, slots, store),
            (2, _) => strided::<2, 1>(frame, centre, slots, store),
            (_, 0) => strided::<3, 0>(frame, centre, slots, store),
            (_, 1) => strided::<3, 1>(frame, centre, slots, store),
            _ => strided::<3, 2>(frame, centre, slots, store),
        }
    }

    /// The mean coordinates before and after these steps, of which there is at least one.
    pub fn means(&self, rows: &[usize], axis: usize) -> [Vec<f64>; 2] {
        // Summed from one of its positions, an agent at rest is centred to exactly 0. Where it can
        // be, that position is on both sides, so that a glitch on one cannot spoil the other.
        let joint = rows
            .windows(2)
            .find(|pair| pair[0] + 1 == pair[1])
            .map_or(rows[0], |pair| pair[1]);
        let anchor: Vec<_> = self.coordinates(joint, axis).collect();
        let add = |sample, sums: &mut Vec<f64>| {
            self.centre(sample, axis, &anchor, sums, |sum, x| *sum += x)
        };
        let [mut before, mut shared, mut after] = [(); 3].map(|()| vec![0.0; self.agents]);
        for run in rows.chunk_by(|step, next| step + 1 == *next) {
            add(run[0], &mut before);
            run[1..].iter().for_each(|&sample| add(sample, &mut shared));
            add(run[0] + run.len(), &mut after);
        }
        [before, after].map(|mut means| {
            for ((mean, shared), anchor) in means.iter_mut().zip(&shared).zip(&anchor) {
                *mean = anchor + (*mean + shared) / rows.len() as f64;
            }
            means
        })
    }

    #[inline]
    fn frame(&self, sample: usize) -> &'a [f64] {
        let width = self.agents * self.axes;
        &self.positions[sample * width..][..width]
    }
}
