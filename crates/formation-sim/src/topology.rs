use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::error::{Error, at_most, in_team, same_count};

/// The largest team whose matrix of weights is built on request. It takes 800 MB.
pub(crate) const MAX_AGENTS: usize = 10_000;

/// One link: `follower` steers by the position of `follows`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    /// The agent that reacts.
    pub follower: usize,
    /// The agent that it reacts to.
    pub follows: usize,
    /// The strength of the link. In simulated truth and inferred results, a gain per second.
    pub weight: f64,
}

impl Edge {
    /// A link of weight 1.
    pub fn new(follower: usize, follows: usize) -> Self {
        Self {
            follower,
            follows,
            weight: 1.0,
        }
    }
}

/// Who follows whom: a square matrix of non-negative weights whose row `i` holds whom agent `i`
/// follows. A weight of zero is no link.
///
/// ```
/// use formation_sim::{Edge, Topology};
///
/// let chain = Topology::from_edges(3, [Edge::new(1, 0), Edge::new(2, 1)])?;
/// assert!(chain.follows(2, 1) && !chain.follows(1, 2));
/// # Ok::<(), formation_sim::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Array2<f64>", into = "Array2<f64>")]
pub struct Topology {
    weights: Array2<f64>,
}

impl Topology {
    /// The topology with these weights.
    ///
    /// # Errors
    /// Unless the matrix is square, finite, non-negative and zero on its diagonal.
    pub fn from_weights(weights: Array2<f64>) -> Result<Self, Error> {
        same_count("columns of weights", weights.ncols(), weights.nrows())?;
        for ((follower, follows), &weight) in weights.indexed_iter() {
            if !(weight.is_finite() && weight >= 0.0) {
                return Err(Error::Weight {
                    follower,
                    follows,
                    weight,
                });
            }
            if follower == follows && weight > 0.0 {
                return Err(Error::SelfLoop(follower));
            }
        }
        Ok(Self { weights })
    }

    /// A team in which nobody follows anybody.
    pub fn empty(agents: usize) -> Self {
        Self {
            weights: Array2::zeros((agents, agents)),
        }
    }

    /// A team with these links.
    ///
    /// # Errors
    /// If there are more than 10,000 agents, or a link is repeated, leaves the team, joins an
    /// agent to itself, or has a negative or non-finite weight.
    pub fn from_edges(agents: usize, edges: impl IntoIterator<Item = Edge>) -> Result<Self, Error> {
        at_most("agents", agents, MAX_AGENTS)?;
        let mut weights = Array2::zeros((agents, agents));
        for edge in edges {
            let (follower, follows) = (edge.follower, edge.follows);
            in_team(follower.max(follows), agents)?;
            if std::mem::replace(&mut weights[[follower, follows]], edge.weight) != 0.0 {
                return Err(Error::DuplicateEdge { follower, follows });
            }
        }
        Self::from_weights(weights)
    }

    /// The weights, `[follower, follows]`.
    pub fn weights(&self) -> ArrayView2<'_, f64> {
        self.weights.view()
    }

    /// The number of agents.
    pub fn agents(&self) -> usize {
        self.weights.nrows()
    }

    /// Whether the first agent follows the second. False if either is not in the team.
    pub fn follows(&self, follower: usize, follows: usize) -> bool {
        let weight = self.weights.get((follower, follows));
        weight.is_some_and(|&weight| weight > 0.0)
    }

    /// The links, ordered by follower and then by the agent followed.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + '_ {
        self.weights
            .indexed_iter()
            .filter(|&(_, &weight)| weight > 0.0)
            .map(|((follower, follows), &weight)| Edge {
                follower,
                follows,
                weight,
            })
    }

    /// The links among these agents, renumbered in this order.
    ///
    /// # Errors
    /// If the list names an agent that is not there.
    pub fn select(&self, agents: &[usize]) -> Result<Self, Error> {
        for &agent in agents {
            in_team(agent, self.agents())?;
        }
        Self::from_weights(self.weights.select(Axis(0), agents).select(Axis(1), agents))
    }
}

impl TryFrom<Array2<f64>> for Topology {
    type Error = Error;

    fn try_from(weights: Array2<f64>) -> Result<Self, Error> {
        Self::from_weights(weights)
    }
}

impl From<Topology> for Array2<f64> {
    fn from(topology: Topology) -> Self {
        topology.weights
    }
}
