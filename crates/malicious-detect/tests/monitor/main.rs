//! The streaming monitor, checked against the simulator's truth.

mod findings;
mod streams;

#[path = "../detector/trials.rs"]
mod trials;

use formation_sim::{Attack, Trajectory};
use malicious_detect::{Event, Link, Monitor};
use trials::{chain, seed, team, usually};

/// A time, and who was where.
type Frame = (f64, Vec<(String, Vec<f64>)>);

fn frames(seen: &Trajectory) -> Vec<Frame> {
    let frame = |(sample, frame): (usize, ndarray::ArrayView2<f64>)| {
        let positions = frame.outer_iter().map(|position| position.to_vec());
        let names = seen.names().iter().cloned();
        (seen.time(sample), names.zip(positions).collect())
    };
    let positions = seen.positions();
    positions.outer_iter().enumerate().map(frame).collect()
}

fn simulated(formation: &formation_sim::Formation, steps: usize, seed: u64) -> Vec<Frame> {
    frames(formation.simulate(steps, seed).unwrap().observed())
}

/// The events that `monitor` raises while the stream lasts.
fn watch_with(monitor: &mut Monitor, frames: &[Frame]) -> Vec<Event> {
    let push = |(time, readings): &Frame| monitor.push(*time, readings).unwrap();
    frames.iter().flat_map(push).collect()
}

fn watch(frames: &[Frame]) -> Vec<Event> {
    watch_with(&mut Monitor::default().leader("r0"), frames)
}

/// The name of each deviating agent, and "switch" for each switch, in order.
fn alarms(events: &[Event]) -> Vec<String> {
    let alarm = |event: &Event| match event {
        Event::Deviation { agent, .. } => Some(agent.clone()),
        Event::Switch { .. } => Some("switch".to_owned()),
        _ => None,
    };
    events.iter().filter_map(alarm).collect()
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

/// Each link as `follower>follows`.
fn spelled(links: &[Link]) -> Vec<String> {
    let spell = |link: &Link| format!("{}>{}", link.follower, link.follows);
    links.iter().map(spell).collect()
}

fn last_graph(events: &[Event]) -> Vec<String> {
    let graph = |event: &Event| match event {
        Event::Graph { edges, .. } | Event::Switch { edges, .. } => Some(spelled(edges)),
        _ => None,
    };
    events.iter().rev().find_map(graph).unwrap()
}

const CHAIN: &str = "r1>r0 r2>r1 r3>r2 r4>r3 r5>r4";
