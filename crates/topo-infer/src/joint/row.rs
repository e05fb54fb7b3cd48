//! Prices neighbour sets by the likelihood of one agent's residuals, given those of the others.

use glam::DVec3;
use realfft::num_complex::Complex64;
use smallvec::SmallVec;

use super::Law;
use super::evidence::Evidence;
use crate::dense::{Square, Vector};
use crate::recording::NOISE_FLOOR;
use crate::rivals::Bowl;

/// Costs are divided by this. The others' laws are taken as known, and their errors move the cost
/// of a set by a nat or two. It is the value at which simulated settled teams were best calibrated.
const TEMPERATURE: f64 = 3.0;

pub(super) struct Row {
    pub bands: Vec<Evidence>,
    pub axes: usize,
    /// The agent's place among the witnesses.
    pub judged: usize,
    /// The variance of its sensor's noise, as the bands assume it.
    pub sensor: f64,
    /// How much of each witness's place is held by the leaders, and not by the agent itself.
    pub anchorage: Vec<f64>,
}

/// One band's residuals under a law.
#[derive(Clone, Copy)]
struct Level {
    /// Their sum of squares and their sum, seam included.
    energy: f64,
    sum: DVec3,
    /// The variance that the sensors give them.
    sensors: f64,
}

impl Row {
    /// The product of `column` with the residual of `law`, in a matrix of products of columns.
    #[inline(always)]
    fn with_residual(&self, matrix: &[Complex64], column: usize, law: &Law) -> Complex64 {
        let cells = &matrix[column * self.anchorage.len()..];
        let links = law.set.iter().zip(&law.weights);
        links.fold(cells[self.judged], |rest, (&other, weight)| {
            rest - weight * cells[other]
        })
    }

    fn levels(&self, law: &Law) -> Vec<Level> {
        let links = || law.set.iter().zip(&law.weights);
        let square = |matrix: &[Complex64]| {
            let with = |column: usize| self.with_residual(matrix, column, law).re;
            let rest = |rest: f64, (&other, weight): (&usize, &f64)| rest - weight * with(other);
            links().fold(with(self.judged), rest).max(0.0)
        };
        let level = |band: &Evidence| Level {
            energy: square(&band.products),
            sum: links().fold(band.sums[self.judged], |rest, (&other, weight)| {
                rest - *weight * band.sums[other]
            }),
            sensors: square(&band.noise),
        };
        self.bands.iter().map(level).collect()
    }

    fn variance(&self, law: &Law, level: &Level) -> f64 {
        (law.sensor / self.sensor * level.sensors + law.process).max(NOISE_FLOOR)
    }

    /// The energy of `level` without the seam.
    fn energy(&self, law: &Law, band: &Evidence, level: &Level) -> f64 {
        let frequencies = band.count / self.axes as f64;
        (level.energy + law.seam.dot(frequencies * law.seam - 2.0 * level.sum)).max(0.0)
    }

    /// Moves the seam to its likeliest value, and returns the precision of that.
    fn fit_seam(&self, law: &mut Law, levels: &[Level]) -> f64 {
        let (mut sum, mut precision) = (DVec3::ZERO, 0.0);
        for (band, level) in self.bands.iter().zip(levels) {
            let weight = self.variance(law, level).recip();
            sum += weight * level.sum;
            precision += weight * band.count / self.axes as f64;
        }
        law.seam = sum / precision;
        precision
    }

    /// One step of Fisher's scoring on both noises, which is least squares on the bands' energies.
    fn fit_noises(&self, law: &mut Law, levels: &[Level]) {
        let [mut ones, mut sensors, mut squares, mut energy, mut product] = [0.0; 5];
        for (band, level) in self.bands.iter().zip(levels) {
            let weight = self.variance(law, level).powi(-2);
            let seen = weight * self.energy(law, band, level);
            ones += weight * band.count;
            sensors += weight * band.count * level.sensors;
            squares += weight * band.count * level.sensors * level.sensors;
            (energy, product) = (energy + seen, product + seen * level.sensors);
        }
        let slope = (product - sensors * energy / ones) / (squares - sensors * sensors / ones);
        let scale = slope.min(product / squares).max(0.0);
        law.process = ((energy - scale * sensors) / ones).max(0.0);
        law.sensor = scale * self.sensor;
    }

    /// What it costs to need the offset. Every shape is as likely as any other, so the offsets are
    /// spread the wider, the more firmly the leaders hold the team.
    fn hold(&self, law: &Law) -> f64 {
        let links = law.set.iter().zip(&law.weights);
        links
            .map(|(&other, weight)| weight * self.anchorage[other])
            .sum()
    }

    /// The cost as plain least squares in all weights, with each band's variance held at that of
    /// `law`. It is fair to any set that is about as stiff, however badly `law` fits.
    pub fn least_squares(&self, law: &Law) -> Bowl {
        let size = self.anchorage.len();
        let (mut gram, mut sums) = (vec![0.0; size * size], vec![DVec3::ZERO; size]);
        let (mut volume, mut precision) = (self.axes as f64 * self.hold(law).ln(), 0.0);
        for (band, level) in self.bands.iter().zip(self.levels(law)) {
            let weight = self.variance(law, &level).recip();
            volume -= band.count * weight.ln();
            precision += weight * band.count / self.axes as f64;
            for (cell, product) in gram.iter_mut().zip(&band.products) {
                *cell += weight * product.re;
            }
            for (total, sum) in sums.iter_mut().zip(&band.sums) {
                *total += weight * sum;
            }
        }
        let cell = |row: usize, column: usize| {
            (gram[row * size + column] - sums[row].dot(sums[column]) / precision) / TEMPERATURE
        };
        Bowl {
            anchor: smallvec::from_elem(0.0, size),
            cost: volume / TEMPERATURE + cell(self.judged, self.judged),
            slope: (0..size).map(|row| -2.0 * cell(row, self.judged)).collect(),
            curvature: Square::symmetric(size, |row, column| 2.0 * cell(row, column)),
        }
    }

    /// The cost near `law`, as a quadratic in the weights of `columns`, with its noises improved.
    pub fn bowl(&self, law: &mut Law, columns: &[usize]) -> Bowl {
        let levels = self.levels(law);
        self.fit_seam(law, &levels);
        self.fit_noises(law, &levels);
        let precision = self.fit_seam(law, &levels);
        let (size, axes, scale) = (columns.len(), self.axes as f64, law.sensor / self.sensor);
        let hold = self.hold(law).max(f64::MIN_POSITIVE);
        let mut cost = axes * hold.ln();
        let mut slope: Vector = columns
            .iter()
            .map(|&column| axes * self.anchorage[column] / hold)
            .collect();
        let mut curvature: SmallVec<f64, 16> = smallvec::from_elem(0.0, size * size);
        let mut with_seam: SmallVec<DVec3, 6> = smallvec::from_elem(DVec3::ZERO, size);
        let mut parts: SmallVec<(Complex64, Complex64), 6> = SmallVec::new();
        for (band, level) in self.bands.iter().zip(&levels) {
            let (variance, energy) = (self.variance(law, level), self.energy(law, band, level));
            let weight = variance.recip();
            cost += band.count * variance.ln() + energy * weight;
            let by_variance = band.count - energy * weight;
            parts.clear();
            for (row, &column) in columns.iter().enumerate() {
                // A gap less the noise that it shares with the residual is what tells of its weight.
                let share = scale * weight * self.with_residual(&band.noise, column, law);
                let product = self.with_residual(&band.products, column, law);
                parts.push((share, product));
                slope[row] -= 2.0
                    * (weight * (product.re - law.seam.dot(band.sums[column]))
                        + by_variance * share.re);
                with_seam[row] += weight * (band.sums[column] - share.re * level.sum);
                let cells = &band.products[column * self.anchorage.len()..];
                for (at, (other_share, other_product)) in parts.iter().enumerate() {
                    let cleaned = cells[columns[at]]
                        - share * other_product.conj()
                        - (product - share * level.energy) * other_share.conj();
                    curvature[row * size + at] += 2.0 * weight * cleaned.re;
                }
            }
        }
        let weight_of = |column: &usize| {
            let place = law.set.iter().position(|member| member == column);
            place.map_or(0.0, |place| law.weights[place])
        };
        Bowl {
            anchor: columns.iter().map(weight_of).collect(),
            cost: cost / TEMPERATURE,
            slope: slope.iter().map(|slope| slope / TEMPERATURE).collect(),
            curvature: Square::symmetric(size, |row, column| {
                (curvature[row * size + column]
                    - 2.0 * with_seam[row].dot(with_seam[column]) / precision)
                    / TEMPERATURE
            }),
        }
    }
}
