//! The positions and steps of some agents over one range, by frequency.

use std::cell::RefCell;
use std::f64::consts::TAU;
use std::ops::Range;

use glam::DVec3;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;

/// A band's width is this share of its frequency, over the root of the number of steps. Taking the
/// noise as flat in each band then costs about a nat, however long the recording.
const WIDTH: f64 = 2.4;

thread_local! {
    static PLANNER: RefCell<RealFftPlanner<f64>> = RefCell::new(RealFftPlanner::new());
}

/// Neighbouring frequencies. The mean is in no band, since the offset takes it up.
#[derive(Debug, Clone)]
pub(super) struct Band {
    /// Where it lies in a [`Spectrum`].
    pub values: Range<usize>,
    /// What taking a step multiplies a position by.
    pub step: Complex64,
}

/// One agent's orthonormal Fourier transform, indexed `[frequency][axis]`.
///
/// The transform joins the last sample to the first, so one step is wrong by the difference of two
/// errors of the sensor: the *seam*. That step comes first, and so adds one number to every value.
#[derive(Debug, Clone)]
pub(super) struct Spectrum {
    pub positions: Vec<Complex64>,
    pub steps: Vec<Complex64>,
    pub mean_position: DVec3,
    pub mean_step: DVec3,
}

/// How many steps are used. An odd number leaves no frequency without a phase.
fn length(samples: usize) -> usize {
    (samples - 2) | 1
}

pub(super) fn bands(samples: usize, axes: usize) -> Vec<Band> {
    let length = length(samples);
    let (mut bands, mut start, last) = (Vec::new(), 1, length / 2);
    while start <= last {
        let width = (start as f64 * WIDTH / (length as f64).sqrt()) as usize;
        let end = (start + width.max(1)).min(last + 1);
        let centre = (start + end - 1) as f64 / 2.0;
        bands.push(Band {
            values: (start - 1) * axes..(end - 1) * axes,
            step: Complex64::cis(TAU * centre / length as f64) - 1.0,
        });
        start = end;
    }
    bands
}

impl Spectrum {
    pub fn of(points: &[DVec3], axes: usize) -> Self {
        let length = length(points.len());
        let transform = PLANNER.with_borrow_mut(|planner| planner.plan_fft_forward(length));
        let (mut input, mut output) = (transform.make_input_vec(), transform.make_output_vec());
        let mut spectrum = |signal: &dyn Fn(usize) -> DVec3| {
            let mut values = vec![Complex64::ZERO; length / 2 * axes];
            for axis in 0..axes {
                for (cell, t) in input.iter_mut().zip([length - 1].into_iter().chain(0..)) {
                    *cell = signal(t)[axis];
                }
                transform
                    .process(&mut input, &mut output)
                    .expect("the plan made the buffers");
                for (cells, value) in values.chunks_mut(axes).zip(&output[1..]) {
                    cells[axis] = value / (length as f64).sqrt();
                }
            }
            values
        };
        Self {
            positions: spectrum(&|t| points[t] - points[0]),
            steps: spectrum(&|t| points[t + 1] - points[t]),
            mean_position: points[..length].iter().sum::<DVec3>() / length as f64,
            mean_step: (points[length] - points[0]) / length as f64,
        }
    }
}
