use approx::{assert_abs_diff_eq, assert_relative_eq};
use formation_sim::{Attack, Attacker, Formation, Run};

use crate::{commanded, excess, length, moves, root_mean_square, seed, state};

const ONSET: usize = 50;
const COLLUSION: Attack = Attack::Collusion {
    partner: 4,
    loyalty: 0.25,
    speed: 0.5,
};

fn attacked(attack: Attack, steps: usize) -> Run {
    Formation::pentagram()
        .attack(2, ONSET, attack)
        .simulate(steps, seed())
        .unwrap()
}

#[test]
fn an_attack_changes_nothing_before_its_onset_and_nobody_elses_law() {
    let team = Formation::pentagram().process_noise(0.02);
    let honest = team.simulate(80, seed()).unwrap();
    for attack in [
        Attack::Drift { speed: 0.5 },
        Attack::Freeze,
        Attack::Oscillation {
            speed: 0.5,
            cycle: 4.0,
        },
        Attack::Jitter { deviation: 0.1 },
        Attack::WeakenedGain { loss: 0.5 },
        Attack::Ramp { acceleration: 0.1 },
        Attack::Replay { steps: 20 },
        COLLUSION,
    ] {
        let run = team
            .clone()
            .attack(2, ONSET, attack)
            .simulate(80, seed())
            .unwrap();
        assert_eq!(state(&run, ONSET), state(&honest, ONSET));
        assert_ne!(
            state(&run, ONSET + 1).row(2),
            state(&honest, ONSET + 1).row(2)
        );
        assert_abs_diff_eq!(excess(&run, 1, 70), excess(&honest, 1, 70), epsilon = 1e-12);
        assert_eq!(
            run.malicious(),
            [false, false, true, false, attack == COLLUSION]
        );
    }
}

#[test]
fn pushes_have_their_stated_strength() {
    let pushed = |attack, steps| {
        let run = attacked(attack, 100);
        let pushes = (ONSET..ONSET + steps).map(|step| excess(&run, 2, step));
        length(pushes.reduce(|sum, push| sum + push).unwrap())
    };
    assert_abs_diff_eq!(
        pushed(Attack::Drift { speed: 0.5 }, 50),
        5.0,
        epsilon = 1e-9
    );
    assert_abs_diff_eq!(
        pushed(Attack::Ramp { acceleration: 0.3 }, 50),
        15.0,
        epsilon = 1e-9
    );
    let swing = Attack::Oscillation {
        speed: 0.5,
        cycle: 8.0,
    };
    assert_relative_eq!(
        pushed(swing, 20),
        4.0 / std::f64::consts::PI,
        max_relative = 0.002
    );
    assert_abs_diff_eq!(pushed(swing, 40), 0.0, epsilon = 1e-9);
}

#[test]
fn jitter_has_its_stated_deviation() {
    let run = attacked(Attack::Jitter { deviation: 0.1 }, 10_000);
    let pushes = (ONSET..10_000).flat_map(|step| excess(&run, 2, step));
    assert_relative_eq!(root_mean_square(pushes), 0.1, max_relative = 0.04);
}

#[test]
fn freezing_weakening_and_replay_replace_the_move() {
    let frozen = attacked(Attack::Freeze, 100);
    assert_eq!(state(&frozen, 100).row(2), state(&frozen, ONSET).row(2));
    let weak = attacked(Attack::WeakenedGain { loss: 0.25 }, 100);
    assert_abs_diff_eq!(
        moves(&weak, 70).row(2),
        (0.75 * commanded(&weak, 70)).row(2),
        epsilon = 1e-12
    );
    let replay = attacked(Attack::Replay { steps: 20 }, 100);
    for step in ONSET..100 {
        assert_abs_diff_eq!(
            moves(&replay, step).row(2),
            moves(&replay, step - 20).row(2),
            epsilon = 1e-12
        );
    }
}

#[test]
fn colluders_follow_each_other_and_push_the_same_way() {
    let run = attacked(COLLUSION, 100);
    let errors = state(&run, 70) - run.offsets();
    let beyond_links = moves(&run, 70) - 0.75 * commanded(&run, 70);
    let push = |agent, partner| {
        &beyond_links.row(agent) - 0.25 * 0.2 * (&errors.row(partner) - &errors.row(agent))
    };
    assert_abs_diff_eq!(push(2, 4), push(4, 2), epsilon = 1e-12);
    assert_abs_diff_eq!(length(push(2, 4)), 0.1, epsilon = 1e-12);
}

#[test]
fn the_truth_gives_each_attackers_first_onset() {
    let team = Formation::pentagram()
        .attack(4, 70, Attack::Freeze)
        .attack(2, ONSET, COLLUSION);
    let run = team.log_every(3).simulate(100, 0).unwrap();
    assert_eq!(
        run.attackers(),
        [2, 4].map(|agent| Attacker {
            agent,
            since: 10.0,
            sample: 17
        })
    );
}
