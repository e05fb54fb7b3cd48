//! Finds the readings that cannot be where the agent was.

use std::ops::Range;

use glam::DVec3;

use super::smoother::smooth;
use super::track::{Source, Track, runs};
use crate::numeric::median;

/// A step this many times longer than the agent's usual fast ones is a jump.
const JUMP_FACTOR: f64 = 8.0;
/// A jump is judged against this many steps on each side, so that a transient is not one.
const JUMP_CONTEXT: usize = 3;
/// Follows any real manoeuvre to within half a step, yet is not bent far by one reading.
const STIFFNESS: f64 = 4.0;
/// A wild reading lies this many median residuals from the curve: 5.9 σ for noise in the plane.
const MEDIANS: f64 = 5.0;
/// It also lies this many steps away, or the corners of a clean path would count.
const STEPS: f64 = 0.5;
/// Over the first readings a team forms at speed, and the curve has support on one side only.
/// There only a zigzag counts, which no approach makes.
const START_UP: usize = 6;
/// Rounds of reweighting; the verdicts have settled by then.
const ROUNDS: usize = 4;

/// Marks wild readings as missing, and returns how many there were.
pub(super) fn discard(track: &mut Track) -> usize {
    let seen = |track: &Track| {
        track
            .sources
            .iter()
            .filter(|&&source| source == Source::Seen)
            .count()
    };
    let before = seen(track);
    cut_at_jumps(track);
    track.mark_long_gaps();
    for piece in track.pieces() {
        discard_far_from_curve(track, piece);
    }
    track.mark_long_gaps();
    before - seen(track)
}

/// Handles errors too gross for a smoother: brief excursions go, and a lasting jump breaks the track.
fn cut_at_jumps(track: &mut Track) {
    let seen: Vec<usize> = (0..track.points.len())
        .filter(|&sample| track.is_seen(sample))
        .collect();
    let speed = |pair: &[usize]| {
        track.points[pair[0]].distance(track.points[pair[1]]) / (pair[1] - pair[0]) as f64
    };
    let speeds: Vec<f64> = seen.windows(2).map(speed).collect();
    let mut moving: Vec<f64> = speeds
        .iter()
        .copied()
        .filter(|&speed| speed > 0.0)
        .collect();
    if moving.is_empty() {
        return;
    }
    let upper_quartile = 3 * (moving.len() - 1) / 4;
    let usual = *moving
        .select_nth_unstable_by(upper_quartile, f64::total_cmp)
        .1;
    let is_jump = |step: usize| {
        speeds[step] > JUMP_FACTOR * usual && {
            let context =
                step.saturating_sub(JUMP_CONTEXT)..speeds.len().min(step + JUMP_CONTEXT + 1);
            let mut around = speeds[context].to_vec();
            // Near the start, the steps that follow are all there is to go by.
            let local = if step < JUMP_CONTEXT {
                speeds.get(step + 2).copied().unwrap_or(0.0) * JUMP_FACTOR
            } else {
                median(&mut around)
            };
            speeds[step] > JUMP_FACTOR * local.min(1e3 * usual)
        }
    };
    let calm = runs(speeds.len(), |step| !is_jump(step));
    let longest = calm.iter().map(Range::len).max().unwrap_or(0);
    let mut kept = vec![false; seen.len()];
    let mut last_kept: Option<usize> = None;
    let mut breaks = Vec::new();
    for steps in calm
        .into_iter()
        .filter(|steps| steps.len() >= JUMP_CONTEXT.min(longest))
    {
        let (first, last) = (seen[steps.start], seen[steps.end]);
        // A sensor that has lost its target often repeats a fixed value.
        let frozen = speeds[steps.clone()].iter().all(|&speed| speed == 0.0);
        if frozen && steps.len() < longest {
            continue;
        }
        if last_kept.is_some_and(|previous| speed(&[previous, first]) > JUMP_FACTOR * usual) {
            // The jump may be the way out of a brief excursion, whose way in seemed calm.
            breaks.push(
                seen[steps.start.saturating_sub(JUMP_CONTEXT)]
                    ..=seen[steps.end.min(steps.start + JUMP_CONTEXT - 1)],
            );
        }
        kept[steps.start..=steps.end].fill(true);
        last_kept = Some(last);
    }
    for (&sample, _) in seen.iter().zip(kept).filter(|(_, kept)| !kept) {
        (track.points[sample], track.sources[sample]) = (DVec3::ZERO, Source::Bridged);
    }
    for samples in breaks {
        track.sources[samples].fill(Source::Unknown);
    }
}

/// By how much the way through the reading at `at` is longer than the way past it, halved. It is 0
/// unless that is a sharper turn than the readings on either side make.
fn zigzag(points: &[DVec3], present: &[f64], at: usize) -> f64 {
    let detour = |at: usize| {
        let seen = |other: &usize| present[*other] > 0.0;
        let (before, after) = (
            points[(0..at).rfind(seen)?],
            points[(at + 1..points.len()).find(seen)?],
        );
        let (via, past) = (
            points[at].distance(before) + points[at].distance(after),
            before.distance(after),
        );
        (seen(&at) && via > 2.0 * past).then_some(0.5 * (via - past))
    };
    detour(at)
        .filter(|own| {
            [at.saturating_sub(1), at + 1]
                .into_iter()
                .filter_map(detour)
                .all(|other| other <= *own)
        })
        .unwrap_or(0.0)
}

fn discard_far_from_curve(track: &mut Track, piece: Range<usize>) {
    if piece.len() <= 2 * START_UP {
        return;
    }
    let points = &track.points[piece.clone()];
    let present = track.weights(piece.clone());
    let mut weights = present.clone();
    let mut excess = Vec::new();
    for round in 0..ROUNDS {
        let curve = smooth(points, &weights, STIFFNESS);
        let misses: Vec<f64> = curve
            .iter()
            .zip(points)
            .map(|(fitted, point)| fitted.distance(*point))
            .collect();
        let steps: Vec<f64> = curve
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .collect();
        let mut of_readings: Vec<f64> = misses
            .iter()
            .zip(&present)
            .filter(|(_, weight)| **weight > 0.0)
            .map(|(miss, _)| *miss)
            .collect();
        let usual_step = steps.iter().sum::<f64>() / steps.len() as f64;
        let floor = (MEDIANS * median(&mut of_readings))
            .max(STEPS * usual_step)
            .max(f64::MIN_POSITIVE);
        let excess_at = |at: usize| {
            let miss = present[at] * misses[at];
            if piece.start + at < START_UP {
                return zigzag(points, &present, at) / floor;
            }
            if miss < 0.5 * floor {
                return miss / floor;
            }
            let nearby = &steps[at.saturating_sub(START_UP)..steps.len().min(at + START_UP)];
            miss / nearby
                .iter()
                .fold(floor, |limit, step| limit.max(STEPS * step))
        };
        excess = (0..points.len()).map(excess_at).collect();
        if round == 0 && excess.iter().all(|&excess| excess <= 1.0) {
            return;
        }
        for (at, weight) in weights.iter_mut().enumerate() {
            *weight = present[at] / (1.0 + excess[at].powi(4));
        }
    }
    for (sample, _) in piece.zip(excess).filter(|(_, excess)| *excess > 1.0) {
        track.sources[sample] = Source::Bridged;
    }
}
