//! What real logs hold: bystanders, halts, gaps, wild readings, and agents that nobody saw.

use formation_sim::Change;
use ndarray::{Array3, s};

use super::*;

const CHAIN: [(usize, usize); 4] = [(1, 0), (2, 1), (3, 2), (4, 3)];

/// Asserts that `spoil` costs a steady team no link and adds no switch.
#[track_caller]
fn assert_harmless(spoil: impl Fn(Array3<f64>) -> Array3<f64>) {
    usually(|seed| {
        let run = lively(5).simulate(300, seed).unwrap();
        (outline(&fit(spoil(positions(&run)))), steady(&run))
    });
}

#[test]
fn a_parked_bystander_changes_nothing() {
    assert_harmless(|team| joined(1, &team, &Array3::from_elem((301, 1, 2), 7.0)));
}

#[test]
fn a_parked_bystander_with_a_noisy_sensor_changes_nothing() {
    let parked = lively(2).leader_path(LeaderPath::still());
    let parked = positions(&parked.simulate(300, seed(9)).unwrap());
    assert_harmless(|team| joined(1, &team, &parked.select(Axis(1), &[0])));
}

#[test]
fn a_height_of_zero_changes_nothing() {
    assert_harmless(|team| joined(2, &team, &Array3::zeros((301, 5, 1))));
}

#[test]
fn one_reading_of_1e12_changes_nothing() {
    for sample in [0, 150, 300] {
        assert_harmless(|mut team| {
            team[[sample, 2, 0]] = 1e12;
            team
        });
    }
}

#[test]
fn five_seconds_with_no_rows_change_nothing() {
    assert_harmless(|mut team| {
        team.slice_mut(s![140..165, .., ..]).fill(f64::NAN);
        team
    });
}

#[test]
fn dropouts_occlusions_and_wild_readings_cost_little() {
    let team = lively(5).dropouts(0.05).occlusions(1, 15);
    let trials = trials(&team.outliers(0.005, 3.0), 400, 6);
    let f1 = mean_f1(&trials);
    assert!(f1 > 0.92, "{f1}");
    let switches = trials.iter().filter(|run| !run.1.switches().is_empty());
    assert!(switches.count() <= 2);
}

#[test]
fn wild_readings_are_counted_and_a_start_up_is_not_among_them() {
    usually(|seed| {
        let mut team = positions(&lively(5).scatter(50.0).simulate(300, seed).unwrap());
        team[[100, 2, 0]] += 20.0;
        team[[200, 2, 1]] -= 20.0;
        team[[250, 3, 1]] += 0.8;
        let wild = |fit: &topo_infer::AgentFit| fit.wild_readings;
        let counts: Vec<usize> = fit(team).agents().iter().map(wild).collect();
        (counts, vec![0, 0, 2, 1, 0])
    });
}

#[test]
fn with_no_noise_a_forming_team_gives_its_exact_graph() {
    usually(|seed| {
        let run = Formation::pentagram().simulate(200, seed).unwrap();
        let found = infer(run.observed()).unwrap();
        let exact = |edge: Edge| (edge.weight - 1.0).abs() < 1e-3;
        let gains = found.topology().edges().all(exact);
        ((outline(&found), gains), (steady(&run), true))
    });
}

#[test]
fn with_no_noise_a_rigid_team_gives_no_edge() {
    let rigid = Array3::from_shape_fn((200, 5, 2), |(sample, agent, axis)| {
        let turn = sample as f64 / 30.0;
        10.0 * [turn.cos(), turn.sin()][axis] + (agent * (axis + 1) % 5) as f64
    });
    let found = fit(rigid);
    assert_eq!(outline(&found), (vec![], 0));
    assert!(found.agents().iter().all(|fit| fit.rigid));
}

#[test]
fn a_halt_is_no_switch_and_hides_none() {
    let before = [(1, 0), (2, 1), (3, 0), (3, 2), (4, 3)];
    let team = lively(5).topology(graph(5, &before));
    let team = team.switch(250, Change::To(graph(5, &CHAIN)));
    usually(|seed| {
        let run = team.simulate(400, seed).unwrap();
        let order: Vec<usize> = (0..100).chain([100; 50]).chain(100..=400).collect();
        let noise = &run.observed().positions() - &run.states().positions();
        let noise = joined(0, &noise, &noise.slice(s![..50, .., ..]).to_owned());
        let found = fit(run.states().positions().select(Axis(0), &order) + noise);
        let on_time = |switch: &topo_infer::Switch| switch.sample.abs_diff(300) <= 5;
        (found.switches().iter().map(on_time).collect(), vec![true])
    });
}

#[test]
fn an_unobserved_agents_follower_is_linked_to_the_next_one_up() {
    let team = lively(5).topology(graph(5, &CHAIN)).unobserved([2]);
    usually(|seed| {
        let found = fit(positions(&team.simulate(400, seed).unwrap()));
        (outline(&found), (CHAIN[..3].to_vec(), 0))
    });
}

#[test]
fn an_agent_that_is_never_seen_has_no_link() {
    assert_harmless(|team| joined(1, &team, &Array3::from_elem((301, 1, 2), f64::NAN)));
}

#[test]
fn a_camera_far_faster_than_the_dynamics_gives_the_same_gains() {
    let team = Formation::pentagram().period(0.02).epsilon(0.02);
    let trials = trials(&team.process_noise(0.005).noise(0.05), 2000, 3);
    let f1 = mean_f1(&trials);
    assert!(f1 > 0.9, "{f1}");
    let edges = trials.iter().flat_map(|run| run.1.topology().edges());
    let gain = median(edges.map(|edge| edge.weight));
    assert!((gain - 1.0).abs() < 0.05, "{gain}");
}

#[test]
fn an_agent_that_is_logged_late_leaves_few_sure_links_wrong() {
    let links = [
        (1, 0),
        (2, 0),
        (2, 1),
        (3, 1),
        (3, 2),
        (4, 0),
        (4, 2),
        (5, 2),
        (5, 4),
    ];
    let team = lively(6).topology(graph(6, &links)).occlude(2, 0..400);
    let trials = trials(&team.process_noise(0.02).noise(0.05), 600, 20);
    let wrong = |(_, found): &(Run, Inference)| {
        let sure = found
            .probabilities()
            .indexed_iter()
            .map(|(pair, p)| (pair, *p > 0.95))
            .collect::<Vec<_>>();
        sure.iter()
            .filter(|(pair, sure)| *sure && !links.contains(pair))
            .count()
    };
    let wrong: usize = trials.iter().map(wrong).sum();
    // Of 180 links. Half the team follows that agent, which is seen for a third of the time.
    assert!(wrong <= 6, "{wrong} sure links are wrong");
}

#[test]
fn a_very_long_recording_is_still_exact_and_has_no_scrap_of_a_link() {
    let links = [(1, 0), (1, 2), (1, 3), (2, 1), (3, 1), (4, 3)];
    let team = lively(5).topology(graph(5, &links));
    let run = team
        .process_noise(0.05)
        .noise(0.05)
        .simulate(200_000, seed(0))
        .unwrap();
    let found = infer(run.observed()).unwrap();
    assert_eq!(outline(&found), steady(&run));
    let quality = |agent: &topo_infer::AgentFit| agent.spells[0].quality;
    let qualities: Vec<_> = found.agents()[1..].iter().map(quality).collect();
    assert_eq!(qualities, [topo_infer::Quality::Exact; 4]);
}
