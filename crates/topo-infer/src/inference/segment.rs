//! The graph of the whole team over one stretch of time.

use std::ops::Range;

use formation_sim::{Topology, Trajectory};
use ndarray::Array2;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::{AgentFit, Spell, offsets};
use crate::error::Error;

/// A stretch of time with one graph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Segment {
    /// When the graph came into force, in seconds.
    pub start: f64,
    /// When the next one did, or the recording ended.
    pub end: f64,
    /// The samples from which its steps start.
    pub samples: Range<usize>,
    /// The edges that are more likely than not, with their gains per second.
    pub topology: Topology,
    /// The probability that agent `i` follows agent `j`, at `[i, j]`.
    pub probabilities: Array2<f64>,
    /// Each agent's place in the formation, `[agent, axis]`, relative to the leader that it follows
    /// in the end. Where a group has no leader, its first agent stands in.
    pub offsets: Array2<f64>,
}

impl Segment {
    pub(super) fn of(
        agents: &[AgentFit],
        trajectory: &Trajectory,
        samples: Range<usize>,
    ) -> Result<Self, Error> {
        let spells: Vec<&Spell> = agents
            .iter()
            .filter_map(|agent| agent.spell_at(samples.start))
            .collect();
        let mut probabilities = Array2::<f64>::zeros((spells.len(), spells.len()));
        let mut weights = probabilities.clone();
        for (follower, spell) in spells.iter().enumerate() {
            for rival in &spell.rivals {
                for (&follows, weight) in rival.follows.iter().zip(&rival.weights) {
                    probabilities[[follower, follows]] += rival.probability;
                    weights[[follower, follows]] += rival.probability * weight;
                }
            }
        }
        weights.zip_mut_with(&probabilities, |weight, &probability| {
            *weight = if probability > 0.5 {
                *weight / probability
            } else {
                0.0
            }
        });
        probabilities.mapv_inplace(|probability| probability.min(1.0));
        Ok(Self {
            start: trajectory.time(samples.start),
            end: trajectory.time(samples.end.min(trajectory.samples() - 1)),
            samples,
            topology: Topology::from_weights(weights).map_err(|_| Error::Overflow)?,
            probabilities,
            offsets: offsets::of(&spells, trajectory.axes()),
        })
    }
}

pub(super) fn at_least_one<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Segment>, D::Error> {
    let segments = Vec::deserialize(deserializer)?;
    if segments.is_empty() {
        return Err(D::Error::invalid_length(0, &"at least one segment"));
    }
    Ok(segments)
}
