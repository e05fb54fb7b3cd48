//! Wild readings, which would pass for motion. Stored models were trained with this rule.

use formation_sim::Trajectory;
use ndarray::Array3;

use crate::error::Error;
use crate::features::tracks;

/// A spike stands out from both neighbours by this many mean steps of its own track. Gaussian
/// noise never does.
const HEIGHT: f64 = 10.0;
/// Spikes inflate the mean step, so each pass finds smaller ones.
const PASSES: usize = 3;

/// The recording's [`tracks`], with each lone spike moved to the nearer of its neighbours.
pub(super) fn smooth_tracks(recording: &Trajectory) -> Result<Array3<f64>, Error> {
    Error::long_enough(recording.samples(), 3)?;
    let mut tracks = tracks(recording)?;
    for mut track in tracks.rows_mut() {
        let track = track.as_slice_mut().expect("the layout is standard");
        for _ in 0..PASSES {
            if !flatten(track) {
                break;
            }
        }
    }
    Ok(tracks)
}

/// Says whether it found any.
fn flatten(track: &mut [f64]) -> bool {
    let last = track.len() - 1;
    let steps = track.windows(2).map(|pair| (pair[1] - pair[0]).abs());
    let (total, largest) = steps.fold((0.0, 0.0), |(sum, most), x| (sum + x, x.max(most)));
    let limit = HEIGHT * total / last as f64;
    if largest <= limit {
        return false;
    }
    let mut found = false;
    for index in 0..=last {
        // At an end, the missing neighbour is extrapolated, by Tukey's rule.
        let end =
            |next: usize, beyond: usize| (track[next], 3.0 * track[next] - 2.0 * track[beyond]);
        let (a, b) = match index {
            0 => end(1, 2),
            _ if index == last => end(last - 1, last - 2),
            _ => (track[index - 1], track[index + 1]),
        };
        let median = track[index].max(a.min(b)).min(a.max(b));
        if (track[index] - median).abs() > limit {
            (track[index], found) = (median, true);
        }
    }
    found
}
