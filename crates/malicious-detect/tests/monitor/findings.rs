//! What is reported, and how soon.

use formation_sim::{Change, Edge, Topology};
use rayon::prelude::*;

use super::*;

/// The chain, but that agent 3 follows the leader.
fn shortcut() -> Change {
    let links = [(1, 0), (2, 1), (3, 0), (4, 3), (5, 4)];
    let links = links.map(|(follower, follows)| Edge::new(follower, follows));
    Change::To(Topology::from_edges(6, links).unwrap())
}

#[test]
fn a_steady_team_gets_its_graph_and_then_silence() {
    usually((words(CHAIN), true), |seed| {
        let events = watch(&simulated(&chain(), 2000, seed));
        let is_early = |event: &Event| matches!(event, Event::Graph { time, .. } if *time < 60.0);
        (last_graph(&events), events.iter().all(is_early))
    });
}

#[test]
fn a_traitor_is_named_once_and_soon_and_those_that_it_drags_are_not() {
    let (speed, cycle) = (0.6, 3.0);
    let oscillation = Attack::Oscillation { speed, cycle };
    for attack in [Attack::Freeze, Attack::Drift { speed: 0.5 }, oscillation] {
        // Between two regular looks, and long after the window has begun to slide.
        let traitor = chain().attack(2, 1000, attack);
        usually((words("r2"), true), |seed| {
            let events = watch(&simulated(&traitor, 1800, seed));
            let is_prompt = |event: &Event| {
                matches!(event, Event::Deviation { time, since: Some(since), .. }
                    if (since - 200.0).abs() <= 3.0 && *time <= 212.0)
            };
            (alarms(&events), events.iter().any(is_prompt))
        });
    }
}

#[test]
fn a_ramp_too_slow_for_any_window_shows_against_the_start() {
    let traitor = chain().attack(2, 300, Attack::Ramp { acceleration: 2e-4 });
    usually(words("r2"), |seed| {
        alarms(&watch(&simulated(&traitor, 6000, seed)))
    });
}

#[test]
fn a_switch_is_a_switch_and_names_its_links() {
    let switching = chain().switch(900, shortcut());
    let expected = (
        words("switch"),
        vec![(true, words("r3>r0"), words("r3>r2"))],
    );
    usually(expected, |seed| {
        let events = watch(&simulated(&switching, 1800, seed));
        let describe = |event: &Event| match event {
            Event::Switch {
                time,
                since,
                added,
                removed,
                ..
            } => {
                let is_prompt = (since - 180.0).abs() <= 1.0 && *time <= 192.0;
                Some((is_prompt, spelled(added), spelled(removed)))
            }
            _ => None,
        };
        let switches = events.iter().filter_map(describe).collect();
        (alarms(&events), switches)
    });
}

#[test]
fn a_traitor_is_still_caught_after_a_switch() {
    let both = chain().switch(200, shortcut());
    let both = both.attack(4, 1100, Attack::Freeze);
    usually(words("switch r4"), |seed| {
        alarms(&watch(&simulated(&both, 1300, seed)))
    });
}

#[test]
fn an_intruder_is_named_only_while_the_declared_leaders_are_in_sight() {
    let intruded = chain().attack(5, 0, Attack::Wander { velocity: 0.3 });
    let named = |mut monitor: Monitor, seed| {
        let events = watch_with(&mut monitor, &simulated(&intruded, 300, seed));
        (alarms(&events), monitor.absent_leaders().to_vec())
    };
    let led = Monitor::default().leader("r0");
    usually((words("r5"), vec![]), |seed| named(led.clone(), seed));
    usually((vec![], vec![]), |seed| named(Monitor::default(), seed));
    usually((vec![], words("r9")), |seed| {
        named(led.clone().leader("r9"), seed)
    });
}

#[test]
fn a_change_in_the_last_frames_is_told_at_the_end() {
    let traitor = chain().attack(2, 200, Attack::Freeze);
    usually((vec![], words("r2")), |seed| {
        let mut monitor = Monitor::default().leader("r0");
        let events = watch_with(&mut monitor, &simulated(&traitor, 220, seed));
        (alarms(&events), alarms(&monitor.finish().unwrap()))
    });
}

#[test]
fn honest_teams_keep_to_the_false_alarm_rate() {
    let count = |index| alarms(&watch(&simulated(&team(), 4000, seed(index)))).len();
    let alarms: usize = (0..10).into_par_iter().map(count).sum();
    // 0.2 are expected at most, and two are then exceeded about once in 1,000 times.
    assert!(alarms <= 2, "{alarms} in 40,000 frames");
}

#[test]
fn an_event_is_json_with_its_kind_and_time() {
    let traitor = chain().attack(2, 150, Attack::Freeze);
    for event in watch(&simulated(&traitor, 300, seed(0))) {
        let json = serde_json::to_value(&event).unwrap();
        assert!(words("graph switch deviation").contains(&json["event"].as_str().unwrap().into()));
        assert!(json["time"].is_f64());
        assert_eq!(serde_json::from_value::<Event>(json).unwrap(), event);
    }
}
