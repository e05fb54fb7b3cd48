//! Input that cannot be fitted gets an error or an empty answer, never a panic.

use ndarray::{Array3, s};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use topo_infer::{Error, Estimator, Quality};

use super::*;

fn try_fit(positions: Array3<f64>) -> Result<Inference, Error> {
    infer(&Trajectory::new(positions, 0.2).unwrap())
}

#[test]
fn three_samples_of_ten_agents_say_how_many_are_needed() {
    let team = positions(&lively(10).simulate(20, seed(0)).unwrap());
    let first = |samples: usize| try_fit(team.slice(s![..samples, .., ..]).to_owned());
    let message = first(3).unwrap_err().to_string();
    assert_eq!(
        message,
        "3 samples cannot fit 10 agents: at least 12 are needed"
    );
    assert!(first(11).is_err() && first(12).is_ok());
}

#[test]
fn one_agent_is_refused() {
    assert_eq!(try_fit(Array3::zeros((50, 1, 2))), Err(Error::TooFewAgents));
}

#[test]
fn empty_and_infinite_input_never_reaches_the_estimator() {
    assert!(Trajectory::new(Array3::zeros((0, 3, 2)), 0.2).is_err());
    assert!(Trajectory::new(Array3::from_elem((20, 3, 2), f64::INFINITY), 0.2).is_err());
}

#[test]
fn a_false_alarm_rate_must_be_a_probability() {
    let run = lively(3).simulate(20, seed(0)).unwrap();
    for rate in [0.0, 1.0, -0.1, f64::NAN, f64::INFINITY] {
        let found = Estimator::default().false_alarm_rate(rate);
        let found = found.fit(run.observed());
        assert!(matches!(found, Err(Error::Setting { .. })), "{rate}");
    }
}

#[test]
fn a_team_that_was_never_seen_is_unobserved() {
    let found = fit(Array3::from_elem((50, 3, 2), f64::NAN));
    assert_eq!(outline(&found), (vec![], 0));
    let unobserved = |fit: &topo_infer::AgentFit| fit.spells[0].quality == Quality::Unobserved;
    assert!(found.agents().iter().all(unobserved));
}

#[test]
fn a_team_that_never_moves_has_no_link() {
    let apart = Array3::from_shape_fn((50, 4, 2), |(_, agent, _)| agent as f64);
    for team in [apart, Array3::zeros((50, 4, 2))] {
        let found = fit(team);
        assert_eq!(outline(&found), (vec![], 0));
        assert!(found.agents().iter().all(|fit| fit.rigid));
    }
}

fn any_team() -> impl Strategy<Value = Array3<f64>> {
    let extremes = [0.0, 1e-300, 1e12, -1e150, 1e300, f64::MAX, f64::MIN];
    let value = prop_oneof![
        30 => -10.0..10.0,
        6 => Just(f64::NAN),
        1 => proptest::sample::select(extremes.to_vec()),
    ];
    (10..40_usize, 2..5_usize, 1..=3_usize).prop_flat_map(move |shape| {
        let values = proptest::collection::vec(value.clone(), shape.0 * shape.1 * shape.2);
        values.prop_map(move |values| Array3::from_shape_vec(shape, values).unwrap())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(seed(0)),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_numbers_give_probabilities_or_an_overflow_error(team in any_team()) {
        match try_fit(team) {
            Ok(found) => {
                for segment in found.segments() {
                    prop_assert!(segment.probabilities.iter().all(|p| (0.0..=1.0).contains(p)));
                    prop_assert!(segment.offsets.iter().all(|offset| offset.is_finite()));
                }
                prop_assert!(found.agents().iter().all(|fit| fit.noise.is_finite()));
            }
            Err(error) => prop_assert_eq!(error, Error::Overflow),
        }
    }
}
