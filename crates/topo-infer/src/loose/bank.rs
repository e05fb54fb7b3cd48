//! One Gram matrix per frequency band, after which no fit depends on the number of samples.

use std::cell::RefCell;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatRef, Par};
use glam::DVec3;
use rayon::prelude::*;
use rustdct::DctPlanner;

use super::bands::{Band, bands};
use crate::recording::Recording;

/// Each agent contributes its position, its step, and the change of its step.
const SIGNALS: usize = 3;
/// Agents whose products with all positions are computed together.
const BLOCK: usize = 32;

thread_local! {
    static PLANNER: RefCell<DctPlanner<f64>> = RefCell::new(DctPlanner::new());
}

/// What one agent's signals have in common with everybody's position, band by band.
pub(super) struct Products {
    /// Indexed `[signal][agent][band]`.
    with_positions: Vec<f64>,
    /// Step with step, step with change, and change with change.
    pub own: Vec<[f64; 3]>,
    /// Its position with itself, kept apart because every row needs it.
    pub energy: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(super) enum Signal {
    Position,
    Step,
    Change,
}

pub(crate) struct Bank {
    /// The agents in the bank, ascending. The bank speaks of them by their place here.
    pub members: Vec<usize>,
    pub(super) bands: Vec<Band>,
    pub(super) products: Vec<Products>,
    pub(super) equations: Vec<usize>,
    /// The number of unbroken stretches that they come from.
    pub(super) stretches: usize,
}

impl Bank {
    /// Equation `t` is the step from sample `t` to the next. `equations` is ascending and not empty.
    pub fn new(recording: &Recording, members: Vec<usize>, equations: &[usize]) -> Self {
        let (length, axes) = (equations.len(), recording.axes());
        let bands = bands(length, axes);
        let spectra = spectra(recording, &members, equations);
        let height = length * axes;
        let count = members.len();
        let all = MatRef::from_column_major_slice(&spectra, height, SIGNALS * count);
        let positions =
            MatRef::from_column_major_slice_with_stride(&spectra, height, count, SIGNALS * height);
        let block = |first: usize| {
            let width = BLOCK.min(count - first);
            let blank = || Products {
                with_positions: vec![0.0; SIGNALS * count * bands.len()],
                own: Vec::new(),
                energy: Vec::new(),
            };
            let mut products: Vec<Products> = std::iter::repeat_with(blank).take(width).collect();
            let mut gram = Mat::zeros(count, SIGNALS * width);
            for (index, band) in bands.iter().enumerate() {
                let (top, rows) = (
                    band.coefficients.start * axes,
                    band.coefficients.len() * axes,
                );
                let signals = all.submatrix(top, SIGNALS * first, rows, SIGNALS * width);
                matmul(
                    &mut gram,
                    Accum::Replace,
                    positions.subrows(top, rows).transpose(),
                    signals,
                    1.0,
                    Par::Seq,
                );
                for (place, products) in products.iter_mut().enumerate() {
                    let cells =
                        (0..SIGNALS).flat_map(|signal| gram.col_as_slice(SIGNALS * place + signal));
                    products.with_positions[index..]
                        .iter_mut()
                        .step_by(bands.len())
                        .zip(cells)
                        .for_each(|(to, from)| *to = *from);
                    let signal = |signal: Signal| {
                        &spectra[(SIGNALS * (first + place) + signal as usize) * height + top..]
                            [..rows]
                    };
                    let pairs = signal(Signal::Step).iter().zip(signal(Signal::Change));
                    products.own.push(pairs.fold([0.0; 3], |sums, (a, b)| {
                        [sums[0] + a * a, sums[1] + a * b, sums[2] + b * b]
                    }));
                    products.energy.push(gram[(first + place, SIGNALS * place)]);
                }
            }
            products
        };
        let products = (0..count)
            .into_par_iter()
            .step_by(BLOCK)
            .flat_map_iter(block)
            .collect();
        let stretches = 1 + equations
            .windows(2)
            .filter(|pair| pair[1] > pair[0] + 1)
            .count();
        Self {
            members,
            bands,
            products,
            equations: equations.to_vec(),
            stretches,
        }
    }

    /// The products, by band, of `signal` of the agent at `place` with the position of `other`.
    pub(super) fn product(&self, signal: Signal, place: usize, other: usize) -> &[f64] {
        let bands = self.bands.len();
        &self.products[place].with_positions
            [(signal as usize * self.members.len() + other) * bands..][..bands]
    }
}

/// The orthonormal DCT of every signal, indexed `[agent][signal][coefficient][axis]`.
fn spectra(recording: &Recording, members: &[usize], equations: &[usize]) -> Vec<f64> {
    let (length, axes) = (equations.len(), recording.axes());
    // The law sees only differences of positions. Removing the common path spares their precision.
    let mut common = vec![DVec3::ZERO; length];
    for &member in members {
        let points = &recording.agents[member].track.points;
        common
            .iter_mut()
            .zip(equations)
            .for_each(|(sum, &t)| *sum += points[t] / members.len() as f64);
    }
    let transform = PLANNER.with_borrow_mut(|planner| planner.plan_dct2(length));
    let mut spectra = vec![0.0; members.len() * SIGNALS * length * axes];
    spectra
        .par_chunks_mut(SIGNALS * length * axes)
        .zip(members)
        .for_each(|(spectra, &member)| {
            let track = &recording.agents[member].track;
            let step = |t: usize| track.points[t + 1] - track.points[t];
            // Where there is no step before, the next change stands in.
            let change = |t: usize| match t {
                _ if t > 0 && track.is_known(t - 1) => step(t) - step(t - 1),
                _ if t + 2 < recording.samples => step(t + 1) - step(t),
                _ => DVec3::ZERO,
            };
            let signals: [Vec<DVec3>; SIGNALS] = [
                equations
                    .iter()
                    .zip(&common)
                    .map(|(&t, common)| track.points[t] - *common)
                    .collect(),
                equations.iter().map(|&t| step(t)).collect(),
                equations.iter().map(|&t| change(t)).collect(),
            ];
            let (mut buffer, mut scratch) =
                (vec![0.0; length], vec![0.0; transform.get_scratch_len()]);
            let scale = (2.0 / length as f64).sqrt();
            for (signal, spectrum) in signals.iter().zip(spectra.chunks_mut(length * axes)) {
                for axis in 0..axes {
                    buffer
                        .iter_mut()
                        .zip(signal)
                        .for_each(|(cell, point)| *cell = point[axis]);
                    transform.process_dct2_with_scratch(&mut buffer, &mut scratch);
                    buffer[0] *= std::f64::consts::FRAC_1_SQRT_2;
                    spectrum[axis..]
                        .iter_mut()
                        .step_by(axes)
                        .zip(&buffer)
                        .for_each(|(cell, value)| *cell = scale * value);
                }
            }
        });
    spectra
}
