//! One graph, and the stretch of time for which it holds.

use formation_sim::Topology;
use serde::{Deserialize, Serialize};

use super::rivals::Rivals;

/// From this probability on, a finding is stated without a doubt beside it.
pub(crate) const SURE: f64 = 0.95;

/// A stretch of time with one graph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Segment {
    /// When the graph came into force.
    pub start: f64,
    /// When the next one did, or the recording ended.
    pub end: f64,
    /// The edges that are more likely than not, in the order of their followers.
    pub edges: Vec<Edge>,
    /// The other edges that are not ruled out: those with a probability of 0.01 to 0.5.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub possible: Vec<Edge>,
    /// The followers for which more than one set of links fits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<Rivals>,
    /// The agents whose links were not put to the test, so that a lack of edges means nothing: they
    /// were not seen, or moved rigidly, or no known law fits the team.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub untested: Vec<String>,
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

impl Segment {
    /// Names the edges of `topology`, and asks for the `probability` of each.
    pub(crate) fn new(
        start: f64,
        end: f64,
        topology: &Topology,
        names: &[String],
        probability: impl Fn(formation_sim::Edge) -> Option<f64>,
    ) -> Self {
        let named = |edge| Edge::named(edge, names, probability(edge));
        Self {
            start,
            end,
            edges: topology.edges().map(named).collect(),
            possible: Vec::new(),
            rivals: Vec::new(),
            untested: Vec::new(),
        }
    }

    /// Whether the first agent follows the second.
    pub fn follows(&self, follower: &str, follows: &str) -> bool {
        self.links().any(|link| link == (follower, follows))
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = (&str, &str)> {
        self.edges.iter().map(Edge::link)
    }

    /// Extends this segment over the next, if their edges are the same. The longer one's figures stay.
    pub(super) fn absorb(&mut self, next: &mut Self) -> bool {
        let same = self.links().eq(next.links());
        if same {
            let span = (self.start, next.end);
            if next.end - next.start > self.end - self.start {
                std::mem::swap(self, next);
            }
            (self.start, self.end) = span;
        }
        same
    }
}

impl Edge {
    /// Below this probability an edge is ruled out.
    pub(crate) const RULED_OUT: f64 = 0.01;

    pub(super) fn named(
        edge: formation_sim::Edge,
        names: &[String],
        probability: Option<f64>,
    ) -> Self {
        Self {
            follower: names[edge.follower].clone(),
            follows: names[edge.follows].clone(),
            weight: edge.weight,
            probability,
        }
    }

    /// The follower, and whom it follows.
    pub(crate) fn link(&self) -> (&str, &str) {
        (&self.follower, &self.follows)
    }

    /// Its probability. A method that gives none is taken at its word.
    pub(crate) fn belief(&self) -> f64 {
        self.probability.unwrap_or(1.0)
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.belief() >= SURE
    }
}
