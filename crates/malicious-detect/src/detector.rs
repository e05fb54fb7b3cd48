//! The detector that needs no training: it asks whether each agent obeys the law that the
//! recording reveals.

use serde::{Deserialize, Serialize};
use topo_infer::{AgentFit, Inference, Quality};

use crate::role::Role;

/// An agent is called independent above this probability of following nobody.
const ACCUSED_ABOVE: f64 = 0.75;

/// The settings of the detector that needs no training.
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
pub struct Detector {
    leaders: Vec<usize>,
}

/// What the detector makes of one agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The part that it plays.
    pub role: Role,
    /// The probability that it does not obey a formation law, where the data bear on that.
    pub suspicion: Option<f64>,
    /// When its deviation began, in seconds.
    pub since: Option<f64>,
}

impl Detector {
    /// Declares leaders, which are never suspected.
    pub fn leaders(mut self, leaders: impl IntoIterator<Item = usize>) -> Self {
        self.leaders.extend(leaders);
        self
    }

    /// A verdict on every agent, in the trajectory's order.
    pub fn assess(&self, inference: &Inference) -> Vec<Verdict> {
        let verdict = |(agent, fit): (usize, &AgentFit)| {
            let observed = fit
                .spells
                .iter()
                .filter(|spell| spell.quality != Quality::Unobserved);
            let alone = observed
                .map(|spell| spell.alone())
                .reduce(f64::min)
                .filter(|_| !fit.rigid);
            let (role, suspicion) = match alone {
                _ if self.leaders.contains(&agent) => (Role::Leader, Some(0.0)),
                Some(alone) if alone > ACCUSED_ABOVE => (Role::Independent, Some(alone)),
                Some(alone) if alone < 0.5 => (Role::Follower, Some(alone)),
                _ => (Role::Undetermined, alone),
            };
            Verdict {
                role,
                suspicion,
                since: None,
            }
        };
        inference.agents().iter().enumerate().map(verdict).collect()
    }
}
