//! How often readings come, judged from the intervals between them.

/// Intervals examined per series: enough for any quantile, and independent of its length.
const EXAMINED: usize = 2048;
/// Intervals are mostly one step or more, so this quantile is one step even with most readings lost.
const LOW_QUANTILE: f64 = 0.1;
/// Intervals this many times shorter than the median are bursts of a buffer, not steps.
const BURST: f64 = 8.0;
/// The share of one-step intervals in a regular series. Random losses put at most a quarter of the
/// intervals at any one multiple of the step, so they do not pass for a slower rate.
const REGULAR_SHARE: f64 = 0.75;
/// Fewer intervals than this can look regular by chance.
const STEADY_INTERVALS: usize = 12;
/// An interval of more steps than this has lost a reading: it is a gap.
pub(super) const GAP: f64 = 1.5;

/// Sorted intervals between successive times; never empty.
pub(super) struct Pace(Vec<f64>);

impl Pace {
    /// Pools the intervals of strictly increasing series. `None` if there are none.
    pub fn of<'a>(series: impl IntoIterator<Item = &'a [f64]>) -> Option<Self> {
        // Unbroken runs, since within a run the jitter cancels from the sum of the intervals.
        const RUN: usize = 256;
        let mut intervals = Vec::new();
        for times in series {
            let runs = times
                .chunks(RUN)
                .step_by(times.len().div_ceil(EXAMINED).max(1));
            intervals.extend(
                runs.flat_map(|run| run.windows(2))
                    .map(|pair| pair[1] - pair[0]),
            );
        }
        intervals.sort_unstable_by(f64::total_cmp);
        (!intervals.is_empty()).then_some(Self(intervals))
    }

    /// The step of the clock, however many readings were lost.
    pub fn step(&self) -> f64 {
        let short = self.quantile(LOW_QUANTILE);
        if short * BURST < self.quantile(0.5) {
            self.usual()
        } else {
            self.settle(short)
        }
    }

    /// The interval that is most usual, for times that follow no clock.
    pub fn usual(&self) -> f64 {
        self.settle(self.quantile(0.5))
    }

    /// Whether most intervals are one step long.
    pub fn is_regular(&self) -> bool {
        self.near(self.step()).len() as f64 >= REGULAR_SHARE * self.0.len() as f64
    }

    /// Whether the series is regular for long enough to have a rate of its own.
    pub fn is_steady(&self) -> bool {
        self.0.len() >= STEADY_INTERVALS && self.is_regular()
    }

    fn quantile(&self, share: f64) -> f64 {
        self.0[((self.0.len() - 1) as f64 * share) as usize]
    }

    fn near(&self, step: f64) -> &[f64] {
        let from = self
            .0
            .partition_point(|&interval| interval < (GAP - 1.0) * step);
        let to = self.0.partition_point(|&interval| interval < GAP * step);
        &self.0[from..to]
    }

    /// Moves `step` to the centre of the cluster of intervals around it (mean shift).
    fn settle(&self, mut step: f64) -> f64 {
        const ROUNDS: usize = 6;
        for _ in 0..ROUNDS {
            let near = self.near(step);
            if !near.is_empty() {
                step = near.iter().sum::<f64>() / near.len() as f64;
            }
        }
        step
    }
}
