//! What a monitor reports.

use serde::{Deserialize, Serialize};

/// Something that a [`Monitor`](crate::Monitor) has found. Times are seconds on the stream's clock.
///
/// It is serialised with its kind in the field `event`: `{"event": "switch", "time": 41.2, …}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Event {
    /// Who follows whom: the first answer, a correction of it, or the graph of a changed team.
    #[non_exhaustive]
    Graph {
        /// When it was found.
        time: f64,
        /// The whole graph.
        edges: Vec<Link>,
    },
    /// Links came or went, and their followers still obey the law.
    #[non_exhaustive]
    Switch {
        /// When it was found.
        time: f64,
        /// When it happened.
        since: f64,
        /// The links that came.
        added: Vec<Link>,
        /// The links that went.
        removed: Vec<Link>,
        /// The whole graph from now on.
        edges: Vec<Link>,
    },
    /// An agent left its law, or follows nobody although leaders were declared.
    #[non_exhaustive]
    Deviation {
        /// When it was found.
        time: f64,
        /// The agent's name.
        agent: String,
        /// When it began, unless the agent was never seen to obey.
        since: Option<f64>,
        /// The probability that the agent does not obey a formation law.
        suspicion: f64,
        /// The rest of a sentence that begins with its name, such as "stopped responding to r2".
        reason: String,
    },
}

/// One agent steers by the position of another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    /// The agent that reacts.
    pub follower: String,
    /// The agent that it reacts to.
    pub follows: String,
    /// The gain per second.
    pub weight: f64,
    /// The probability that the link exists, or existed.
    pub probability: f64,
}
