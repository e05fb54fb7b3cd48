use formation_sim::{Labelled, Trajectory};
use serde::{Deserialize, Serialize};

use super::{Architecture, Classifier, Seen, windows};
use crate::error::Error;
use crate::features::FeatureSet;

/// The share by which two clocks of one nominal rate may differ.
const RATE_TOLERANCE: f64 = 0.01;
/// The shortest recording whose spectrum has the 32 bins that Chong's networks read.
const SHORTEST_FOR_SPECTRUM: usize = 62;

/// What a [`Model`](crate::Model) is, what it was trained on, and which recordings it takes.
// Model files hold this as it is serialised: a field keeps its name, and a new one needs a default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelCard {
    /// The kind of classifier.
    pub architecture: Architecture,
    /// The inputs, for one of Chong's networks.
    pub features: Option<FeatureSet>,
    /// Where the training recordings came from, in the words of whoever trained it.
    pub source: String,
    /// The seed of the training run.
    pub seed: u64,
    /// The number of training recordings.
    pub recordings: usize,
    /// The number of good agents in them.
    pub good: usize,
    /// The number of malicious agents in them.
    pub malicious: usize,
    /// The number of axes that a recording must have.
    pub axes: usize,
    /// The period in seconds that it must have, to within 1%.
    pub period: f64,
    /// The number of agents that it must have, if the model is tied to one.
    pub agents: Option<usize>,
    /// The number of samples that it must have, if the model is tied to one.
    pub samples: Option<usize>,
    /// The fewest samples that it may have.
    pub min_samples: usize,
    /// How the training recordings moved. One that is far outside this is refused.
    pub(super) seen: Seen,
    /// How each epoch went.
    pub history: Vec<Epoch>,
    /// The epoch that was kept, counted from 1.
    pub epoch: usize,
}

/// How one pass over the training set went. Losses are weighted binary cross-entropies.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Epoch {
    /// The mean loss over its batches, with dropout on.
    pub training_loss: f64,
    /// The loss on the validation set afterwards, if there is one.
    pub validation_loss: Option<f64>,
    /// The balanced accuracy on that set.
    pub validation_balanced_accuracy: Option<f64>,
}

impl ModelCard {
    /// All that is known before the recordings are encoded.
    pub(super) fn describe(settings: &Classifier, training: &[Labelled]) -> Result<Self, Error> {
        let architecture = settings.architecture;
        let first = training.first().ok_or(Error::NoRecordings)?.trajectory();
        let recordings = || training.iter().map(Labelled::trajectory);
        let agents: usize = recordings().map(Trajectory::agents).sum();
        let malicious = training.iter().map(Labelled::malicious_count).sum();
        if malicious == 0 || malicious == agents {
            return Err(Error::OneClass { malicious, agents });
        }
        let tied = architecture.is_chongs();
        if tied && training.len() == 1 {
            return Err(Error::LoneRecording(architecture));
        }
        let shortest = (recordings().map(Trajectory::samples)).fold(usize::MAX, usize::min);
        let (samples, min_samples) = match architecture {
            Architecture::Shared => (None, windows::length_for(shortest)),
            _ => (
                Some(first.samples()),
                first.samples().max(SHORTEST_FOR_SPECTRUM),
            ),
        };
        Ok(Self {
            architecture,
            features: tied.then(|| settings.features.unwrap_or(FeatureSet::ALL)),
            source: settings.source.clone(),
            seed: settings.seed,
            recordings: training.len(),
            good: agents - malicious,
            malicious,
            axes: first.axes(),
            period: first.period(),
            agents: tied.then_some(first.agents()),
            samples,
            min_samples,
            seen: Seen::default(),
            history: Vec::new(),
            epoch: 0,
        })
    }

    /// Refuses a recording of a shape or rate that the model cannot take.
    pub(super) fn admit(&self, recording: &Trajectory) -> Result<(), Error> {
        Error::same_axes(recording.axes(), self.axes)?;
        let same_rate = (recording.period() / self.period - 1.0).abs() <= RATE_TOLERANCE;
        if !same_rate {
            let (found, expected) = (recording.period().recip(), self.period.recip());
            return Err(Error::Rate { found, expected });
        }
        match (recording.agents(), self.agents) {
            (found, Some(expected)) if found != expected => {
                return Err(Error::TeamSize { found, expected });
            }
            (1, _) => return Err(Error::LoneAgent),
            _ => {}
        }
        match (recording.samples(), self.samples) {
            (found, Some(expected)) if found != expected => Err(Error::Length { found, expected }),
            (found, _) => Error::long_enough(found, self.min_samples),
        }
    }

    /// Chong's `p_c`: the weight of a good agent in the loss, which makes the classes weigh
    /// the same. It is 0.333 on the paper's set.
    pub(super) fn good_weight(&self) -> f64 {
        self.malicious as f64 / self.good as f64
    }
}
