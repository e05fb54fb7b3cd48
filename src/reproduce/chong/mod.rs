//! Chong's table and figures, with our classifiers beside the paper's.

mod figures;
mod paper;
mod report;
mod transfer;

use cpu_time::ProcessTime;
use formation_sim::{Chong, DataSet};
use malicious_detect::{Evaluation, Model};

use super::{ReproduceError, Stage};
use paper::Entry;
pub use report::{ChongReport, ChongRow, ChongTransfer};

const QUICK_RUNS: usize = 240;
const QUICK_EPOCHS: usize = 10;

/// Trains every network of Chong's table, the CNN-LSTM and our two classifiers on one simulated
/// set. Each keeps its best epoch on the validation split, and is scored on the test split.
///
/// ```no_run
/// let report = swarmscope::ChongExperiment::default().quick().run()?;
/// println!("{report}");
/// # Ok::<(), swarmscope::ReproduceError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct ChongExperiment {
    runs: usize,
    epochs: Option<usize>,
    seed: u64,
}

/// The paper's 6000 runs, which take minutes.
impl Default for ChongExperiment {
    fn default() -> Self {
        Self {
            runs: 6000,
            epochs: None,
            seed: 0,
        }
    }
}

/// A row with what its figures need.
struct Trained {
    row: ChongRow,
    model: Model,
    tested: Evaluation,
}

impl ChongExperiment {
    /// Takes 240 runs and 10 epochs, which is seconds. The paper's networks learn little from
    /// so few.
    pub fn quick(self) -> Self {
        self.runs(QUICK_RUNS).epochs(QUICK_EPOCHS)
    }

    /// Sets the size of the set, as [`Chong::runs`] does.
    pub fn runs(self, runs: usize) -> Self {
        Self { runs, ..self }
    }

    /// Gives every network this many epochs, in place of its default.
    pub fn epochs(self, epochs: usize) -> Self {
        let epochs = Some(epochs);
        Self { epochs, ..self }
    }

    /// Seeds the set and the training. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Trains and scores every classifier.
    ///
    /// Times are the CPU time of the whole process, so other work in it counts too.
    ///
    /// # Errors
    /// If a setting is out of range, or the `neural` feature is off.
    pub fn run(&self) -> Result<ChongReport, ReproduceError> {
        self.run_with_progress(|_| ())
    }

    /// As [`run`](Self::run), with a call after each epoch.
    ///
    /// # Errors
    /// Those of [`run`](Self::run).
    pub fn run_with_progress(
        &self,
        mut progress: impl FnMut(Stage),
    ) -> Result<ChongReport, ReproduceError> {
        if self.runs == 0 {
            return Err(ReproduceError::NoRuns);
        }
        let entries = paper::entries().map(|entry| {
            let seeded = entry.classifier.seed(self.seed);
            let classifier = self.epochs.into_iter().fold(seeded, |one, n| one.epochs(n));
            Entry {
                classifier,
                ..entry
            }
        });
        entries.iter().try_for_each(|one| one.classifier.check())?;
        let set = Chong::default().runs(self.runs).data_set(self.seed)?;
        let trained = entries.iter().map(|one| train(one, &set, &mut progress));
        let trained: Vec<_> = trained.collect::<Result<_, _>>()?;
        let splits = [&set.training, &set.validation, &set.test].map(Vec::len);
        let figures = figures::all(&set.test, &trained)?;
        drop(set);
        Ok(ChongReport {
            seed: self.seed,
            splits,
            transfers: self.transfers(&trained)?,
            rows: trained.into_iter().map(|one| one.row).collect(),
            figures,
        })
    }
}

fn train(
    entry: &Entry,
    set: &DataSet,
    progress: &mut impl FnMut(Stage),
) -> Result<Trained, ReproduceError> {
    let (began, mut seconds) = (ProcessTime::now(), Vec::new());
    let model = (entry.classifier).fit_with_progress(&set.training, &set.validation, |step| {
        seconds.push(began.elapsed().as_secs_f64());
        let (name, done, total) = (entry.name, step.done, step.total);
        progress(Stage { name, done, total });
    })?;
    let tested = model.evaluate(&set.test)?;
    let row = ChongRow {
        name: entry.name.to_owned(),
        confusion: tested.confusion().swapped(),
        average_precision: metrics::average_precision(
            &tested.malicious,
            &good_scores(&tested),
            false,
        )?,
        paper: entry.paper,
        epoch: model.card().epoch,
        seconds,
        history: model.card().history.clone(),
    };
    Ok(Trained { row, model, tested })
}

/// Scores that rise with the chance of being good, which is the paper's positive class.
fn good_scores(tested: &Evaluation) -> Vec<f64> {
    tested.probabilities.iter().map(|p| -p).collect()
}
