use thiserror::Error;

use crate::expect::ExpectError;
use crate::words::quoted;

/// Why a trajectory could not be analysed.
#[derive(Debug, Clone, PartialEq, Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// A declared leader is not in the recording.
    #[error("the leader {name:?} is not in the recording: choose from {}", quoted(.agents))]
    UnknownLeader {
        /// The name that was declared.
        name: String,
        /// The names in the recording.
        agents: Vec<String>,
    },
    /// The model cannot take the recording.
    #[error("the model cannot be used: {0}")]
    Model(malicious_detect::Error),
    /// No graph could be inferred, as for a single agent.
    #[error(transparent)]
    Inference(#[from] topo_infer::Error),
    /// The agents could not be judged.
    #[error(transparent)]
    Detection(#[from] malicious_detect::Error),
    /// The configured links are not those of this recording.
    #[error(transparent)]
    Expect(#[from] ExpectError),
}
