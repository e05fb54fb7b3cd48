//! A view that follows the team, and is not thrown by a wild reading.

use crate::median::median;

/// A place in the plane of the replay.
pub(super) type Point = [f64; 2];

/// A running median over this many frames on each side drops glitches.
const STEADY: usize = 4;
/// The zoom changes over this share of the recording, on each side.
const GENTLE: f64 = 0.015;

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
        let (lows, highs) = bounds(frames, axis);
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

/// The least and the greatest coordinate in each frame, after a running median of each agent's.
fn bounds(frames: &[Vec<Option<Point>>], axis: usize) -> (Vec<f64>, Vec<f64>) {
    let extent = |at: usize| {
        let reach = STEADY.min(at).min(frames.len() - 1 - at).max(1);
        let first = at
            .saturating_sub(reach)
            .min(frames.len().saturating_sub(2 * reach + 1));
        let near = || frames[first..].iter().take(2 * reach + 1);
        let seen = (0..frames[at].len()).filter(|&agent| frames[at][agent].is_some());
        seen.filter_map(|agent| median(near().filter_map(|frame| Some(frame[agent]?[axis]))))
            .fold((f64::NAN, f64::NAN), |(low, high), it| {
                (low.min(it), high.max(it))
            })
    };
    let (lows, highs) = (0..frames.len()).map(extent).unzip();
    (held(lows), held(highs))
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

/// By updates, since a sum could overflow.
fn mean(values: &[f64]) -> f64 {
    let update = |mean: f64, (value, count): (&f64, u32)| mean + (value - mean) / f64::from(count);
    values.iter().zip(1..).fold(0.0, update)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wild_readings_in_every_frame_do_not_throw_the_view() {
        let frame = |at: usize| {
            let x = |agent| {
                if agent == at % 20 {
                    1e12
                } else {
                    (at + agent) as f64
                }
            };
            (0..20).map(|agent| Some([x(agent), 0.0])).collect()
        };
        let views = follow(&Vec::from_iter((0..100).map(frame)));
        for (view, at) in views.iter().zip(0..) {
            assert!(
                (view.centre[0] - f64::from(at) - 9.5).abs() < 2.5,
                "{view:?}"
            );
            assert!((8.0..13.0).contains(&view.size()), "{view:?}");
        }
    }
}
