use std::cell::RefCell;
use std::sync::Arc;

use formation_sim::Trajectory;
use ndarray::{Array3, ArrayViewMut1};
use realfft::{RealFftPlanner, RealToComplex};

use super::tracks;
use crate::error::Error;

/// The one-sided amplitude spectrum of every coordinate, `[agent, axis, bin]`.
///
/// With `N` samples, bin `k` is `2 |X_k| / N` at `k / (N × period)` hertz, so a sine of amplitude
/// `A` reads `A`. The mean (bin 0) and the bin at half the sampling rate are not doubled. No
/// window is applied, and no trend removed. Gaps are bridged as in
/// [`FeaturePipeline`](crate::FeaturePipeline).
///
/// # Errors
/// [`Error::TooShort`] below 2 samples, [`Error::Gaps`] if too much is missing, and
/// [`Error::Overflow`] for a coordinate or a rate above 1e100.
pub fn amplitude_spectrum(recording: &Trajectory) -> Result<Array3<f64>, Error> {
    Ok(spectrum_of(&tracks(recording)?))
}

pub(crate) fn spectrum_of(tracks: &Array3<f64>) -> Array3<f64> {
    let (agents, axes, samples) = tracks.dim();
    let fft = plan(samples);
    let (mut input, mut bins) = (fft.make_input_vec(), fft.make_output_vec());
    let mut scratch = fft.make_scratch_vec();
    let mut amplitudes = Vec::with_capacity(agents * axes * bins.len());
    let factor = 2.0 / samples as f64;
    for track in tracks.rows() {
        ArrayViewMut1::from(&mut input).assign(&track);
        fft.process_with_scratch(&mut input, &mut bins, &mut scratch)
            .expect("the plan made the buffers");
        bins[0] *= 0.5;
        if samples % 2 == 0 {
            bins[samples / 2] *= 0.5;
        }
        amplitudes.extend(bins.iter().map(|bin| factor * bin.norm_sqr().sqrt()));
    }
    Array3::from_shape_vec((agents, axes, bins.len()), amplitudes)
        .expect("there is one spectrum for each track")
}

/// Planning costs as much as a small team's transforms, so each thread keeps its last plan.
fn plan(samples: usize) -> Arc<dyn RealToComplex<f64>> {
    thread_local! {
        static LAST: RefCell<Option<Arc<dyn RealToComplex<f64>>>> = const { RefCell::new(None) };
    }
    LAST.with_borrow_mut(|last| {
        last.take_if(|plan| plan.len() != samples);
        let fresh = || RealFftPlanner::new().plan_fft_forward(samples);
        Arc::clone(last.get_or_insert_with(fresh))
    })
}
