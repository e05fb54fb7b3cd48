//! Small numerical helpers.
//!
//! The search solves millions of systems of one to four unknowns. At that size a general
//! library spends its time on dispatch and allocation, so they are factored here, on the stack.

use smallvec::{SmallVec, smallvec};

/// A short vector.
pub(crate) type Vector = SmallVec<[f64; 6]>;

/// A small square matrix.
#[derive(Debug, Clone, Default)]
pub(crate) struct Square {
    size: usize,
    cells: SmallVec<[f64; 16]>,
}

impl Square {
    pub fn zeros(size: usize) -> Self {
        Self {
            size,
            cells: smallvec![0.0; size * size],
        }
    }

    /// A symmetric matrix; `cell` is asked for the lower triangle only.
    pub fn symmetric(size: usize, mut cell: impl FnMut(usize, usize) -> f64) -> Self {
        let mut matrix = Self::zeros(size);
        let cells = matrix.cells.as_mut_slice();
        for row in 0..size {
            for column in 0..=row {
                let value = cell(row, column);
                cells[row * size + column] = value;
                cells[column * size + row] = value;
            }
        }
        matrix
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.size..][..self.size]
    }

    pub fn times(&self, vector: &[f64]) -> Vector {
        (0..self.size)
            .map(|row| dot(self.row(row), vector))
            .collect()
    }

    /// The Cholesky factor, or `None` unless the matrix is positive definite.
    pub fn factor(mut self) -> Option<Cholesky> {
        let size = self.size;
        let cells = self.cells.as_mut_slice();
        for row in 0..size {
            for column in 0..=row {
                let known = dot(
                    &cells[row * size..][..column],
                    &cells[column * size..][..column],
                );
                let rest = cells[row * size + column] - known;
                cells[row * size + column] = if column < row {
                    rest * cells[column * size + column]
                } else if rest > 0.0 && rest.is_finite() {
                    rest.sqrt().recip()
                } else {
                    return None;
                };
            }
        }
        Some(Cholesky(self))
    }
}

/// The lower factor `L` of `L Lᵀ`, with its diagonal stored inverted.
#[derive(Debug, Clone)]
pub(crate) struct Cholesky(Square);

impl Cholesky {
    /// Replaces `vector` by `L⁻¹ vector`.
    pub fn whiten(&self, vector: &mut [f64]) {
        for index in 0..vector.len() {
            let row = self.0.row(index);
            vector[index] = (vector[index] - dot(&row[..index], &vector[..index])) * row[index];
        }
    }

    /// Replaces `vector` by `(L Lᵀ)⁻¹ vector`.
    pub fn solve(&self, vector: &mut [f64]) {
        self.whiten(vector);
        for index in (0..vector.len()).rev() {
            let row = self.0.row(index);
            let solved = vector[index] * row[index];
            vector[index] = solved;
            for (earlier, factor) in vector[..index].iter_mut().zip(row) {
                *earlier -= factor * solved;
            }
        }
    }

    /// What is left of the last diagonal entry once the other rows have explained it.
    pub fn last_pivot(&self) -> f64 {
        self.0.cells.last().map_or(0.0, |inverse| inverse.powi(-2))
    }

    /// Half the logarithm of the determinant of `L Lᵀ`.
    pub fn half_log_determinant(&self) -> f64 {
        -(0..self.0.size)
            .map(|index| self.0.row(index)[index])
            .product::<f64>()
            .ln()
    }
}

pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

/// The upper median, or 0 of nothing. Reorders `values`.
pub(crate) fn median(values: &mut [f64]) -> f64 {
    if values.is_empty() {
        return 0.0;
    }
    *values
        .select_nth_unstable_by(values.len() / 2, f64::total_cmp)
        .1
}

/// The cost of "any one of these", where a cost is minus the logarithm of a probability.
pub(crate) fn either(costs: impl Iterator<Item = f64> + Clone) -> f64 {
    // Further above the least than this, a term is lost in rounding anyway.
    const NEGLIGIBLE: f64 = 36.0;
    let least = costs.clone().fold(f64::INFINITY, f64::min);
    if least.is_infinite() {
        return least;
    }
    let near = costs.filter(|cost| cost - least < NEGLIGIBLE);
    least - near.map(|cost| (least - cost).exp()).sum::<f64>().ln()
}

/// Where `cost` is least near `start`, to within a fraction of a nat.
///
/// `cost` is taken to be `count / 2` times the logarithm of a residual variance. That variance is
/// close to a parabola even where the cost is sharply peaked, so parabolas are fitted to it.
pub(crate) fn minimise(cost: impl Fn(f64) -> f64, start: f64, stride: f64, count: f64) -> f64 {
    const MOST_STEPS: usize = 7;
    const CONVERGED: f64 = 0.5;
    let first = cost(start);
    let point = |at: f64| (at, (2.0 * (cost(at) - first) / count).exp());
    let mut points = vec![(start, 1.0), point(start + stride)];
    let lowest = |points: &[(f64, f64)]| {
        (0..points.len())
            .min_by(|&a, &b| points[a].1.total_cmp(&points[b].1))
            .unwrap_or(0)
    };
    for _ in 0..MOST_STEPS {
        let best = lowest(&points);
        let (middle, value) = points[best];
        let next = if best == 0 {
            middle - 1.5 * (points[1].0 - middle).max(0.5 * stride)
        } else if best + 1 == points.len() {
            middle + 1.5 * (middle - points[best - 1].0).max(0.5 * stride)
        } else {
            let (left, right) = (points[best - 1], points[best + 1]);
            let (falling, rising) = (
                (value - left.1) / (middle - left.0),
                (right.1 - value) / (right.0 - middle),
            );
            let bend = (rising - falling) / (right.0 - left.0);
            let shift = 0.5 * (left.0 - middle - falling / bend);
            if !shift.is_finite() || 0.5 * count * bend * shift * shift / value < CONVERGED {
                break;
            }
            middle + shift
        };
        points.insert(points.partition_point(|point| point.0 < next), point(next));
    }
    points[lowest(&points)].0
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_relative_eq;

    #[test]
    fn solves_and_measures_a_known_system() {
        let cells = [[4.0, 2.0, 0.0], [2.0, 5.0, 1.0], [0.0, 1.0, 3.0]];
        let matrix = Square::symmetric(3, |row, column| cells[row][column]);
        let mut right = matrix.times(&[1.0, -2.0, 3.0]);
        let factor = matrix.factor().unwrap();
        factor.solve(&mut right);
        assert_relative_eq!(
            right.as_slice(),
            [1.0, -2.0, 3.0].as_slice(),
            epsilon = 1e-12
        );
        assert_relative_eq!(
            factor.half_log_determinant(),
            44f64.ln() / 2.0,
            epsilon = 1e-12
        );
    }

    #[test]
    fn refuses_a_singular_matrix() {
        assert!(Square::symmetric(2, |_, _| 1.0).factor().is_none());
    }

    #[test]
    fn finds_a_sharp_minimum_several_strides_away() {
        let cost = |at: f64| 500.0 * (1e-4 + (at - 1.37).powi(2)).ln();
        assert_relative_eq!(minimise(cost, 0.0, 0.3, 1000.0), 1.37, epsilon = 1e-3);
    }

    #[test]
    fn either_adds_probabilities() {
        let costs = [0.2f64, 0.3].map(|p| 1000.0 - p.ln());
        assert_relative_eq!(
            either(costs.into_iter()),
            1000.0 + 2f64.ln(),
            epsilon = 1e-9
        );
    }
}
