//! Algorithm 1.

use std::ops::Range;

use faer::{MatMut, MatRef, unzip, zip};
use formation_sim::{Topology, Trajectory};
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::extraction::Extraction;
use super::ridge::Ridge;
use super::steps::Steps;
use crate::error::{Error, require};

/// The steps × agents² that take about as long as waking a thread.
pub(super) const WORTH_A_THREAD: usize = 500_000;

/// The l2-LS method for a fixed graph: a ridge regression of each position on the team's
/// positions one sample earlier.
///
/// ```text
/// [b P] = Z T (TᵀT + λI)⁻¹       on each axis (equation 17)
/// P     = α Px + (1 − α) Py
/// ```
///
/// ```
/// use formation_sim::Formation;
/// use topo_infer::L2Ls;
///
/// let run = Formation::pentagram().process_noise(0.1).simulate(2000, 0)?;
/// let fit = L2Ls::default().lambda(0.01).fit(run.observed())?;
/// assert_eq!(metrics::eaa(run.topology(), fit.topology())?, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Sensor noise biases the estimate, which also depends on the origin and the unit of length.
///
/// Liu, He, Zhu and Chen, "Dynamic Topology Inference via External Observation for Multi-Robot
/// Formation Control", Algorithm 1.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct L2Ls {
    pub(super) lambda: f64,
    alpha: f64,
    extraction: Extraction,
}

/// What [`L2Ls`] found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct L2LsFit {
    perron: Array2<f64>,
    bias: Array2<f64>,
    topology: Topology,
    rows_used: usize,
    rows_left_out: usize,
}

/// The paper's λ of 0.01 and α of 0.5, and [`Extraction::TwoMeans`].
impl Default for L2Ls {
    fn default() -> Self {
        Self {
            lambda: 0.01,
            alpha: 0.5,
            extraction: Extraction::default(),
        }
    }
}

impl L2Ls {
    /// Sets the ridge penalty λ of equation 16, which is at least 0.
    pub fn lambda(self, lambda: f64) -> Self {
        Self { lambda, ..self }
    }

    /// Sets α, from 0 to 1: the share of the first axis in a plane. Three axes count equally.
    pub fn alpha(self, alpha: f64) -> Self {
        Self { alpha, ..self }
    }

    /// Sets how the graph is read from the Perron matrix.
    pub fn extraction(self, extraction: Extraction) -> Self {
        Self { extraction, ..self }
    }

    /// Fits the whole trajectory, less the steps with a missing reading at either end.
    ///
    /// # Errors
    /// - [`Error::Setting`] for a λ, α or τ out of range.
    /// - [`Error::TooFewAgents`] for a single agent.
    /// - [`Error::TooFewSamples`] or [`Error::TooFewCompleteSteps`] unless `N` agents have `N + 1`
    ///   complete steps (Theorem 2).
    /// - [`Error::Singular`] if λ is 0, or next to it, and the positions are collinear.
    /// - [`Error::Overflow`] for positions whose squares overflow.
    pub fn fit(&self, trajectory: &Trajectory) -> Result<L2LsFit, Error> {
        self.check(trajectory, trajectory.agents() + 1)?;
        self.fit_steps(&Steps::new(trajectory), 0..trajectory.samples() - 1)
    }

    /// Checks the settings, and that the trajectory has a team and this many steps.
    pub(super) fn check(&self, trajectory: &Trajectory, steps: usize) -> Result<(), Error> {
        let Self {
            lambda,
            alpha,
            extraction,
        } = *self;
        require("the penalty λ", lambda, lambda >= 0.0, "at least 0")?;
        require(
            "the share α",
            alpha,
            (0.0..=1.0).contains(&alpha),
            "from 0 to 1",
        )?;
        extraction.check()?;
        match (trajectory.samples(), trajectory.agents()) {
            (_, ..2) => Err(Error::TooFewAgents),
            (samples, agents) if samples <= steps => Err(Error::TooFewSamples {
                samples,
                agents,
                needed: steps.saturating_add(1),
            }),
            _ => Ok(()),
        }
    }

    /// Adds one axis's share of its transposed Perron matrix to a blend (Algorithm 1, line 4).
    pub(super) fn blend(
        &self,
        perron: &mut Array2<f64>,
        slopes: MatRef<f64>,
        axis: usize,
        axes: usize,
    ) {
        let share = match (axis, axes) {
            (0, 2) => self.alpha,
            (_, 2) => 1.0 - self.alpha,
            _ => 1.0 / axes as f64,
        };
        let agents = perron.nrows();
        let entries = perron.as_slice_mut().expect("a new array is contiguous");
        let transposed = MatMut::from_column_major_slice_mut(entries, agents, agents);
        zip!(transposed, slopes).for_each(|unzip!(sum, entry)| *sum += share * entry);
    }

    pub(super) fn fit_steps(&self, steps: &Steps, range: Range<usize>) -> Result<L2LsFit, Error> {
        let (agents, axes, rows) = (steps.agents, steps.axes, steps.within(range.clone()));
        if rows.len() <= agents {
            return Err(Error::TooFewCompleteSteps {
                complete: rows.len(),
                needed: agents + 1,
            });
        }
        let fit_axis = |axis| Ridge::fit(steps, rows, axis, self.lambda);
        let is_small = rows.len() * agents * agents < WORTH_A_THREAD;
        let ridges: Result<Vec<_>, _> = if is_small || rayon::current_num_threads() == 1 {
            (0..axes).map(fit_axis).collect()
        } else {
            (0..axes).into_par_iter().map(fit_axis).collect()
        };
        let ridges = ridges?;
        let mut perron = Array2::zeros((agents, agents));
        for (axis, ridge) in ridges.iter().enumerate() {
            self.blend(&mut perron, ridge.slopes.as_ref(), axis, axes);
        }
        Ok(L2LsFit {
            topology: self.extraction.graph(perron.view(), steps.period)?,
            perron,
            bias: Array2::from_shape_fn((agents, axes), |(agent, axis)| ridges[axis].bias[agent]),
            rows_used: rows.len(),
            rows_left_out: range.len() - rows.len(),
        })
    }
}

impl L2LsFit {
    /// The estimated Perron matrix, blended over the axes. Row `i` holds whom agent `i` follows.
    pub fn perron(&self) -> ArrayView2<'_, f64> {
        self.perron.view()
    }

    /// The estimated bias `b` of equation 4, `[agent, axis]`.
    pub fn bias(&self) -> ArrayView2<'_, f64> {
        self.bias.view()
    }

    /// The graph. A weight is a gain per second: the Perron entry over the period, or the least
    /// positive number for an edge whose entry is not positive.
    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    /// The number of steps in the regression: the paper's `L`.
    pub fn rows_used(&self) -> usize {
        self.rows_used
    }

    /// The number of steps left out for a missing reading.
    pub fn rows_left_out(&self) -> usize {
        self.rows_left_out
    }
}
