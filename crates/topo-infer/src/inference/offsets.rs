//! The shape of a formation, from the constant terms of its agents' laws.

use faer::Mat;
use faer::linalg::solvers::Solve;
use ndarray::Array2;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::Spell;

/// Solves `Σ w_ij (Δ_i − Δ_j) = b_i` for the offsets `Δ`.
///
/// Groups of agents that follow each other in a circle are solved together, after all those that
/// they follow. A group that follows no other fixes its first member at the origin.
pub(super) fn of(spells: &[&Spell], axes: usize) -> Array2<f64> {
    let links = |agent: usize| {
        spells[agent].rivals.iter().take(1).flat_map(|rival| {
            rival
                .follows
                .iter()
                .copied()
                .zip(rival.weights.iter().copied())
        })
    };
    let mut graph = DiGraph::<(), ()>::new();
    spells.iter().for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges((0..spells.len()).flat_map(|agent| {
        links(agent).map(move |(follows, _)| (NodeIndex::new(agent), NodeIndex::new(follows)))
    }));
    let mut offsets = Array2::zeros((spells.len(), axes));
    for group in kosaraju_scc(&graph) {
        let mut group: Vec<usize> = group.into_iter().map(NodeIndex::index).collect();
        group.sort_unstable();
        if group
            .iter()
            .flat_map(|&agent| links(agent))
            .all(|(follows, _)| group.binary_search(&follows).is_ok())
        {
            group.remove(0);
        }
        let mut laplacian = Mat::<f64>::zeros(group.len(), group.len());
        let mut pulls = Mat::from_fn(group.len(), axes, |row, axis| spells[group[row]].bias[axis]);
        for (row, &agent) in group.iter().enumerate() {
            for (follows, weight) in links(agent) {
                laplacian[(row, row)] += weight;
                match group.binary_search(&follows) {
                    Ok(column) => laplacian[(row, column)] -= weight,
                    Err(_) => (0..axes)
                        .for_each(|axis| pulls[(row, axis)] += weight * offsets[[follows, axis]]),
                }
            }
        }
        laplacian.partial_piv_lu().solve_in_place(&mut pulls);
        for (row, &agent) in group.iter().enumerate() {
            (0..axes).for_each(|axis| offsets[[agent, axis]] = pulls[(row, axis)]);
        }
    }
    offsets
}
