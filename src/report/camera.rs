//! A view that follows the team, and is not thrown by a wild reading.

use crate::median::median;

/// A place in the plane of the replay.
pub(super) type Point = [f64; 2];

/// A running median over this many frames on each side drops glitches.
const STEADY: usize = 4;
/// The zoom changes over this share of the recording, on each side.
const GENTLE: f64 = 0.03;

/// What one frame shows.
#[derive(Debug, Clone, Copy)]
pub(super) struct View {
    pub centre: Point,
    /// Half the width and half the height of the team. The larger is positive.
    pub reach: Point,
}

impl View {
    pub fn size(&self) -> f64 {
        self.reach[0].max(self.reach[1])
    }
}

/// A view for each frame of `[frame][agent]`.
pub(super) fn follow(frames: &[Vec<Option<Point>>]) -> Vec<View> {
    let gentle = ((GENTLE * frames.len() as f64) as usize).max(1);
    let [x, y] = [0, 1].map(|axis| {
        let bound = |pick: fn(f64, f64) -> f64| {
            let of = |frame: &Vec<Option<Point>>| {
                let seen = frame.iter().flatten().map(|point| point[axis]);
                seen.fold(f64::NAN, pick)
            };
            let bounds: Vec<_> = frames.iter().map(of).collect();
            running(&held(bounds), STEADY, |near| {
                median(near.iter().copied()).unwrap_or(0.0)
            })
        };
        let (lows, highs) = (bound(f64::min), bound(f64::max));
        let bounds = || lows.iter().zip(&highs);
        let centres: Vec<_> = bounds().map(|(low, high)| low.midpoint(*high)).collect();
        let centres = running(&centres, STEADY, mean);
        let reaches: Vec<_> = (bounds().zip(&centres))
            .map(|((low, high), centre)| (high - centre).max(centre - low))
            .collect();
        // The mean of the running maximum never cuts off what it smooths.
        let widest = |near: &[f64]| near.iter().copied().fold(0.0, f64::max);
        (
            centres,
            running(&running(&reaches, gentle, widest), gentle, mean),
        )
    });
    let sizes = x.1.iter().zip(&y.1).map(|(wide, high)| wide.max(*high));
    // A team that shrinks to one agent, or meets in a point, is not magnified without end.
    let least = median(sizes.filter(|&size| size > 0.0)).map_or(1.0, |usual| usual / 4.0);
    let view = |frame: usize| View {
        centre: [x.0[frame], y.0[frame]],
        reach: [x.1[frame].max(least), y.1[frame]],
    };
    (0..frames.len()).map(view).collect()
}

/// Fills each NaN with the value before it, or at the start with the first.
fn held(mut values: Vec<f64>) -> Vec<f64> {
    let mut last = values.iter().copied().find(|it| !it.is_nan());
    for value in &mut values {
        last = if value.is_nan() { last } else { Some(*value) };
        *value = last.unwrap_or(0.0);
    }
    values
}

/// The window stays centred, by narrowing at the ends, so that steady motion is not lagged.
fn running(values: &[f64], reach: usize, pool: impl Fn(&[f64]) -> f64) -> Vec<f64> {
    let pooled = |at: usize| {
        let reach = reach.min(at).min(values.len() - 1 - at);
        pool(&values[at - reach..=at + reach])
    };
    (0..values.len()).map(pooled).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
