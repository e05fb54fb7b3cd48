//! The regular clock behind rounded or jittering times.

/// A time this close to a tick, in periods, is that tick.
pub(super) const EXACT: f64 = 1e-3;
/// A time farther than this from a tick, in periods, could as well belong to the next one.
pub(super) const JITTER: f64 = 0.35;
/// The share of a series that may be off the clock before the series is.
const OFF_SHARE: f64 = 0.02;
/// A steady lead or lag, in periods, beyond which a series has a phase of its own.
const PHASE: f64 = 0.02;
/// Standard errors within which two estimates are taken as the same.
const SIGNIFICANT: f64 = 3.0;

/// Ticks at `start + k × period`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Clock {
    pub start: f64,
    pub period: f64,
}

impl Clock {
    /// Fits a clock of about `step` to increasing `times`, of which there is at least one.
    pub fn fit(times: &[f64], step: f64) -> Self {
        let origin = times[0];
        let mut line = Line::default();
        for &time in times {
            // Each tick is counted on the line so far, so an error in `step` does not add up.
            let (intercept, slope) = line.steadied();
            let steps = (time - origin) / step;
            let ticks = (steps - intercept) / (1.0 + slope);
            let tick = ticks.round();
            if (ticks - tick).abs() <= JITTER {
                line.add(tick, steps - tick);
            }
        }
        if line.tick_squares == 0.0 {
            return Self {
                start: origin,
                period: simplest(step, step * EXACT),
            };
        }

        let last = times[times.len() - 1];
        let fitted = step + step * line.products / line.tick_squares;
        let ticks = ((last - origin) / fitted).round().max(1.0);
        let scatter = step * line.scatter();
        let rounding = 2.0 * f64::EPSILON * origin.abs().max(last.abs()) / ticks;
        let period = if origin == 0.0
            && times[1] * ticks == last
            && line.scatter() < EXACT.powi(3)
            && (times[1] / fitted - 1.0).abs() < EXACT
        {
            // The file spells the period out, to the last bit.
            times[1]
        } else {
            simplest(
                fitted,
                SIGNIFICANT * scatter / line.tick_squares.sqrt() + rounding,
            )
        };

        let lead = line.mean_tick * (step - period) + line.mean_lag * step;
        // The standard error at the end of a fitted line is twice that at its middle.
        let doubt = SIGNIFICANT * 2.0 * scatter / line.count.sqrt() + EXACT * period;
        let start = if lead.abs() <= doubt.min(PHASE * period) {
            origin
        } else {
            origin + lead
        };
        Self { start, period }
    }

    /// `time` in periods since the start.
    pub fn ticks(&self, time: f64) -> f64 {
        (time - self.start) / self.period
    }

    /// The nearest tick, and how many periods later than it `time` is.
    pub fn nearest(&self, time: f64) -> (i64, f64) {
        let ticks = self.ticks(time);
        // A cast, because `round` is a library call on common targets and this runs per reading.
        let tick = (ticks + 0.5_f64.copysign(ticks)) as i64;
        (tick, ticks - tick as f64)
    }

    /// Whether `times` are exactly the ticks from `first` on, with none left out.
    pub fn counts(&self, times: &[f64], first: i64) -> bool {
        let start = self.start + first as f64 * self.period;
        let tolerance = EXACT * self.period;
        (0..i32::MAX).zip(times).fold(true, |all, (tick, time)| {
            all & ((time - start - f64::from(tick) * self.period).abs() <= tolerance)
        })
    }

    /// Whether `times` are ticks of this clock, but for rounding and jitter.
    pub fn keeps(&self, times: &[f64]) -> bool {
        if times
            .first()
            .is_none_or(|&first| self.counts(times, self.nearest(first).0))
        {
            return true;
        }
        let (mut line, mut previous) = (Line::default(), None);
        for &time in times {
            let (tick, lag) = self.nearest(time);
            if lag.abs() <= JITTER && previous.replace(tick) != Some(tick) {
                line.add(tick as f64, lag);
            }
        }
        line.count >= (1.0 - OFF_SHARE) * times.len() as f64 && !line.leads() && !line.drifts()
    }
}

/// The period within `tolerance` of `period` that has the fewest digits, itself or as a rate.
fn simplest(period: f64, tolerance: f64) -> f64 {
    let rounded = |value: f64, decimals| format!("{value:.decimals$e}").parse().unwrap_or(value);
    (0..f64::DIGITS as usize)
        .flat_map(|decimals| {
            [
                rounded(period, decimals),
                1.0 / rounded(1.0 / period, decimals),
            ]
        })
        .find(|simple| (simple - period).abs() <= tolerance)
        .unwrap_or(period)
}

/// Running least squares of lag on tick, by Welford's updates.
#[derive(Default)]
struct Line {
    count: f64,
    mean_tick: f64,
    mean_lag: f64,
    tick_squares: f64,
    lag_squares: f64,
    products: f64,
}

impl Line {
    fn add(&mut self, tick: f64, lag: f64) {
        let (tick_change, lag_change) = (tick - self.mean_tick, lag - self.mean_lag);
        self.count += 1.0;
        self.mean_tick += tick_change / self.count;
        self.mean_lag += lag_change / self.count;
        self.tick_squares += tick_change * (tick - self.mean_tick);
        self.lag_squares += lag_change * (lag - self.mean_lag);
        self.products += tick_change * (lag - self.mean_lag);
    }

    /// Intercept and slope, with the slope held near zero until about ten ticks are in.
    fn steadied(&self) -> (f64, f64) {
        const SQUARES_OF_TEN_TICKS: f64 = 82.5;
        let slope = self.products / (self.tick_squares + SQUARES_OF_TEN_TICKS);
        (self.mean_lag - slope * self.mean_tick, slope)
    }

    /// Whether the lags have a mean that their scatter does not explain.
    fn leads(&self) -> bool {
        self.mean_lag.abs() > PHASE + SIGNIFICANT * self.lag_squares.sqrt() / self.count
    }

    /// Whether the lags have a trend that their scatter does not explain.
    fn drifts(&self) -> bool {
        /// With fewer, the scatter about the line is too uncertain to judge by.
        const TELLING: f64 = 16.0;
        // Both are at the ends of evenly spread ticks.
        let drift = self.products.abs() * (3.0 / (self.tick_squares * self.count)).sqrt();
        let error = self.scatter() * (3.0 / self.count).sqrt();
        self.count >= TELLING && drift > PHASE + 2.0 * SIGNIFICANT * error
    }

    /// The root mean square of the residuals.
    fn scatter(&self) -> f64 {
        let explained = self.products * self.products / self.tick_squares;
        ((self.lag_squares - explained).max(0.0) / self.count).sqrt()
    }
}
