//! The moments at which the graph changes.

use std::collections::BTreeMap;

use formation_sim::Edge;
use serde::{Deserialize, Serialize};

use super::AgentFit;

/// A change of the graph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Switch {
    /// When it happened, in seconds.
    pub time: f64,
    /// The standard error of `time`, in seconds.
    pub uncertainty: f64,
    /// The first sample whose step obeys the new graph.
    pub sample: usize,
    /// The edges that came, with their gains per second.
    pub added: Vec<Edge>,
    /// The edges that went, with the gains that they had.
    pub removed: Vec<Edge>,
}

pub(super) fn switches(agents: &[AgentFit]) -> Vec<Switch> {
    let mut switches: BTreeMap<usize, Switch> = BTreeMap::new();
    for (follower, agent) in agents.iter().enumerate() {
        for pair in agent.spells.windows(2) {
            let (before, after, spell) = (pair[0].links(), pair[1].links(), &pair[1]);
            let only = |these: &[(usize, f64)], others: &[(usize, f64)]| {
                let own = these
                    .iter()
                    .filter(|link| others.iter().all(|other| other.0 != link.0));
                own.map(|&(follows, weight)| Edge {
                    follower,
                    follows,
                    weight,
                })
                .collect::<Vec<_>>()
            };
            let (added, removed) = (only(&after, &before), only(&before, &after));
            if !(added.is_empty() && removed.is_empty()) {
                let blank = Switch {
                    time: spell.start,
                    uncertainty: spell.uncertainty,
                    sample: spell.samples.start,
                    added: Vec::new(),
                    removed: Vec::new(),
                };
                let switch = switches.entry(blank.sample).or_insert(blank);
                switch.uncertainty = switch.uncertainty.max(spell.uncertainty);
                switch.added.extend(added);
                switch.removed.extend(removed);
            }
        }
    }
    switches.into_values().collect()
}
