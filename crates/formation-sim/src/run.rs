use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::Error;
use crate::topology::Topology;
use crate::trajectory::Trajectory;

/// A simulated recording, and the truth behind it.
///
/// Agents are numbered as in [`states`](Self::states), which holds the whole team.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub(crate) observed: Trajectory,
    pub(crate) states: Trajectory,
    #[serde(deserialize_with = "at_least_one")]
    pub(crate) segments: Vec<Segment>,
    pub(crate) offsets: Array2<f64>,
    pub(crate) leaders: Vec<usize>,
    pub(crate) attackers: Vec<Attacker>,
    pub(crate) unobserved: Vec<usize>,
}

/// A stretch of a run with one graph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    /// When the graph came into force, in seconds.
    pub start: f64,
    /// When the next one did, or the run ended.
    pub end: f64,
    /// The samples taken while it was in force. It drives the move that leaves each of them.
    pub samples: Range<usize>,
    /// The links, with gains per second.
    pub topology: Topology,
}

/// A malicious agent.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Attacker {
    /// Its index in the team.
    pub agent: usize,
    /// When its first attack began, in seconds.
    pub since: f64,
    /// The number of samples taken before then.
    pub sample: usize,
}

impl Run {
    /// What the sensors recorded: the `z` of equation 5, less any unobserved agents.
    pub fn observed(&self) -> &Trajectory {
        &self.observed
    }

    /// The true positions of the whole team, at the same times as the readings.
    pub fn states(&self) -> &Trajectory {
        &self.states
    }

    /// The graph that the run starts with, with gains per second.
    pub fn topology(&self) -> &Topology {
        &self.segments[0].topology
    }

    /// That graph among the observed agents alone, as [`Topology::without`] reduces it.
    ///
    /// # Errors
    /// Only for a deserialised run whose parts disagree on the size of the team.
    pub fn observed_topology(&self) -> Result<Topology, Error> {
        self.topology().without(&self.unobserved)
    }

    /// The graphs in order of time. There is at least one, and together they cover the run.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The places in the shape, `[agent, axis]`, before any turning. They are relative to the
    /// first leader, if there is one.
    pub fn offsets(&self) -> ArrayView2<'_, f64> {
        self.offsets.view()
    }

    /// The agents that keep to the leader's path.
    pub fn leaders(&self) -> &[usize] {
        &self.leaders
    }

    /// The malicious agents, in order of index.
    pub fn attackers(&self) -> &[Attacker] {
        &self.attackers
    }

    /// For each agent of the team, whether it is malicious at any time.
    pub fn malicious(&self) -> Vec<bool> {
        let attacks = |agent| {
            self.attackers
                .iter()
                .any(|attacker| attacker.agent == agent)
        };
        (0..self.states.agents()).map(attacks).collect()
    }

    /// The agents left out of [`observed`](Self::observed), in order of index.
    pub fn unobserved(&self) -> &[usize] {
        &self.unobserved
    }
}

fn at_least_one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Segment>, D::Error> {
    let segments = Vec::deserialize(deserializer)?;
    if segments.is_empty() {
        return Err(D::Error::invalid_length(0, &"at least one segment"));
    }
    Ok(segments)
}
