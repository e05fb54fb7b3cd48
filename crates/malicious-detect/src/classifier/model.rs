use formation_sim::{Labelled, Trajectory};

use super::{Architecture, Encoding, Evaluation, Inputs, ModelCard, Weights, logistic};
use crate::error::Error;
use crate::features::each_recording;

/// A trained classifier, from [`Classifier::fit`](crate::Classifier::fit) or [`load`](Self::load).
///
/// It knows the attacks that it was trained on, and no others.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub(super) card: ModelCard,
    pub(super) encoding: Encoding,
    pub(super) weights: Weights,
}

/// A function from a recording's inputs to the log odds that each agent is malicious.
pub(super) type Logits<'a> = Box<dyn Fn(&Inputs) -> Result<Vec<f64>, Error> + Sync + 'a>;

impl Model {
    /// What it is, what it was trained on, and which recordings it takes.
    pub fn card(&self) -> &ModelCard {
        &self.card
    }

    /// For each agent, the probability that it is malicious.
    ///
    /// Training weighs the two classes equally, so this is the probability at even prior odds.
    /// Gaps are bridged as in [`FeaturePipeline`](crate::FeaturePipeline).
    ///
    /// # Errors
    /// - [`Error::Axes`], [`Error::Rate`], [`Error::TeamSize`], [`Error::LoneAgent`],
    ///   [`Error::Length`], [`Error::TooShort`] or [`Error::Unfamiliar`] if the recording is not
    ///   what the [`card`](Self::card) asks for.
    /// - [`Error::Gaps`] if too much is missing, and [`Error::Overflow`] for absurd coordinates.
    /// - [`Error::DamagedModel`] if the weights do not fit the architecture.
    pub fn predict(&self, recording: &Trajectory) -> Result<Vec<f64>, Error> {
        self.probabilities(&self.logits()?, recording)
    }

    /// The same numbers as [`predict`](Self::predict), for many recordings in parallel.
    ///
    /// # Errors
    /// [`Error::Recording`] for the first that `predict` refuses.
    pub fn predict_all<'a>(
        &self,
        recordings: impl IntoIterator<Item = &'a Trajectory>,
    ) -> Result<Vec<Vec<f64>>, Error> {
        let (logits, recordings) = (self.logits()?, Vec::from_iter(recordings));
        each_recording(&recordings, |one| self.probabilities(&logits, one))
    }

    /// Compares its answers with the labels.
    ///
    /// # Errors
    /// Those of [`predict_all`](Self::predict_all).
    pub fn evaluate(&self, recordings: &[Labelled]) -> Result<Evaluation, Error> {
        let answers = self.predict_all(recordings.iter().map(Labelled::trajectory))?;
        Ok(Evaluation::new(recordings, answers))
    }

    fn logits(&self) -> Result<Logits<'_>, Error> {
        match self.card.architecture {
            Architecture::Logistic => Ok(Box::new(|one| logistic::logits(&self.weights, one))),
            #[cfg(feature = "neural")]
            _ => Ok(super::neural::logits(&self.card, &self.weights)),
            #[cfg(not(feature = "neural"))]
            other => Err(Error::NeedsNeural(other)),
        }
    }

    fn probabilities(&self, logits: &Logits, recording: &Trajectory) -> Result<Vec<f64>, Error> {
        let logits = logits(&self.encoding.encode(&self.card, recording)?)?;
        if logits.iter().any(|logit| logit.is_nan()) {
            return Err(Error::damaged("its answer is not a number"));
        }
        Ok(logits.iter().map(|x| 1.0 / (1.0 + (-x).exp())).collect())
    }
}
