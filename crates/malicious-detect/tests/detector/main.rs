//! The detector that needs no training, checked against the simulator's truth.

mod attacks;
mod blame;
mod roles;
mod trials;
mod unknown_law;

use formation_sim::{Formation, Trajectory};
use malicious_detect::{Detector, Role, Verdict};
use trials::{chain, seed, team, usually};

/// The verdicts once agent 0 is declared the leader.
fn assess(trajectory: &Trajectory) -> Vec<Verdict> {
    let found = topo_infer::infer(trajectory).unwrap();
    Detector::default().leaders([0]).assess(&found).unwrap()
}

fn verdicts(formation: &Formation, seed: u64) -> Vec<Verdict> {
    assess(formation.simulate(300, seed).unwrap().observed())
}

fn suspects(verdicts: &[Verdict]) -> Vec<usize> {
    let agents = 0..verdicts.len();
    agents.filter(|&agent| verdicts[agent].suspect).collect()
}

fn roles(verdicts: &[Verdict]) -> Vec<Role> {
    verdicts.iter().map(|verdict| verdict.role).collect()
}
