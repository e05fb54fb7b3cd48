//! Puts one agent's readings on the clock.

use ndarray::ArrayViewMut2;

use super::Alignment;
use super::clock::{Clock, EXACT, JITTER};
use super::pace::GAP;
use super::track::Track;

/// Fills `samples` (`[sample, axis]`, all NaN) from `track`, whose own clock has this `step`.
pub(super) fn place(
    track: &Track,
    step: f64,
    keeps_clock: bool,
    clock: Clock,
    samples: ArrayViewMut2<f64>,
    counts: &mut Alignment,
) {
    let total = samples.nrows();
    let (filled, used) = if keeps_clock && !jitter_is_real(track, clock) {
        let copied = copy(track, clock, samples);
        (copied, copied)
    } else {
        // An agent slower than the clock is not filled in either.
        resample(track, GAP * step.min(clock.period), clock, samples, counts)
    };
    counts.missing += total - filled;
    counts.unused += track.len() - used;
}

/// Copies each reading to its tick, and returns how many were copied.
fn copy(track: &Track, clock: Clock, mut samples: ArrayViewMut2<f64>) -> usize {
    let mut copied = 0;
    let mut previous = (-1, 0.0);
    for (reading, &time) in track.times.iter().enumerate() {
        let (tick, lag) = clock.nearest(time);
        let taken = tick == previous.0;
        let reach = if taken { previous.1 } else { JITTER };
        if lag.abs() <= reach && (0..samples.nrows() as i64).contains(&tick) {
            for (axis, &value) in track.position(reading).iter().enumerate() {
                samples[[tick as usize, axis]] = value;
            }
            copied += usize::from(!taken);
            previous = (tick, lag.abs());
        }
    }
    copied
}

/// Interpolates between readings less than `reach` apart. Returns samples filled and readings used.
fn resample(
    track: &Track,
    reach: f64,
    clock: Clock,
    mut samples: ArrayViewMut2<f64>,
    counts: &mut Alignment,
) -> (usize, usize) {
    let times = &track.times;
    let (mut filled, mut used, mut counted_to) = (0, 0, 0);
    let mut after = 0;
    for (tick, mut sample) in samples.outer_iter_mut().enumerate() {
        let tick = tick as f64;
        while times
            .get(after)
            .is_some_and(|&time| clock.ticks(time) < tick - EXACT)
        {
            after += 1;
        }
        let Some(&later) = times.get(after) else {
            break;
        };
        let lag = clock.ticks(later) - tick;
        let before = if lag <= EXACT {
            sample
                .iter_mut()
                .zip(track.position(after))
                .for_each(|(to, from)| *to = *from);
            after
        } else if after > 0 && later - times[after - 1] < reach {
            let weight = lag * clock.period / (later - times[after - 1]);
            let ends = track.position(after - 1).iter().zip(track.position(after));
            for (value, (early, late)) in sample.iter_mut().zip(ends) {
                *value = late + (weight * early - weight * late);
            }
            counts.interpolated += 1;
            after - 1
        } else {
            continue;
        };
        filled += 1;
        used += after + 1 - before.max(counted_to);
        counted_to = after + 1;
    }
    (filled, used)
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
