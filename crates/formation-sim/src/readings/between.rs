//! Where an agent was between two readings.
//!
//! A straight line would halve the variance of the noise midway and keep it at the ends, so as two
//! clocks drift apart the agent would seem to change its behaviour. Instead the nearest reading is
//! moved along the local velocity and acceleration, both from central differences. That is exact
//! for a parabola and, being nearly an all-pass filter, leaves white noise white and as strong.

use std::ops::RangeInclusive;

use super::track::Track;

/// An interval this many times shorter than a gap is too short to give a velocity.
const SHORTEST: f64 = 4.0;
/// A step this many times longer than those around it is a glitch, which must not spread.
const JUMP: f64 = 8.0;

/// The readings around `nearest` that show the motion there, with no interval as long as `gap`.
pub(super) fn support(track: &Track, nearest: usize, gap: f64) -> RangeInclusive<usize> {
    let squared_step = |from: usize| {
        let ends = track.position(from).iter().zip(track.position(from + 1));
        ends.map(|(early, late)| (late - early).powi(2))
            .sum::<f64>()
    };
    let leads_on = |&from: &usize| {
        // Two away, since a wild reading spoils the steps on both its sides.
        let around = [from.wrapping_sub(2), from + 2]
            .into_iter()
            .filter(|&from| from < track.len() - 1);
        (gap / SHORTEST..gap).contains(&(track.times[from + 1] - track.times[from]))
            && around
                .map(squared_step)
                .reduce(f64::max)
                .is_none_or(|usual| squared_step(from) <= JUMP * JUMP * usual)
    };
    let before = (0..nearest).rev().take(2).take_while(leads_on).count();
    let after = (nearest..track.len() - 1)
        .take(2)
        .take_while(leads_on)
        .count();
    nearest - before..=nearest + after
}

/// The coordinates at `time`, going by the reading `nearest` to it and by its [`support`].
pub(super) fn position(
    track: &Track,
    nearest: usize,
    support: RangeInclusive<usize>,
    time: f64,
) -> impl Iterator<Item = f64> {
    let (first, last) = support.into_inner();
    let neighbours =
        move |reading: usize| (reading.saturating_sub(1).max(first), last.min(reading + 1));
    let since = move |reading: usize| track.times[reading] - track.times[nearest];
    let shift = time - track.times[nearest];
    track
        .position(nearest)
        .iter()
        .enumerate()
        .map(move |(axis, &value)| {
            // The velocity around a reading, and the time at which it holds.
            let velocity = |reading| {
                let (from, to) = neighbours(reading);
                let step = track.position(to)[axis] - track.position(from)[axis];
                (
                    step / (since(to) - since(from)),
                    (since(to) + since(from)) / 2.0,
                )
            };
            let (before, after) = neighbours(nearest);
            let [early, middle, late] = [before, nearest, after].map(velocity);
            let acceleration = if last - first > 1 {
                (late.0 - early.0) / (late.1 - early.1)
            } else {
                0.0
            };
            let moved = value + shift * (middle.0 + acceleration * (shift / 2.0 - middle.1));
            // A reading without support has no velocity.
            if moved.is_finite() { moved } else { value }
        })
}
