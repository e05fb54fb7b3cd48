//! The cost of one neighbour set as a quadratic in its weights, and its integral under a prior.

use crate::numeric::{Square, Vector, dot};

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
    /// The cost and its gradient at `weights`.
    pub fn at(&self, weights: &[f64]) -> (f64, Vector) {
        let shift: Vector = weights
            .iter()
            .zip(&self.anchor)
            .map(|(weight, anchor)| weight - anchor)
            .collect();
        let mut gradient = self.curvature.times(&shift);
        let cost = self.cost + dot(&self.slope, &shift) + 0.5 * dot(&gradient, &shift);
        gradient
            .iter_mut()
            .zip(&self.slope)
            .for_each(|(bend, slope)| *bend += slope);
        (cost, gradient)
    }

    /// The likeliest weights and the integrated cost when each weight is `N(mean, spread²)`.
    pub fn under_shared_gain(&self, mean: f64, spread: f64) -> Option<(Vector, f64)> {
        let size = self.anchor.len();
        let variance = spread * spread;
        let (cost, gradient) = self.at(&Vector::from_elem(mean, size));
        let widened =
            |row, column| variance * self.curvature.row(row)[column] + f64::from(row == column);
        let factor = Square::symmetric(size, widened).factor()?;
        let mut weights = gradient.clone();
        factor.solve(&mut weights);
        let cost = cost - 0.5 * variance * dot(&weights, &gradient) + factor.half_log_determinant();
        weights
            .iter_mut()
            .for_each(|step| *step = mean - variance * *step);
        Some((weights, cost))
    }

    /// The same under a log-normal prior that knows nothing of the team, by Laplace's method.
    pub fn under_vague_prior(&self, start: &[f64]) -> Option<(Vector, f64)> {
        let size = start.len();
        if size == 0 {
            return Some((Vector::new(), self.cost));
        }
        let link_variance = VAGUE_LINK_SPREAD.powi(2);
        let common_variance = link_variance + size as f64 * VAGUE_SCALE_SPREAD.powi(2);
        let coupling = VAGUE_SCALE_SPREAD.powi(2) / common_variance;
        let precision =
            |row: usize, column: usize| (f64::from(row == column) - coupling) / link_variance;
        let volume =
            size as f64 * VAGUE_LINK_SPREAD.ln() + 0.5 * (common_variance / link_variance).ln();
        let mut weights = Vector::from_slice(start);
        for step in 0.. {
            let logs: Vector = weights
                .iter()
                .map(|weight| weight.ln() - VAGUE_LOG_WEIGHT)
                .collect();
            let common = coupling * logs.iter().sum::<f64>();
            let (mut cost, mut gradient) = self.at(&weights);
            for ((slope, weight), log) in gradient.iter_mut().zip(&weights).zip(&logs) {
                let pull = (log - common) / link_variance;
                *slope = *slope * weight + pull;
                cost += 0.5 * pull * log;
            }
            let bend = |row: usize, column: usize| {
                self.curvature.row(row)[column] * weights[row] * weights[column]
                    + precision(row, column)
            };
            let factor = Square::symmetric(size, bend).factor()?;
            let mut shrink = gradient.clone();
            factor.solve(&mut shrink);
            if 0.5 * dot(&shrink, &gradient) < CONVERGED || step == NEWTON_STEPS {
                return Some((weights, cost + volume + factor.half_log_determinant()))
                    .filter(|found| found.1.is_finite());
            }
            let reach = ((1.0 - LARGEST_SHRINK)
                / shrink.iter().fold(0.0, |most: f64, &each| most.max(each)))
            .min(1.0);
            weights
                .iter_mut()
                .zip(&shrink)
                .for_each(|(weight, shrink)| *weight *= 1.0 - reach * shrink);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_abs_diff_eq;
    use smallvec::smallvec;

    fn bowl() -> Bowl {
        let curvature = Square::symmetric(1, |_, _| 4e4);
        Bowl {
            anchor: smallvec![0.19],
            cost: 3.0,
            slope: smallvec![-500.0],
            curvature,
        }
    }

    fn by_quadrature(density: impl Fn(f64) -> f64) -> f64 {
        let weights = (1..20_000).map(|step| f64::from(step) * 1e-4);
        -weights
            .map(|weight| 1e-4 * density(weight) * (-bowl().at(&[weight]).0).exp())
            .sum::<f64>()
            .ln()
    }

    fn normal(value: f64, mean: f64, spread: f64) -> f64 {
        (-0.5 * ((value - mean) / spread).powi(2)).exp() / (spread * std::f64::consts::TAU.sqrt())
    }

    #[test]
    fn both_integrals_match_quadrature() {
        let shared = bowl().under_shared_gain(0.21, 0.01).unwrap().1;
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
