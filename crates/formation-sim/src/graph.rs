use ndarray::{Array1, Array2, Axis};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::error::{Error, in_team, positive};
use crate::topology::Topology;

impl Topology {
    /// The Laplacian `L = D − A`, where `D` holds the row sums of the weights `A`.
    pub fn laplacian(&self) -> Array2<f64> {
        Array2::from_diag(&self.in_degrees()) - self.weights()
    }

    /// The Perron matrix `P = I − εL` (Liu et al., equation 4). For weights that are gains per
    /// second, `epsilon` is the control period.
    ///
    /// # Errors
    /// Unless `epsilon` is positive and leaves every diagonal entry positive.
    pub fn perron(&self, epsilon: f64) -> Result<Array2<f64>, Error> {
        positive("epsilon", epsilon)?;
        let limit = self.in_degrees().fold(0.0, |a, &b| b.max(a)).recip();
        if epsilon >= limit {
            return Err(Error::Inadmissible { epsilon, limit });
        }
        Ok(Array2::eye(self.agents()) - epsilon * self.laplacian())
    }

    /// Whether there is an agent that all others follow, directly or through a chain
    /// (Liu et al., assumption 2).
    pub fn has_spanning_tree(&self) -> bool {
        self.agents() > 0 && self.stray(&[]).is_none()
    }

    /// The graph that remains to be seen when the `hidden` agents are not. The rest keep their
    /// order, and a link to a hidden agent is shared out among those that it follows
    /// (Kron reduction).
    ///
    /// # Errors
    /// If the list names an agent that is not there.
    pub fn without(&self, hidden: &[usize]) -> Result<Self, Error> {
        let mut weights = self.weights().to_owned();
        for &agent in hidden {
            in_team(agent, self.agents())?;
            let onward = weights.row(agent).to_owned();
            let total = onward.sum();
            for (follower, mut row) in weights.outer_iter_mut().enumerate() {
                let weight = std::mem::take(&mut row[agent]);
                if weight > 0.0 && total > 0.0 {
                    row.scaled_add(weight / total, &onward);
                    row[follower] = 0.0;
                }
            }
        }
        let kept: Vec<_> = (0..self.agents())
            .filter(|agent| !hidden.contains(agent))
            .collect();
        Self::from_weights(weights)?.select(&kept)
    }

    pub(crate) fn in_degrees(&self) -> Array1<f64> {
        self.weights().sum_axis(Axis(1))
    }

    /// An agent with no chain of links to a leader or, without leaders, to a common root.
    pub(crate) fn stray(&self, leaders: &[usize]) -> Option<usize> {
        let mut followers = vec![Vec::new(); self.agents()];
        for edge in self.edges() {
            followers[edge.follows].push(edge.follower);
        }
        let mut roots = leaders.to_vec();
        if roots.is_empty() {
            // If any agent is a root, the last one that needs a search of its own is.
            let mut reached = vec![false; self.agents()];
            for agent in 0..self.agents() {
                if !reached[agent] {
                    roots = vec![agent];
                    spread(&followers, vec![agent], &mut reached);
                }
            }
        }
        let mut reached = vec![false; self.agents()];
        spread(&followers, roots, &mut reached);
        reached.iter().position(|reached| !reached)
    }
}

/// The same graph for petgraph. Node `i` is agent `i` and holds that number, and each edge runs
/// from the follower to the agent that it follows.
///
/// ```
/// use formation_sim::{Edge, Topology, petgraph};
///
/// let chain = Topology::from_edges(3, [Edge::new(1, 0), Edge::new(2, 1)])?;
/// let graph = petgraph::Graph::from(&chain);
/// let last_first = petgraph::algo::toposort(&graph, None).unwrap();
/// assert!(last_first.into_iter().map(|node| graph[node]).eq([2, 1, 0]));
/// # Ok::<(), formation_sim::Error>(())
/// ```
impl From<&Topology> for DiGraph<usize, f64> {
    fn from(topology: &Topology) -> Self {
        let mut graph = Self::new();
        let nodes: Vec<NodeIndex> = (0..topology.agents())
            .map(|agent| graph.add_node(agent))
            .collect();
        for edge in topology.edges() {
            graph.add_edge(nodes[edge.follower], nodes[edge.follows], edge.weight);
        }
        graph
    }
}

/// Marks the `pending` agents and all who follow them, however indirectly.
fn spread(followers: &[Vec<usize>], mut pending: Vec<usize>, reached: &mut [bool]) {
    while let Some(agent) = pending.pop() {
        if !std::mem::replace(&mut reached[agent], true) {
            pending.extend(&followers[agent]);
        }
    }
}
