use approx::{assert_abs_diff_eq, assert_relative_eq};
use formation_sim::{Change, Formation};
use ndarray::{Axis, array};

use crate::{chain, convoy, root_mean_square, seed, state};

#[test]
fn sensing_leaves_the_truth_alone() {
    let team = Formation::pentagram().process_noise(0.02);
    let plain = team.simulate(100, seed()).unwrap();
    let faulty = team
        .noise(0.1)
        .outliers(0.1, 3.0)
        .dropouts(0.1)
        .occlusions(2, 5);
    let run = faulty.simulate(100, seed()).unwrap();
    assert_eq!(
        (run.states(), run.segments()),
        (plain.states(), plain.segments())
    );
}

#[test]
fn each_sensor_has_its_own_noise() {
    let levels = [0.0, 0.05, 0.5];
    let run = convoy(3)
        .noise_by_agent(levels)
        .simulate(10_000, seed())
        .unwrap();
    let errors = &run.observed().positions() - &run.states().positions();
    for (errors, level) in errors.axis_iter(Axis(1)).zip(levels) {
        assert_relative_eq!(
            root_mean_square(errors.iter().copied()),
            level,
            max_relative = 0.04
        );
    }
}

#[test]
fn the_observation_matrix_mixes_agents() {
    let matrix = array![[0.5, 0.5, 0.0], [0.0, -1.0, 1.0]];
    let run = Formation::ring(3, 1.0)
        .observation_matrix(matrix.clone())
        .simulate(9, seed())
        .unwrap();
    let last = run.observed().positions().index_axis_move(Axis(0), 9);
    assert_abs_diff_eq!(last, matrix.dot(&state(&run, 9)), epsilon = 1e-12);
    assert_eq!(run.observed().names(), ["z0", "z1"]);
}

#[test]
fn dropouts_and_outliers_take_whole_readings_at_their_rates() {
    let run = convoy(5)
        .dropouts(0.2)
        .outliers(0.1, 3.0)
        .simulate(19_999, seed())
        .unwrap();
    let errors = &run.observed().positions() - &run.states().positions();
    let (lost, seen): (Vec<_>, Vec<_>) = errors.rows().into_iter().partition(|row| row[0].is_nan());
    assert!(lost.iter().all(|row| row[1].is_nan()));
    assert_abs_diff_eq!(lost.len() as f64 / 1e5, 0.2, epsilon = 0.01);
    let wild: Vec<_> = seen.iter().filter(|row| row[0] != 0.0).collect();
    assert_abs_diff_eq!(wild.len() as f64 / seen.len() as f64, 0.1, epsilon = 0.01);
    assert_relative_eq!(
        root_mean_square(wild.iter().map(|row| row[1])),
        3.0,
        max_relative = 0.06
    );
}

#[test]
fn occlusions_hide_unbroken_stretches() {
    let hidden = |team: Formation, agent| {
        let run = team.simulate(99, seed()).unwrap();
        (0..100)
            .filter(|&sample| !run.observed().is_seen(sample, agent))
            .collect::<Vec<_>>()
    };
    for agent in 0..3 {
        let gaps = hidden(convoy(3).occlusions(2, 15), agent);
        assert_eq!(
            (gaps.len(), gaps[14] - gaps[0], gaps[29] - gaps[15]),
            (30, 14, 14)
        );
    }
    assert_eq!(hidden(convoy(3).occlude(1, 97..100), 1), [97, 98, 99]);
    assert!(hidden(convoy(3).occlude(1, 97..100), 2).is_empty());
}

#[test]
fn an_unobserved_agent_still_takes_part() {
    let run = convoy(4).unobserved([1]).simulate(20, 0).unwrap();
    let whole = convoy(4).simulate(20, 0).unwrap();
    assert_eq!(run.observed().names(), ["r0", "r2", "r3"]);
    assert_eq!(run.observed(), &whole.states().select(&[0, 2, 3]).unwrap());
    assert_eq!(
        (run.topology(), run.observed_topology().unwrap()),
        (&chain(4), chain(3))
    );
}

#[test]
fn slow_logging_keeps_the_clock_and_the_gains() {
    let team = Formation::pentagram()
        .process_noise(0.02)
        .switch(10, Change::Redraw);
    let fast = team.simulate(21, seed()).unwrap();
    let slow = team.log_every(4).simulate(21, seed()).unwrap();
    assert_eq!(
        (slow.observed().samples(), slow.observed().period()),
        (6, 0.8)
    );
    assert_eq!(
        (state(&slow, 5), slow.topology()),
        (state(&fast, 20), fast.topology())
    );
    assert_eq!(
        (slow.segments()[1].start, slow.segments()[1].samples.clone()),
        (2.0, 3..6)
    );
}
