//! Labels for training, from truth files.

use std::collections::HashMap;
use std::io::{BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use formation_sim::{Labelled, Trajectory};
use malicious_detect::Role;
use serde::Deserialize;
use thiserror::Error;

/// Why a truth file does not label a recording.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum LabelError {
    /// It cannot be read, or is not JSON of the right shape.
    #[error(r#"{0}: a truth file holds {{"agents": [{{"name": "r0", "role": "follower"}}, …]}}"#)]
    Unreadable(String),
    /// An agent of the recording is missing from it, or `undetermined`.
    #[error("agent {0:?} has no known role: list it as follower, leader, independent or deviating")]
    Unlabelled(String),
    /// It lists an agent twice.
    #[error("agent {0:?} is listed twice: keep one")]
    Repeated(String),
}

/// The part of an [`Analysis`](crate::Analysis) that labels need.
#[derive(Deserialize)]
struct Truth {
    agents: Vec<Named>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
    role: Role,
}

/// Labels a recording for training, from the JSON of its truth file.
///
/// Agents are matched by name. `deviating` and `independent` ones are malicious, and a `follower`
/// or a `leader` is good. No other field is read, so this is enough:
///
/// ```
/// let cars = swarmscope::Trajectory::new(ndarray::Array3::zeros((9, 2, 1)), 0.1)?;
/// let truth = r#"{"agents": [{"name": "r1", "role": "deviating"}, {"name": "r0", "role": "leader"}]}"#;
/// assert_eq!(swarmscope::label(cars, truth.as_bytes())?.malicious(), [false, true]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Unless the JSON gives each agent of the recording one role other than `undetermined`.
pub fn label(recording: Trajectory, truth: impl Read) -> Result<Labelled, LabelError> {
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(truth);
    let truth: Truth = serde_json::from_reader(BufReader::new(text))
        .map_err(|cause| LabelError::Unreadable(cause.to_string()))?;
    let mut roles = HashMap::new();
    for Named { name, role } in &truth.agents {
        if roles.insert(name, *role).is_some() {
            return Err(LabelError::Repeated(name.clone()));
        }
    }
    let is_malicious = |name: &String| match roles.get(name) {
        Some(Role::Follower | Role::Leader) => Ok(false),
        Some(Role::Deviating | Role::Independent) => Ok(true),
        Some(Role::Undetermined) | None => Err(LabelError::Unlabelled(name.clone())),
    };
    let malicious = recording.names().iter().map(is_malicious);
    let malicious = malicious.collect::<Result<_, _>>()?;
    Ok(Labelled::new(recording, malicious).expect("there is a label for each name"))
}
