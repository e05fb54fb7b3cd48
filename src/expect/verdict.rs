//! The outcome of a comparison.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a finding compares with the configured links.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// Whether any link is missing or unexpected. An undecidable one is no contradiction.
    pub contradicted: bool,
    /// The configured agents that are not in the recording.
    pub absent: Vec<String>,
    /// The stretches in which neither the finding nor the configuration changes, in order.
    pub segments: Vec<ComparedSegment>,
}

/// The verdicts over one stretch of time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ComparedSegment {
    /// When it begins.
    pub start: f64,
    /// When it ends.
    pub end: f64,
    /// Every link that was configured or found, in the order of the agents.
    pub links: Vec<ComparedLink>,
}

/// The verdict on one link.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ComparedLink {
    /// The agent that reacts.
    pub follower: String,
    /// The agent that it reacts to.
    pub follows: String,
    /// How the finding bears on the configuration.
    pub verdict: LinkVerdict,
    /// Why it is undecidable.
    pub doubt: Option<Doubt>,
    /// Whether it was configured.
    pub configured: bool,
    /// The configured gain per second, if one was given.
    pub configured_weight: Option<f64>,
    /// The gain per second that was found, unless the link is ruled out.
    pub weight: Option<f64>,
    /// The probability of the link, unless it is ruled out or the method gives none.
    pub probability: Option<f64>,
}

/// How a finding bears on a link. It displays as it is serialised, in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LinkVerdict {
    /// Configured, and found with a probability below 0.01.
    Missing,
    /// Not configured, and found with a probability above 0.99.
    Unexpected,
    /// The data cannot decide.
    Undecidable,
    /// Configured, and found with a probability of 0.95 or more.
    Confirmed,
}

/// Why a link is undecidable. It displays as a clause.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Doubt {
    /// Its probability lies between the limits.
    Evidence,
    /// The motion does not put it to the test.
    Untested,
    /// It involves an agent that is not in the recording, or its follower is configured to follow
    /// one and so seems to follow others.
    Absent,
    /// The stretch is too short to tell one graph from another.
    Brief,
    /// The truth file says that its follower deviates.
    Deviating,
}

impl Comparison {
    /// The verdicts of all segments.
    pub fn links(&self) -> impl Iterator<Item = &ComparedLink> {
        self.segments.iter().flat_map(|segment| &segment.links)
    }
}

impl LinkVerdict {
    /// Whether the link is missing or unexpected.
    pub fn contradicts(self) -> bool {
        matches!(self, Self::Missing | Self::Unexpected)
    }
}

impl fmt::Display for LinkVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Missing => "missing",
            Self::Unexpected => "unexpected",
            Self::Undecidable => "undecidable",
            Self::Confirmed => "confirmed",
        })
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Evidence => "the evidence points both ways",
            Self::Untested => "the recording does not put it to the test",
            Self::Absent => "it depends on an agent that is not in the recording",
            Self::Brief => "the stretch is too short",
            Self::Deviating => "the follower is known to deviate",
        })
    }
}
