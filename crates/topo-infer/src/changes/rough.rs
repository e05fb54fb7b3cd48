//! Finds switches where no law is exact, as among drivers.
//!
//! There the gains, offsets and noise drift all the time, so only a change of neighbours counts.
//! The recording is cut into pieces, each set is priced on each piece with everything else free, and
//! the cheapest sequence of sets is chosen.

use std::collections::BTreeSet;
use std::ops::Range;

use rayon::prelude::*;

use super::moment::{Change, locate};
use crate::loose::Loose;
use crate::numeric::median;
use crate::rivals::Set;
use crate::spell::Spell;
use crate::team::Team;
use crate::tight::Scene;

/// The number of pieces.
const PIECES: usize = 8;
/// The fewest samples in a piece. A loose fit needs many.
const SHORTEST: usize = 50;
/// A piece counts against a set by at most this many nats per price of a switch, so that one
/// glitch cannot pay for a switch there and back.
const MOST_BLAME: f64 = 0.75;

/// Returns the share of the pieces that bear out the typical follower's neighbours, unless the
/// recording is too short to cut. A piece that shows no neighbour counts against them only if `strict`.
pub(super) fn find(team: &mut Team, price: f64, strict: bool) -> Option<f64> {
    let samples = team.recording.samples;
    let count = PIECES.min(samples / SHORTEST);
    if count < 4 {
        return None;
    }
    let ranges: Vec<Range<usize>> = (0..count)
        .map(|piece| piece * (samples - 1) / count..(piece + 1) * (samples - 1) / count + 1)
        .collect();
    // The best set of each agent on each piece; then all those sets on all pieces.
    let pieces: Vec<Loose> = ranges
        .par_iter()
        .map(|range| {
            Loose::new(
                team.recording,
                (0..team.spells.len()).collect(),
                range.clone(),
            )
        })
        .collect();
    let scene = team.scene();
    let spells = |agent: usize| {
        let steady = &team.spells[agent][0];
        let best = |piece: &Loose| {
            piece
                .screen(agent, team.lag, &team.prior, steady.set())
                .rivals
                .first()
                .map(|rival| rival.set.clone())
        };
        let bests: Vec<Set> = pieces
            .iter()
            .map(|piece| best(piece).unwrap_or_default())
            .collect();
        let others: BTreeSet<Set> = bests
            .iter()
            .filter(|set| set.as_slice() != steady.set())
            .cloned()
            .collect();
        // Following nobody fits any piece in which little happens, so it is no evidence of a change.
        let sets: Vec<Set> = std::iter::once(steady.set().into())
            .chain(others.into_iter().filter(|set| !set.is_empty()))
            .collect();
        let costs: Vec<Vec<f64>> = pieces
            .iter()
            .map(|piece| piece.costs(agent, team.lag, &sets))
            .collect();
        let entry: Vec<f64> = sets
            .iter()
            .map(|set| team.prior.set_cost(set.len()))
            .collect();
        let path = cheapest_path(&costs, &entry, price);
        let firsts: Vec<usize> = (0..count)
            .filter(|&piece| piece == 0 || path[piece] != path[piece - 1])
            .collect();
        let parts: Vec<_> = firsts
            .iter()
            .map(|&piece| (ranges[piece].start, sets[path[piece]].as_slice()))
            .collect();
        let votes = bests
            .iter()
            .zip(&path)
            .filter(|(best, _)| strict || !best.is_empty());
        let agreeing = votes
            .clone()
            .filter(|&(best, &set)| *best == sets[set])
            .count();
        let agreement = agreeing as f64 / votes.count().max(1) as f64;
        let dated = (parts.len() > 1).then(|| dated(team, &scene, agent, &parts, ranges[0].len()));
        (
            dated.flatten(),
            (!steady.set().is_empty()).then_some(agreement),
        )
    };
    let (found, agreements): (Vec<_>, Vec<_>) =
        (0..team.spells.len()).into_par_iter().map(spells).unzip();
    drop(scene);
    team.spells
        .iter_mut()
        .zip(found)
        .for_each(|(spells, found)| found.into_iter().for_each(|found| *spells = found));
    let mut agreements: Vec<f64> = agreements.into_iter().flatten().collect();
    (!agreements.is_empty()).then(|| median(&mut agreements))
}

/// The set for each piece that costs least in all, by Viterbi's recursion.
fn cheapest_path(costs: &[Vec<f64>], entry: &[f64], price: f64) -> Vec<usize> {
    let mut paths: Vec<(f64, Vec<usize>)> = entry.iter().map(|&cost| (cost, Vec::new())).collect();
    let cheapest = |paths: &[(f64, Vec<usize>)]| {
        paths
            .iter()
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .cloned()
            .unwrap_or_default()
    };
    for piece in costs {
        let (best, least) = (
            cheapest(&paths),
            piece.iter().copied().fold(f64::INFINITY, f64::min),
        );
        for (set, path) in paths.iter_mut().enumerate() {
            if best.0 + price + entry[set] < path.0 {
                *path = (best.0 + price + entry[set], best.1.clone());
            }
            path.0 += if least.is_finite() {
                (piece[set] - least).min(MOST_BLAME * price)
            } else {
                0.0
            };
            path.1.push(set);
        }
    }
    cheapest(&paths).1
}

/// Spells that begin within `reach` samples of each part's start, if their sets still differ.
fn dated(
    team: &Team,
    scene: &Scene,
    agent: usize,
    parts: &[(usize, &[usize])],
    reach: usize,
) -> Option<Vec<Spell>> {
    let mut members: Vec<usize> = parts
        .iter()
        .flat_map(|part| part.1)
        .chain(&team.spells[agent][0].screened.shortlist)
        .copied()
        .chain([agent])
        .collect();
    members.sort_unstable();
    members.dedup();
    let fit = |range: Range<usize>, set: &[usize]| Spell {
        screened: Loose::new(team.recording, members.clone(), range.clone()).screen(
            agent,
            team.lag,
            &team.prior,
            set,
        ),
        ..Spell::over(range)
    };
    let end = |starts: &[usize], part: usize| {
        starts
            .get(part + 1)
            .map_or(team.recording.samples, |start| start + 1)
    };
    let mut starts: Vec<usize> = parts.iter().map(|part| part.0).collect();
    let mut spreads = vec![0.0; parts.len()];
    for _ in 0..2 {
        let models: Vec<_> = (0..parts.len())
            .map(|part| {
                fit(starts[part]..end(&starts, part), parts[part].1).model(
                    scene,
                    &team.prior,
                    agent,
                )
            })
            .collect();
        for part in 1..parts.len() {
            let range = starts[part - 1]..end(&starts, part);
            let candidates = starts[part]
                .saturating_sub(reach)
                .max(range.start + SHORTEST / 2)
                ..(starts[part] + reach).min(range.end - SHORTEST / 2);
            let change = Change {
                agent,
                before: &models[part - 1],
                after: &models[part],
                range,
                temperature: ROUGH_TEMPERATURE,
            };
            let moment = locate(scene, &[change], candidates);
            (starts[part], spreads[part]) = (moment.sample, moment.spread);
        }
    }
    let spells: Vec<Spell> = (0..parts.len())
        .map(|part| Spell {
            spread: spreads[part],
            ..fit(starts[part]..end(&starts, part), parts[part].1)
        })
        .collect();
    spells
        .windows(2)
        .all(|pair| pair[0].set() != pair[1].set())
        .then_some(spells)
}

/// The residuals of a rough law hang together over about this many samples.
const ROUGH_TEMPERATURE: f64 = 10.0;
