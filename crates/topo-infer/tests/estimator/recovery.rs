//! The graph, gains, shape and noise of a team that keeps one graph.

use formation_sim::{Edge, Formation, LeaderPath};
use ndarray::Array3;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use topo_infer::{Inference, LawFit, Quality};

use super::*;

#[test]
fn finds_the_pentagrams_graph() {
    let f1 = mean_f1(&trials(&Formation::pentagram().noise(0.05), 400, 10));
    assert!(f1 > 0.95, "{f1}");
}

#[test]
fn finds_the_graph_under_four_times_the_noise() {
    let f1 = mean_f1(&trials(&Formation::pentagram().noise(0.2), 400, 12));
    assert!(f1 > 0.9, "{f1}");
}

#[test]
fn finds_the_graph_in_one_to_three_dimensions() {
    let helix = LeaderPath::from_fn(|time| [(0.3 * time).cos(), (0.3 * time).sin(), 0.5 * time]);
    let teams = [
        lively(5).axes(1),
        lively(5),
        lively(5).axes(3).leader_path(helix),
    ];
    for (index, team) in teams.iter().enumerate() {
        let trials = trials(team, 300, 4);
        let f1 = mean_f1(&trials);
        assert!(f1 > 0.9, "{} axes: {f1}", index + 1);
        assert_eq!(trials[0].1.segments()[0].offsets.dim(), (5, index + 1));
    }
}

#[test]
fn finds_a_swarm_that_is_never_seen_whole() {
    let f1 = mean_f1(&trials(&lively(20).dropouts(0.1), 300, 1));
    assert!(f1 > 0.9, "{f1}");
}

#[test]
fn gains_are_per_second_and_each_links_own() {
    let team = lively(6).epsilon_between(0.08, 0.3).period(0.05);
    let errors = trials(&team, 400, 4).into_iter().flat_map(|(run, found)| {
        let error = |edge: Edge| {
            let gain = found.topology().weights()[[edge.follower, edge.follows]];
            (gain / edge.weight - 1.0).abs()
        };
        run.topology().edges().map(error).collect::<Vec<_>>()
    });
    let error = median(errors);
    assert!(error < 0.04, "{error}");
}

#[test]
fn finds_the_shape_relative_to_the_leader() {
    let worst = trials(&lively(6), 400, 5).into_iter().map(|(run, found)| {
        let errors = &found.segments()[0].offsets - &run.offsets();
        errors.fold(0.0, |worst: f64, error| worst.max(error.abs()))
    });
    let worst = median(worst);
    assert!(worst < 0.15, "{worst}, of a ring of radius 3");
}

#[test]
fn tells_each_sensors_noise_from_the_motions() {
    let sensors = [0.02, 0.02, 0.05, 0.1, 0.03];
    let trials = trials(&lively(5).noise_by_agent(sensors), 600, 15);
    for (agent, sensor) in sensors.into_iter().enumerate().skip(1) {
        let fits = trials.iter().map(|(_, found)| &found.agents()[agent]);
        let noise = median(fits.clone().map(|fit| fit.noise));
        let process = median(fits.map(|fit| fit.spells[0].process_noise));
        assert!((noise / sensor - 1.0).abs() < 0.25, "{agent}: {noise}");
        assert!((process / 0.03 - 1.0).abs() < 0.35, "{agent}: {process}");
    }
}

#[test]
fn an_obedient_followers_residuals_are_of_size_one() {
    usually(|seed| {
        let found = fit(positions(&lively(5).simulate(400, seed).unwrap()));
        let obeys = found.agents()[1..].iter().all(|fit| {
            let squares: f32 = fit.residuals.iter().map(|size| size * size).sum();
            fit.spells[0].quality == Quality::Exact && (squares / 401.0 - 1.0).abs() < 0.2
        });
        ((obeys, found.law().fit), (true, LawFit::Exact))
    });
}

#[test]
fn finds_several_leaders() {
    // Leaders that move as one cannot be told apart, so a link to either counts.
    let links = [(2, 0), (3, 1), (4, 2), (4, 3), (5, 4)];
    let team = lively(6).leaders([0, 1]).topology(graph(6, &links));
    usually(|seed| {
        let found = fit(positions(&team.simulate(400, seed).unwrap()));
        let pulls = |agent: usize| {
            let spell = &found.agents()[agent].spells[0];
            let of_leaders = spell.probability_of_following(0) + spell.probability_of_following(1);
            let others = (2..6).filter(|&other| spell.probability_of_following(other) > 0.5);
            (of_leaders > 0.5, others.collect::<Vec<_>>())
        };
        let expected = vec![
            (false, vec![]),
            (false, vec![]),
            (true, vec![]),
            (true, vec![]),
            (false, vec![2, 3]),
            (false, vec![4]),
        ];
        ((0..6).map(pulls).collect(), expected)
    });
}

#[test]
fn leaders_that_move_as_one_do_not_follow_each_other() {
    let links = [(2, 0), (3, 1), (4, 2), (4, 3)];
    let trials = trials(
        &lively(5).leaders([0, 1]).topology(graph(5, &links)),
        400,
        20,
    );
    let leaders = trials.iter().flat_map(|trial| &trial.1.agents()[..2]);
    let led = leaders.filter(|fit| fit.spells[0].alone() < 0.5).count();
    assert!(led <= 2, "{led} of 40");
}

#[test]
fn keeps_two_teams_apart() {
    usually(|seed| {
        let first = lively(4).simulate(400, seed).unwrap();
        let circling = lively(5).leader_path(LeaderPath::circle(10.0, 40.0));
        let second = circling.simulate(400, seed ^ u64::MAX).unwrap();
        let found = fit(joined(1, &positions(&first), &positions(&second)));
        let mut links = pairs(first.topology().edges());
        let shifted = pairs(second.topology().edges()).into_iter();
        links.extend(shifted.map(|(follower, follows)| (follower + 4, follows + 4)));
        (outline(&found), (links, 0))
    });
}

#[test]
fn finds_no_link_among_strangers() {
    for memory in [0.0, 0.97] {
        let walk = |index| {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed(index));
            let mut walks = Array3::from_shape_fn((300, 6, 2), |_| random.random_range(-0.2..0.2));
            walks.accumulate_axis_inplace(Axis(0), |last, step| *step += memory * last);
            walks.accumulate_axis_inplace(Axis(0), |last, place| *place += last);
            fit(walks.mapv(|place| place + random.random_range(-0.08..0.08)))
        };
        let links: usize = (0..5).map(|run| walk(run).topology().edges().count()).sum();
        assert!(links <= 4, "{links} of 150 pairs at memory {memory}");
    }
}

#[test]
fn an_inference_survives_json() {
    let found = fit(positions(&lively(4).simulate(100, seed(0)).unwrap()));
    let text = serde_json::to_string(&found).unwrap();
    assert_eq!(serde_json::from_str::<Inference>(&text).unwrap(), found);
}
