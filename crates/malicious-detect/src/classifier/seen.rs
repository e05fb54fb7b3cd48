use formation_sim::Trajectory;
use ndarray::Axis;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::features::{FeatureSet, NO_RANGE, widen};

/// How many times outside its range a step may be: less than any change of unit.
const STEP_LATITUDE: f64 = 8.0;
/// How many times noisier a recording may be. Noise hides the attacker's even drift, and beyond
/// this a model clears agents that it should accuse.
const NOISE_LATITUDE: f64 = 1.25;
/// Noise below this share of a step is too small to matter.
const NEGLIGIBLE_NOISE: f64 = 0.01;
/// About this many readings give a recording's noise to within 3%.
const NOISE_SAMPLE: usize = 1000;

/// The lowest and highest values among a model's training recordings, in their unit of length.
///
/// A classifier is as confident far from its training set as within it, so such a recording is
/// refused with [`Error::Unfamiliar`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Seen {
    /// A recording's mean absolute step. Up to 8 times outside the range is accepted.
    step: [f64; 2],
    /// Its mean absolute second difference, less the largest quarter. Up to 1.25 times the highest
    /// is accepted.
    noise: [f64; 2],
    /// How far its agents end up moving against each other: the deviation of their displacements.
    /// The least accepted is below the range by half its width in logarithms, and by at least a
    /// factor of 2. A model that learned from teams as they form cannot judge one that has formed.
    rearrangement: [f64; 2],
    /// Its coordinates. A model that depends on the origin accepts one more width on each side.
    coordinates: [f64; 2],
}

impl Seen {
    pub(super) fn of(recording: &Trajectory) -> Self {
        let positions = recording.positions();
        let values = positions.as_slice().expect("the layout is standard");
        let width = recording.agents() * recording.axes();
        let steps = values.iter().zip(&values[width..]).map(|(a, b)| b - a);

        let stride = (values.len() / NOISE_SAMPLE).clamp(1, recording.samples().div_ceil(8));
        let triples = values.windows(3 * width).step_by(stride * width);
        let bend = |x: &[f64], at: usize| (x[at] + x[at + 2 * width] - 2.0 * x[at + width]).abs();
        let bends = triples.flat_map(|x| (0..width).map(move |at| bend(x, at)));
        let mut bends: Vec<_> = bends.filter(|bend| !bend.is_nan()).collect();
        let kept = bends.len() * 3 / 4;
        if kept > 0 {
            bends.select_nth_unstable_by(kept, f64::total_cmp);
        }
        Self {
            step: [mean_size(steps); 2],
            noise: [mean_size(bends.into_iter().take(kept)); 2],
            rearrangement: [rearrangement(recording); 2],
            coordinates: values.iter().fold(NO_RANGE, widen),
        }
    }

    /// The mean absolute step of one recording.
    pub(super) fn step(&self) -> f64 {
        self.step[0]
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            step: other.step.iter().fold(self.step, widen),
            noise: other.noise.iter().fold(self.noise, widen),
            rearrangement: other.rearrangement.iter().fold(self.rearrangement, widen),
            coordinates: other.coordinates.iter().fold(self.coordinates, widen),
        }
    }

    /// Refuses a recording that is far from these, for a model with these of Chong's features.
    pub(super) fn admit(
        &self,
        recording: &Trajectory,
        features: Option<FeatureSet>,
    ) -> Result<(), Error> {
        let own = Self::of(recording);
        let steps = [self.step[0] / STEP_LATITUDE, self.step[1] * STEP_LATITUDE];
        within("typical step", own.step, self.step, steps)?;
        let noisiest = NOISE_LATITUDE * self.noise[1] + NEGLIGIBLE_NOISE * self.step[1];
        within("noise", own.noise, self.noise, [0.0, noisiest])?;
        let [low, high] = self.rearrangement;
        let enough = [low * (low / high).sqrt().min(0.5), f64::INFINITY];
        within("change of shape", own.rearrangement, [low, high], enough)?;
        if features.is_some_and(|chosen| chosen.positions || chosen.spectrum) {
            let [low, high] = self.coordinates;
            let near = [low - (high - low), high + (high - low)];
            within("farthest coordinate", own.coordinates, [low, high], near)?;
        }
        Ok(())
    }
}

fn rearrangement(recording: &Trajectory) -> f64 {
    let moved = recording.positions().map_axis(Axis(0), |track| {
        let seen = |sample: &usize| !track[*sample].is_nan();
        let ends = (0..track.len())
            .find(seen)
            .zip((0..track.len()).rfind(seen));
        ends.map_or(0.0, |(first, last)| track[last] - track[first])
    });
    moved.var_axis(Axis(0), 0.0).sum().sqrt()
}

fn within(
    quantity: &'static str,
    own: [f64; 2],
    [low, high]: [f64; 2],
    [least, most]: [f64; 2],
) -> Result<(), Error> {
    let outside = own.into_iter().find(|x| !(least..=most).contains(x));
    outside.map_or(Ok(()), |found| {
        Err(Error::Unfamiliar {
            quantity,
            found,
            low,
            high,
        })
    })
}

/// The mean absolute value of those that are not missing, or 0.
fn mean_size(values: impl Iterator<Item = f64>) -> f64 {
    let seen = values.filter(|value| !value.is_nan());
    let (sum, count) = seen.fold((0.0, 0_usize), |(sum, n), x| (sum + x.abs(), n + 1));
    sum / count.max(1) as f64
}
