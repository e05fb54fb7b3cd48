//! Input that cannot be fitted gets an error or an empty answer, never a panic.

use ndarray::{Array3, s};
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
