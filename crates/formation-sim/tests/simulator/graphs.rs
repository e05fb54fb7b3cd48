use approx::assert_abs_diff_eq;
use formation_sim::{Change, Error, Formation, Topology};
use ndarray::{Array2, array};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{chain, seed};

#[test]
fn laplacian_and_perron_match_a_worked_example() {
    let graph =
        Topology::from_weights(array![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 2.0, 0.0]]).unwrap();
    assert_eq!(
        graph.laplacian(),
        array![[0.0, 0.0, 0.0], [-1.0, 1.0, 0.0], [-1.0, -2.0, 3.0]]
    );
    let perron = array![[1.0, 0.0, 0.0], [0.2, 0.8, 0.0], [0.2, 0.4, 0.4]];
    assert_abs_diff_eq!(graph.perron(0.2).unwrap(), perron, epsilon = 1e-15);
    assert_eq!(
        graph.perron(0.5),
        Err(Error::Inadmissible {
            epsilon: 0.5,
            limit: 1.0 / 3.0
        })
    );
    assert!(graph.perron(f64::NAN).is_err());
}

#[test]
fn spanning_tree_test_matches_matrix_powers_on_every_graph_of_four() {
    for bits in 0..1 << 12 {
        let weights = Array2::from_shape_fn((4, 4), |(i, j)| {
            f64::from(i != j && bits >> (3 * i + j - usize::from(j > i)) & 1 == 1)
        });
        let hop = &weights + Array2::<f64>::eye(4);
        let reach = hop.dot(&hop).dot(&hop);
        let rooted = reach
            .columns()
            .into_iter()
            .any(|root| root.iter().all(|&x| x > 0.0));
        assert_eq!(
            Topology::from_weights(weights).unwrap().has_spanning_tree(),
            rooted
        );
    }
}

#[test]
fn hidden_agents_pass_their_links_on() {
    assert_eq!(chain(5).without(&[1, 2]).unwrap(), chain(3));
    assert_eq!(chain(5).without(&[2, 1]).unwrap(), chain(3));
    assert_eq!(chain(3).without(&[0]).unwrap(), chain(2));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(seed()), cases: 128, failure_persistence: None, ..Default::default() })]

    #[test]
    fn random_graphs_are_rooted_and_sparse(agents in 1..30_usize, seed: u64) {
        let graph = Topology::random_rooted(agents, seed).unwrap();
        prop_assert!(graph.has_spanning_tree());
        for (agent, row) in graph.weights().outer_iter().enumerate() {
            let allowed = if agent == 0 { 0.0..=0.0 } else { 1.0..=3.0 };
            prop_assert!(allowed.contains(&row.sum()));
        }
    }

    #[test]
    fn switches_change_what_they_say(agents in 3..12_usize, seed: u64) {
        let team = Formation::ring(agents, 3.0).epsilon_between(0.1, 0.3);
        let run = team.switch(1, Change::FlipLink).switch(2, Change::Redraw).simulate(3, seed).unwrap();
        let graphs: Vec<_> = run.segments().iter().map(|segment| &segment.topology).collect();
        let changed = |k: usize| (&graphs[k].weights() - &graphs[k + 1].weights()).iter().filter(|&&x| x != 0.0).count();
        prop_assert_eq!(changed(0), 1);
        prop_assert!(changed(1) >= 1);
        for graph in graphs {
            prop_assert!(graph.has_spanning_tree());
            prop_assert!(graph.edges().all(|edge| edge.follower != 0 && (0.5..=1.5).contains(&edge.weight)));
        }
    }
}
