//! Finds and fits the sets that compete for one agent.
//!
//! Where the team has settled, most pairs fit as well as the true set, and only the shared gain
//! tells them apart. So a search by likelihood would be blind, and all small sets are screened.

use std::collections::{BTreeMap, BTreeSet};

use super::Law;
use super::row::Row;
use crate::dense::Vector;
use crate::rivals::{Bowl, Prior, Rival, Set, with, without};
use crate::tight::Offsets;

/// Every set up to this size is screened.
const SWEPT: usize = 3;
/// The most sets from one screen that are fitted, and the nats by which they may trail the best.
const FITTED: (usize, f64) = (24, 15.0);
const MOST_ITERATIONS: usize = 12;
/// A fit has converged once a step gains less than so many nats.
const CONVERGED: f64 = 0.05;

/// A set with its predicted score and weights.
type Screened = (f64, Set, Vector);

pub(super) struct Contest {
    pub row: Row,
    /// Where the team's shape is known, with the variance of an offset's error.
    pub offsets: Option<(Offsets, f64)>,
}

impl Contest {
    /// `law` with its numbers improved, and its set as a rival. A set that trails `limit` by more
    /// than it is still gaining is given up.
    pub fn fit(&self, prior: &Prior, mut law: Law, limit: f64) -> Option<(Rival, Law)> {
        let (set, mut last) = (law.set.clone(), f64::INFINITY);
        for _ in 0..MOST_ITERATIONS {
            let rival = self.rival(set.clone(), self.row.bowl(&mut law, &set))?;
            let score = prior.score(&rival);
            let change = (std::mem::replace(&mut last, score) - score).abs();
            let before = std::mem::replace(&mut law.weights, prior.weights(&rival));
            let step = (rival.bowl.at(&before) - rival.bowl.at(&law.weights)).abs();
            if step < CONVERGED {
                return score.is_finite().then_some((rival, law));
            }
            // An agent that overshoots by more than its gap would swing ever wider.
            let is_stable = law.weights.iter().sum::<f64>() < 2.0;
            if !is_stable || score - 2.0 * change > limit {
                break;
            }
        }
        None
    }

    /// The rivals of `law`, with the `known` sets among those screened.
    pub fn rivals(&self, prior: &Prior, law: Law, known: &[Set]) -> Option<Vec<Rival>> {
        let (first, law) = self.fit(prior, law, f64::INFINITY)?;
        let limit = prior.score(&first) + FITTED.1;
        let (mut nearby, mut starts) = (self.moves(&law.set), BTreeMap::new());
        nearby.extend(known.iter().cloned());
        let mut sets = vec![Set::new()];
        for size in 1..=SWEPT {
            sets = sets.iter().flat_map(|set| self.extended(set)).collect();
            starts.extend(best(
                self.screen_at_shared_gain(prior, &law, size, &sets),
                limit,
            ));
            // With no gain to go by, any set may be the one.
            if !prior.is_uniform() {
                nearby.extend(sets.iter().cloned());
            }
        }
        starts.extend(best(self.screen_near(prior, &law, nearby), limit));
        // A lone link with a gain of its own may be far from either screen.
        for lone in self.extended(&Set::new()) {
            let total = law.weights.iter().sum();
            starts.entry(lone).or_insert([total].into());
        }
        starts.remove(&law.set);
        let start = |(set, weights)| Law {
            set,
            weights,
            ..law
        };
        let fit = |start: Law| Some(self.fit(prior, start, limit)?.0);
        let others = starts.into_iter().map(start).filter_map(fit);
        Some(others.chain([first]).collect())
    }

    /// Screens `sets`, which are of one `size`, with their links at the team's gain.
    fn screen_at_shared_gain(
        &self,
        prior: &Prior,
        law: &Law,
        size: usize,
        sets: &[Set],
    ) -> Vec<Screened> {
        let Some((mean, spread)) = prior.link(size) else {
            return Vec::new();
        };
        let scale = mean * size as f64 / law.weights.iter().sum::<f64>();
        let whole = self.row.least_squares(&Law {
            weights: law.weights.iter().map(|weight| scale * weight).collect(),
            ..law.clone()
        });
        let screen = |set: &Set| {
            let mut weights = Vector::new();
            let keep = |likeliest: &[f64]| weights.extend(likeliest);
            let cost = whole.within(set).under_shared_gain(mean, spread, keep)?;
            Some((cost + prior.set_cost(size), set.clone(), weights))
        };
        sets.iter().filter_map(screen).collect()
    }

    /// Screens `sets` with any weights, by the cost near `law`.
    fn screen_near(&self, prior: &Prior, law: &Law, sets: BTreeSet<Set>) -> Vec<Screened> {
        let everyone: Vec<usize> = (0..self.row.anchorage.len()).collect();
        let whole = self.row.bowl(&mut law.clone(), &everyone).centred();
        let screen = |set: Set| {
            let each = law.weights.iter().sum::<f64>() / set.len() as f64;
            let start: Vector = smallvec::from_elem(each, set.len());
            let rival = Rival::new(set.clone(), whole.within(&set), &start)?;
            Some((prior.score(&rival), set, prior.weights(&rival)))
        };
        sets.into_iter().filter_map(screen).collect()
    }

    fn rival(&self, set: Set, bowl: Bowl) -> Option<Rival> {
        let start = bowl.anchor.clone();
        let rival = Rival::new(set, bowl, &start)?;
        let Some((offsets, error)) = &self.offsets else {
            return Some(rival);
        };
        let total: f64 = rival.weights.iter().sum();
        Some(offsets.priced(rival, error * total * total, self.row.sensor))
    }

    /// `set` with each candidate that comes after all of its own.
    fn extended(&self, set: &Set) -> impl Iterator<Item = Set> {
        let later = set.last().map_or(0, |last| last + 1)..self.row.anchorage.len();
        later
            .filter(|&other| other != self.row.judged)
            .map(|other| with(set, other))
    }

    /// The sets that adding, dropping or swapping one neighbour makes of `set`.
    fn moves(&self, set: &Set) -> BTreeSet<Set> {
        let smaller = (0..set.len()).map(|place| without(set, place));
        let mut sets = BTreeSet::new();
        for base in smaller.chain([set.clone()]) {
            let is_new = |other: &usize| *other != self.row.judged && !base.contains(other);
            let others = (0..self.row.anchorage.len()).filter(is_new);
            sets.extend(others.map(|other| with(&base, other)));
            sets.extend((!base.is_empty()).then_some(base));
        }
        sets
    }
}

/// The sets that are worth a fit, with the weights to start it from.
fn best(mut screened: Vec<Screened>, limit: f64) -> impl Iterator<Item = (Set, Vector)> {
    screened.retain(|each| each.0 < limit);
    screened.sort_by(|a, b| a.0.total_cmp(&b.0));
    let start = |(_, set, weights)| (set, weights);
    screened.into_iter().take(FITTED.0).map(start)
}
