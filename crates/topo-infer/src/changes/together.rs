//! Links often change for several agents at once. One agent's clear change then dates the others',
//! and changes too faint to believe alone vouch for each other.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::moment::locate;
use super::partition::{Partition, SHORTEST, revise};
use super::placing::reach;
use crate::rivals::{Prior, Rival};
use crate::spell::Spell;
use crate::team::Team;
use crate::tight::Scene;

/// Fewer than one follower in this many are few.
const FEW: usize = 12;
/// The share of the agents with no visible change that count as having kept their links.
const KEEPERS: f64 = 0.3;

/// The changes at one sample, each as its agent and the place of its later spell.
pub(super) type Group = Vec<(usize, usize)>;

/// The changes to or from an exact law, by sample.
pub(super) fn groups(spells: &[Vec<Spell>]) -> BTreeMap<usize, Group> {
    let mut groups: BTreeMap<usize, Group> = BTreeMap::new();
    for (agent, spells) in spells.iter().enumerate() {
        for at in (1..spells.len()).filter(|&at| spells[at - 1..=at].iter().any(Spell::is_lawful)) {
            groups
                .entry(spells[at].range.start)
                .or_default()
                .push((agent, at));
        }
    }
    groups
}

pub(super) fn followers(spells: &[Vec<Spell>]) -> usize {
    spells
        .iter()
        .filter(|spells| spells.iter().any(Spell::is_lawful))
        .count()
}

/// Whether most of the team changed, so that nobody stands out.
pub(super) fn is_team_wide(group: &Group, followers: usize) -> bool {
    group.len() >= 2 && 2 * group.len() > followers
}

/// Where some agents changed their links, the others may have changed theirs for a set that acts
/// alike. So their spells are cut there too, and the old links only get the odds of being kept.
pub(super) fn doubt_bystanders(team: &mut Team) {
    let followers = followers(&team.spells);
    let mut moments = groups(&team.spells);
    let is_switch = |&(agent, at): &(usize, usize)| {
        let pair = &team.spells[agent][at - 1..=at];
        pair.iter().all(|spell| spell.breach.is_none())
    };
    moments.retain(|_, group| is_team_wide(group, followers) || group.iter().all(is_switch));
    let changes: usize = moments.values().map(Vec::len).sum();
    // By Laplace's rule.
    let bystanders = (followers * moments.len()).saturating_sub(changes);
    let odds_of_keeping = KEEPERS * (bystanders + 1) as f64 / (changes + 1) as f64;
    revise(team, |partition, spells| {
        let pieces = |spell: Spell| {
            let inner = spell.range.start + SHORTEST..spell.range.end.saturating_sub(SHORTEST);
            let cuts: Vec<usize> = moments
                .keys()
                .copied()
                .filter(|sample| inner.contains(sample))
                .collect();
            if cuts.is_empty() || !spell.is_lawful() || spell.breach.is_some() {
                return vec![spell];
            }
            let mut pieces = partition.cut(vec![spell.clone()], |_| cuts.clone());
            let bonus = |(rival, probability): (&Rival, f64)| {
                let unlikeliness = partition.prior.set_cost(rival.set.len()).exp();
                let odds = odds_of_keeping * probability * unlikeliness;
                (rival.set.clone(), odds.ln_1p())
            };
            let probabilities = partition.prior.probabilities(spell.rivals());
            let favourites: BTreeMap<_, _> = spell
                .rivals()
                .iter()
                .zip(probabilities)
                .map(bonus)
                .collect();
            for piece in &mut pieces {
                piece.favour(favourites.clone(), partition.prior);
            }
            pieces[0].spread = spell.spread;
            if pieces.iter().all(Spell::is_lawful) {
                pieces
            } else {
                vec![spell]
            }
        };
        *spells = spells.drain(..).flat_map(pieces).collect();
    });
}

/// The nats by which `group` beats the price of a change at an unknown time by unknown agents.
pub(super) fn margin(spells: &[Vec<Spell>], group: &Group, price: f64) -> f64 {
    let (followers, size) = (followers(spells) as f64, group.len() as f64);
    // Half of all changes are one agent's, and the other sizes share the rest.
    let which: f64 = (0..group.len())
        .map(|chosen| ((followers - chosen as f64).max(1.0) / (size - chosen as f64)).ln())
        .sum();
    let how_many = if group.len() == 1 {
        2.0
    } else {
        2.0 * (followers - 1.0).max(1.0)
    }
    .ln();
    let later = group.iter().map(|&(agent, at)| &spells[agent][at]);
    let vagueness = later
        .clone()
        .map(|spell| (1.0 + 2.0 * spell.spread).ln())
        .fold(f64::INFINITY, f64::min);
    later.map(|spell| spell.gain).sum::<f64>() + vagueness - which - how_many - price
}

/// Offers each group's moment to every other agent, the clearest first, and dates it anew.
pub(super) fn align(scene: &Scene, prior: &Prior, spells: &mut [Vec<Spell>], price: f64) {
    let followers = followers(spells);
    let partition = |agent| Partition::new(scene, prior, agent);
    let mut moments: Vec<(usize, f64)> = groups(spells)
        .iter()
        .map(|(&sample, group)| (sample, margin(spells, group, price)))
        .collect();
    moments.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (sample, _) in moments {
        let groups = groups(spells);
        // In a large team, a change that so few share would not vouch for anybody else's.
        if groups
            .get(&sample)
            .is_none_or(|group| FEW * group.len() < followers)
        {
            continue;
        }
        // The odds against one more agent joining, by Laplace's rule; a moment of its own costs more.
        let price_at = |agent: usize, at: usize| {
            let others = groups.get(&at).map_or(0, |group| {
                group.iter().filter(|member| member.0 != agent).count()
            });
            if others == 0 {
                price
            } else {
                // A lesser moment than the one on offer has yet to pay its price, in equal shares.
                let lesser = others + 1 < groups[&sample].len() || 2 * (others + 1) <= followers;
                let share = f64::from(lesser && at != sample) * price / (others + 1) as f64;
                share + ((followers - others).max(1) as f64 / others as f64).ln()
            }
        };
        spells
            .par_iter_mut()
            .enumerate()
            .filter(|(_, spells)| spells.iter().any(Spell::is_lawful))
            .for_each(|(agent, spells)| {
                partition(agent).offer(spells, sample, |at| price_at(agent, at));
            });
    }
    for group in groups(spells).into_values() {
        let pair = |&(agent, at): &(usize, usize)| &spells[agent][at - 1..=at];
        let changes: Vec<_> = group
            .iter()
            .filter_map(|place| partition(place.0).change(pair(place)))
            .collect();
        let candidates = group
            .iter()
            .map(pair)
            .map(reach)
            .reduce(|a, b| a.start.max(b.start)..a.end.min(b.end))
            .unwrap_or_default();
        let moment = locate(scene, &changes, candidates);
        for (agent, at) in group {
            partition(agent).shift(&mut spells[agent], at, moment);
        }
    }
}

/// Weighs every cut afresh, and removes those whose group does not earn its price.
pub(super) fn prune(scene: &Scene, prior: &Prior, spells: &mut [Vec<Spell>], price: f64) {
    let mut doomed: Vec<usize> = Vec::new();
    loop {
        spells
            .par_iter_mut()
            .enumerate()
            .for_each(|(agent, spells)| {
                if doomed.is_empty()
                    || spells
                        .iter()
                        .any(|spell| doomed.contains(&spell.range.start))
                {
                    let partition = Partition::new(scene, prior, agent);
                    *spells = partition.join(std::mem::take(spells), |at| {
                        if doomed.contains(&at) {
                            f64::INFINITY
                        } else {
                            0.0
                        }
                    });
                }
            });
        let margins: Vec<(usize, f64)> = groups(spells)
            .iter()
            .map(|(&sample, group)| (sample, margin(spells, group, price)))
            .collect();
        // Removing a cut may strengthen the next, so only the weakest of its neighbourhood goes.
        let weakest = |at: &usize| {
            margins[*at].1 < 0.0
                && margins[at.saturating_sub(1)..margins.len().min(at + 2)]
                    .iter()
                    .all(|other| other.1 >= margins[*at].1)
        };
        doomed = (0..margins.len())
            .filter(weakest)
            .map(|at| margins[at].0)
            .collect();
        if doomed.is_empty() {
            break;
        }
    }
}
