//! Classifiers that learn from labelled recordings.

mod architecture;
mod card;
mod encoding;
mod evaluation;
mod file;
mod logistic;
mod model;
#[cfg(feature = "neural")]
mod neural;
mod seen;
mod spikes;
mod windows;

use std::collections::BTreeMap;

use formation_sim::Labelled;
use ndarray::ArrayD;
use serde::{Deserialize, Serialize};

pub use architecture::Architecture;
pub use card::{Epoch, ModelCard};
pub use evaluation::Evaluation;
pub use model::Model;

use crate::error::Error;
use crate::features::FeatureSet;
use encoding::{Encoding, Inputs};
use seen::Seen;

/// Everything that was learned, by name.
type Weights = BTreeMap<String, ArrayD<f32>>;

/// A recording's inputs, and for each agent whether it is malicious.
type Example<'a> = (Inputs, &'a [bool]);

/// The settings of a training run. Only the architecture needs choosing, and the default is the
/// best one.
///
/// ```
/// use formation_sim::Chong;
/// use malicious_detect::Classifier;
///
/// let set = Chong::default().runs(96).data_set(1)?;
/// let model = Classifier::default().epochs(30).fit(&set.training, &set.validation)?;
///
/// let suspects = model.predict(set.test[0].trajectory())?;
/// assert_eq!(suspects.len(), 10);
/// assert!(model.evaluate(&set.test)?.confusion().balanced_accuracy() > Some(0.8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
pub struct Classifier {
    architecture: Architecture,
    features: Option<FeatureSet>,
    epochs: Option<usize>,
    seed: u64,
    source: String,
}

/// What a fit reports after each epoch.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// The epochs done.
    pub done: usize,
    /// The epochs in all.
    pub total: usize,
    /// How the last one went.
    pub epoch: Epoch,
}

impl Classifier {
    /// The default settings of an architecture.
    pub fn new(architecture: Architecture) -> Self {
        Self {
            architecture,
            ..Self::default()
        }
    }

    /// Chooses the inputs of one of Chong's networks. The default is all three.
    pub fn features(mut self, features: FeatureSet) -> Self {
        self.features = Some(features);
        self
    }

    /// Sets the number of passes over the training set. By default there are enough for 900
    /// batches with Chong's networks and 300 with the shared one, and at least 5. The logistic
    /// classifier is solved in what counts as one.
    pub fn epochs(mut self, epochs: usize) -> Self {
        self.epochs = Some(epochs);
        self
    }

    /// Seeds the first weights, the batches and the dropout. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Says where the recordings come from, for the [`ModelCard`].
    pub fn source(mut self, source: impl Into<String>) -> Self {
        self.source = source.into();
        self
    }

    /// Learns from `training`, and keeps the epoch with the best balanced accuracy on
    /// `validation`. If that is empty, it keeps the last.
    ///
    /// # Errors
    /// - [`Error::NoRecordings`], [`Error::LoneRecording`], [`Error::OneClass`] or
    ///   [`Error::NoMotion`] if there is too little to learn from, and [`Error::Training`] if the
    ///   optimiser fails.
    /// - [`Error::Recording`] for one that does not match the first, or that
    ///   [`Model::predict`] would refuse.
    /// - [`Error::NeedsNeural`], [`Error::NoEpochs`], [`Error::NoFeatures`] or
    ///   [`Error::FixedFeatures`] for the settings.
    pub fn fit(&self, training: &[Labelled], validation: &[Labelled]) -> Result<Model, Error> {
        self.fit_with_progress(training, validation, |_| ())
    }

    /// As [`fit`](Self::fit), with a call after each epoch.
    ///
    /// # Errors
    /// Those of [`fit`](Self::fit).
    pub fn fit_with_progress(
        &self,
        training: &[Labelled],
        validation: &[Labelled],
        mut progress: impl FnMut(Progress),
    ) -> Result<Model, Error> {
        self.check()?;
        let mut card = ModelCard::describe(self, training)?;
        let all = || training.iter().chain(validation);
        let recordings: Vec<_> = all().map(Labelled::trajectory).collect();
        let (encoding, inputs) = Encoding::fit(&mut card, &recordings)?;
        let labels = all().map(Labelled::malicious);
        let mut examples: Vec<Example> = inputs.into_iter().zip(labels).collect();
        let held_out = examples.split_off(training.len());
        if self.architecture == Architecture::Shared {
            examples.extend(encoding.endings(&card, training));
        }
        let (training, validation) = (&examples, &held_out);

        let mut history = Vec::new();
        let mut report = |step: Progress| {
            history.push(step.epoch);
            progress(step);
        };
        let (weights, kept) = match self.architecture {
            Architecture::Logistic => logistic::fit(&card, training, validation, &mut report)?,
            #[cfg(feature = "neural")]
            _ => neural::fit(&card, self.epochs, training, validation, &mut report)?,
            #[cfg(not(feature = "neural"))]
            other => return Err(Error::NeedsNeural(other)),
        };
        (card.history, card.epoch) = (history, kept);
        Ok(Model {
            card,
            encoding,
            weights,
        })
    }

    /// Checks the settings alone, so that a mistake shows before the recordings are gathered.
    ///
    /// # Errors
    /// Those that [`fit`](Self::fit) gives for the settings.
    pub fn check(&self) -> Result<(), Error> {
        if !self.architecture.is_available() {
            Err(Error::NeedsNeural(self.architecture))
        } else if self.epochs == Some(0) {
            Err(Error::NoEpochs)
        } else if self.features.is_some() && !self.architecture.is_chongs() {
            Err(Error::FixedFeatures(self.architecture))
        } else if self.features.is_some_and(FeatureSet::is_empty) {
            Err(Error::NoFeatures)
        } else {
            Ok(())
        }
    }
}
