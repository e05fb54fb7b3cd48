//! Changes of the graph.

use formation_sim::Change;
use topo_infer::{Estimator, Switch};

use super::*;

const BEFORE: [(usize, usize); 6] = [(1, 0), (2, 1), (3, 0), (3, 2), (4, 3), (5, 1)];
const AFTER: [(usize, usize); 5] = [(1, 0), (2, 1), (3, 2), (4, 3), (5, 1)];

type Links = Vec<(usize, usize)>;

/// For each switch: whether it is within five samples of sample 200, what came and what went.
fn switches(
    before: &[(usize, usize)],
    after: &[(usize, usize)],
    seed: u64,
) -> Vec<(bool, Links, Links)> {
    let team = lively(6).topology(graph(6, before));
    let team = team.switch(200, Change::To(graph(6, after)));
    let found = fit(positions(&team.simulate(400, seed).unwrap()));
    let describe = |switch: &Switch| {
        let [added, removed] = [&switch.added, &switch.removed].map(|edges| pairs(edges.clone()));
        (switch.sample.abs_diff(200) <= 5, added, removed)
    };
    found.switches().iter().map(describe).collect()
}

#[test]
fn names_a_link_that_fails() {
    usually(|seed| {
        let expected = vec![(true, vec![], vec![(3, 0)])];
        (switches(&BEFORE, &AFTER, seed), expected)
    });
}

#[test]
fn names_a_link_that_appears() {
    usually(|seed| {
        let expected = vec![(true, vec![(3, 0)], vec![])];
        (switches(&AFTER, &BEFORE, seed), expected)
    });
}

#[test]
fn the_lurch_towards_a_new_neighbour_is_no_departure() {
    let team = lively(6).topology(graph(6, &AFTER));
    let trials = trials(&team.switch(200, Change::To(graph(6, &BEFORE))), 400, 40);
    let spells = trials.iter().flat_map(|trial| &trial.1.agents()[3].spells);
    let departures = spells.filter(|spell| spell.departure.is_some()).count();
    assert!(departures <= 3, "{departures} in 40 runs");
}

#[test]
fn follows_a_graph_that_is_redrawn_three_times() {
    let redraw = |team: Formation, step| team.switch(step, Change::Redraw);
    let trials = trials(&[95, 210, 300].into_iter().fold(lively(6), redraw), 400, 6);
    let (mut errors, mut reported, mut f1) = (Vec::new(), 0, Vec::new());
    for (run, found) in &trials {
        reported += found.switches().len();
        for truth in &run.segments()[1..] {
            let error = |switch: &Switch| switch.sample.abs_diff(truth.samples.start);
            errors.push(found.switches().iter().map(error).min().unwrap_or(400));
            let middle = truth.samples.start + 40;
            let mut segments = found.segments().iter();
            let segment = segments.find(|segment| segment.samples.contains(&middle));
            f1.push(metrics::edge_f1(&truth.topology, &segment.unwrap().topology).unwrap());
        }
    }
    let matched = errors.iter().filter(|&&error| error <= 5).count();
    assert!(matched >= 15, "{errors:?}");
    assert!(reported <= matched + 4, "{reported} for {matched}");
    assert!(median(errors.iter().map(|&error| error as f64)) <= 1.0);
    assert!(median(f1.clone()) > 0.85, "{f1:?}");
}

#[test]
fn segments_cover_the_recording_on_its_own_clock() {
    let run = lively(6).switch(150, Change::Redraw).simulate(300, seed(0));
    let observed = run.unwrap().observed().clone().with_start(1000.0).unwrap();
    let found = infer(&observed).unwrap();
    let segments = found.segments();
    assert_eq!(segments.len(), found.switches().len() + 1);
    assert_eq!((segments[0].start, segments[0].samples.start), (1000.0, 0));
    let last = segments.last().unwrap();
    assert_eq!((last.end, last.samples.end), (1060.0, 301));
    for (pair, switch) in segments.windows(2).zip(found.switches()) {
        assert_eq!([pair[0].end, pair[1].start], [switch.time; 2]);
        assert_eq!(switch.time, observed.time(switch.sample));
        assert!(switch.uncertainty > 0.0);
        let [before, after] = [0, 1].map(|side| pairs(pair[side].topology.edges()));
        assert_ne!(before, after);
    }
}

/// How many of `runs` steady recordings show a switch.
fn false_alarms(estimator: Estimator, runs: usize) -> usize {
    let alarm = |&index: &usize| {
        let team = [Formation::pentagram().noise(0.05), lively(5)];
        let run = team[index % 2].simulate(150, seed(index)).unwrap();
        !estimator.fit(run.observed()).unwrap().switches().is_empty()
    };
    (0..runs).into_par_iter().filter(alarm).count()
}

#[test]
fn steady_recordings_keep_to_the_false_alarm_rate() {
    // At the stated rates, either count is exceeded less than once in 1,000 times.
    let alarms = false_alarms(Estimator::default(), 150);
    assert!(alarms <= 6, "{alarms} of 150 at 1%");
    let alarms = false_alarms(Estimator::default().false_alarm_rate(0.2), 40);
    assert!(alarms <= 16, "{alarms} of 40 at 20%");
}

#[test]
fn a_straight_run_after_a_turn_is_no_change() {
    let path = |time: f64| {
        [
            1.5 * time,
            6.0 * (0.25 * time.min(26.0 * std::f64::consts::PI)).sin(),
        ]
    };
    let team = lively(6).leader_path(LeaderPath::from_fn(path));
    let trials = trials(&team.process_noise(0.0).noise(0.05), 1500, 16);
    let changes = |found: &Inference| found.agents().iter().any(|agent| agent.spells.len() > 1);
    let changed = trials.iter().filter(|trial| changes(&trial.1)).count();
    assert!(changed <= 2, "{changed} of 16 runs");
}

#[test]
fn sensors_that_drift_show_no_switch_once_the_team_has_formed() {
    use rand::{RngExt, SeedableRng};

    let team = lively(6).scatter(15.0).process_noise(0.01).noise(0.01);
    let switches = |index: usize| {
        let mut seen = positions(&team.simulate(600, seed(index)).unwrap());
        let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed(index));
        for lane in seen.lanes_mut(Axis(0)) {
            let mut error = 0.0;
            for place in lane {
                error = 0.9 * error + random.random_range(-0.035..0.035);
                *place += error;
            }
        }
        !fit(seen).switches().is_empty()
    };
    let switched = (0..20)
        .into_par_iter()
        .filter(|&index| switches(index))
        .count();
    assert!(switched <= 6, "{switched} of 20 runs");
}

#[test]
fn where_one_agent_switches_the_links_of_the_rest_are_judged_anew() {
    let team = lively(6).topology(graph(6, &BEFORE));
    let team = team.switch(200, Change::To(graph(6, &AFTER)));
    usually(|seed| {
        let found = fit(positions(&team.simulate(400, seed).unwrap()));
        let spells = found.agents()[1].spells.iter();
        let links: Vec<_> = spells
            .map(|spell| spell.rivals[0].follows.clone())
            .collect();
        (links, vec![vec![0], vec![0]])
    });
}
