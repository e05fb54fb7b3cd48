//! In a large team, a few agents find the moments that most share, and spare the rest their search.

use rayon::prelude::*;

use super::partition::{Partition, SHORTEST};
use crate::spell::Spell;
use crate::team::{PROBES, Team};

/// A moment is taken to be the team's if this many scouts find it.
const WITNESSES: usize = 3;

/// The samples, ascending, at which several of the agents that no one law fits change theirs.
pub(super) fn shared_moments(team: &Team) -> Vec<usize> {
    let strays: Vec<usize> = (0..team.spells.len())
        .filter(|&agent| team.spells[agent][0].exact().is_none())
        .collect();
    if strays.len() <= PROBES {
        return Vec::new();
    }
    let scene = team.scene();
    let cuts = |agent: usize| {
        let pieces = Partition::new(&scene, &team.prior, agent).divided(team.spells[agent].clone());
        let lawful = pieces
            .windows(2)
            .filter(|pair| pair.iter().all(Spell::is_lawful));
        lawful.map(|pair| pair[1].range.start).collect::<Vec<_>>()
    };
    let mut cuts: Vec<usize> = team
        .probes(strays)
        .into_par_iter()
        .flat_map_iter(cuts)
        .collect();
    cuts.sort_unstable();
    let shared = cuts
        .chunk_by(|a, b| b - a < SHORTEST)
        .filter(|near| near.len() >= WITNESSES);
    shared.map(|near| near[near.len() / 2]).collect()
}
