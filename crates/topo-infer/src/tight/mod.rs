//! The tight model: the law holds exactly, but for white noise in the motion and in the sensor.
//!
//! Where that is true it gives the likelihood itself, and so the sharpest honest probabilities.
//! It works in the time domain, so it takes gaps and nonlinear terms as they come.

mod design;
mod filter;
mod free;
mod misfit;
mod model;
mod offsets;
mod polish;
mod response;
mod row;
mod scene;
#[cfg(test)]
mod tests;

use std::ops::Range;

use glam::DVec3;

pub(crate) use design::Design;
pub(crate) use filter::Pass;
pub(crate) use free::free_cost;
pub(crate) use misfit::Misfit;
pub(crate) use model::Model;
pub(crate) use offsets::Offsets;
pub(crate) use scene::Scene;

use crate::loose::LEAST_EQUATIONS;
use crate::recording::NOISE_FLOOR;
use crate::rivals::{Effort, MOST_NEIGHBOURS, Prior, Rival, search};
use design::Digest;
use row::{Row, RowTerms};

/// The extra discount on costs when all the noise is inherited. It is the least at which sure edges
/// are as often right as they claim, in simulated teams that have already settled.
const INHERITED_TEMPERATURE: f64 = 3.5;
/// With no more agents than this, screening the candidates would save nothing.
pub(crate) const SMALL_TEAM: usize = 12;
/// How many of the best screened sets make up a shortlist, besides the support.
const SHORTLISTED_SEEDS: usize = 8;
/// In fewer samples than this, a filter with more than that gain is checked against smoothness alone.
const BRIEF: usize = 256;
const SMOOTH_GAIN: f64 = 0.9;
const SHORTLISTED_SUPPORT: usize = 12;
const MOST_SEARCHES: usize = 4;
const EFFORT: Effort = Effort {
    expansions: 16,
    most_fits: 24,
    least_fits: 0,
    support: MOST_NEIGHBOURS,
};
/// Residuals as surprising as this draw in every candidate, and rank none. A glance then shows
/// whether some other set would do better.
const HOPELESS: f64 = 40.0;
const GLANCE: Effort = Effort {
    expansions: 1,
    most_fits: 4,
    least_fits: 0,
    support: 8,
};

/// A model fitted to one agent over one range.
#[derive(Debug, Clone)]
pub(crate) struct Fit {
    pub model: Model,
    /// Best first.
    pub rivals: Vec<Rival>,
    pub misfit: Misfit,
    /// The agent's filtered path over the range.
    pub path: Vec<DVec3>,
}

impl Fit {
    /// Whether the law is far from holding.
    pub fn is_hopeless(&self) -> bool {
        self.misfit.surprise > HOPELESS
    }

    /// Whether the law and two white noises account for everything.
    pub fn is_exact(&self) -> bool {
        /// White noise reaches this in about one pass of 100,000.
        const SURPRISING: f64 = 12.0;
        self.misfit.surprise < SURPRISING
    }
}

/// The tight model of one agent over one range of samples.
pub(crate) struct Tight<'a> {
    pub scene: &'a Scene<'a>,
    pub prior: &'a Prior,
    pub agent: usize,
    pub range: Range<usize>,
}

impl Tight<'_> {
    /// Improves `model` by turns of polishing and of searching among the `shortlist`.
    pub fn fit(&self, mut model: Model, shortlist: &[usize]) -> Option<Fit> {
        let candidates = model.candidates(shortlist);
        for searches in 1.. {
            let (pass, _) = self.polish(&mut model)?;
            let digest = Digest::new(self.scene, &model, &pass, candidates.clone());
            let (row, variance) = self.tempered_row(&digest, &model, &pass)?;
            let places = digest.places(&model.set);
            let misfit = Misfit::of(&pass, digest.axes, variance);
            let hopeless = misfit.surprise > HOPELESS;
            let effort = if hopeless { GLANCE } else { EFFORT };
            let found = search(&row, self.prior, variance, &places, effort)?;
            let best = &found.rivals[0];
            if best.set == places || searches == MOST_SEARCHES || (hopeless && searches > 1) {
                // Costs were drawn towards this model's. Towards the closest fit's instead, they do
                // not depend on where the search began, and compare with those of other ranges.
                let misses =
                    |rival: &Rival| row.cost(row.energy(&rival.set, &self.prior.weights(rival)));
                let closest = found
                    .rivals
                    .iter()
                    .take(SHORTLISTED_SEEDS)
                    .map(misses)
                    .fold(row.terms.reference, f64::min);
                let shift = (closest - row.terms.reference) * (1.0 - row.terms.temperature.recip());
                let rivals = found
                    .rivals
                    .into_iter()
                    .map(|rival| rival.charged(shift).among(&candidates));
                return Some(self.judged(model, rivals.collect(), pass, misfit));
            }
            self.adopt(&mut model, &digest, &row, best, 0.0);
        }
        None
    }

    /// The rivals from the `shortlist`, with `known` among them, on the steps that `model` can see.
    pub fn rivals(
        &self,
        mut model: Model,
        shortlist: &[usize],
        known: &[usize],
    ) -> Option<Vec<Rival>> {
        let (pass, _) = self.polish(&mut model)?;
        let digest = Digest::new(self.scene, &model, &pass, model.candidates(shortlist));
        let (row, variance) = self.tempered_row(&digest, &model, &pass)?;
        let found = search(&row, self.prior, variance, &digest.places(known), EFFORT)?;
        let rivals = found.rivals.into_iter();
        Some(
            rivals
                .map(|rival| rival.among(&digest.candidates))
                .collect(),
        )
    }

    /// Polishes `model` with its set fixed, which is enough to filter the agent's path.
    pub fn sketch(&self, mut model: Model) -> Option<Fit> {
        let (pass, rival) = self.polished(&mut model)?;
        let (rival, variance) = (rival.among(&model.set), pass.energy / pass.count);
        let least = NOISE_FLOOR / model.steady_state(self.scene).1;
        let misfit = Misfit::of(&pass, self.scene.recording.axes(), variance.max(least));
        Some(self.judged(model, vec![rival], pass, misfit))
    }

    fn judged(&self, model: Model, rivals: Vec<Rival>, pass: Pass, mut misfit: Misfit) -> Fit {
        let recording = self.scene.recording;
        // Over a short stretch a few links mimic any smooth path, and the tests have little power.
        if self.range.len() < BRIEF && model.steady_state(self.scene).0 > SMOOTH_GAIN {
            let free = free_cost(recording, self.agent, self.range.clone());
            misfit.surprise = misfit.surprise.max(rivals[0].vague_cost - free);
        }
        Fit {
            model,
            rivals,
            misfit,
            path: pass.path,
        }
    }

    /// The model takes the neighbours' paths as true. Where their errors are most of the noise in
    /// the agent's steps, they move costs by more than chance would, and costs are discounted.
    pub fn temperature(&self, model: &Model) -> f64 {
        1.0 + INHERITED_TEMPERATURE * (model.inherited(self.scene) / model.process).min(1.0)
    }

    /// The cost of the likeliest set of `fit`.
    pub fn score(&self, fit: &Fit) -> f64 {
        self.prior.score(&fit.rivals[0])
    }

    pub fn is_small_team(&self) -> bool {
        self.scene.paths.len() <= SMALL_TEAM
    }

    /// The agents, out of the whole team, that might explain the agent better than `model`.
    pub fn shortlist(&self, model: &Model) -> Vec<usize> {
        let everyone: Vec<usize> = (0..self.scene.paths.len())
            .filter(|&other| other != self.agent)
            .collect();
        if self.is_small_team() {
            return everyone;
        }
        let pass = Pass::new(self.scene, self.agent, model, self.range.clone());
        let mut design = Design::new(self.scene, model, &pass, &everyone);
        let mut regression = design.regression();
        let support = regression.support(SHORTLISTED_SUPPORT);
        let mut places = support.set.to_vec();
        let seeds = regression.seeds(support, |size| self.prior.set_cost(size));
        places.extend(
            seeds
                .into_iter()
                .take(SHORTLISTED_SEEDS)
                .flat_map(|seed| seed.0),
        );
        places.into_iter().map(|place| everyone[place]).collect()
    }

    /// A row to search in, and the variance that `model` leaves in it.
    fn tempered_row<'d>(
        &self,
        digest: &'d Digest,
        model: &Model,
        pass: &Pass,
    ) -> Option<(Row<'d>, f64)> {
        let mut row = self.row(digest, model, pass)?;
        let variance = row.variance(&digest.places(&model.set), &model.weights);
        row.terms.temperature = self.temperature(model);
        row.terms.reference = row.cost(pass.energy);
        Some((row, variance))
    }

    fn row<'d>(&self, digest: &'d Digest, model: &Model, pass: &Pass) -> Option<Row<'d>> {
        // Under a trial law that is unstable, the filter and then the noises overflow.
        let (gain, unit) = model.steady_state(self.scene);
        let is_sound = (pass.cost() + gain + unit).is_finite();
        if !is_sound || pass.count < (LEAST_EQUATIONS * digest.axes) as f64 {
            return None;
        }
        let terms = RowTerms {
            count: pass.count,
            volume: pass.volume,
            least_variance: NOISE_FLOOR / unit,
            drift: self.scene.recording.agents[self.agent].motion,
            unit,
            total: model.total(),
            noise_ratio: model.sensor / model.process,
            temperature: 1.0,
            reference: 0.0,
        };
        let mut row = Row::new(digest, terms)?;
        row.offsets.places = self
            .scene
            .places(self.agent, &digest.candidates, self.range.start);
        Some(row)
    }
}
