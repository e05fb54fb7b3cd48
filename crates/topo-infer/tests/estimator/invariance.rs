//! The answer depends on the motion alone, not on names, order, origin, heading or unit.

use ndarray::Array3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const AGENTS: usize = 5;

/// Asserts that `other`, in which agent `i` is the original's `order[i]`, gives the same answer.
fn assert_same(original: &Inference, other: &Inference, order: &[usize], scale: f64) {
    assert_eq!(original.switches().len(), other.switches().len());
    let expected = original.topology().select(order).unwrap();
    assert_eq!(pairs(other.topology().edges()), pairs(expected.edges()));
    approx::assert_relative_eq!(
        other.topology().weights(),
        expected.weights(),
        max_relative = 0.01
    );
    let probabilities = original.probabilities().select(Axis(0), order);
    approx::assert_abs_diff_eq!(
        other.probabilities(),
        probabilities.select(Axis(1), order),
        epsilon = 0.02
    );
    for (fit, &was) in other.agents().iter().zip(order) {
        let expected = scale * original.agents()[was].noise;
        approx::assert_relative_eq!(fit.noise, expected, max_relative = 0.01);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(seed(0)),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn renaming_reordering_shifting_rotating_and_rescaling_change_nothing(
        seed: u64,
        order in Just((0..AGENTS).collect::<Vec<_>>()).prop_shuffle(),
        angle in 0.0..std::f64::consts::TAU,
        shift in [2e5..8e5, 1e6..9e6],
        scale in prop_oneof![Just(1e-3), Just(1.0), Just(1e3)],
    ) {
        let run = lively(AGENTS).noise(0.05).dropouts(0.02).simulate(200, seed).unwrap();
        let seen = run.observed().positions();
        let (sin, cos) = angle.sin_cos();
        let moved = Array3::from_shape_fn(seen.dim(), |(sample, agent, axis)| {
            let [x, y] = [0, 1].map(|axis| seen[[sample, order[agent], axis]]);
            scale * ([cos * x - sin * y, sin * x + cos * y][axis] + shift[axis])
        });
        let other = Trajectory::new(moved, 0.2)
            .and_then(|moved| moved.with_names(["e", "d", "c", "b", "a"]))
            .and_then(|moved| moved.with_start(1.7e9))
            .unwrap();
        assert_same(&infer(run.observed()).unwrap(), &infer(&other).unwrap(), &order, scale);
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let team = lively(8).switch(100, formation_sim::Change::Redraw);
    let run = team.simulate(200, seed(0)).unwrap();
    let with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(|| infer(run.observed()))
    };
    assert_eq!(with(1).unwrap(), with(3).unwrap());
}
