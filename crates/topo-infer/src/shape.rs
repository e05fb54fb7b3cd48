//! The shape of a formation, from the constant terms of its agents' laws.

use faer::Mat;
use faer::linalg::solvers::Solve;
use glam::DVec3;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// One agent's law: its neighbours, their weights and its constant term.
pub(crate) type Row<'a> = (&'a [usize], &'a [f64], DVec3);

/// Solves `Σ w_ij (Δ_i − Δ_j) = b_i` for the offsets `Δ`.
///
/// Groups of agents that follow each other in a circle are solved together, after all those that
/// they follow. A group that follows no other fixes its first member at the origin.
pub(crate) fn offsets(rows: &[Row]) -> Vec<DVec3> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<NodeIndex> = rows.iter().map(|_| graph.add_node(())).collect();
    for (row, &follower) in rows.iter().zip(&nodes) {
        graph.extend_with_edges(row.0.iter().map(|&follows| (follower, nodes[follows])));
    }
    let mut offsets = vec![DVec3::ZERO; rows.len()];
    for group in kosaraju_scc(&graph) {
        let mut group: Vec<usize> = group.into_iter().map(NodeIndex::index).collect();
        group.sort_unstable();
        if group
            .iter()
            .flat_map(|&agent| rows[agent].0)
            .all(|follows| group.binary_search(follows).is_ok())
        {
            group.remove(0);
        }
        let mut laplacian = Mat::<f64>::zeros(group.len(), group.len());
        let mut pulls = Mat::from_fn(group.len(), 3, |row, axis| rows[group[row]].2[axis]);
        for (row, &agent) in group.iter().enumerate() {
            for (&follows, &weight) in rows[agent].0.iter().zip(rows[agent].1) {
                laplacian[(row, row)] += weight;
                match group.binary_search(&follows) {
                    Ok(column) => laplacian[(row, column)] -= weight,
                    Err(_) => (0..3)
                        .for_each(|axis| pulls[(row, axis)] += weight * offsets[follows][axis]),
                }
            }
        }
        laplacian.partial_piv_lu().solve_in_place(&mut pulls);
        for (row, &agent) in group.iter().enumerate() {
            offsets[agent] = DVec3::new(pulls[(row, 0)], pulls[(row, 1)], pulls[(row, 2)]);
        }
    }
    offsets
}
