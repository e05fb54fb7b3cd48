//! What the monitor catches and how soon, and how often it cries wolf. It prints a table.

use formation_sim::{Attack, Change, Formation, LeaderPath, Trajectory};
use rayon::prelude::*;
use swarmscope::{Event, Monitor};

const RUNS: u64 = 40;
const ONSET: usize = 700;
const STEPS: usize = 1100;
const TRAITOR: usize = 3;
const HONEST_STEPS: usize = 100_000;
const HONEST_RUNS: u64 = 10;

fn team() -> Formation {
    let team = Formation::ring(8, 3.0).process_noise(0.02).noise(0.05);
    team.leader_path(LeaderPath::slalom(1.5, 1.2, 25.0))
}

/// Each switch and deviation, with the frame that raised it.
fn alarms(seen: &Trajectory) -> Vec<(usize, Event)> {
    let (mut monitor, mut alarms) = (Monitor::default().leader("r0"), Vec::new());
    for (sample, frame) in seen.positions().outer_iter().enumerate() {
        let positions = frame.as_slice().unwrap().chunks(seen.axes());
        let readings: Vec<_> = seen.names().iter().zip(positions).collect();
        let events = monitor.push(seen.time(sample), &readings).unwrap();
        alarms.extend(events.into_iter().map(|event| (sample, event)));
    }
    alarms.retain(|(_, event)| !matches!(event, Event::Graph { .. }));
    alarms
}

fn trials(team: &Formation, steps: usize, runs: u64) -> Vec<Vec<(usize, Event)>> {
    let trial = |seed| alarms(team.simulate(steps, seed).unwrap().observed());
    (0..runs).into_par_iter().map(trial).collect()
}

fn report(name: &str, team: &Formation, is_right: impl Fn(&Event) -> bool) {
    let (mut delays, mut switches, mut accused) = (Vec::new(), 0, 0);
    for mut alarms in trials(team, STEPS, RUNS) {
        let is_hit = |(frame, event): &(usize, Event)| *frame > ONSET && is_right(event);
        let hit = alarms.iter().position(is_hit);
        delays.extend(hit.map(|at| alarms.remove(at).0 - ONSET));
        for (_, event) in alarms {
            match event {
                Event::Switch { .. } => switches += 1,
                _ => accused += 1,
            }
        }
    }
    delays.sort_unstable();
    let delay = delays.get(delays.len() / 2);
    let (caught, delay) = (delays.len(), delay.map_or("".into(), usize::to_string));
    println!("| {name} | {caught} | {delay} | {switches} | {accused} |");
}

fn main() {
    println!(
        "| change | found, of {RUNS} | median delay, frames | other switches | other deviations |"
    );
    println!("|---|---|---|---|---|");
    let (speed, cycle) = (0.4, 3.0);
    for (name, attack) in [
        ("freeze", Attack::Freeze),
        ("drift, 0.5 m/s", Attack::Drift { speed: 0.5 }),
        ("oscillation, 0.4 m/s", Attack::Oscillation { speed, cycle }),
        ("jitter, 0.1 m a step", Attack::Jitter { deviation: 0.1 }),
        (
            "ramp, 0.025 m/s²",
            Attack::Ramp {
                acceleration: 0.025,
            },
        ),
    ] {
        let is_named = |event: &Event| matches!(event, Event::Deviation { agent, .. } if *agent == format!("r{TRAITOR}"));
        report(name, &team().attack(TRAITOR, ONSET, attack), is_named);
    }
    for (name, change) in [
        ("new graph", Change::Redraw),
        ("one link", Change::FlipLink),
    ] {
        let is_switch = |event: &Event| matches!(event, Event::Switch { .. });
        report(name, &team().switch(ONSET, change), is_switch);
    }
    let false_alarms = trials(&team(), HONEST_STEPS, HONEST_RUNS).concat();
    let frames = HONEST_STEPS * HONEST_RUNS as usize;
    println!("\nAlarms in {frames} honest frames: {}", false_alarms.len());
}
