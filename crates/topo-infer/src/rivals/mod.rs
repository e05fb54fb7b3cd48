//! The neighbour sets that compete to explain one agent, and the priors that weigh them.

mod bowl;
mod gain;
mod moves;
mod prior;
mod search;

use smallvec::SmallVec;

pub(crate) use bowl::Bowl;
pub(crate) use moves::{MOST_NEIGHBOURS, Regression, with, without};
pub(crate) use prior::Prior;
pub(crate) use search::{Effort, Likelihood, fit, search};

use crate::dense::Vector;

/// Agents, in ascending order.
pub(crate) type Set = SmallVec<usize, 6>;

/// One neighbour set, fitted.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rival {
    pub set: Set,
    pub bowl: Bowl,
    /// The likeliest weights per sample under the vague prior.
    pub weights: Vector,
    /// The cost with the weights integrated out under the vague prior.
    pub vague_cost: f64,
    /// Its offset is the one that the team's known shape implies.
    pub keeps_shape: bool,
    /// It does so even with no allowance for an error in that shape.
    pub keeps_place: bool,
}

impl Rival {
    pub fn new(set: Set, bowl: Bowl, start: &[f64]) -> Option<Self> {
        let (weights, vague_cost) = bowl.under_vague_prior(start)?;
        Some(Self {
            set,
            bowl,
            weights,
            vague_cost,
            keeps_shape: false,
            keeps_place: false,
        })
    }

    /// Whether the link at `place` has under a tenth of the strongest one's weight.
    pub fn is_scrap(&self, place: usize) -> bool {
        self.weights
            .iter()
            .any(|other| self.weights[place] < 0.1 * other)
    }

    /// Adds a cost that hardly depends on the weights.
    pub fn charged(mut self, cost: f64) -> Self {
        self.bowl.cost += cost;
        self.vague_cost += cost;
        self
    }

    /// The same rival, with its set translated from places in `members` to the agents there.
    pub fn among(mut self, members: &[usize]) -> Self {
        self.set
            .iter_mut()
            .for_each(|place| *place = members[*place]);
        self
    }
}
