use std::path::PathBuf;

use crate::classifier::Architecture;

/// Why a recording, a setting or a model file was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A false-alarm rate is not a probability.
    #[error("the false-alarm rate is {0}: it must be between 0 and 1")]
    FalseAlarmRate(f64),
    /// A declared leader is not among the agents.
    #[error("agent {leader} cannot lead a team of {agents}: agents are counted from 0")]
    UnknownLeader {
        /// The index that was declared.
        leader: usize,
        /// The size of the team.
        agents: usize,
    },
    /// A stream's readings were refused, or could not be analysed.
    #[error(transparent)]
    Stream(#[from] topo_infer::Error),
    /// The set of features is empty.
    #[error("no feature is chosen: choose positions, velocities or the spectrum")]
    NoFeatures,
    /// Features were chosen for an architecture that has its own.
    #[error("the {0} classifier has its own features: choose them only for Chong's networks")]
    FixedFeatures(Architecture),
    /// The number of epochs is zero.
    #[error("0 epochs train nothing: ask for at least 1")]
    NoEpochs,
    /// There is nothing to fit on.
    #[error("there are no training recordings: give at least one")]
    NoRecordings,
    /// Batch normalisation has nothing to compare a lone recording with.
    #[error("the {0} classifier cannot learn from one recording: give at least two")]
    LoneRecording(Architecture),
    /// The training labels are all the same.
    #[error(
        "{malicious} of the {agents} agents to train on are malicious: add recordings, so that there are both good and malicious ones"
    )]
    OneClass {
        /// The number labelled malicious.
        malicious: usize,
        /// The number labelled at all.
        agents: usize,
    },
    /// Nothing moves in the training recordings.
    #[error("nothing moves in the training recordings: check which columns hold the positions")]
    NoMotion,
    /// The optimiser failed.
    #[error("training failed ({0}): check the recordings for wild readings")]
    Training(String),
    /// One recording of several was refused.
    #[error("recording {index}: {cause}")]
    Recording {
        /// Its place from 0. In a fit, the validation recordings follow the training ones.
        index: usize,
        /// Why.
        cause: Box<Error>,
    },
    /// A recording has other dimensions than the training ones.
    #[error(
        "the recording has {found} axes where the training recordings have {expected}: train on recordings like it"
    )]
    Axes {
        /// The recording's axes.
        found: usize,
        /// The training recordings' axes.
        expected: usize,
    },
    /// A recording has another rate than the training ones.
    #[error(
        "the recording is sampled at {found:.4} Hz where the training recordings are at {expected:.4} Hz: resample it, or train at its rate"
    )]
    Rate {
        /// The recording's rate in hertz.
        found: f64,
        /// The training recordings' rate.
        expected: f64,
    },
    /// A recording has another team size than a model that is tied to one.
    #[error(
        "the recording has {found} agents, and this classifier takes exactly {expected}: the shared one takes any team"
    )]
    TeamSize {
        /// The recording's agents.
        found: usize,
        /// The training recordings' agents.
        expected: usize,
    },
    /// A recording has one agent.
    #[error("one agent is no formation: give a recording of at least two")]
    LoneAgent,
    /// A recording has another length than a model that is tied to one.
    #[error(
        "the recording has {found} samples, and this classifier takes exactly {expected}: the shared one takes other lengths"
    )]
    Length {
        /// The recording's samples.
        found: usize,
        /// The training recordings' samples.
        expected: usize,
    },
    /// A recording is below the minimum length.
    #[error("the recording has {found} samples: at least {needed} are needed")]
    TooShort {
        /// The recording's samples.
        found: usize,
        /// The fewest that would do.
        needed: usize,
    },
    /// Too much of an agent's track is missing.
    #[error(
        "agent {agent:?} is missing from {missing} of {samples} samples, {longest} of them in a row: leave it out, or cut the recording so that at most half are missing, and a tenth in a row"
    )]
    Gaps {
        /// The first such agent.
        agent: String,
        /// The readings that it lacks.
        missing: usize,
        /// Its longest gap.
        longest: usize,
        /// The length of the recording.
        samples: usize,
    },
    /// A position or a velocity is so large that the arithmetic would overflow.
    #[error(
        "the positions or velocities are too large to compute with: remove wild readings, or use a larger unit"
    )]
    Overflow,
    /// A recording is far outside what a model has seen.
    #[error(
        "the recording's {quantity} is {found:.2e}, outside the {low:.2e} to {high:.2e} of the training recordings: check its unit, origin and start, or train on recordings like it"
    )]
    Unfamiliar {
        /// What was measured.
        quantity: &'static str,
        /// Its value in the recording.
        found: f64,
        /// Its lowest value in training.
        low: f64,
        /// Its highest.
        high: f64,
    },
    /// A network was asked of a build without them.
    #[error(
        "the {0} classifier needs the `neural` feature: build with it, or use the logistic classifier"
    )]
    NeedsNeural(Architecture),
    /// A name, perhaps in a model file from a later version, is of no [`Architecture`].
    #[error("this version has no classifier named {0:?}: check the name, or update Swarmscope")]
    UnknownArchitecture(String),
    /// A file is of some other kind.
    #[error("this is not a Swarmscope model: give a file that training wrote")]
    NotAModel,
    /// A model file has a format that this version does not know.
    #[error("the model has format {0}, which this version cannot read: update Swarmscope")]
    ModelFormat(u32),
    /// A model file was cut short or altered.
    #[error("the model is damaged ({0}): copy it again, or train a new one")]
    DamagedModel(String),
    /// A model file could not be read or written.
    #[error("cannot {action} {}: {reason}", path.display())]
    ModelFile {
        /// `read` or `write`.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// The kind of failure.
        kind: std::io::ErrorKind,
        /// The system's account of it.
        reason: String,
    },
}

impl Error {
    pub(crate) fn in_recording(self, index: usize) -> Self {
        let cause = Box::new(self);
        Self::Recording { index, cause }
    }

    pub(crate) fn same_axes(found: usize, expected: usize) -> Result<(), Self> {
        let refusal = Self::Axes { found, expected };
        (found == expected).then_some(()).ok_or(refusal)
    }

    pub(crate) fn long_enough(found: usize, needed: usize) -> Result<(), Self> {
        let refusal = Self::TooShort { found, needed };
        (found >= needed).then_some(()).ok_or(refusal)
    }

    pub(crate) fn damaged(reason: impl ToString) -> Self {
        Self::DamagedModel(reason.to_string())
    }
}
