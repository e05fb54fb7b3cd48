//! The shape of `analyze --json`, and of a truth file.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use formation_sim::{Topology, Trajectory};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use topo_infer::Law;

use super::agent::{Agent, count_followers};
use super::segment::Segment;
use super::switch::Switch;
use crate::expect::Comparison;
use crate::read::Account;
use crate::words::Clock;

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
    /// The version of Swarmscope that gave the answer.
    pub version: Option<String>,
    /// The [name](crate::Method::name) of the method that did. A truth has none.
    pub method: Option<String>,
    /// The false-alarm rate, if one was set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub false_alarm_rate: Option<f64>,
    /// What was analysed.
    pub input: Input,
    /// The control law that the team obeys, and how well. Only the default method finds one. Its
    /// `leader` is an index into `agents`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub law: Option<Law>,
    /// The agents, in the trajectory's order.
    pub agents: Vec<Agent>,
    /// The graphs, in order of time. They cover the recording, and neighbours differ in an edge.
    pub segments: Vec<Segment>,
    /// What changes from each segment to the next.
    #[serde(default)]
    pub switches: Vec<Switch>,
    /// How all this compares with the configured links, if they were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<Comparison>,
    /// From DWLS alone: its slices as it found them, with gaps between.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slices: Option<Vec<Segment>>,
    /// From the default method: how far each agent strays from its law, in standard deviations, over
    /// at most 100 equal parts of the recording. It is about 1 while the agent obeys, and `None`
    /// where it was not seen.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub residuals: BTreeMap<String, Vec<Option<f64>>>,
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

impl Analysis {
    /// The version that this library writes and reads.
    pub const FORMAT: u32 = 1;

    /// Joins neighbouring segments that have the same edges, and derives from the result the
    /// switches and each agent's followers.
    pub(crate) fn new(
        trajectory: &Trajectory,
        mut agents: Vec<Agent>,
        mut segments: Vec<Segment>,
    ) -> Self {
        segments.dedup_by(|later, earlier| earlier.absorb(later));
        count_followers(&mut agents, &segments);
        let switches = segments.array_windows();
        Self {
            format: Self::FORMAT,
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            method: None,
            false_alarm_rate: None,
            input: Input {
                samples: trajectory.samples(),
                period: trajectory.period(),
                account: None,
                rows_left_out: None,
            },
            law: None,
            agents,
            switches: switches.map(Switch::between).collect(),
            segments,
            expect: None,
            slices: None,
            residuals: BTreeMap::new(),
        }
    }

    /// The agent with this name.
    pub fn agent(&self, name: &str) -> Option<&Agent> {
        self.agents.iter().find(|agent| agent.name == name)
    }

    /// The segment in force at `time`, if that is within the recording.
    pub fn segment_at(&self, time: f64) -> Option<&Segment> {
        let mut latest_first = self.segments.iter().rev();
        latest_first.find(|segment| (segment.start..=segment.end).contains(&time))
    }

    /// The graph of a segment as a matrix, in the order of `agents`. It converts to petgraph.
    ///
    /// # Errors
    /// If the segment names an agent that is not in this analysis.
    pub fn topology(&self, segment: &Segment) -> Result<Topology, formation_sim::Error> {
        let (agents, indices) = (self.agents.len(), self.indices());
        let index = |name: &str| indices.get(name).copied().unwrap_or(agents);
        let edges = segment.edges.iter().map(|edge| formation_sim::Edge {
            follower: index(&edge.follower),
            follows: index(&edge.follows),
            weight: edge.weight,
        });
        Topology::from_edges(agents, edges)
    }

    /// From the first sample to the last.
    pub(crate) fn span(&self) -> Range<f64> {
        let start = self.segments.first().map_or(0.0, |first| first.start);
        start..self.segments.last().map_or(start, |last| last.end)
    }

    /// The sample nearest to `time`.
    pub(crate) fn sample_at(&self, time: f64) -> usize {
        let sample = ((time - self.span().start) / self.input.period).round() as usize;
        sample.min(self.input.samples.saturating_sub(1))
    }

    /// Each agent's place in `agents`.
    pub(crate) fn indices(&self) -> HashMap<&str, usize> {
        let names = self.agents.iter().map(|agent| &*agent.name);
        names.zip(0..).collect()
    }

    pub(crate) fn clock(&self) -> Clock {
        Clock::new(self.span().start, self.input.period)
    }
}

pub(crate) fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        Analysis::FORMAT => Ok(Analysis::FORMAT),
        other => Err(D::Error::custom(format_args!(
            "format {other} is unknown: this version of swarmscope reads format {}",
            Analysis::FORMAT
        ))),
    }
}
