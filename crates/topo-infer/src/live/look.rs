//! What one fit of a stream's window found.

use serde::{Deserialize, Serialize};

use super::roster::Member;
use crate::inference::{AgentFit, Inference, LawFit, Quality, Spell};

/// Some law fits any smooth motion exactly for a while. One that does for this many samples is real.
const PROOF: usize = 64;

/// A point in a stream.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// On the stream's own clock, in seconds.
    pub time: f64,
    /// The number of frames before it, which grows even where the clock is set back.
    pub frame: u64,
}

/// One fit of the frames that a [`Tracker`](crate::Tracker) holds.
///
/// Pauses and dropped frames are squeezed to a few samples, so the times in the inference mean
/// nothing: give its samples to [`moment`](Self::moment).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Look {
    /// What the estimator found.
    pub inference: Inference,
    /// The agents' names, in the order of the inference.
    pub names: Vec<String>,
    /// For each agent, the frame from which its readings count.
    pub known_since: Vec<u64>,
    moments: Vec<Moment>,
}

impl Look {
    pub(super) fn new(inference: Inference, team: &[Member], moments: Vec<Moment>) -> Self {
        Self {
            inference,
            names: team.iter().map(|member| member.name.clone()).collect(),
            known_since: team.iter().map(|member| member.known_since).collect(),
            moments,
        }
    }

    /// Where a sample of the inference lies in the stream.
    pub fn moment(&self, sample: usize) -> Moment {
        let moment = self.moments.get(sample).or(self.moments.last());
        moment.copied().unwrap_or_default()
    }

    /// The moment of the last sample.
    pub fn now(&self) -> Moment {
        self.moment(usize::MAX)
    }

    /// Whether it can be believed. One that calls the law exact cannot, unless long exact spells
    /// cover half the time of the agents that follow anyone.
    pub fn is_sound(&self) -> bool {
        let follows = |fit: &&AgentFit| fit.spells.iter().any(|spell| !spell.links().is_empty());
        let followers = self.inference.agents().iter().filter(follows).count();
        self.inference.law().fit != LawFit::Exact || 2.0 * self.obedient() >= followers as f64
    }

    /// How many agents obey an exact law, each counted by its share of time in long exact spells.
    pub fn obedient(&self) -> f64 {
        let proves = |spell: &&Spell| {
            spell.quality == Quality::Exact
                && spell.samples.len() >= PROOF
                && !spell.links().is_empty()
        };
        let spells = self.inference.agents().iter().flat_map(|fit| &fit.spells);
        let samples: usize = spells.filter(proves).map(|it| it.samples.len()).sum();
        samples as f64 / self.moments.len() as f64
    }
}
