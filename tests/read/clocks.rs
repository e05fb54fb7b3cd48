//! Putting loggers of different rates on one clock invents nothing.

use std::fmt::Write;

use formation_sim::{Formation, Run};
use ndarray::s;
use swarmscope::{Analyzer, Role};

use crate::{read, seed};

/// The team steps at 100 Hz, so these loggers run at 5, 10 and 25 Hz.
const STRIDES: [usize; 3] = [20, 10, 4];

/// Each agent's own log in turn, with its own rate and phase, and stamps up to 2 ms off.
fn logs(run: &Run, turn: usize) -> String {
    let team = run.observed();
    let mut table = "time,agent,x,y\n".to_owned();
    for (agent, name) in team.names().iter().enumerate() {
        let stride = STRIDES[(agent + turn) % STRIDES.len()];
        let first = 7 * agent % stride;
        for sample in (first..team.samples()).step_by(stride) {
            let time = team.time(sample) + 0.002 * ((sample * sample) as f64).sin();
            let position = team.positions().slice_move(s![sample, agent, ..]);
            writeln!(table, "{time},{name},{},{}", position[0], position[1]).unwrap();
        }
    }
    table
}

#[test]
fn a_team_logged_at_three_rates_keeps_its_graph_and_its_good_name() {
    const RUNS: usize = 12;
    let team = Formation::ring(6, 3.0).period(0.01).epsilon(0.01);
    let team = team.process_noise(0.004).noise(0.05);
    let (mut wrong_edges, mut alarms) = (0, 0);
    for turn in 0..RUNS {
        let run = team
            .simulate(8000, seed().wrapping_mul(100).wrapping_add(turn as u64))
            .unwrap();
        let recording = read(logs(&run, turn)).unwrap();
        assert_eq!(recording.trajectory.period(), 0.2);
        let found = Analyzer::default()
            .leader("r0")
            .analyze_recording(&recording)
            .unwrap();

        let (names, graph) = (run.observed().names(), &found.segments[0]);
        let truth: Vec<_> = run.topology().edges().collect();
        let hits = truth
            .iter()
            .filter(|edge| graph.follows(&names[edge.follower], &names[edge.follows]))
            .count();
        // Errors come in clumps, so one run counts for two at most.
        wrong_edges += (truth.len() + graph.edges.len() - 2 * hits).min(2);
        let suspects = found
            .agents
            .iter()
            .filter(|agent| matches!(agent.role, Role::Independent | Role::Deviating));
        alarms += found.segments.len() - 1 + suspects.count();
    }
    // Chance allows a few, among 360 pairs and 72 agents, even on one clock.
    assert!(
        wrong_edges <= 6 && alarms <= 2,
        "{wrong_edges} wrong edges, {alarms} alarms"
    );
}
