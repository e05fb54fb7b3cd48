//! The spectrum of whatever the law leaves unexplained: unknown, but smooth in `ln ω`.

use super::bands::Band;

/// `ln D` is a random walk over `ln ω` with this variance per unit.
const ROUGHNESS: f64 = 1.5;
/// One step of Fisher scoring moves a level by at most this much, in `ln D`.
const LARGEST_STEP: f64 = 3.0;
/// Keeps the scoring equations solvable when the sensor's noise hides every band.
const DAMPING: f64 = 0.02;

/// What one band's residual is compared with.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Level {
    /// The residual energy.
    pub energy: f64,
    /// The variance that all sensors put in the residual.
    pub sensors: f64,
    /// The variance that the agent's own sensor puts in its steps. Only this enters the logarithm:
    /// counting the neighbours' noise there would shrink every weight.
    pub own_sensor: f64,
    /// The factor from the variance of a step to that of the residual.
    pub boost: f64,
}

impl Level {
    pub fn variance(&self, disturbance: f64) -> f64 {
        self.sensors + self.boost * disturbance
    }
}

/// The variance of the disturbance in each band, with its logarithm.
#[derive(Debug, Clone)]
pub(crate) struct Disturbance {
    pub(super) variances: Vec<f64>,
    logs: Vec<f64>,
}

impl Disturbance {
    /// A first guess: what each band has beyond its sensors' noise.
    pub(super) fn guess(bands: &[Band], levels: &[Level]) -> Self {
        let excess = |(band, level): (&Band, &Level)| {
            let margin = 2.0 * (2.0 / band.count).sqrt();
            (level.energy / band.count - (1.0 + margin) * level.sensors) / level.boost
        };
        let mut variances: Vec<f64> = bands.iter().zip(levels).map(excess).collect();
        // Hidden bands continue the last level seen, falling off.
        let mut last = f64::INFINITY;
        for (variance, level) in variances.iter_mut().zip(levels).skip(1) {
            last = variance
                .max((0.1 * level.own_sensor).min(0.5 * last))
                .max(1e-30);
            *variance = last;
        }
        variances[0] = variances[0].max(variances.get(1).copied().unwrap_or(1e-30));
        Self {
            logs: variances.iter().map(|variance| variance.ln()).collect(),
            variances,
        }
    }

    /// Minus the log probability of the residual and of this spectrum.
    pub(super) fn cost(&self, bands: &[Band], levels: &[Level]) -> f64 {
        let of_band = |((band, level), variance): ((&Band, &Level), &f64)| {
            level.energy / level.variance(*variance)
                + band.count * (level.own_sensor + variance).ln()
        };
        let of_walk =
            |(band, logs): (&Band, &[f64])| (logs[1] - logs[0]).powi(2) / (ROUGHNESS * band.rise);
        0.5 * (bands
            .iter()
            .zip(levels)
            .zip(&self.variances)
            .map(of_band)
            .sum::<f64>()
            + bands[1..]
                .iter()
                .zip(self.logs.windows(2))
                .map(of_walk)
                .sum::<f64>())
    }

    /// Takes one step towards the least cost, and returns the nats that it expects to gain.
    pub(super) fn improve(&mut self, bands: &[Band], levels: &[Level]) -> f64 {
        let count = bands.len();
        let tie = |band: usize| {
            if band == 0 || band == count {
                0.0
            } else {
                1.0 / (ROUGHNESS * bands[band].rise)
            }
        };
        // The equations are tridiagonal: eliminate forwards, then substitute backwards.
        let mut eliminated = Vec::with_capacity(count);
        let (mut carry, mut solved, mut expected) = (0.0, 0.0, 0.0);
        for (index, (band, level)) in bands.iter().zip(levels).enumerate() {
            let (variance, log) = (self.variances[index], self.logs[index]);
            let share = variance / (level.own_sensor + variance);
            let surprise = level.energy * level.boost * variance / level.variance(variance).powi(2);
            let (below, above) = (tie(index), tie(index + 1));
            let pull = below * (log - self.logs[index.saturating_sub(1)])
                + above * (log - self.logs[(index + 1).min(count - 1)]);
            let slope = 0.5 * (band.count * share - surprise) + pull;
            let information = 0.25 * share * (band.count * share + surprise)
                + 0.5 * (band.count * share - surprise).max(0.0) * (1.0 - share);
            let pivot = information + DAMPING + below + above - below * carry;
            (carry, solved) = (above / pivot, (below * solved - slope) / pivot);
            expected += 0.5 * solved * solved * pivot;
            eliminated.push((carry, solved));
        }
        let mut step = 0.0;
        for (index, (carry, solved)) in eliminated.into_iter().enumerate().rev() {
            step = solved + carry * step;
            self.logs[index] += step.clamp(-LARGEST_STEP, LARGEST_STEP);
            self.variances[index] = self.logs[index].exp();
        }
        expected
    }
}
