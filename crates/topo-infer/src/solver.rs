//! The dense solves of the ridge regressions.

use faer::linalg::solvers::Solve;
use faer::{Mat, MatRef, Side};

/// The least share of a column's square that the columns before it may leave unexplained. The
/// normal equations lose as many digits as this has, which leaves six.
const LEAST_PIVOT: f64 = 1e-10;

/// Solves `gram × answer = right` by Cholesky's method, reading the lower triangle of `gram`.
/// There is no answer if rounding would spoil it.
pub(crate) fn solve_normal(gram: MatRef<f64>, right: Mat<f64>) -> Option<Mat<f64>> {
    let factors = gram.llt(Side::Lower).ok()?;
    (0..gram.nrows())
        .all(|i| factors.L()[(i, i)].powi(2) > LEAST_PIVOT * gram[(i, i)])
        .then(|| factors.solve(right))
}
