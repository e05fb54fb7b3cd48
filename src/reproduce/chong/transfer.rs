//! Scores on teams and lengths that were not trained on.

use formation_sim::{Chong, Labelled};
use malicious_detect::{Error, Model};
use metrics::Confusion;
use rayon::prelude::*;

use super::{ChongExperiment, ChongTransfer, Trained};
use crate::reproduce::ReproduceError;

/// The agents and samples of teams that no classifier is trained on.
const UNSEEN: [(usize, usize); 4] = [(6, 500), (15, 500), (10, 200), (10, 2000)];

impl ChongExperiment {
    /// Scores each model on the unseen teams that it takes.
    pub(super) fn transfers(
        &self,
        trained: &[Trained],
    ) -> Result<Vec<ChongTransfer>, ReproduceError> {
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
