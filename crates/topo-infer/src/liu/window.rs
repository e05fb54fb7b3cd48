//! The dynamic window: recursive least squares, in O(N²) a step whatever the window's length.
//!
//! Taking a step out of a sum leaves its rounding behind, and after a glitch that is all there is.
//! So the window watches for the two kinds of cancellation, and then starts from a fresh fit. It
//! also does so once in its own length, which adds O(N²) a step on average.

use faer::linalg::matmul::matmul;
use faer::{Accum, Col, Mat, MatRef, Par};
use ndarray::{Array2, ArrayView2};

use super::l2ls::L2Ls;
use super::ridge::{Centred, Ridge};
use super::steps::Steps;
use crate::error::Error;

/// The factor by which cancellation may magnify rounding errors before a fresh fit.
const MOST_CANCELLATION: f64 = 1e3;

/// Calls `visit` with the blended Perron matrix of every `length` successive `rows`, after the
/// sample that ends them.
pub(super) fn slide(
    steps: &Steps,
    rows: &[usize],
    length: usize,
    method: &L2Ls,
    mut visit: impl FnMut(usize, ArrayView2<f64>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut recursions: Vec<Option<Recursion>> = (0..steps.axes).map(|_| None).collect();
    let mut perron = Array2::zeros((steps.agents, steps.agents));
    for (first, window) in rows.windows(length).enumerate() {
        let newest = window[length - 1];
        perron.fill(0.0);
        for (axis, slot) in recursions.iter_mut().enumerate() {
            let slid = first % length != 0
                && slot.as_mut().is_some_and(|recursion| {
                    recursion.step(steps, newest, axis, 1.0)
                        && recursion.step(steps, rows[first - 1], axis, -1.0)
                });
            if !slid {
                *slot = Recursion::new(steps, window, axis, method.lambda);
            }
            let mut blend =
                |slopes: MatRef<f64>| method.blend(&mut perron, slopes, axis, steps.axes);
            match slot {
                Some(recursion) => blend(recursion.slopes()),
                None => blend(
                    Ridge::fit(steps, window, axis, method.lambda)?
                        .slopes
                        .as_ref(),
                ),
            }
        }
        visit(newest + 1, perron.view())?;
    }
    Ok(())
}

/// The regression on one axis, in coordinates centred at its last fresh fit.
struct Recursion {
    centred: Centred,
    /// The coefficients of each agent, then the inverse Gram matrix. The last row is the intercept.
    table: Mat<f64>,
    regressors: Col<f64>,
    /// For one step, each agent's residual, and then the gain.
    products: Col<f64>,
    /// The Gram matrix's determinant now, at its least and at its greatest, over its first value.
    volume: [f64; 3],
}

impl Recursion {
    /// A fresh fit, unless the normal equations are too ill-conditioned for one.
    fn new(steps: &Steps, rows: &[usize], axis: usize, lambda: f64) -> Option<Self> {
        let agents = steps.agents;
        let centred = Centred::new(steps, rows, axis, lambda);
        let mut table = centred.solve(Mat::identity(agents, agents).as_ref())?;
        table.resize_with(agents + 1, 2 * agents + 1, |_, _| 0.0);
        table[(agents, 2 * agents)] = 1.0 / rows.len() as f64;
        let mut recursion = Self {
            centred,
            table,
            regressors: Col::ones(agents + 1),
            products: Col::zeros(2 * agents + 1),
            volume: [1.0; 3],
        };
        // The penalty on the intercept, as `ridge` explains.
        let origin = || std::iter::repeat(0.0);
        let growth = recursion.absorb(origin(), origin(), lambda);
        (growth.is_finite() && recursion.table.is_all_finite()).then_some(recursion)
    }

    /// The transposed Perron matrix.
    fn slopes(&self) -> MatRef<'_, f64> {
        let agents = self.table.nrows() - 1;
        self.table.get(..agents, ..agents)
    }

    /// Adds a step with `weight` 1, or removes it with −1, and says if the result can be trusted.
    fn step(&mut self, steps: &Steps, step: usize, axis: usize, weight: f64) -> bool {
        let (before, after) = (
            steps.coordinates(step, axis),
            steps.coordinates(step + 1, axis),
        );
        let growth = self.absorb(before, after, weight);

        // The inverse suffers when the data's extent in some direction changes by much.
        let [now, least, greatest] = &mut self.volume;
        *now *= growth;
        (*least, *greatest) = (least.min(*now), greatest.max(*now));
        let inverse_holds = growth > 0.0 && *greatest < MOST_CANCELLATION * *least;

        // The coefficients, normally below 1, suffer when a change dwarfs what it leaves.
        let (residuals, gain) = self.products.split_at_row(steps.agents);
        let change = residuals.norm_max() * gain.get(..steps.agents).norm_max() / growth;
        let dwarfing = change / MOST_CANCELLATION;
        inverse_holds && (dwarfing < 1.0 || dwarfing < self.slopes().norm_max())
    }

    /// The update of Sherman and Morrison. Returns the factor by which the determinant grows.
    fn absorb(
        &mut self,
        before: impl Iterator<Item = f64>,
        after: impl Iterator<Item = f64>,
        weight: f64,
    ) -> f64 {
        let Self {
            centred,
            table,
            regressors,
            products,
            ..
        } = self;
        let before = before.zip(centred.mean_before.iter());
        for (regressor, (x, mean)) in regressors.iter_mut().zip(before) {
            *regressor = x - mean;
        }
        matmul(
            products.as_mat_mut(),
            Accum::Replace,
            table.transpose(),
            regressors.as_mat(),
            1.0,
            Par::Seq,
        );
        let after = after.zip(centred.mean_after.iter());
        for (predicted, (x, mean)) in products.iter_mut().zip(after) {
            *predicted -= x - mean;
        }
        let gain = products.get(centred.mean_after.nrows()..);
        let growth = 1.0 + weight * (regressors.transpose() * gain);
        matmul(
            table,
            Accum::Add,
            gain.as_mat(),
            products.transpose().as_mat(),
            -weight / growth,
            Par::Seq,
        );
        growth
    }
}
