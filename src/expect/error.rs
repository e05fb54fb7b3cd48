use thiserror::Error;

use crate::words::quoted;

/// Why configured links cannot be read, or cannot be compared with a recording.
#[derive(Debug, Clone, PartialEq, Error)]
#[non_exhaustive]
pub enum ExpectError {
    /// The input cannot be read.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// The input is above the limit.
    #[error("is longer than 256 MiB, which no list of links is")]
    TooLong,
    /// A table has no header.
    #[error("has no header: begin with follower,follows and perhaps weight, or give a truth file")]
    NoHeader,
    /// JSON does not have the shape of a truth file.
    #[error("is not a truth file: {0}")]
    Json(String),
    /// A line of a table is at fault.
    #[error("line {line}: {cause}")]
    Line {
        /// Its number, from 1.
        line: usize,
        /// What is wrong with it.
        cause: Box<Self>,
    },
    /// A weight is not a number.
    #[error("the weight {0:?} is not a number: give a gain per second, or leave it empty")]
    Weight(String),
    /// A link makes no sense.
    #[error("the link from {follower:?} to {follows:?} {fault}")]
    Link {
        /// The agent that reacts.
        follower: String,
        /// The agent that it reacts to.
        follows: String,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// A configured name differs from a recorded one only in letter case or spaces.
    #[error("{configured:?} is not in the recording, but {recorded:?} is: spell it that way")]
    Misspelt {
        /// The name among the links.
        configured: String,
        /// The name in the recording.
        recorded: String,
    },
    /// No configured link joins two agents of the recording.
    #[error("no link joins two agents of the recording: use the names {}", quoted(.0))]
    Strangers(Vec<String>),
    /// The graphs of a truth file lie wholly outside the recording's time.
    #[error(
        "its graphs hold from {0} s to {1} s, outside the recording: use the recording's clock"
    )]
    OtherClock(f64, f64),
}
