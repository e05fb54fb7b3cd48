//! The model of one agent.

use std::ops::Range;

use formation_sim::Trajectory;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::rivals::Rival;
use crate::team::Team;
use crate::tight::Scene;

/// Sets less likely than this are left out of a spell.
const NEGLIGIBLE: f64 = 1e-4;

/// What the estimator found for one agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AgentFit {
    /// The stretches in which its law does not change, in order. They cover the recording.
    pub spells: Vec<Spell>,
    /// The standard deviation of its sensor's noise on each axis.
    pub noise: f64,
    /// How many of its readings were discarded as wild.
    pub wild_readings: usize,
    /// It seems to follow nobody, but moves rigidly with others or stands still with them all. Then
    /// no law is put to the test, and following cannot be told from leading.
    pub rigid: bool,
}

/// One agent over a stretch in which its law does not change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spell {
    /// The samples from which its steps start.
    pub samples: Range<usize>,
    /// The sets of agents that it may follow, likeliest first.
    pub rivals: Vec<Neighbours>,
    /// How closely the law holds.
    pub quality: Quality,
    /// The share of its motion that the likeliest set explains, from 0 to 1.
    pub explained: f64,
    /// The standard deviation, per axis, of the part of a step that the law does not explain.
    pub process_noise: f64,
    /// The constant term of its law, as a velocity with one entry per axis.
    pub bias: Vec<f64>,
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

impl Spell {
    /// The probability that the agent follows nobody.
    pub fn alone(&self) -> f64 {
        self.rivals
            .iter()
            .filter(|rival| rival.follows.is_empty())
            .fold(0.0, |sum, rival| sum + rival.probability)
    }

    fn of(
        team: &Team,
        scene: &Scene,
        trajectory: &Trajectory,
        agent: usize,
        spell: &crate::spell::Spell,
    ) -> Self {
        let (recording, period) = (team.recording, trajectory.period());
        let likely = spell
            .rivals()
            .iter()
            .zip(team.prior.probabilities(spell.rivals()))
            .filter(|(rival, probability)| *probability >= NEGLIGIBLE || rival.set.is_empty());
        let neighbours = |(rival, probability): (&Rival, f64)| {
            let weights = team.prior.weights(rival);
            let per_second = team.terms.controller_gain(weights.iter().sum()) / period;
            Neighbours {
                follows: rival.set.to_vec(),
                weights: weights.iter().map(|weight| weight * per_second).collect(),
                probability: probability.min(1.0),
            }
        };
        let mut rivals: Vec<Neighbours> = likely.map(neighbours).collect();
        rivals.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        let model = spell.model(scene, &team.prior, agent);
        let balance = model.balance(scene, agent, spell.range.clone());
        let (quality, unexplained) = match spell.exact() {
            Some(_) => (Quality::Exact, model.process),
            None if rivals.is_empty() => (Quality::Unobserved, balance.variance),
            None => (Quality::Rough, balance.variance),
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
        let last = spell.range.end == recording.samples;
        Self {
            samples: spell.range.start..spell.range.end - usize::from(!last),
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
        }
    }
}

impl AgentFit {
    pub(super) fn of(team: &Team, scene: &Scene, trajectory: &Trajectory, agent: usize) -> Self {
        let (recording, spells) = (team.recording, &team.spells[agent]);
        // An exact fit tells the sensor's noise from the motion's, which differencing cannot.
        let longest = spells
            .iter()
            .max_by_key(|spell| spell.range.len())
            .and_then(|spell| spell.exact());
        let noise = longest.map_or(recording.agents[agent].noise, |fit| fit.model.sensor);
        Self {
            spells: spells
                .iter()
                .map(|spell| Spell::of(team, scene, trajectory, agent, spell))
                .collect(),
            noise: noise.sqrt() * recording.frame.unit,
            wild_readings: recording.agents[agent].wild,
            rigid: false,
        }
        .unless_rigid(|| recording.is_rigid(agent))
    }

    fn unless_rigid(mut self, is_rigid: impl FnOnce() -> bool) -> Self {
        self.rigid = self.spells.iter().all(|spell| spell.alone() > NEGLIGIBLE) && is_rigid();
        if self.rigid {
            for spell in &mut self.spells {
                spell.rivals = vec![Neighbours {
                    follows: Vec::new(),
                    weights: Vec::new(),
                    probability: 1.0,
                }];
            }
        }
        self
    }

    /// The spell in force at `sample`.
    pub fn spell_at(&self, sample: usize) -> Option<&Spell> {
        self.spells
            .iter()
            .find(|spell| spell.samples.contains(&sample))
    }
}
