//! The graph of the whole team over one stretch of time.

use std::ops::Range;

use formation_sim::{Topology, Trajectory};
use glam::DVec3;
use ndarray::Array2;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::{AgentFit, Spell};
use crate::error::Error;
use crate::shape;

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
            for &follows in spell.rivals.iter().flat_map(|rival| &rival.follows) {
                if probabilities[[follower, follows]] == 0.0 {
                    probabilities[[follower, follows]] = spell.probability_of_following(follows);
                }
            }
            for (follows, weight) in spell.links() {
                weights[[follower, follows]] = weight;
            }
        }
        let rows: Vec<shape::Row> = spells.iter().map(|spell| law_of(spell)).collect();
        let offsets = shape::offsets(&rows);
        Ok(Self {
            start: trajectory.time(samples.start),
            end: trajectory.time(samples.end.min(trajectory.samples() - 1)),
            samples,
            topology: Topology::from_weights(weights).map_err(|_| Error::Overflow)?,
            probabilities,
            offsets: Array2::from_shape_fn((spells.len(), trajectory.axes()), |(agent, axis)| {
                offsets[agent][axis]
            }),
        })
    }
}

fn law_of(spell: &Spell) -> shape::Row<'_> {
    let bias = DVec3::from_array(std::array::from_fn(|axis| {
        spell.bias.get(axis).copied().unwrap_or(0.0)
    }));
    spell.rivals.first().map_or((&[], &[], bias), |best| {
        (&best.follows, &best.weights, bias)
    })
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
