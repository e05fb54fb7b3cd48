//! Chong's table and figures, with our classifiers beside the paper's.

mod figures;
mod paper;
mod report;

use cpu_time::ProcessTime;
use formation_sim::{Chong, DataSet, Labelled};
use malicious_detect::{Error, Evaluation, Model, Progress};
use metrics::Confusion;
use rayon::prelude::*;

use super::error::ReproduceError;
use paper::Entry;
pub use report::{ChongReport, ChongRow, ChongTransfer};

/// The agents and samples of teams that no classifier is trained on.
const UNSEEN: [(usize, usize); 4] = [(6, 500), (15, 500), (10, 200), (10, 2000)];
const QUICK_RUNS: usize = 240;
const QUICK_EPOCHS: usize = 10;

/// Trains every network of Chong's table, the CNN-LSTM and our two classifiers on one simulated
/// set. Each keeps its best epoch on the validation split, and is scored on the test split.
///
/// ```no_run
/// let report = swarmscope::ChongExperiment::default().quick().run(|_, _| {})?;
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

    /// Runs it, and calls `progress` after each epoch with the name of the row.
    ///
    /// Times are the CPU time of the whole process, so other work in it counts too.
    ///
    /// # Errors
    /// If a setting is out of range, or the `neural` feature is off.
    pub fn run(
        &self,
        mut progress: impl FnMut(&'static str, Progress),
    ) -> Result<ChongReport, ReproduceError> {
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

    /// Scores each model on the unseen teams that it takes.
    fn transfers(&self, trained: &[Trained]) -> Result<Vec<ChongTransfer>, ReproduceError> {
        let mut transfers = Vec::new();
        for ((agents, samples), offset) in UNSEEN.into_iter().zip(1..) {
            let chong = Chong::default().agents(agents).samples(samples);
            let set = chong
                .runs(self.runs.div_ceil(4))
                .data_set(self.seed.wrapping_add(offset))?;
            let runs = Vec::from_iter(
                [set.training, set.validation, set.test]
                    .into_iter()
                    .flatten(),
            );
            for Trained { row, model, .. } in trained {
                let card = model.card();
                if card.agents.is_none() && card.samples.is_none_or(|only| only == samples) {
                    let taken = decisions(model, &runs)?;
                    transfers.push(ChongTransfer {
                        name: row.name.clone(),
                        agents,
                        samples,
                        runs: runs.len(),
                        refused: runs.len() - taken.len(),
                        confusion: taken.into_iter().sum::<Confusion>().swapped(),
                    });
                }
            }
        }
        Ok(transfers)
    }
}

/// The decisions on each run that the model takes. A small team can move unlike any of a larger
/// size, and one such run must not cost the whole experiment.
fn decisions(model: &Model, runs: &[Labelled]) -> Result<Vec<Confusion>, Error> {
    let decide = |run| match model.evaluate(run) {
        Err(Error::Recording { cause, .. }) if matches!(*cause, Error::Unfamiliar { .. }) => None,
        other => Some(other.map(|tested| tested.confusion())),
    };
    runs.par_chunks(1).filter_map(decide).collect()
}

fn train(
    entry: &Entry,
    set: &DataSet,
    progress: &mut impl FnMut(&'static str, Progress),
) -> Result<Trained, ReproduceError> {
    let (began, mut seconds) = (ProcessTime::now(), Vec::new());
    let model = (entry.classifier).fit_with_progress(&set.training, &set.validation, |step| {
        seconds.push(began.elapsed().as_secs_f64());
        progress(entry.name, step);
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

#[cfg(test)]
mod tests {
    use formation_sim::Trajectory;
    use malicious_detect::{Architecture, Classifier};

    use super::*;

    #[test]
    fn an_unfamiliar_run_is_left_out_and_any_other_refusal_is_an_error() {
        let set = Chong::default().samples(64).runs(24).data_set(0).unwrap();
        let logistic = Classifier::new(Architecture::Logistic);
        let (model, run) = (logistic.fit(&set.training, &[]).unwrap(), &set.training[0]);
        let beside = |unit: f64, period| {
            let odd = Trajectory::new(&run.trajectory().positions() * unit, period).unwrap();
            let odd = Labelled::new(odd, run.malicious().to_vec()).unwrap();
            decisions(&model, &[run.clone(), odd]).map(|taken| taken.len())
        };
        assert_eq!((beside(1.0, 0.01), beside(1000.0, 0.01)), (Ok(2), Ok(1)));
        assert!(beside(1.0, 0.02).is_err());
    }
}
