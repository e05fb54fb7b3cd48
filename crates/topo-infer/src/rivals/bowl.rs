//! The cost of one neighbour set as a quadratic in its weights, and its integral under a prior.

use crate::dense::{Cholesky, Room, Square, Vector, dot, with_room};

/// The vague prior centres on a link that closes its gap in about twenty samples.
const VAGUE_LOG_WEIGHT: f64 = -3.0;
/// The spread of that centre in `ln w`: cameras from one to a thousand samples per response.
const VAGUE_SCALE_SPREAD: f64 = 2.0;
/// The spread of `ln w` among one agent's links. A far weaker link is not told from none.
const VAGUE_LINK_SPREAD: f64 = 0.6;
/// One Newton step may shrink a weight to this share, which keeps it positive.
const LARGEST_SHRINK: f64 = 0.2;
const NEWTON_STEPS: usize = 10;
/// Newton stops once a step gains less than this many nats.
const CONVERGED: f64 = 0.01;

/// `cost + slope·d + ½ dᵀ curvature d` in nats, where `d` is the weights less `anchor`.
#[derive(Debug, Clone, Default)]
pub(crate) struct Bowl {
    pub anchor: Vector,
    pub cost: f64,
    pub slope: Vector,
    pub curvature: Square,
}

impl Bowl {
    /// The cost at `weights`.
    pub fn at(&self, weights: &[f64]) -> f64 {
        self.descend(weights, &mut Vector::from(weights))
    }

    /// The same bowl, anchored at no weights at all.
    pub fn centred(self) -> Self {
        let anchor: Vector = smallvec::from_elem(0.0, self.anchor.len());
        let mut slope = anchor.clone();
        Self {
            cost: self.descend(&anchor, &mut slope),
            anchor,
            slope,
            ..self
        }
    }

    /// The bowl of the weights at `places` alone, with the others at the anchor.
    pub fn within(&self, places: &[usize]) -> Self {
        Self {
            anchor: places.iter().map(|&place| self.anchor[place]).collect(),
            cost: self.cost,
            slope: places.iter().map(|&place| self.slope[place]).collect(),
            curvature: Square::symmetric(places.len(), |row, column| {
                self.curvature.row(places[row])[places[column]]
            }),
        }
    }

    /// The cost at `weights`. Its gradient goes to `gradient`.
    #[inline(always)]
    fn descend(&self, weights: &[f64], gradient: &mut [f64]) -> f64 {
        let size = weights.len();
        let (anchor, slope) = (&self.anchor[..size], &self.slope[..size]);
        let curvature = &self.curvature.cells()[..size * size];
        let shift = |at: usize| weights[at] - anchor[at];
        let mut cost = self.cost;
        for row in 0..size {
            let mut bend = 0.0;
            for column in 0..size {
                bend += curvature[row * size + column] * shift(column);
            }
            cost += (slope[row] + 0.5 * bend) * shift(row);
            gradient[row] = slope[row] + bend;
        }
        cost
    }

    /// The integrated cost when each weight is `N(mean, spread²)`. `keep` gets the likeliest weights.
    #[inline]
    pub fn under_shared_gain(
        &self,
        mean: f64,
        spread: f64,
        keep: impl FnOnce(&[f64]),
    ) -> Option<f64> {
        let variance = spread * spread;
        with_room(
            self.anchor.len(),
            #[inline(always)]
            |Room {
                 size,
                 matrix,
                 vectors: [weights, gradient, ..],
             }| {
                weights.fill(mean);
                let cost = self.descend(weights, gradient);
                let curvature = &self.curvature.cells()[..size * size];
                let factor = Cholesky::new(size, matrix, |row, column| {
                    variance * curvature[row * size + column] + f64::from(row == column)
                })?;
                weights.copy_from_slice(gradient);
                factor.solve(weights);
                let cost = cost - 0.5 * variance * dot(weights, gradient);
                weights
                    .iter_mut()
                    .for_each(|step| *step = mean - variance * *step);
                keep(weights);
                // A wide normal reaches below zero, where no link is.
                Some(match weights.iter().all(|&weight| weight > 0.0) {
                    true => cost + factor.half_log_determinant(),
                    false => f64::INFINITY,
                })
            },
        )
    }

    /// The likeliest weights and the integrated cost under a log-normal prior that knows nothing of
    /// the team, by Laplace's method.
    pub fn under_vague_prior(&self, start: &[f64]) -> Option<(Vector, f64)> {
        if start.is_empty() {
            return Some((Vector::new(), self.cost));
        }
        with_room(
            start.len(),
            #[inline(always)]
            |room| self.newton(start, room),
        )
        .filter(|found| found.1.is_finite())
    }

    #[inline(always)]
    fn newton(&self, start: &[f64], room: Room) -> Option<(Vector, f64)> {
        let (size, [weights, logs, gradient, shrink]) = (room.size, room.vectors);
        let link_variance = VAGUE_LINK_SPREAD.powi(2);
        let common_variance = link_variance + size as f64 * VAGUE_SCALE_SPREAD.powi(2);
        let coupling = VAGUE_SCALE_SPREAD.powi(2) / common_variance;
        let precision =
            |row: usize, column: usize| (f64::from(row == column) - coupling) / link_variance;
        let volume =
            size as f64 * VAGUE_LINK_SPREAD.ln() + 0.5 * (common_variance / link_variance).ln();
        let curvature = &self.curvature.cells()[..size * size];
        weights.copy_from_slice(start);
        for step in 0.. {
            for (log, weight) in logs.iter_mut().zip(&*weights) {
                *log = weight.ln() - VAGUE_LOG_WEIGHT;
            }
            let common = coupling * logs.iter().sum::<f64>();
            let mut cost = self.descend(weights, gradient);
            for ((slope, weight), log) in gradient.iter_mut().zip(&*weights).zip(&*logs) {
                let pull = (log - common) * link_variance.recip();
                *slope = *slope * weight + pull;
                cost += 0.5 * pull * log;
            }
            let factor = Cholesky::new(size, room.matrix, |row, column| {
                curvature[row * size + column] * weights[row] * weights[column]
                    + precision(row, column)
            })?;
            shrink.copy_from_slice(gradient);
            factor.solve(shrink);
            if 0.5 * dot(shrink, gradient) < CONVERGED || step == NEWTON_STEPS {
                let cost = cost + volume + factor.half_log_determinant();
                return Some((Vector::from(&*weights), cost));
            }
            let reach = ((1.0 - LARGEST_SHRINK)
                / shrink.iter().fold(0.0, |most: f64, &each| most.max(each)))
            .min(1.0);
            for (weight, shrink) in weights.iter_mut().zip(&*shrink) {
                *weight *= 1.0 - reach * shrink;
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_abs_diff_eq;

    fn bowl() -> Bowl {
        let curvature = Square::symmetric(1, |_, _| 4e4);
        Bowl {
            anchor: [0.19].into(),
            cost: 3.0,
            slope: [-500.0].into(),
            curvature,
        }
    }

    fn by_quadrature(density: impl Fn(f64) -> f64) -> f64 {
        let weights = (1..20_000).map(|step| f64::from(step) * 1e-4);
        -weights
            .map(|weight| 1e-4 * density(weight) * (-bowl().at(&[weight])).exp())
            .sum::<f64>()
            .ln()
    }

    fn normal(value: f64, mean: f64, spread: f64) -> f64 {
        (-0.5 * ((value - mean) / spread).powi(2)).exp() / (spread * std::f64::consts::TAU.sqrt())
    }

    #[test]
    fn both_integrals_match_quadrature() {
        let shared = bowl().under_shared_gain(0.21, 0.01, |_| ()).unwrap();
        assert_abs_diff_eq!(
            shared,
            by_quadrature(|weight| normal(weight, 0.21, 0.01)),
            epsilon = 1e-6
        );
        let spread = VAGUE_SCALE_SPREAD.hypot(VAGUE_LINK_SPREAD);
        let exact = by_quadrature(|weight| normal(weight.ln(), VAGUE_LOG_WEIGHT, spread) / weight);
        assert_abs_diff_eq!(
            bowl().under_vague_prior(&[0.9]).unwrap().1,
            exact,
            epsilon = 0.02
        );
    }
}
