//! How often and how soon each attack is caught, in a log and live.

use formation_sim::{Attack, Formation, LeaderPath, Run};
use swarmscope::{Analyzer, Event, Monitor};

use crate::{header, percent, row, trials};

const STEPS: usize = 400;
const ONSET: usize = 200;
const RUNS: usize = 20;
const TRAITOR: usize = 3;
const COLUMNS: [&str; 5] = [
    "`analyze` catches",
    "onset error",
    "`watch` catches",
    "delay",
    "honest accused",
];

/// What one run shows. Times are seconds after the onset, and `None` if no traitor was named.
struct Outcome {
    stated_onset: Option<f64>,
    alarm: Option<f64>,
    /// How many honest agents `analyze` and `watch` accused.
    wronged: [usize; 2],
}

fn team() -> Formation {
    Formation::ring(8, 3.0).process_noise(0.02).noise(0.05)
}

/// Each agent that the monitor names, with the time at which it does.
fn watch(run: &Run) -> Vec<(String, f64)> {
    let (seen, mut monitor) = (run.observed(), Monitor::default().leader("r0"));
    let mut events = Vec::new();
    for (sample, frame) in seen.positions().outer_iter().enumerate() {
        let positions = frame.as_slice().unwrap().chunks(seen.axes());
        let readings = Vec::from_iter(seen.names().iter().zip(positions));
        events.extend(monitor.push(seen.time(sample), &readings).unwrap());
    }
    events.extend(monitor.finish().unwrap());
    let named = events.into_iter().filter_map(|event| match event {
        Event::Deviation { agent, time, .. } => Some((agent, time)),
        _ => None,
    });
    named.collect()
}

fn judge(run: &Run, _: usize) -> Outcome {
    let (seen, malicious) = (run.observed(), run.malicious());
    let onset = run.attackers().first().map_or(0.0, |first| first.since);
    let answer = Analyzer::default().leader("r0").analyze(seen).unwrap();
    let suspects = answer.agents.into_iter().filter(|agent| agent.suspect);
    let suspects = suspects.map(|agent| (agent.name, agent.since.unwrap_or(0.0)));
    let [logged, live] = [suspects.collect(), watch(run)].map(|named| {
        let (guilty, honest): (Vec<_>, _) = named
            .into_iter()
            .partition(|(name, _)| malicious[seen.index_of(name).unwrap()]);
        (guilty.first().map(|(_, time)| time - onset), honest.len())
    });
    Outcome {
        stated_onset: logged.0,
        alarm: live.0.filter(|&delay| delay >= 0.0),
        wronged: [logged.1, live.1],
    }
}

fn median_seconds(times: impl Iterator<Item = f64>) -> String {
    let mut times = Vec::from_iter(times.map(f64::abs));
    times.sort_by(f64::total_cmp);
    times
        .get(times.len() / 2)
        .map_or(String::new(), |time| format!("{time:.1} s"))
}

fn report(name: &str, team: &Formation) {
    let outcomes = trials(team, STEPS, RUNS, judge);
    let onsets = || outcomes.iter().map(|outcome| outcome.stated_onset);
    let alarms = || outcomes.iter().map(|outcome| outcome.alarm);
    let wronged = |by: usize| {
        outcomes
            .iter()
            .map(|outcome| outcome.wronged[by])
            .sum::<usize>()
    };
    let cells = [
        percent(onsets().map(|time| time.is_some())),
        median_seconds(onsets().flatten()),
        percent(alarms().map(|time| time.is_some())),
        median_seconds(alarms().flatten()),
        format!("{}, {}", wronged(0), wronged(1)),
    ];
    row(name, cells);
}

fn collusion(speed: f64) -> Attack {
    let (partner, loyalty) = (2, 0.8);
    Attack::Collusion {
        partner,
        loyalty,
        speed,
    }
}

pub fn by_strength() {
    header(["attack"].into_iter().chain(COLUMNS));
    let sweep = |name: &str, strengths: &[f64], attack: fn(f64) -> Attack| {
        for &strength in strengths {
            let name = name.replace('#', &strength.to_string());
            report(&name, &team().attack(TRAITOR, ONSET, attack(strength)));
        }
    };
    report("freeze", &team().attack(TRAITOR, ONSET, Attack::Freeze));
    sweep("drift, # m/s", &[0.05, 0.15, 0.5], |speed| Attack::Drift {
        speed,
    });
    sweep("ramp, # m/s²", &[0.002, 0.008, 0.025], |acceleration| {
        Attack::Ramp { acceleration }
    });
    sweep("oscillation, # m/s", &[0.1, 0.2, 0.4], |speed| {
        Attack::Oscillation { speed, cycle: 3.0 }
    });
    sweep("jitter, # m a step", &[0.02, 0.05, 0.15], |deviation| {
        Attack::Jitter { deviation }
    });
    sweep("# of the gain lost", &[0.05, 0.2, 0.7], |loss| {
        Attack::WeakenedGain { loss }
    });
    sweep("replay of # steps", &[50.0], |steps| Attack::Replay {
        steps: steps as usize,
    });
    sweep("collusion, # m/s", &[0.15, 0.5], collusion);
}

/// Attacks after which the agent still obeys some formation law, or all but does.
pub fn unseen() {
    header(["attack"].into_iter().chain(COLUMNS));
    let parked = team().leader_path(LeaderPath::still()).process_noise(0.0);
    let calm = team().process_noise(0.0).scatter(0.0);
    for (name, team, onset, attack) in [
        (
            "drift of 0.5 m/s from the start",
            team(),
            0,
            Attack::Drift { speed: 0.5 },
        ),
        (
            "0.7 of the gain lost from the start",
            team(),
            0,
            Attack::WeakenedGain { loss: 0.7 },
        ),
        (
            "jitter of 0.08 m from the start",
            team(),
            0,
            Attack::Jitter { deviation: 0.08 },
        ),
        ("collusion with no push", team(), ONSET, collusion(0.0)),
        ("freeze in a parked team", parked, ONSET, Attack::Freeze),
        (
            "replay of a whole lap, with no disturbance",
            calm,
            300,
            Attack::Replay { steps: 200 },
        ),
    ] {
        report(name, &team.attack(TRAITOR, onset, attack));
    }
}
