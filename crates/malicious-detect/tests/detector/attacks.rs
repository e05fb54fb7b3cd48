//! Each attack is pinned on its author, with the time that it began.

use formation_sim::{Attack, Chong};

use super::*;

/// Asserts that agent 2 alone is accused, from within `slack` seconds of its onset at 30 s. The
/// three agents behind it are dragged off course, and are not.
#[track_caller]
fn assert_caught(attack: Attack, slack: f64) {
    usually((vec![2], Role::Deviating, true), |seed| {
        let verdicts = verdicts(&chain().attack(2, 150, attack), seed);
        let traitor = &verdicts[2];
        let on_time = traitor.since.is_some_and(|at| (at - 30.0).abs() <= slack);
        (suspects(&verdicts), traitor.role, on_time)
    });
}

#[test]
fn catches_a_freeze() {
    assert_caught(Attack::Freeze, 1.0);
}

#[test]
fn catches_a_drift() {
    assert_caught(Attack::Drift { speed: 0.5 }, 1.0);
}

#[test]
fn catches_an_oscillation() {
    let (speed, cycle) = (0.6, 3.0);
    assert_caught(Attack::Oscillation { speed, cycle }, 3.0);
}

#[test]
fn catches_added_jitter() {
    assert_caught(Attack::Jitter { deviation: 0.1 }, 3.0);
}

#[test]
fn catches_a_weakened_gain() {
    assert_caught(Attack::WeakenedGain { loss: 0.5 }, 1.0);
}

#[test]
fn catches_a_slow_ramp() {
    assert_caught(
        Attack::Ramp {
            acceleration: 0.025,
        },
        15.0,
    );
}

#[test]
fn catches_a_replay() {
    assert_caught(Attack::Replay { steps: 50 }, 1.0);
}

#[test]
fn catches_two_agents_that_collude() {
    let attack = Attack::Collusion {
        partner: 4,
        loyalty: 0.5,
        speed: 0.5,
    };
    let team = chain().attack(2, 150, attack);
    usually(vec![2, 4], |seed| suspects(&verdicts(&team, seed)));
}

#[test]
fn gives_a_plain_reason() {
    usually(Some("stopped responding to r1".to_owned()), |seed| {
        let run = chain().attack(2, 150, Attack::Freeze).simulate(300, seed);
        let observed = run.unwrap().observed().clone();
        let reason = assess(&observed).swap_remove(2).reason;
        reason.map(|reason| reason.describe(observed.names()))
    });
}

#[test]
fn finds_chongs_spoofed_agents_with_no_leader_and_no_training() {
    let (mut truth, mut flagged) = (Vec::new(), Vec::new());
    for index in 0..8 {
        let run = Chong::default().run(index % 4 + 1, seed(index)).unwrap();
        let found = topo_infer::infer(run.observed()).unwrap();
        let roles = roles(&Detector::default().assess(&found).unwrap());
        let disobeys = |role| matches!(role, Role::Independent | Role::Deviating);
        flagged.extend(roles.into_iter().map(disobeys));
        truth.extend(run.malicious());
    }
    let errors = truth.iter().zip(&flagged).filter(|(a, b)| a != b).count();
    assert!(errors <= 4, "{errors} of 80 agents, 20 of them malicious");
}

#[test]
fn a_drift_is_not_excused_by_links_that_would_mimic_it() {
    let links = [
        (1, 0),
        (2, 0),
        (2, 1),
        (3, 1),
        (4, 2),
        (5, 3),
        (6, 1),
        (6, 3),
        (6, 4),
        (7, 5),
    ];
    let links = links.map(|(follower, follows)| formation_sim::Edge::new(follower, follows));
    let team = formation_sim::Formation::ring(8, 3.0)
        .topology(formation_sim::Topology::from_edges(8, links).unwrap())
        .process_noise(0.02)
        .noise(0.05)
        .attack(6, 200, Attack::Drift { speed: 0.5 });
    let caught = (0..20).filter(|&index| suspects(&verdicts(&team, trials::seed(index))) == [6]);
    let caught = caught.count();
    // About one run in twenty goes uncaught.
    assert!(caught >= 14, "{caught} of 20");
}
