use approx::assert_abs_diff_eq;
use formation_sim::{Formation, LeaderPath};
use ndarray::array;

use crate::{commanded, convoy, length, moves, seed, state};

#[test]
fn a_delay_applies_the_command_of_earlier() {
    let run = Formation::pentagram()
        .epsilon(0.05)
        .delay(2)
        .simulate(30, seed())
        .unwrap();
    for (step, agent) in ndarray::indices((30, 4)) {
        let earlier = commanded(&run, step.saturating_sub(2));
        assert_abs_diff_eq!(
            moves(&run, step).row(agent + 1),
            earlier.row(agent + 1),
            epsilon = 1e-12
        );
    }
}

#[test]
fn a_delay_destabilises_at_the_stated_gain() {
    let bound = 2.0 * (std::f64::consts::PI / 14.0).sin();
    let swing = |epsilon| {
        let run = convoy(2)
            .epsilon(epsilon)
            .delay(3)
            .simulate(2000, 0)
            .unwrap();
        (1980..2000)
            .map(|step| moves(&run, step)[[1, 0]].abs())
            .fold(0.0, f64::max)
    };
    assert!(swing(0.95 * bound) < 0.21 && swing(1.05 * bound) > 100.0);
}

#[test]
fn a_link_delay_adds_the_distance_driven_meanwhile_to_the_lag() {
    let run = convoy(2).link_delay(3).simulate(200, 0).unwrap();
    assert_abs_diff_eq!(
        state(&run, 200)[[1, 0]],
        40.0 - 2.0 - 1.0 - 0.6,
        epsilon = 1e-9
    );
}

#[test]
fn a_speed_limit_shortens_commands_and_keeps_their_direction() {
    let team = convoy(2)
        .leader_path(LeaderPath::still())
        .start(array![[0.0, 0.0], [28.0, 40.0]]);
    let run = team.speed_limit(5.0).simulate(60, 0).unwrap();
    assert_abs_diff_eq!(moves(&run, 0).row(1), array![-0.6, -0.8], epsilon = 1e-12);
    assert_abs_diff_eq!(moves(&run, 50), commanded(&run, 50), epsilon = 1e-12);
}

#[test]
fn feed_forward_removes_its_share_of_the_lag() {
    for (gain, lag) in [(1.0, 0.0), (0.25, 0.75)] {
        let run = convoy(3).feed_forward(gain).simulate(300, 0).unwrap();
        let expected = array![60.0, 58.0 - lag, 56.0 - 2.0 * lag];
        assert_abs_diff_eq!(state(&run, 300).column(0), expected, epsilon = 1e-9);
    }
}

#[test]
fn a_turning_shape_faces_the_heading_and_holds_it_at_rest() {
    let north = LeaderPath::from_fn(|time| [0.0, time.min(4.0), 0.0]);
    let team = Formation::custom(array![[1.0, 1.0, 0.0], [-1.0, 2.0, 5.0]]).leader_path(north);
    let run = team.turning().simulate(300, seed()).unwrap();
    assert_abs_diff_eq!(
        state(&run, 300).row(1),
        array![-1.0, 2.0, 5.0],
        epsilon = 1e-9
    );
    let west = LeaderPath::from_fn(|time| [-time.min(4.0), 0.0]);
    let run = convoy(2)
        .leader_path(west)
        .turning()
        .simulate(300, 0)
        .unwrap();
    assert_abs_diff_eq!(state(&run, 300).row(1), array![-2.0, 0.0], epsilon = 1e-9);
}

#[test]
fn inertia_blends_the_last_move_with_the_command() {
    let run = Formation::pentagram()
        .epsilon(0.1)
        .inertia(0.6)
        .simulate(30, seed())
        .unwrap();
    for (step, agent) in ndarray::indices((29, 4)) {
        let blend = 0.6 * moves(&run, step) + 0.4 * commanded(&run, step + 1);
        assert!(length((moves(&run, step + 1) - blend).row(agent + 1).to_owned()) < 1e-12);
    }
}

#[test]
fn the_speed_limit_holds_under_every_other_option() {
    let team = Formation::pentagram()
        .delay(2)
        .inertia(0.5)
        .feed_forward(1.0)
        .turning();
    let run = team.speed_limit(0.5).simulate(100, seed()).unwrap();
    let lengths = ndarray::indices((100, 4))
        .into_iter()
        .map(|(step, agent)| length(moves(&run, step).row(agent + 1).to_owned()));
    assert!((0.09..0.1 + 1e-12).contains(&lengths.fold(0.0, f64::max)));
}
