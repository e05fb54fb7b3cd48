use std::fmt;

use serde::{Deserialize, Serialize};

/// The part that an agent plays in its team. It displays as it is serialised, in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It obeys its edges.
    Follower,
    /// It was declared a leader, and is never suspected.
    Leader,
    /// It follows nobody. From outside, an undeclared leader and an intruder look the same; once
    /// leaders are declared, it is a suspect.
    Independent,
    /// It left its law part-way.
    Deviating,
    /// The data cannot decide, as when nothing moves.
    Undetermined,
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Follower => "follower",
            Self::Leader => "leader",
            Self::Independent => "independent",
            Self::Deviating => "deviating",
            Self::Undetermined => "undetermined",
        })
    }
}
