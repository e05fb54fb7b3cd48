//! One agent over a stretch in which its law does not change.

use std::ops::Range;

use formation_sim::Trajectory;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::LawFit;
use crate::changes::Breach;
use crate::rivals::Rival;
use crate::team::Team;
use crate::tight::Scene;

/// Sets less likely than this are left out.
pub(super) const NEGLIGIBLE: f64 = 1e-4;
/// Where no known law fits, the chance that the best of them names the right neighbours anyway.
/// It is about the share of confident links that are right in simulated teams under other laws.
/// Links that look like stand-ins, and guesses, get no more.
const TRUST_WITHOUT_LAW: f64 = 0.7;

/// One agent over a stretch in which its law does not change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spell {
    /// When it began, in seconds.
    pub start: f64,
    /// The standard error of `start`, in seconds; 0 for the first spell.
    pub uncertainty: f64,
    /// The samples from which its steps start.
    pub samples: Range<usize>,
    /// The sets of agents that it may follow, likeliest first. During a departure they are those
    /// from before it, unless the agent responds to nobody.
    pub rivals: Vec<Neighbours>,
    /// How closely the law holds.
    pub quality: Quality,
    /// The share of its motion that the likeliest set explains, from 0 to 1.
    pub explained: f64,
    /// The standard deviation, per axis, of the part of a step that the law does not explain.
    pub process_noise: f64,
    /// The constant term of its law, as a velocity with one entry per axis.
    pub bias: Vec<f64>,
    /// Set if it left the law of the spell before, other than by a change of links.
    pub departure: Option<Departure>,
}

/// An agent stopped obeying the law that it had obeyed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Departure {
    /// In what way.
    pub breach: Breach,
    /// The probability that there was a change at all.
    pub probability: f64,
}

/// One account of whom an agent follows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Neighbours {
    /// The agents, ascending. Empty for "nobody".
    pub follows: Vec<usize>,
    /// The gain per second towards each.
    pub weights: Vec<f64>,
    /// The probability that it follows exactly these.
    pub probability: f64,
}

/// How closely a law holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// It leaves only white noise, as a robot's controller does.
    Exact,
    /// It leaves some structure, as a driver or a leader's own plan does.
    Rough,
    /// The agent was seen too little to fit any.
    Unobserved,
}

impl Neighbours {
    pub(super) fn nobody(probability: f64) -> Self {
        Self {
            follows: Vec::new(),
            weights: Vec::new(),
            probability,
        }
    }
}

impl Spell {
    /// The probability that the agent follows nobody.
    pub fn alone(&self) -> f64 {
        let nobody = self.rivals.iter().filter(|rival| rival.follows.is_empty());
        nobody.fold(0.0, |sum, rival| sum + rival.probability)
    }

    /// The probability that the agent follows `other`.
    pub fn probability_of_following(&self, other: usize) -> f64 {
        let with = self
            .rivals
            .iter()
            .filter(|rival| rival.follows.contains(&other));
        with.fold(0.0, |sum, rival| sum + rival.probability)
            .min(1.0)
    }

    /// The agents that it follows more likely than not, ascending, each with its expected gain.
    pub fn links(&self) -> Vec<(usize, f64)> {
        let mut sums = std::collections::BTreeMap::<usize, (f64, f64)>::new();
        for rival in &self.rivals {
            for (&other, weight) in rival.follows.iter().zip(&rival.weights) {
                let sum = sums.entry(other).or_default();
                *sum = (
                    sum.0 + rival.probability,
                    sum.1 + rival.probability * weight,
                );
            }
        }
        sums.into_iter()
            .filter(|(_, sum)| sum.0 > 0.5)
            .map(|(other, sum)| (other, sum.1 / sum.0))
            .collect()
    }

    /// Describes `spell`, whose links are those of `lawful`: itself, or the one that it departs from.
    pub(super) fn of(
        team: &Team,
        scene: &Scene,
        trajectory: &Trajectory,
        agent: usize,
        spell: &crate::spell::Spell,
        lawful: &crate::spell::Spell,
    ) -> Self {
        let (recording, period) = (team.recording, trajectory.period());
        let trust = if team.fit == LawFit::Unknown
            || lawful.is_guess
            || team.has_stand_ins(agent, lawful)
        {
            TRUST_WITHOUT_LAW
        } else {
            1.0
        };
        let neighbours = |(rival, probability): (&Rival, f64)| {
            let weights = team.prior.weights(rival);
            let per_second = team.terms.controller_gain(weights.iter().sum()) / period;
            Neighbours {
                follows: rival.set.to_vec(),
                weights: weights.iter().map(|weight| weight * per_second).collect(),
                probability: trust * probability.min(1.0),
            }
        };
        let all = lawful
            .rivals()
            .iter()
            .zip(team.prior.probabilities(lawful.rivals()));
        let mut rivals: Vec<Neighbours> = all
            .filter(|(rival, probability)| *probability >= NEGLIGIBLE || rival.set.is_empty())
            .map(neighbours)
            .collect();
        rivals.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        if spell.breach == Some(Breach::Unresponsive) {
            rivals = vec![Neighbours::nobody(1.0)];
        }
        let mut model = lawful.model(scene, &team.prior, agent);
        // The offset goes with the likeliest set, which need not be the one that was filtered.
        let likeliest = rivals.first().filter(|best| !best.follows.is_empty());
        let is_likeliest =
            |rival: &&Rival| likeliest.is_some_and(|best| best.follows == rival.set[..]);
        if let Some(rival) = lawful.rivals().iter().find(is_likeliest)
            && rival.set != model.set
        {
            (model.set, model.weights) = (rival.set.clone(), team.prior.weights(rival));
            model.offset = model.balance(scene, agent, lawful.range.clone()).offset;
        }
        let balance = model.balance(scene, agent, spell.range.clone());
        let (quality, unexplained) = match spell.exact() {
            Some(_) if spell.breach.is_none() => (Quality::Exact, model.process),
            _ if rivals.is_empty() => (Quality::Unobserved, balance.variance),
            _ => (Quality::Rough, balance.variance),
        };
        let aside = |(&neighbour, &weight): (&usize, &f64)| {
            weight * (recording.agents[agent].aside - recording.agents[neighbour].aside)
        };
        let bias = recording.frame.restore(model.offset)
            + model
                .set
                .iter()
                .zip(&model.weights)
                .map(aside)
                .sum::<DVec3>();
        let (start, last) = (spell.range.start, spell.range.end == recording.samples);
        // The price of a cut is set so that even odds after paying it are 100 to 1 before.
        let probability = 1.0 / (1.0 + 0.1 * (-spell.margin.max(0.0)).exp());
        Self {
            start: trajectory.time(start),
            uncertainty: if start == 0 {
                0.0
            } else {
                spell.spread.max(ROUNDING) * period
            },
            samples: start..spell.range.end - usize::from(!last),
            rivals,
            quality,
            explained: if model.set.is_empty() {
                0.0
            } else {
                (1.0 - unexplained / balance.motion).max(0.0)
            },
            process_noise: unexplained.sqrt() * recording.frame.unit,
            bias: (bias * team.terms.controller_gain(model.total()) / period).to_array()
                [..trajectory.axes()]
                .to_vec(),
            departure: spell.breach.map(|breach| Departure {
                breach,
                probability,
            }),
        }
    }
}

/// No moment is known to better than half a sample.
const ROUNDING: f64 = 0.5;
