//! Screens neighbour sets by plain least squares, so that few need a full fit.

use smallvec::SmallVec;

use super::Set;
use crate::dense::{Cholesky, Room, Vector, dot, with_room};

/// The most neighbours that one agent is given.
pub(crate) const MOST_NEIGHBOURS: usize = 24;
/// A candidate with less of its energy left by the set than this adds only rounding error.
const COLLINEAR: f64 = 1e-12;
/// The support grows while a candidate gains this many nats.
const SUPPORT_GAIN: f64 = 0.002;
/// Pairs are formed among this many of the support's strongest members.
const PAIRED: usize = 6;
/// About what it costs to learn one weight, in nats.
const WEIGHT_COST: f64 = 1.0;

/// A least-squares problem whose Gram matrix is computed a row at a time, when needed.
pub(crate) struct Regression<'a> {
    /// Each candidate's product with the target.
    target: Vec<f64>,
    /// Each candidate's product with itself; 0 rules it out.
    energy: Vec<f64>,
    row_of: Box<dyn Fn(usize) -> Vec<f64> + 'a>,
    /// Empty until they are needed.
    rows: Vec<Vec<f64>>,
}

/// A set with its least-squares weights, and the nats that they gain over the empty set.
#[derive(Debug, Clone)]
pub(crate) struct Guess {
    pub set: Set,
    pub weights: Vector,
    pub gain: f64,
}

impl<'a> Regression<'a> {
    pub fn new(
        target: Vec<f64>,
        energy: Vec<f64>,
        row_of: impl Fn(usize) -> Vec<f64> + 'a,
    ) -> Self {
        Self {
            rows: vec![Vec::new(); target.len()],
            target,
            energy,
            row_of: Box::new(row_of),
        }
    }

    fn load(&mut self, set: &[usize]) {
        for &member in set {
            if self.rows[member].is_empty() {
                self.rows[member] = (self.row_of)(member);
            }
        }
    }

    pub fn guess(&mut self, set: Set) -> Option<Guess> {
        self.load(&set);
        let (weights, gain) = with_room(
            set.len(),
            #[inline(always)]
            |Room {
                 size,
                 matrix,
                 vectors: [target, weights, ..],
             }| {
                let set = &set[..size];
                let factor = Cholesky::new(size, matrix, |row, column| {
                    self.rows[set[column]][set[row]] * (1.0 + COLLINEAR * f64::from(row == column))
                })?;
                for (cell, &member) in target.iter_mut().zip(set) {
                    *cell = self.target[member];
                }
                weights.copy_from_slice(target);
                factor.solve(weights);
                Some((Vector::from(&*weights), 0.5 * dot(weights, target)))
            },
        )?;
        Some(Guess { set, weights, gain })
    }

    /// Calls `visit` with each candidate, and the gain of `base` together with it.
    /// A candidate that would take a negative weight gains nothing.
    pub fn additions(&mut self, base: &[usize], mut visit: impl FnMut(usize, f64)) {
        self.load(base);
        let rows: SmallVec<&[f64], 6> = base.iter().map(|&member| &*self.rows[member]).collect();
        with_room(
            base.len(),
            #[inline(always)]
            |Room {
                 size,
                 matrix,
                 vectors: [explained, shared, ..],
             }| {
                let (base, rows) = (&base[..size], &rows[..size]);
                let cell = |row: usize, column: usize| rows[row][base[column]];
                let Some(factor) = Cholesky::new(size, matrix, cell) else {
                    return;
                };
                for (cell, &member) in explained.iter_mut().zip(base) {
                    *cell = self.target[member];
                }
                factor.whiten(explained);
                let base_gain = 0.5 * dot(explained, explained);
                for (candidate, &energy) in self.energy.iter().enumerate() {
                    if energy <= 0.0 || base.contains(&candidate) {
                        continue;
                    }
                    for (cell, row) in shared.iter_mut().zip(rows) {
                        *cell = row[candidate];
                    }
                    factor.whiten(shared);
                    let own = (energy - dot(shared, shared)).max(COLLINEAR * energy);
                    let pull = (self.target[candidate] - dot(shared, explained)).max(0.0);
                    visit(candidate, base_gain + 0.5 * pull * pull / own);
                }
            },
        );
    }

    /// `base` with the candidate that gains most, if together they gain more than `least`.
    fn grown(&mut self, base: &[usize], least: f64) -> Option<Guess> {
        let mut best = (None, least);
        self.additions(base, |candidate, gain| {
            if gain > best.1 {
                best = (Some(candidate), gain);
            }
        });
        self.positive(with(base, best.0?))
    }

    /// The support of non-negative least squares, grown to `most` members at most.
    pub fn support(&mut self, most: usize) -> Guess {
        let mut current = Guess {
            set: Set::new(),
            weights: Vector::new(),
            gain: 0.0,
        };
        for _ in 0..2 * most {
            match self.grown(&current.set, current.gain + SUPPORT_GAIN) {
                Some(grown) if grown.gain > current.gain && grown.set.len() <= most => {
                    current = grown
                }
                _ => break,
            }
        }
        current
    }

    /// Sets worth a full fit, best first by gain less `set_cost` of their size.
    ///
    /// Agents in a formation move almost alike, so a greedy search meets many dead ends. The
    /// `support` holds most of the true neighbours, among others. So these are its prunings, the
    /// best lone neighbour, and each pair from it with the best third from anywhere.
    pub fn seeds(&mut self, support: Guess, set_cost: impl Fn(usize) -> f64) -> Vec<(Set, f64)> {
        let mut strongest: Vec<usize> = (0..support.set.len()).collect();
        strongest.sort_by(|&a, &b| support.weights[b].total_cmp(&support.weights[a]));
        let strongest: Set = strongest
            .into_iter()
            .take(PAIRED)
            .map(|place| support.set[place])
            .collect();
        let mut seeds = Vec::from_iter(self.grown(&[], 0.0));
        for (rank, &first) in strongest.iter().enumerate() {
            let pairs = strongest[..rank]
                .iter()
                .map(|&second| with(&[first], second));
            for base in pairs.chain([with(&[], first)]) {
                seeds.extend(self.grown(&base, 0.0));
            }
        }
        let mut current = Some(support);
        while let Some(guess) = current {
            let smaller =
                (0..guess.set.len()).filter_map(|place| self.positive(without(&guess.set, place)));
            current = smaller.max_by(|a, b| a.gain.total_cmp(&b.gain));
            seeds.push(guess);
        }
        let scored = |guess: Guess| {
            let size = guess.set.len();
            (
                guess.set,
                set_cost(size) + WEIGHT_COST * size as f64 - guess.gain,
            )
        };
        let mut seeds: Vec<(Set, f64)> = seeds.into_iter().map(scored).collect();
        seeds.sort_by(|a, b| a.1.total_cmp(&b.1));
        seeds.dedup_by(|a, b| a.0 == b.0);
        seeds
    }

    /// Drops the most negative weight until none is left.
    fn positive(&mut self, mut set: Set) -> Option<Guess> {
        loop {
            let guess = self.guess(set)?;
            let lowest =
                (0..guess.set.len()).min_by(|&a, &b| guess.weights[a].total_cmp(&guess.weights[b]));
            match lowest {
                Some(place) if guess.weights[place] <= 0.0 => set = without(&guess.set, place),
                _ => return Some(guess),
            }
        }
    }
}

pub(crate) fn with(set: &[usize], agent: usize) -> Set {
    let mut grown = Set::from(set);
    grown.insert(set.partition_point(|&member| member < agent), agent);
    grown
}

pub(crate) fn without(set: &[usize], place: usize) -> Set {
    let mut shrunk = Set::from(set);
    shrunk.remove(place);
    shrunk
}
