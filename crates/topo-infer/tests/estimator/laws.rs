//! Terms beyond plain consensus: the graph is still found, and each term with its value.

use topo_infer::Law;

use super::*;

/// The laws found in five runs, once their graphs have been checked.
#[track_caller]
fn laws(team: &Formation, steps: usize) -> Vec<Law> {
    let trials = trials(team, steps, 5);
    let f1 = mean_f1(&trials);
    assert!(f1 > 0.8, "edge F1 {f1}");
    trials.iter().map(|(_, found)| *found.law()).collect()
}

/// Asserts that three runs or more put a term within `share` of its true value.
#[track_caller]
fn assert_term(laws: &[Law], term: impl Fn(&Law) -> Option<f64>, truth: f64, share: f64) {
    let close = |law: &&Law| term(law).is_some_and(|value| (value / truth - 1.0).abs() < share);
    assert!(laws.iter().filter(close).count() >= 3, "{laws:#?}");
}

#[test]
fn a_plain_team_has_no_term() {
    let laws = laws(&lively(5), 300);
    let plain = laws.iter().filter(|&&law| law == Law::default());
    assert!(plain.count() >= 4, "{laws:#?}");
    assert_eq!(Law::default().to_string(), "plain consensus");
}

#[test]
fn finds_inertia() {
    let laws = laws(&lively(5).epsilon(0.1).inertia(0.6), 300);
    assert_term(&laws, |law| law.inertia, -0.2 / 0.6_f64.ln(), 0.2);
}

#[test]
fn finds_a_delay() {
    let laws = laws(&lively(5).epsilon(0.1).delay(2), 300);
    assert_term(&laws, |law| law.delay.filter(|_| law.own_delay), 0.4, 0.15);
    assert!(laws.iter().any(|law| law.to_string() == "delay 0.4 s"));
}

#[test]
fn finds_a_delay_on_the_links_alone() {
    let laws = laws(&lively(5).link_delay(3), 300);
    assert_term(&laws, |law| law.delay.filter(|_| !law.own_delay), 0.6, 0.15);
}

#[test]
fn finds_a_speed_limit() {
    let laws = laws(&lively(5).speed_limit(3.0), 300);
    assert_term(&laws, |law| law.speed_limit, 3.0, 0.05);
}

#[test]
fn finds_feed_forward_and_whose_velocity_it_is() {
    let laws = laws(&lively(5).feed_forward(0.8), 300);
    let share = |law: &Law| law.feed_forward.filter(|_| law.leader == Some(0));
    assert_term(&laws, share, 0.8, 0.15);
}

#[test]
fn finds_a_shape_that_turns() {
    let laws = laws(&lively(5).turning(), 300);
    let turning = |law: &&Law| law.turning && law.leader == Some(0);
    assert!(laws.iter().filter(turning).count() >= 3, "{laws:#?}");
}

#[test]
fn finds_a_log_slower_than_the_control() {
    let laws = laws(&lively(5).process_noise(0.05).log_every(3), 900);
    let slow = laws.iter().filter(|law| law.steps_per_sample.is_some());
    assert!(slow.count() >= 3, "{laws:#?}");
}

#[test]
fn finds_two_terms_at_once() {
    // One run in five gives inertia for the delay.
    let trials = trials(&lively(5).epsilon(0.1).delay(2).speed_limit(3.0), 300, 9);
    assert!(mean_f1(&trials) > 0.8);
    let laws: Vec<Law> = trials.iter().map(|(_, found)| *found.law()).collect();
    assert_term(&laws, |law| law.delay, 0.4, 0.15);
    assert_term(&laws, |law| law.speed_limit, 3.0, 0.05);
}

#[test]
fn changes_of_links_are_not_taken_for_terms() {
    let redraw = |team: Formation, step| team.switch(step, formation_sim::Change::Redraw);
    let team = Formation::pentagram().noise(0.2);
    let trials = trials(&[100, 200, 300].into_iter().fold(team, redraw), 400, 24);
    let misled = trials
        .iter()
        .filter(|trial| *trial.1.law() != Law::default());
    assert!(misled.count() <= 2);
}

#[test]
fn finds_a_term_that_shows_only_late_in_a_long_recording() {
    // Straight for 5,300 samples, and then a zigzag.
    let path = |time: f64| {
        [
            1.5 * time,
            8.0 * (0.4 * (time - 1060.0).max(0.0)).sin().asin(),
        ]
    };
    let team = lively(4).leader_path(LeaderPath::from_fn(path));
    let team = team
        .topology(graph(4, &[(1, 0), (2, 1), (3, 0), (3, 2)]))
        .process_noise(0.02)
        .noise(0.05)
        .epsilon(0.1)
        .inertia(0.6);
    let is_found = |&index: &usize| {
        let run = team.simulate(6000, seed(index)).unwrap();
        let found = infer(&run.observed().slice(200..).unwrap()).unwrap();
        // Now and then a delay passes for the inertia, or scraps of other links are added.
        let lags = found.law().inertia.or(found.law().delay).is_some();
        let ((links, switches), (truth, _)) = (outline(&found), steady(&run));
        lags && switches == 0 && truth.iter().all(|link| links.contains(link))
    };
    assert_eq!((0..7).filter(is_found).take(2).count(), 2, "of 7 runs");
}
