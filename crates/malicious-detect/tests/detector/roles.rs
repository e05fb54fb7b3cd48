//! Leaders, intruders, agents that cannot be judged, and settings that are refused.

use formation_sim::Attack;
use malicious_detect::{Error, Reason};
use ndarray::Array3;

use super::*;

#[test]
fn an_undeclared_leader_is_independent_and_no_suspect() {
    usually((Role::Independent, 1, vec![]), |seed| {
        let run = chain().simulate(300, seed).unwrap();
        let found = topo_infer::infer(run.observed()).unwrap();
        let verdicts = Detector::default().assess(&found).unwrap();
        (verdicts[0].role, verdicts[0].followers, suspects(&verdicts))
    });
}

#[test]
fn obedient_agents_are_followers_with_little_suspicion() {
    usually(true, |seed| {
        verdicts(&team(), seed)[1..].iter().all(|verdict| {
            (verdict.role, verdict.since, &verdict.reason) == (Role::Follower, None, &None)
                && verdict.suspicion.is_some_and(|suspicion| suspicion < 0.05)
        })
    });
}

#[test]
fn a_declared_leader_is_never_suspected() {
    let run = chain().attack(2, 150, Attack::Freeze);
    let found = topo_infer::infer(run.simulate(300, seed(0)).unwrap().observed()).unwrap();
    let verdicts = Detector::default().leaders([0, 2]).assess(&found).unwrap();
    let leader = &verdicts[2];
    assert_eq!((leader.role, leader.suspect), (Role::Leader, false));
    assert_eq!(leader.suspicion, Some(0.0));
}

#[test]
fn once_leaders_are_declared_an_agent_that_follows_nobody_is_a_suspect() {
    let team = chain().attack(5, 0, Attack::Wander { velocity: 0.3 });
    let expected = (vec![5], Role::Independent, Some(Reason::FollowsNobody));
    usually(expected, |seed| {
        let verdicts = verdicts(&team, seed);
        let intruder = verdicts[5].clone();
        (suspects(&verdicts), intruder.role, intruder.reason)
    });
}

#[test]
fn a_rigid_or_unseen_team_is_undetermined() {
    let rigid = |(sample, agent, _)| (sample as f64 / 20.0).sin() + agent as f64;
    let teams = [
        (Array3::from_shape_fn((100, 4, 2), rigid), Reason::Rigid),
        (Array3::zeros((100, 4, 2)), Reason::Rigid),
        (Array3::from_elem((100, 4, 2), f64::NAN), Reason::Unobserved),
    ];
    for (positions, reason) in teams {
        for verdict in &assess(&Trajectory::new(positions, 0.2).unwrap())[1..] {
            assert_eq!((verdict.role, verdict.suspect), (Role::Undetermined, false));
            assert_eq!(verdict.reason.as_ref(), Some(&reason));
        }
    }
}

#[test]
fn refuses_a_rate_that_is_no_probability_and_a_leader_that_is_not_there() {
    let found = topo_infer::infer(team().simulate(30, seed(0)).unwrap().observed()).unwrap();
    for rate in [0.0, 1.0, f64::NAN] {
        let verdicts = Detector::default().false_alarm_rate(rate).assess(&found);
        assert!(matches!(verdicts, Err(Error::FalseAlarmRate(_))), "{rate}");
    }
    let (leader, agents) = (6, 6);
    assert_eq!(
        Detector::default().leaders([leader]).assess(&found),
        Err(Error::UnknownLeader { leader, agents })
    );
}
