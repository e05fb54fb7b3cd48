//! Section IV of Liu et al., over many seeds.

mod methods;
mod panels;
mod report;
mod score;

use std::sync::{Mutex, PoisonError};

use formation_sim::{Change, Formation, Run};
use rayon::prelude::*;

use super::{ReproduceError, Stage};
use methods::{Contender, contenders};
pub use report::{LiuReport, LiuRow};
use score::Score;

/// The paper's sensor noise μ.
const NOISE: f64 = 0.05;
const NOISE_SWEEP: [f64; 5] = [0.01, 0.02, NOISE, 0.1, 0.2];
/// 80 s, in steps of 0.2 s.
const STEPS: usize = 400;

/// One of the paper's two experiments.
struct Case {
    name: &'static str,
    switches: &'static [usize],
    /// The EAA of the paper's one run.
    claimed: f64,
}

const FIXED: Case = Case {
    name: "fixed",
    switches: &[],
    claimed: 0.95,
};
const SWITCHING: Case = Case {
    name: "switching",
    switches: &[100, 200, 300],
    claimed: 0.90,
};
const CASES: [Case; 2] = [FIXED, SWITCHING];

impl Case {
    fn simulate(&self, noise: f64, seed: u64) -> Result<Run, formation_sim::Error> {
        let switch = |formation: Formation, &step| formation.switch(step, Change::Redraw);
        self.switches
            .iter()
            .fold(Formation::pentagram(), switch)
            .noise(noise)
            .simulate(STEPS, seed)
    }
}

/// The fixed and the switching experiment of Liu et al., with the paper's parameters and a sweep
/// of its noise μ. Each run draws its own graphs and start from its seed.
///
/// ```
/// let report = swarmscope::LiuExperiment::default().runs(2).run()?;
/// println!("{report}");
/// assert_eq!(report.figures[0].name, "figure-3a");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct LiuExperiment {
    runs: usize,
    seed: u64,
}

/// 200 runs behind each row, from seed 0.
impl Default for LiuExperiment {
    fn default() -> Self {
        Self { runs: 200, seed: 0 }
    }
}

impl LiuExperiment {
    /// Sets the number of runs behind each row.
    pub fn runs(self, runs: usize) -> Self {
        Self { runs, ..self }
    }

    /// Sets the first run's seed. The others count on, and the figures show the first.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Scores every method on every run.
    ///
    /// # Errors
    /// [`ReproduceError::NoRuns`], or a method's refusal of a run, which no seed is known to cause.
    pub fn run(&self) -> Result<LiuReport, ReproduceError> {
        self.run_with_progress(|_| ())
    }

    /// As [`run`](Self::run), with a call after each simulated run.
    ///
    /// # Errors
    /// Those of [`run`](Self::run).
    pub fn run_with_progress(
        &self,
        mut progress: impl FnMut(Stage) + Send,
    ) -> Result<LiuReport, ReproduceError> {
        if self.runs == 0 {
            return Err(ReproduceError::NoRuns);
        }
        let (total, mut rows) = (self.runs.saturating_mul(NOISE_SWEEP.len()), Vec::new());
        for case in &CASES {
            let (name, mut done) = (case.name, 0);
            let count_run = Mutex::new(|| {
                done += 1;
                progress(Stage { name, done, total });
            });
            for noise in NOISE_SWEEP {
                let trial = |index: usize| {
                    let run = case.simulate(noise, self.seed.wrapping_add(index as u64))?;
                    let score =
                        |contender: &Contender| Score::new(&run, &(contender.answer)(&run)?);
                    let scores: Result<Vec<_>, _> = contenders(case).map(score).collect();
                    count_run.lock().unwrap_or_else(PoisonError::into_inner)();
                    scores
                };
                let trials = (0..self.runs).into_par_iter().map(trial);
                let trials: Vec<_> = trials.collect::<Result<_, _>>()?;
                for (index, contender) in contenders(case).enumerate() {
                    let scores: Vec<_> = trials.iter().map(|scores| scores[index]).collect();
                    rows.push(LiuRow::new(case, noise, contender.name, &scores));
                }
            }
        }
        let mut figures = panels::figure_3(self.seed)?;
        figures.push(report::sweep_figure(&rows)?);
        Ok(LiuReport {
            runs: self.runs,
            seed: self.seed,
            rows,
            figures,
        })
    }
}
