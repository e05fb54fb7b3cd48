//! Chong's features: scaled positions, scaled velocities and the amplitude spectrum.

mod min_max;
mod set;
mod spectrum;
mod tracks;

use formation_sim::Trajectory;
use ndarray::{Array3, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use min_max::{NO_RANGE, widen};
pub use set::FeatureSet;
pub use spectrum::amplitude_spectrum;
pub(crate) use spectrum::spectrum_of;
pub(crate) use tracks::{LARGEST, tracks};

use crate::error::Error;
use min_max::MinMax;

/// The chosen features of one recording. Each is indexed `[agent, axis, …]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Features {
    /// The position at each sample, scaled.
    pub positions: Option<Array3<f64>>,
    /// The first difference over the period, scaled. There is one fewer than there are samples.
    pub velocities: Option<Array3<f64>>,
    /// The [`amplitude_spectrum`] of the unscaled positions.
    pub spectrum: Option<Array3<f64>>,
}

/// Turns recordings into Chong's [`Features`], with a scaling fitted once on training data.
///
/// Positions and velocities are each mapped, axis by axis, by `2 (x − min) / (max − min) − 1`.
/// The training recordings then span [−1, 1]; others are not clipped to it.
///
/// ```
/// use formation_sim::Chong;
/// use malicious_detect::{FeaturePipeline, FeatureSet};
///
/// let run = Chong::default().run(2, 1)?;
/// let chosen = FeatureSet::POSITIONS | FeatureSet::SPECTRUM;
/// let features = FeaturePipeline::fit(chosen, [run.observed()])?.transform(run.observed())?;
/// assert_eq!(features.spectrum.unwrap().dim(), (10, 2, 251));
/// assert!(features.velocities.is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Recordings may differ in team size and length. Missing readings are bridged by straight lines,
/// if each agent is seen half the time and no gap is longer than a tenth of the recording.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FeaturePipeline {
    positions: Option<MinMax>,
    velocities: Option<MinMax>,
    spectrum: bool,
}

impl FeaturePipeline {
    /// Fits the scaling of the chosen features. Pass the training split alone.
    ///
    /// # Errors
    /// - [`Error::NoFeatures`] or [`Error::NoRecordings`] if either argument is empty.
    /// - [`Error::Recording`] for one that [`transform`](Self::transform) would refuse.
    pub fn fit<'a>(
        chosen: FeatureSet,
        recordings: impl IntoIterator<Item = &'a Trajectory>,
    ) -> Result<Self, Error> {
        if chosen.is_empty() {
            return Err(Error::NoFeatures);
        }
        let recordings: Vec<_> = recordings.into_iter().collect();
        let axes = recordings.first().ok_or(Error::NoRecordings)?.axes();
        let ranges = each_recording(&recordings, |recording| {
            Error::same_axes(recording.axes(), axes)?;
            let positions = tracks(recording)?;
            let speeds = chosen.velocities.then(|| velocities(&positions, recording));
            Ok([chosen.positions.then_some(positions), speeds]
                .map(|values| values.as_ref().map(MinMax::of)))
        })?;
        let pooled = |kind: usize| {
            let ranges = ranges.iter().filter_map(|ranges| ranges[kind].clone());
            ranges.reduce(MinMax::union)
        };
        Ok(Self {
            positions: pooled(0),
            velocities: pooled(1),
            spectrum: chosen.spectrum,
        })
    }

    /// The features that it computes.
    pub fn chosen(&self) -> FeatureSet {
        FeatureSet {
            positions: self.positions.is_some(),
            velocities: self.velocities.is_some(),
            spectrum: self.spectrum,
        }
    }

    /// The features of one recording.
    ///
    /// # Errors
    /// - [`Error::Axes`] unless it has the axes that the scaling was fitted on.
    /// - [`Error::TooShort`] below 2 samples, and [`Error::Gaps`] if too much is missing.
    /// - [`Error::Overflow`] for a coordinate or a rate above 1e100.
    pub fn transform(&self, recording: &Trajectory) -> Result<Features, Error> {
        let positions = tracks(recording)?;
        let speeds = self.velocities.as_ref();
        let speeds = speeds.map(|range| range.scale(velocities(&positions, recording)));
        let spectrum = self.spectrum.then(|| spectrum_of(&positions));
        let positions = self.positions.as_ref().map(|range| range.scale(positions));
        Ok(Features {
            positions: positions.transpose()?,
            velocities: speeds.transpose()?,
            spectrum,
        })
    }

    /// The features of many recordings, computed in parallel.
    ///
    /// # Errors
    /// [`Error::Recording`] for the first that [`transform`](Self::transform) refuses.
    pub fn transform_all<'a>(
        &self,
        recordings: impl IntoIterator<Item = &'a Trajectory>,
    ) -> Result<Vec<Features>, Error> {
        let recordings: Vec<_> = recordings.into_iter().collect();
        each_recording(&recordings, |recording| self.transform(recording))
    }
}

fn velocities(positions: &Array3<f64>, recording: &Trajectory) -> Array3<f64> {
    let later = positions.slice_axis(Axis(2), (1..).into());
    let steps = &later - &positions.slice_axis(Axis(2), (..-1).into());
    steps * recording.period().recip()
}

/// Maps recordings in parallel. The error is the first in order, whichever thread met it.
pub(crate) fn each_recording<T: Send>(
    recordings: &[&Trajectory],
    map: impl Fn(&Trajectory) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let results: Vec<_> = recordings.par_iter().map(|one| map(one)).collect();
    let numbered = results.into_iter().enumerate();
    numbered
        .map(|(index, result)| result.map_err(|cause| cause.in_recording(index)))
        .collect()
}
