//! One agent's regression, band by band, once the others' laws have taken out what noise they can.

use glam::DVec3;
use realfft::num_complex::Complex64;

use super::Law;
use super::spectra::{Band, Spectrum};
use crate::recording::{NOISE_FLOOR, passed};

/// One of the agents that bear on the one being judged.
pub(super) struct Witness<'a> {
    pub spectrum: &'a Spectrum,
    /// The variance of its sensor's noise.
    pub sensor: f64,
    /// That of the smoother which its path has been through, or 0.
    pub stiffness: f64,
    /// Its law, if it has an exact one, with the set as places among the witnesses.
    pub law: Option<Law>,
}

/// The columns are the gap to each witness. That of the judged agent, which has no gap to itself,
/// holds its step.
pub(super) struct Evidence {
    /// The number of complex values.
    pub count: f64,
    /// The sum of the columns' products, `[row][column]`, with the second conjugated.
    pub products: Vec<Complex64>,
    /// What the sensors are expected to add to one such product.
    pub noise: Vec<Complex64>,
    /// The sum of each column, by axis, which is its product with the seam.
    pub sums: Vec<DVec3>,
}

/// The covariance of the sensors' errors in one band, as laws are brought to bear one by one.
struct Errors {
    size: usize,
    covariance: Vec<Complex64>,
    /// Each law's agent, with the share of its residual that is put down to each sensor.
    shares: Vec<(usize, Vec<Complex64>)>,
}

impl Law {
    /// What is left of the `step` of the agent at `place`, given everybody's `position`.
    fn rest(
        &self,
        place: usize,
        step: Complex64,
        position: impl Fn(usize) -> Complex64,
    ) -> Complex64 {
        let (links, own) = (self.set.iter().zip(&self.weights), position(place));
        links.fold(step, |rest, (&other, weight)| {
            rest - weight * (position(other) - own)
        })
    }
}

impl Errors {
    fn new(witnesses: &[Witness], judged: usize, band: &Band) -> Self {
        let size = witnesses.len();
        let mut covariance = vec![Complex64::ZERO; size * size];
        for (place, witness) in witnesses.iter().enumerate() {
            covariance[place * size + place].re =
                witness.sensor * passed(witness.stiffness, band.step.norm_sqr());
        }
        let mut shares = Vec::new();
        for (place, witness) in witnesses.iter().enumerate() {
            let Some(law) = witness.law.as_ref().filter(|_| place != judged) else {
                continue;
            };
            let with_residual = |other: usize| {
                let cell = |row: usize| covariance[row * size + other];
                law.rest(place, band.step * cell(place), cell).conj()
            };
            let shared: Vec<Complex64> = (0..size).map(with_residual).collect();
            let sensors = law.rest(place, band.step * shared[place], |row| shared[row]);
            let variance = sensors.re + law.process.max(NOISE_FLOOR);
            let share: Vec<Complex64> = shared.iter().map(|cell| cell / variance).collect();
            for (cells, share) in covariance.chunks_mut(size).zip(&share) {
                for (cell, shared) in cells.iter_mut().zip(&shared) {
                    *cell -= share * shared.conj();
                }
            }
            shares.push((place, share));
        }
        Self {
            size,
            covariance,
            shares,
        }
    }

    /// The covariance of the errors in the columns of the agent at `judged`.
    fn of_columns(&self, judged: usize, band: &Band) -> Vec<Complex64> {
        let column = |place: usize, cell: &dyn Fn(usize) -> Complex64| match place == judged {
            true => band.step * cell(judged),
            false => cell(place) - cell(judged),
        };
        let product = |at: usize| {
            let with = |one: usize| {
                let cell = |other: usize| self.covariance[other * self.size + one];
                column(at % self.size, &cell).conj()
            };
            column(at / self.size, &with)
        };
        (0..self.size * self.size).map(product).collect()
    }
}

impl Evidence {
    pub fn new(witnesses: &[Witness], judged: usize, band: &Band, axes: usize) -> Self {
        let (size, errors) = (witnesses.len(), Errors::new(witnesses, judged, band));
        let mut evidence = Self {
            count: band.values.len() as f64,
            products: vec![Complex64::ZERO; size * size],
            noise: errors.of_columns(judged, band),
            sums: vec![DVec3::ZERO; size],
        };
        let mut cleaned = vec![Complex64::ZERO; size];
        for at in band.values.clone() {
            for (cell, witness) in cleaned.iter_mut().zip(witnesses) {
                *cell = witness.spectrum.positions[at];
            }
            let step = |place: usize, cleaned: &[Complex64]| {
                let spectrum = witnesses[place].spectrum;
                spectrum.steps[at] + band.step * (cleaned[place] - spectrum.positions[at])
            };
            for (place, share) in &errors.shares {
                let Some(law) = &witnesses[*place].law else {
                    continue;
                };
                let step = step(*place, &cleaned) - law.seam[at % axes];
                let residual = law.rest(*place, step, |other| cleaned[other]);
                for (cell, share) in cleaned.iter_mut().zip(share) {
                    *cell -= share * residual;
                }
            }
            let (own, step) = (cleaned[judged], step(judged, &cleaned));
            cleaned.iter_mut().for_each(|cell| *cell -= own);
            cleaned[judged] = step;
            for (row, value) in cleaned.iter().enumerate() {
                evidence.sums[row][at % axes] += value.re;
                for (cell, other) in evidence.products[row * size..].iter_mut().zip(&cleaned) {
                    *cell += value * other.conj();
                }
            }
        }
        evidence
    }
}
