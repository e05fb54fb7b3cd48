//! What the default estimator returns, in the user's units.

mod agent;
mod law;
mod segment;
mod spell;
mod switch;

use formation_sim::{Topology, Trajectory};
use ndarray::ArrayView2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use agent::AgentFit;
pub use law::{Law, LawFit};
pub use segment::Segment;
pub use spell::{Departure, Neighbours, Quality, Spell};
pub use switch::Switch;

use crate::error::Error;
use crate::team::Team;

/// Who follows whom, and how well that explains each agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Inference {
    #[serde(deserialize_with = "segment::at_least_one")]
    segments: Vec<Segment>,
    switches: Vec<Switch>,
    agents: Vec<AgentFit>,
    law: Law,
}

impl Inference {
    pub(crate) fn of(team: &Team, trajectory: &Trajectory) -> Result<Self, Error> {
        let scene = team.scene();
        let describe = |agent| AgentFit::of(team, &scene, trajectory, agent);
        let agents: Vec<AgentFit> = (0..trajectory.agents())
            .into_par_iter()
            .map(describe)
            .collect();
        if !agents.iter().all(|agent| agent.noise.is_finite()) {
            return Err(Error::Overflow);
        }
        let switches = switch::switches(&agents);
        let bounds: Vec<usize> = [0]
            .into_iter()
            .chain(switches.iter().map(|switch| switch.sample))
            .chain([trajectory.samples()])
            .collect();
        let segments = bounds
            .windows(2)
            .map(|pair| Segment::of(&agents, trajectory, pair[0]..pair[1]))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            segments,
            switches,
            agents,
            law: Law::of(team, trajectory.period()),
        })
    }

    /// The changes of the graph, in order: one fewer than the segments.
    pub fn switches(&self) -> &[Switch] {
        &self.switches
    }

    /// The control law that the team obeys.
    pub fn law(&self) -> &Law {
        &self.law
    }

    /// The stretches of time with one graph each, in order. They cover the recording.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The edges that are more likely than not in the first segment, with their gains per second.
    pub fn topology(&self) -> &Topology {
        &self.segments[0].topology
    }

    /// The probability that agent `i` follows agent `j` in the first segment, at `[i, j]`.
    pub fn probabilities(&self) -> ArrayView2<'_, f64> {
        self.segments[0].probabilities.view()
    }

    /// The model of each agent, in the trajectory's order.
    pub fn agents(&self) -> &[AgentFit] {
        &self.agents
    }
}
