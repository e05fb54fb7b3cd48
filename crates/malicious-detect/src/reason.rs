//! Why an agent was given its role, in data and in words.

use serde::{Deserialize, Serialize};
use topo_infer::Breach;

/// Why an agent is neither a follower nor a declared leader.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// Nobody's position explains its motion.
    FollowsNobody,
    /// It left its law.
    Departed {
        /// In what way.
        breach: Breach,
        /// The agents that it followed until then.
        neighbours: Vec<usize>,
    },
    /// It keeps its place exactly, so its law is never put to the test.
    Rigid,
    /// It was seen too little.
    Unobserved,
    /// No known law fits the team, so there is nothing to disobey.
    UnknownLaw,
    /// The evidence points both ways.
    WeakEvidence,
}

impl Reason {
    /// The rest of a sentence that begins with the agent's name, such as "stopped responding to r2".
    pub fn describe(&self, names: &[String]) -> String {
        let Self::Departed { breach, neighbours } = self else {
            return match self {
                Self::FollowsNobody => "follows nobody",
                Self::Rigid => {
                    "never moves relative to the others, so following cannot be told from leading"
                }
                Self::Unobserved => "was seen too little to judge",
                Self::UnknownLaw => "cannot be judged, as no known law fits the team",
                _ => "may or may not follow somebody",
            }
            .to_owned();
        };
        let named: Vec<&str> = neighbours
            .iter()
            .filter_map(|&agent| names.get(agent))
            .map(String::as_str)
            .collect();
        let them = match named.split_last() {
            Some((last, [])) => (*last).to_owned(),
            Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
            None => "its neighbours".to_owned(),
        };
        match breach {
            Breach::Unresponsive => format!("stopped responding to {them}"),
            Breach::Gain { ratio } => format!(
                "responds to {them} with {:.0}% of its earlier gain",
                100.0 * ratio
            ),
            Breach::Displaced => format!("pulls away from its place beside {them}"),
            Breach::Jitter { ratio } => format!("moves {ratio:.0} times less steadily than before"),
            Breach::Rewired => format!("left {them} for links that do not fit the formation"),
            _ => format!("moves in a way that following {them} no longer explains"),
        }
    }
}
