use formation_sim::Topology;

use crate::confusion::Confusion;
use crate::error::{Error, same_count};

/// The confusion matrix over all ordered pairs of different agents, with an edge as positive.
///
/// # Errors
/// If the graphs differ in their number of agents.
pub fn edge_confusion(truth: &Topology, found: &Topology) -> Result<Confusion, Error> {
    same_count("agents in the graph found", found.agents(), truth.agents())?;
    let pairs = ndarray::indices(truth.weights().dim())
        .into_iter()
        .filter(|(i, j)| i != j);
    Ok(Confusion::count(
        pairs.map(|(i, j)| (truth.follows(i, j), found.follows(i, j))),
    ))
}

/// EAA: the share of ordered pairs on which two graphs agree (Liu et al.,
/// equation 19). It is 1 where there is no pair.
///
/// It flatters sparse graphs: against a chain of 50, the empty graph scores 0.98. Give
/// [`edge_f1`] beside it.
///
/// # Errors
/// If the graphs differ in their number of agents.
pub fn eaa(truth: &Topology, found: &Topology) -> Result<f64, Error> {
    Ok(edge_confusion(truth, found)?.accuracy().unwrap_or(1.0))
}

/// The share of the edges found that are true, or `None` if none was found.
///
/// # Errors
/// If the graphs differ in their number of agents.
pub fn edge_precision(truth: &Topology, found: &Topology) -> Result<Option<f64>, Error> {
    edge_confusion(truth, found).map(Confusion::precision)
}

/// The share of the true edges that were found, or `None` if there is none.
///
/// # Errors
/// If the graphs differ in their number of agents.
pub fn edge_recall(truth: &Topology, found: &Topology) -> Result<Option<f64>, Error> {
    edge_confusion(truth, found).map(Confusion::recall)
}

/// The harmonic mean of edge precision and recall. It is 1 if both graphs are empty, and 0 if
/// only one is.
///
/// # Errors
/// If the graphs differ in their number of agents.
pub fn edge_f1(truth: &Topology, found: &Topology) -> Result<f64, Error> {
    Ok(edge_confusion(truth, found)?.f1().unwrap_or(1.0))
}
