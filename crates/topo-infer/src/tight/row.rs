//! Prices neighbour sets from the linearised filter, with the offset and the noise level free.

use glam::DVec3;

use super::Offsets;
use super::design::Digest;
use crate::dense::{Cholesky, Room, Square, Vector, dot, with_room};
use crate::rivals::{Bowl, Likelihood, Regression, Rival, Set};

/// A share of each diagonal entry that keeps collinear columns solvable.
const RIDGE: f64 = 1e-13;

/// A scrap of a link pays this many nats per equation.
/// Errors in the neighbours' paths give it that much, which in a long recording would look sure.
const SCRAP_COST: f64 = 2e-3;

pub(super) struct Row<'a> {
    digest: &'a Digest,
    /// The Gram matrix of all columns, less what the offset explains.
    gram: Square,
    /// The variance of the offset's error, for innovations of unit variance.
    offset_error: f64,
    pub offsets: Offsets,
    pub terms: RowTerms,
}

/// What a row needs besides its Gram matrix.
#[derive(Debug, Clone, Copy)]
pub(super) struct RowTerms {
    pub count: f64,
    pub volume: f64,
    /// The least variance of the scaled innovations that is believed.
    pub least_variance: f64,
    /// The variance of an innovation before scaling.
    pub unit: f64,
    /// The variance of the drift of an agent that follows nobody.
    pub drift: f64,
    /// The total weight at which the filter was linearised.
    pub total: f64,
    /// The variance of the sensor's noise over that of the noise in a step.
    pub noise_ratio: f64,
    /// Costs are drawn towards `reference` by this factor.
    pub temperature: f64,
    pub reference: f64,
}

impl<'a> Row<'a> {
    pub fn new(digest: &'a Digest, terms: RowTerms) -> Option<Self> {
        let (first, axes) = (digest.candidates.len(), digest.axes);
        let cell = |row: usize, column: usize| digest.gram[(row, column)];
        let ridge = RIDGE
            * (0..axes)
                .map(|axis| cell(first + axis, first + axis))
                .sum::<f64>();
        let mut cells = [0.0; 9];
        let offsets = Cholesky::new(axes, &mut cells, |row, column| {
            cell(first + row, first + column) + ridge * f64::from(row == column)
        })?;
        let shared = |column: usize| {
            DVec3::from_array(std::array::from_fn(|axis| {
                if axis < axes {
                    cell(first + axis, column)
                } else {
                    0.0
                }
            }))
        };
        let solve = |column: usize| {
            let mut offset = shared(column);
            offsets.solve(&mut offset.as_mut()[..axes]);
            offset
        };
        let explained: Vec<DVec3> = (0..digest.width()).map(solve).collect();
        let gram = Square::symmetric(digest.width(), |row, column| {
            cell(row, column) * (1.0 + RIDGE * f64::from(row == column))
                - explained[row].dot(shared(column))
        });
        Some(Self {
            digest,
            gram,
            offset_error: (-2.0 * offsets.half_log_determinant() / axes as f64).exp(),
            offsets: Offsets {
                axes,
                own: explained[digest.width() - 1],
                gaps: explained,
                distances: digest.distances.clone(),
                places: Vec::new(),
                drift: terms.drift,
            },
            terms,
        })
    }

    fn target(&self) -> usize {
        self.digest.width() - 1
    }

    /// The variance of the scaled innovations that these weights leave.
    pub fn variance(&self, places: &[usize], weights: &[f64]) -> f64 {
        let freedom = self.terms.count - (places.len() + self.digest.axes) as f64;
        (self.energy(places, weights) / freedom.max(1.0)).max(self.terms.least_variance)
    }

    /// Their sum of squares.
    pub fn energy(&self, places: &[usize], weights: &[f64]) -> f64 {
        let with = |row: usize| {
            places
                .iter()
                .zip(weights)
                .map(|(&place, weight)| weight * self.gram.row(row)[place])
                .sum::<f64>()
        };
        let target = self.target();
        self.gram.row(target)[target] - 2.0 * with(target)
            + places
                .iter()
                .zip(weights)
                .map(|(&place, weight)| weight * with(place))
                .sum::<f64>()
    }

    /// Minus the log likelihood of innovations with this energy, at their likeliest variance.
    pub fn cost(&self, energy: f64) -> f64 {
        let variance = (energy / self.terms.count).max(self.terms.least_variance);
        self.terms.volume + 0.5 * (self.terms.count * variance.ln() + energy / variance)
    }

    /// The Gauss-Newton change of the filter's gain, and the nats that it would gain.
    pub fn gain_change(&self, places: &[usize], weights: &[f64]) -> (f64, f64) {
        let products = self.gram.row(self.target() - 1);
        let pull = products[self.target()]
            - places
                .iter()
                .zip(weights)
                .map(|(&place, weight)| weight * products[place])
                .sum::<f64>();
        let energy = products[self.target() - 1];
        if energy > 0.0 {
            (
                pull / energy,
                0.5 * pull * pull / (energy * self.variance(places, weights)),
            )
        } else {
            (0.0, 0.0)
        }
    }

    /// The nats by which the linearised filter overcharges `rival` for its offset. A stiffer agent
    /// moves less for the same offset, so the readings pin its offset less closely.
    fn blur(&self, rival: &Rival) -> f64 {
        if rival.set.is_empty() {
            return 0.0;
        }
        let slow_noise = |total: f64| 1.0 + total * total * self.terms.noise_ratio;
        let ratio = slow_noise(rival.weights.iter().sum()) / slow_noise(self.terms.total);
        0.5 * self.digest.axes as f64 * ratio.ln()
    }
}

impl Likelihood for Row<'_> {
    /// The variance of the scaled innovations.
    type Noise = f64;

    fn fit(&self, set: Set, start: &[f64], _: &f64) -> Option<(Rival, f64)> {
        let RowTerms {
            count,
            temperature,
            reference,
            ..
        } = self.terms;
        let gram = |row: usize, column: usize| self.gram.row(set[row])[set[column]];
        let with_target = self.gram.row(self.target());
        let (anchor, explained) = with_room(
            set.len(),
            #[inline(always)]
            |Room {
                 size,
                 matrix,
                 vectors: [cross, anchor, ..],
             }| {
                for (cell, &place) in cross.iter_mut().zip(&set) {
                    *cell = with_target[place];
                }
                anchor.copy_from_slice(cross);
                Cholesky::new(size, matrix, gram)?.solve(anchor);
                Some((Vector::from(&*anchor), dot(anchor, cross)))
            },
        )?;
        let energy = (with_target[self.target()] - explained).max(0.0);
        let variance = (energy / count).max(self.terms.least_variance);
        let precision = (variance * temperature).recip();
        let bowl = Bowl {
            cost: reference + (self.cost(energy) - reference) / temperature,
            slope: smallvec::from_elem(0.0, set.len()),
            curvature: Square::symmetric(set.len(), |row, column| gram(row, column) * precision),
            anchor,
        };
        let rival = Rival::new(set, bowl, start)?;
        let blur = self.blur(&rival);
        let scraps = (0..rival.set.len())
            .filter(|&place| rival.is_scrap(place))
            .count();
        let rival = rival.charged(scraps as f64 * self.scrap_cost() - blur);
        let (error, noise) = (
            variance * temperature * self.offset_error,
            variance * self.terms.unit,
        );
        Some((self.offsets.priced(rival, error, noise), variance))
    }

    fn scrap_cost(&self) -> f64 {
        SCRAP_COST * self.terms.count
    }

    fn regression(&self, variance: &f64) -> Regression<'_> {
        let (size, scale) = (
            self.digest.candidates.len(),
            1.0 / (variance * self.terms.temperature),
        );
        let row = move |row: usize| {
            self.gram.row(row)[..size]
                .iter()
                .map(|product| scale * product)
                .collect()
        };
        Regression::new(
            row(self.target()),
            (0..size)
                .map(|place| scale * self.gram.row(place)[place])
                .collect(),
            row,
        )
    }
}
