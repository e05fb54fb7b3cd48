//! Whittaker's smoother: least squares with a penalty on second differences.

use glam::DVec3;

/// The curve that minimises `Σ weight·|curve − point|² + stiffness·Σ |Δ² curve|²`.
///
/// Points of weight 0 are interpolated, but must be finite.
pub(crate) fn smooth(points: &[DVec3], weights: &[f64], stiffness: f64) -> Vec<DVec3> {
    let count = points.len();
    if count < 3 {
        return points.to_vec();
    }
    // The system has five diagonals. `near` and `far` are the two below the unit one of its factor.
    let has_row = |first: usize| if first < count - 2 { stiffness } else { 0.0 };
    let mut factor = Vec::with_capacity(count);
    let mut curve = Vec::with_capacity(count);
    let (mut last, mut before) = ((0.0, 0.0, 0.0), (0.0, 0.0));
    let (mut solved_last, mut solved_before) = (DVec3::ZERO, DVec3::ZERO);
    for (at, (point, weight)) in points.iter().zip(weights).enumerate() {
        let (here, one_back) = (has_row(at), has_row(at.wrapping_sub(1)));
        // The ends keep a trace of weight, so that the system is never singular.
        let weight = if at == 0 || at + 1 == count {
            weight.max(1e-9)
        } else {
            *weight
        };
        let diagonal = weight + here + 4.0 * one_back + has_row(at.wrapping_sub(2));
        let (pivot_last, near_last, far_last) = last;
        let (pivot_before, far_before) = before;
        let pivot =
            diagonal - near_last * near_last * pivot_last - far_before * far_before * pivot_before;
        let inverse = 1.0 / pivot;
        let near = (-2.0 * (here + one_back) - near_last * far_last * pivot_last) * inverse;
        let solved = weight * *point - near_last * solved_last - far_before * solved_before;
        curve.push(solved * inverse);
        factor.push((near, here * inverse));
        (before, last) = ((pivot_last, far_last), (pivot, near, here * inverse));
        (solved_before, solved_last) = (solved_last, solved);
    }
    let (mut next, mut after) = (DVec3::ZERO, DVec3::ZERO);
    for (point, (near, far)) in curve.iter_mut().zip(factor).rev() {
        *point -= near * next + far * after;
        (after, next) = (next, *point);
    }
    curve
}

/// Smooths what [`smooth`] leaves too, and adds it back, which takes the bias out of curves.
pub(crate) fn smooth_twice(points: &[DVec3], weights: &[f64], stiffness: f64) -> Vec<DVec3> {
    let mut curve = smooth(points, weights, stiffness);
    let rest: Vec<DVec3> = points
        .iter()
        .zip(&curve)
        .map(|(point, fitted)| *point - *fitted)
        .collect();
    curve
        .iter_mut()
        .zip(smooth(&rest, weights, stiffness))
        .for_each(|(fitted, rest)| *fitted += rest);
    curve
}

/// The smooth curve with the least estimated error, given the noise variance per point (all axes
/// together), and its stiffness. The estimate is Stein's unbiased risk.
pub(crate) fn denoise(points: &[DVec3], weights: &[f64], noise: f64) -> (Vec<DVec3>, f64) {
    /// Each rung halves the bandwidth of the one before.
    const STIFFNESSES: [f64; 7] = [0.1, 1.6, 25.0, 400.0, 6e3, 1e5, 1.6e6];
    let readings: f64 = weights.iter().sum();
    let mut best = (2.0 * noise * readings, (points.to_vec(), 0.0));
    for stiffness in STIFFNESSES {
        let curve = smooth_twice(points, weights, stiffness);
        let misses = curve
            .iter()
            .zip(points)
            .map(|(fitted, point)| fitted.distance_squared(*point));
        let misfit: f64 = misses
            .zip(weights)
            .map(|(miss, weight)| miss * weight)
            .sum();
        // The mean over frequency of the smoother's response, 1 / (1 + 16 λ sin⁴(ω/2)).
        let root = (1.0 + 16.0 * stiffness).sqrt();
        let once = ((1.0 + root) / 2.0).sqrt() / root;
        // Two passes let a quarter more through, or less as the response nears 1.
        let freedom = once * (1.25 - 0.25 * once);
        let risk = misfit + 2.0 * noise * freedom * readings;
        if risk < best.0 {
            best = (risk, (curve, stiffness));
        } else if risk > 1.2 * best.0 {
            break;
        }
    }
    best.1
}

/// The share of a wave that [`denoise`] lets through, if a step multiplies its power by `rise`.
pub(crate) fn passed(stiffness: f64, rise: f64) -> f64 {
    let once = (1.0 + stiffness * rise * rise).recip();
    once * (2.0 - once)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_solves_the_normal_equations() {
        let points: Vec<_> = (0..9)
            .map(|t| DVec3::new(f64::from(t * t % 7), f64::from(t), 1.0))
            .collect();
        let weights = [1.0, 0.5, 0.0, 1.0, 1.0, 0.0, 0.0, 2.0, 1.0];
        let curve = smooth(&points, &weights, 3.0);
        let mut gradient: Vec<_> = (0..9)
            .map(|t| weights[t] * (curve[t] - points[t]))
            .collect();
        for t in 0..7 {
            let bend = 3.0 * (curve[t] - 2.0 * curve[t + 1] + curve[t + 2]);
            for (lag, factor) in [1.0, -2.0, 1.0].into_iter().enumerate() {
                gradient[t + lag] += factor * bend;
            }
        }
        assert!(gradient.iter().all(|slope| slope.length() < 1e-10));
    }
}
