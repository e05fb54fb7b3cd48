//! The shape of `analyze --json`, and of a truth file.

use formation_sim::{Topology, Trajectory};
use malicious_detect::Role;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use crate::read::Account;

/// Who follows whom, when that changes, and who does not obey.
///
/// It serialises as `analyze --json` prints it and reads back from that, or from a truth file.
/// Agents are named, and times are seconds on the recording's own clock.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The version of this shape: [`Analysis::FORMAT`]. Fields are added without raising it.
    #[serde(deserialize_with = "known_format")]
    pub format: u32,
    /// What was analysed.
    pub input: Input,
    /// The agents, in the trajectory's order.
    pub agents: Vec<Agent>,
    /// The graphs, in order of time. They cover the recording, and neighbours differ in an edge.
    pub segments: Vec<Segment>,
    /// From DWLS alone: its slices as it found them, with gaps between.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slices: Option<Vec<Segment>>,
}

/// The recording behind an [`Analysis`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// The number of samples.
    pub samples: usize,
    /// Seconds between samples.
    pub period: f64,
    /// How the recording was read, if it came from a [`Reader`](crate::Reader).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<Account>,
    /// From the methods of Liu et al.: the steps that they left out for a missing reading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows_left_out: Option<usize>,
}

/// The verdict on one agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Agent {
    /// Its name in the recording.
    pub name: String,
    /// The part that it plays.
    pub role: Role,
    /// The probability that it does not obey a formation law. The papers' methods give none.
    pub suspicion: Option<f64>,
    /// When its deviation began.
    pub since: Option<f64>,
    /// A [`Model`](crate::Model)'s own probability that it is malicious, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_probability: Option<f64>,
}

/// A stretch of time with one graph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Segment {
    /// When the graph came into force.
    pub start: f64,
    /// When the next one did, or the recording ended.
    pub end: f64,
    /// The edges that are more likely than not.
    pub edges: Vec<Edge>,
}

/// One agent steers by the position of another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edge {
    /// The agent that reacts.
    pub follower: String,
    /// The agent that it reacts to.
    pub follows: String,
    /// The gain per second. The Perron entry is `weight × period`.
    pub weight: f64,
    /// The probability that the edge exists. The papers' methods give none.
    pub probability: Option<f64>,
}

impl Analysis {
    /// The version that this library writes and reads.
    pub const FORMAT: u32 = 1;

    /// Joins neighbouring segments that have the same edges, under the longer one's weights.
    pub(crate) fn new(
        trajectory: &Trajectory,
        agents: Vec<Agent>,
        mut segments: Vec<Segment>,
    ) -> Self {
        segments.dedup_by(|later, earlier| earlier.absorb(later));
        Self {
            format: Self::FORMAT,
            input: Input {
                samples: trajectory.samples(),
                period: trajectory.period(),
                account: None,
                rows_left_out: None,
            },
            agents,
            segments,
            slices: None,
        }
    }

    /// The agent with this name.
    pub fn agent(&self, name: &str) -> Option<&Agent> {
        self.agents.iter().find(|agent| agent.name == name)
    }
}

impl Agent {
    /// An agent with no suspicion and no onset.
    pub(crate) fn new(name: &str, role: Role) -> Self {
        Self {
            name: name.to_owned(),
            role,
            suspicion: None,
            since: None,
            model_probability: None,
        }
    }
}

impl Segment {
    /// Names the edges of `topology`, and asks for the `probability` of each.
    pub(crate) fn new(
        start: f64,
        end: f64,
        topology: &Topology,
        names: &[String],
        probability: impl Fn(formation_sim::Edge) -> Option<f64>,
    ) -> Self {
        let named = |edge: formation_sim::Edge| Edge {
            follower: names[edge.follower].clone(),
            follows: names[edge.follows].clone(),
            weight: edge.weight,
            probability: probability(edge),
        };
        Self {
            start,
            end,
            edges: topology.edges().map(named).collect(),
        }
    }

    /// Whether the first agent follows the second.
    pub fn follows(&self, follower: &str, follows: &str) -> bool {
        self.links().any(|link| link == (follower, follows))
    }

    fn links(&self) -> impl Iterator<Item = (&str, &str)> {
        self.edges
            .iter()
            .map(|edge| (&*edge.follower, &*edge.follows))
    }

    /// Extends this segment over the next, if their edges are the same.
    fn absorb(&mut self, next: &mut Self) -> bool {
        let same = self.links().eq(next.links());
        if same {
            if next.end - next.start > self.end - self.start {
                std::mem::swap(&mut self.edges, &mut next.edges);
            }
            self.end = next.end;
        }
        same
    }
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        Analysis::FORMAT => Ok(Analysis::FORMAT),
        other => Err(D::Error::custom(format_args!(
            "format {other} is unknown: this version of swarmscope reads format {}",
            Analysis::FORMAT
        ))),
    }
}
