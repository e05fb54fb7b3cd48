//! Algorithm 2.

use formation_sim::Trajectory;
use metrics::Pairs;
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::dwls_fit::{DwlsFit, Slice};
use super::l2ls::{L2Ls, WORTH_A_THREAD};
use super::slicing::TimeSlicing;
use super::steps::Steps;
use super::window::slide;
use crate::error::{Error, require};

/// The DWLS method for a graph that switches. It runs [`L2Ls`] on a sliding window, cuts time
/// where the estimate jumps, and fits each slice afresh.
///
/// ```text
/// e(t) = dist(P(t − 1), P(t))      a slice is a long run with e ≤ β
/// ```
///
/// ```
/// use formation_sim::{Change, Formation};
/// use topo_infer::Dwls;
///
/// let run = Formation::pentagram().noise(0.01).switch(200, Change::Redraw).simulate(400, 0)?;
/// let fit = Dwls::default().window(30).fit(run.observed())?;
/// assert_eq!(fit.slices().len(), 2);
/// assert!(fit.switches().all(|interval| interval.contains(&201)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Each graph must last for two windows, and a window must be longer than the team is large.
///
/// Liu, He, Zhu and Chen, "Dynamic Topology Inference via External Observation for Multi-Robot
/// Formation Control", Algorithm 2.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Dwls {
    regression: L2Ls,
    window: usize,
    beta: Option<f64>,
    pairs: Pairs,
    keeps_first_window: bool,
}

/// The paper's window of 30 steps, a distance over all pairs, and β from the curve.
impl Default for Dwls {
    fn default() -> Self {
        Self {
            regression: L2Ls::default(),
            window: 30,
            beta: None,
            pairs: Pairs::All,
            keeps_first_window: true,
        }
    }
}

impl Dwls {
    /// DWLS exactly as printed: β is 0.5, equation 18 sums above the diagonal only, and no slice
    /// holds the first window. On the paper's own experiment that β finds next to no switch.
    pub fn as_printed() -> Self {
        Self {
            beta: Some(0.5),
            pairs: Pairs::Upper,
            keeps_first_window: false,
            ..Self::default()
        }
    }

    /// Sets λ, α and the extraction of graphs.
    pub fn regression(self, regression: L2Ls) -> Self {
        Self { regression, ..self }
    }

    /// Sets the window's length `L`, in complete steps. It must exceed the number of agents.
    pub fn window(self, window: usize) -> Self {
        Self { window, ..self }
    }

    /// Fixes the threshold β. By default [`TimeSlicing`] derives it from the distance curve.
    pub fn beta(self, beta: f64) -> Self {
        Self {
            beta: Some(beta),
            ..self
        }
    }

    /// Chooses the entries that the distance compares: by default all off the diagonal.
    pub fn pairs(self, pairs: Pairs) -> Self {
        Self { pairs, ..self }
    }

    /// Finds the slices and their graphs.
    ///
    /// # Errors
    /// Those of [`L2Ls::fit`]. The window must exceed the number of agents, β must not be
    /// negative, and one window and one slice need `2L + 1` complete steps.
    pub fn fit(&self, trajectory: &Trajectory) -> Result<DwlsFit, Error> {
        let steps = self.steps(trajectory, self.window.saturating_mul(2).saturating_add(1))?;
        let rows = steps.within(0..trajectory.samples());
        let samples: Vec<_> = rows[self.window..].iter().map(|step| step + 1).collect();
        let curve = self.curve(&steps, rows)?;

        let slicing = TimeSlicing::default().shortest(self.window);
        let found = self
            .beta
            .into_iter()
            .fold(slicing, TimeSlicing::beta)
            .slice(&curve)?;
        let slices = found.points.iter().map(|points| {
            let first = match *points.start() {
                // No peak parts this slice from the first window, which assumption 3 puts in one graph.
                0 if self.keeps_first_window => 0,
                point => samples[point],
            };
            let last = samples[*points.end()];
            let fit = self.regression.fit_steps(&steps, first..last)?;
            Ok(Slice {
                samples: first..=last,
                fit,
            })
        });
        Ok(DwlsFit {
            slices: slices.collect::<Result<_, Error>>()?,
            curve: samples.into_iter().zip(curve).collect(),
            beta: found.beta,
            rows_left_out: trajectory.samples() - 1 - rows.len(),
        })
    }

    /// Calls `visit` with each window's last sample and Perron matrix, in order (lines 3 to 5).
    ///
    /// # Errors
    /// As for [`fit`](Self::fit), but `L` complete steps are enough.
    pub fn for_each_window(
        &self,
        trajectory: &Trajectory,
        mut visit: impl FnMut(usize, ArrayView2<f64>),
    ) -> Result<(), Error> {
        let steps = self.steps(trajectory, self.window)?;
        let rows = steps.within(0..trajectory.samples());
        slide(
            &steps,
            rows,
            self.window,
            &self.regression,
            |sample, perron| {
                visit(sample, perron);
                Ok(())
            },
        )
    }

    fn steps<'a>(&self, trajectory: &'a Trajectory, needed: usize) -> Result<Steps<'a>, Error> {
        let long_enough = self.window > trajectory.agents();
        require(
            "the window L",
            self.window as f64,
            long_enough,
            "above the number of agents",
        )?;
        self.regression.check(trajectory, needed)?;
        let steps = Steps::new(trajectory);
        match steps.within(0..trajectory.samples()).len() {
            complete if complete < needed => Err(Error::TooFewCompleteSteps { complete, needed }),
            _ => Ok(steps),
        }
    }

    /// The distance from each window's estimate to the next (line 6).
    fn curve(&self, steps: &Steps, rows: &[usize]) -> Result<Vec<f64>, Error> {
        // Windows are fitted afresh at multiples of their length, so threads can start there.
        let lengths = WORTH_A_THREAD.div_ceil(self.window * steps.agents * steps.agents);
        let piece = lengths * self.window;
        let mut curve = vec![0.0; rows.len() - self.window];
        let measure = |(index, distances): (usize, &mut [f64])| {
            let rows = &rows[index * piece..][..distances.len() + self.window];
            let mut distances = distances.iter_mut();
            let mut previous: Option<Array2<f64>> = None;
            slide(steps, rows, self.window, &self.regression, |_, perron| {
                if let Some(previous) = &mut previous
                    && let Some(distance) = distances.next()
                {
                    *distance = metrics::distance(previous.view(), perron, self.pairs)
                        .map_err(|_| Error::Overflow)?;
                    previous.assign(&perron);
                } else {
                    previous = Some(perron.to_owned());
                }
                Ok(())
            })
        };
        curve
            .par_chunks_mut(piece)
            .enumerate()
            .try_for_each(measure)?;
        Ok(curve)
    }
}
