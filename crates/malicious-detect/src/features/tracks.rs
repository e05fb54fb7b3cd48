use formation_sim::Trajectory;
use ndarray::Array3;

use crate::error::Error;

/// A gap may take one part in this many of a recording. Past that, a line invents the motion.
const LONGEST_GAP: usize = 10;
/// The largest coordinate or rate. Sums of their squares and products are still finite.
pub(crate) const LARGEST: f64 = 1e100;

/// The positions as `[agent, axis, sample]` in standard layout, with gaps bridged.
pub(crate) fn tracks(recording: &Trajectory) -> Result<Array3<f64>, Error> {
    let (samples, agents, axes) = recording.positions().dim();
    Error::long_enough(samples, 2)?;
    let positions = recording.positions();
    let frames = positions.as_slice().expect("the layout is standard");
    // Reading in order also brings the recording into the cache, ahead of the strided copies.
    let (gaps, huge) = frames.iter().fold((false, false), |(gaps, huge), x| {
        (gaps | x.is_nan(), huge | (x.abs() > LARGEST))
    });
    if huge || recording.period().recip() > LARGEST {
        return Err(Error::Overflow);
    }
    let mut values = Vec::with_capacity(frames.len());
    for column in 0..agents * axes {
        values.extend(frames.chunks_exact(agents * axes).map(|row| row[column]));
        if gaps {
            let track = &mut values[column * samples..];
            let missing = track.iter().filter(|x| x.is_nan()).count();
            let longest = bridge(track);
            if missing > samples / 2 || longest > samples / LONGEST_GAP {
                return Err(Error::Gaps {
                    agent: recording.names()[column / axes].clone(),
                    missing,
                    longest,
                    samples,
                });
            }
        }
    }
    Ok(Array3::from_shape_vec((agents, axes, samples), values).expect("the size is the same"))
}

/// Joins the readings round each gap, holds the first and last, and returns the longest gap.
fn bridge(track: &mut [f64]) -> usize {
    let (mut start, mut longest) = (0, 0);
    for end in 0..=track.len() {
        let after = track.get(end).copied();
        if after.is_some_and(f64::is_nan) {
            continue;
        }
        let before = (start > 0).then(|| track[start - 1]);
        if let (Some(from), Some(to)) = (before.or(after), after.or(before)) {
            let step = (to - from) / (end - start + 1) as f64;
            for (index, x) in track[start..end].iter_mut().enumerate() {
                *x = from + step * (index + 1) as f64;
            }
        }
        longest = longest.max(end - start);
        start = end + 1;
    }
    longest
}
