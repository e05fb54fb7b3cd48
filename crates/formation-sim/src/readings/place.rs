//! Puts readings on the clock.

use rayon::prelude::*;

use super::clock::{Clock, EXACT, JITTER};
use super::pace::GAP;
use super::track::Track;
use super::{Alignment, between};

/// Samples are filled in stretches of about this many values, which stay in the cache.
const STRETCH: usize = 1 << 15;

/// Leaves `track`, whose own clock has this `step`, with at most one reading to each of the
/// clock's first `samples` ticks.
pub(super) fn settle(
    track: &mut Track,
    step: f64,
    keeps_clock: bool,
    clock: Clock,
    samples: usize,
) -> Alignment {
    let mut counts = Alignment::default();
    let given = track.len();
    let used = if keeps_clock && is_exact(&track.times, clock, samples) {
        given
    } else if keeps_clock && !jitter_is_real(track, clock) {
        *track = nearest_to_ticks(track, clock, samples);
        track.len()
    } else {
        // An agent slower than the clock is not filled in either.
        let reach = GAP * step.min(clock.period);
        let used;
        (*track, used) = resample(track, reach, clock, samples, &mut counts);
        used
    };
    counts.missing = samples - track.len();
    counts.unused = given - used;
    counts
}

/// Copies settled tracks into `values`, which are `[sample, agent, axis]` and all NaN.
pub(super) fn fill(values: &mut [f64], tracks: &[Track], axes: usize, clock: Clock) {
    let width = tracks.len() * axes;
    // Enough samples at a time to repay the search for each track's first.
    let samples = (STRETCH / width).max(16);
    let stretches = values.par_chunks_mut(samples * width).enumerate();
    stretches.for_each(|(stretch, values)| {
        let first = (stretch * samples) as i64;
        let sample_at = |time: f64| clock.nearest(time).0 - first;
        for (agent, track) in tracks.iter().enumerate() {
            let from = track.times.partition_point(|&time| sample_at(time) < 0);
            for (reading, &time) in track.times.iter().enumerate().skip(from) {
                let at = (sample_at(time) as usize).min(samples) * width + agent * axes;
                let Some(position) = values.get_mut(at..at + axes) else {
                    break;
                };
                match (position, track.position(reading)) {
                    // Spelled out, since a copy of unknown length is a call.
                    ([x, y], &[a, b]) => (*x, *y) = (a, b),
                    ([x, y, z], &[a, b, c]) => (*x, *y, *z) = (a, b, c),
                    (to, from) => to[0] = from[0],
                }
            }
        }
    });
}

/// Whether `times` are successive ticks and no more, as those of most logs are.
fn is_exact(times: &[f64], clock: Clock, samples: usize) -> bool {
    times.first().is_some_and(|&start| {
        let first = clock.nearest(start).0;
        first >= 0 && first as usize + times.len() <= samples && clock.counts(times, first)
    })
}

/// The reading nearest to each tick that has one.
fn nearest_to_ticks(track: &Track, clock: Clock, samples: usize) -> Track {
    let mut chosen = track.emptied();
    let mut previous = (-1, 0.0);
    for (reading, &time) in track.times.iter().enumerate() {
        let (tick, lag) = clock.nearest(time);
        let taken = tick == previous.0;
        let reach = if taken { previous.1 } else { JITTER };
        if lag.abs() <= reach && (0..samples as i64).contains(&tick) {
            if taken {
                chosen.pop();
            }
            chosen.push(time, track.position(reading));
            previous = (tick, lag.abs());
        }
    }
    chosen
}

/// Interpolates between readings less than `reach` apart. Also returns how many were used.
fn resample(
    track: &Track,
    reach: f64,
    clock: Clock,
    samples: usize,
    counts: &mut Alignment,
) -> (Track, usize) {
    let times = &track.times;
    let mut resampled = track.emptied();
    let (mut used, mut counted_to) = (0, 0);
    let mut after = 0;
    for tick in (0..samples).map(|tick| tick as f64) {
        while times
            .get(after)
            .is_some_and(|&time| clock.ticks(time) < tick - EXACT)
        {
            after += 1;
        }
        let Some(&later) = times.get(after) else {
            break;
        };
        let time = clock.start + tick * clock.period;
        let support = if clock.ticks(later) - tick <= EXACT {
            resampled.push(later, track.position(after));
            after..=after
        } else if after > 0 && later - times[after - 1] < reach {
            let nearest = after - usize::from(time - times[after - 1] < later - time);
            let support = between::support(track, nearest, reach);
            let position = between::position(track, nearest, support.clone(), time);
            resampled.times.push(time);
            resampled.coordinates.extend(position);
            counts.interpolated += 1;
            support
        } else {
            continue;
        };
        used += (counted_to.max(*support.start())..=*support.end()).count();
        counted_to = counted_to.max(support.end() + 1);
    }
    (resampled, used)
}

/// Whether the agent really was measured at its jittering times, and not on the ticks.
///
/// Moving a position to a time that is not its own adds noise in proportion to speed. So the
/// right times are those under which each reading lies closer to the line through its neighbours.
fn jitter_is_real(track: &Track, clock: Clock) -> bool {
    /// With fewer, chance decides the comparison.
    const MIN_READINGS: usize = 16;
    /// Copying is exact, so it is given up only for a clear gain.
    const CLEAR_GAIN: f64 = 0.7;

    if track
        .times
        .iter()
        .all(|&time| clock.nearest(time).1.abs() <= EXACT)
    {
        return false;
    }
    let (mut compared, mut on_ticks, mut as_stamped) = (0, 0.0, 0.0);
    for (first, times) in track.times.windows(3).enumerate() {
        if clock
            .nearest(times[2])
            .0
            .saturating_sub(clock.nearest(times[0]).0)
            != 2
        {
            continue;
        }
        let [early, middle, late] = [0, 1, 2].map(|k| track.position(first + k));
        // Scaled so that measurement noise alone gives the same misfit at any weight.
        let misfit = |weight: f64| {
            let errors =
                (0..early.len()).map(|a| middle[a] - early[a] - weight * (late[a] - early[a]));
            (errors.map(|e| e * e).sum::<f64>() / (1.0 + weight.powi(2) + (1.0 - weight).powi(2)))
                .sqrt()
        };
        compared += 1;
        on_ticks += misfit(0.5);
        as_stamped += misfit((times[1] - times[0]) / (times[2] - times[0]));
    }
    compared >= MIN_READINGS && as_stamped < CLEAR_GAIN * on_ticks
}
