//! Tells a change of links from a departure from the law.
//!
//! After a switch an agent still obeys exactly, with the team's gain, its old steadiness and its old
//! place in the shape. Anything else that one agent does alone is a departure.

use serde::{Deserialize, Serialize};

use super::partition::{Partition, SHORTEST};
use crate::loose::Loose;
use crate::recording::Agent;
use crate::rivals::Rival;
use crate::spell::Spell;
use crate::tight::{Model, Pass, free_cost};

/// The nats by which another set must beat the old one to count as a change of links.
const REWIRED: f64 = 3.0;
/// Process noise counts as raised above this many times the old variance.
const RAISED: f64 = 4.0;
/// The ratios of one gain to another that count as no change.
const SAME_GAIN: std::ops::Range<f64> = 0.75..1.33;
/// The ratios to its old variance at which a sensor may have gone bad.
const GLITCHES: [f64; 7] = [1.0, 2.0, 4.0, 12.0, 40.0, 200.0, 2000.0];

/// How an agent left its law.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "kind")]
#[non_exhaustive]
pub enum Breach {
    /// It no longer responds to anybody.
    Unresponsive,
    /// It responds with another gain.
    Gain {
        /// The new total gain over the old.
        ratio: f64,
    },
    /// It keeps another place in the formation, or pushes one way.
    Displaced,
    /// Its steps have more noise in them.
    Jitter {
        /// The new standard deviation over the old.
        ratio: f64,
    },
    /// It follows others, but not as the team does.
    Rewired,
    /// It moves in a way that no law explains.
    Erratic,
}

/// What one agent's change at the start of a spell amounts to.
pub(super) struct Judge<'a> {
    pub partition: &'a Partition<'a>,
    /// The inertia of the team's loose model.
    pub lag: f64,
    /// The nats by which the old law must fail.
    pub price: f64,
}

impl Judge<'_> {
    /// How `spell` departs from the law of the earlier, lawful `base`, if it does. The moment
    /// is `shared` if others change at it too.
    pub fn breach(&self, base: &Spell, spell: &Spell, shared: bool) -> Option<Breach> {
        let (old, fit) = (base.exact()?, spell.tight.as_ref()?);
        let (new, prior) = (&fit.model, self.partition.prior);
        let cost = |model: &Model| {
            Pass::new(
                self.partition.scene,
                self.partition.agent,
                model,
                spell.range.clone(),
            )
            .cost()
        };
        let with_bad_sensor = |model: &Model| {
            GLITCHES
                .into_iter()
                .map(|ratio| {
                    cost(&Model {
                        sensor: ratio * old.model.sensor,
                        ..model.clone()
                    })
                })
                .fold(f64::INFINITY, f64::min)
        };
        let needed = cost(new) + self.price;
        let rewired = spell.is_lawful() && self.prefers_other(&fit.rivals, base.set());
        let old_law_holds = with_bad_sensor(&old.model) < needed;
        if !rewired && old_law_holds {
            return None;
        }
        // Among so many sets some other always mimics a push, so an agent that changes alone
        // has to rule out the old one.
        let rewired = rewired && (old_law_holds || shared || self.links_differ(base, spell));
        let alone = || {
            free_cost(
                self.partition.scene.recording,
                self.partition.agent,
                spell.range.clone(),
            ) < prior.evidence(&fit.rivals)
        };
        if spell.exact().map_or_else(alone, |_| spell.set().is_empty()) {
            return Some(Breach::Unresponsive);
        }
        let unsteady = new.process > RAISED * old.model.process
            && with_bad_sensor(&Model {
                process: RAISED * old.model.process,
                ..new.clone()
            }) > needed;
        if rewired && !unsteady {
            let best = &fit.rivals[0];
            let odd_gain = prior.is_maverick(best) && !prior.is_maverick(&old.rivals[0]);
            // A link that merely outlasts others keeps its weight.
            let reweighted =
                best.set
                    .iter()
                    .zip(&prior.weights(best))
                    .any(|(neighbour, weight)| {
                        let place = old.model.set.iter().position(|each| each == neighbour);
                        place.is_some_and(|place| {
                            !SAME_GAIN.contains(&(weight / old.model.weights[place]))
                        })
                    });
            // A lone change, or gains shared out anew, are lawful unless the agent leaves its place.
            let pushes = (reweighted || !shared) && prior.is_uniform() && !best.keeps_place;
            return (pushes || (odd_gain && (reweighted || !best.keeps_shape)))
                .then_some(Breach::Rewired);
        }
        let same = fit
            .rivals
            .iter()
            .find(|rival| rival.set.as_slice() == base.set());
        let ratio =
            same.map_or(new.total(), |rival| rival.weights.iter().sum()) / old.model.total();
        Some(match spell.exact() {
            None => Breach::Erratic,
            _ if unsteady => Breach::Jitter {
                ratio: (new.process / old.model.process).sqrt(),
            },
            _ if !SAME_GAIN.contains(&ratio) => Breach::Gain { ratio },
            _ => Breach::Displaced,
        })
    }

    /// Whether a lawful spell is long, or else leaves no doubt of links like the team's, with nobody
    /// out of sight.
    pub fn is_convincing(&self, spell: &Spell) -> bool {
        const SURE: f64 = 0.95;
        let (prior, rivals) = (self.partition.prior, spell.rivals());
        let in_sight = |agent: &Agent| spell.range.clone().all(|t| agent.track.is_known(t));
        spell.range.len() >= 3 * SHORTEST
            || (self.partition.scene.recording.agents.iter().all(in_sight)
                && prior.probabilities(rivals)[0] > SURE
                && !prior.is_maverick(&rivals[0])
                && !spell.is_strained(prior))
    }

    /// Whether no one set could serve both spells. A cut may also gain by fitting their noise.
    pub fn links_differ(&self, before: &Spell, after: &Spell) -> bool {
        let prior = self.partition.prior;
        let later: Vec<_> = after
            .rivals()
            .iter()
            .zip(prior.probabilities(after.rivals()))
            .collect();
        let both = |(rival, earlier): (&Rival, f64)| {
            let (_, later) = later.iter().find(|other| other.0.set == rival.set)?;
            Some(earlier * later * prior.set_cost(rival.set.len()).exp())
        };
        let earlier = before
            .rivals()
            .iter()
            .zip(prior.probabilities(before.rivals()));
        // The Bayes factor for one set against two.
        earlier.filter_map(both).sum::<f64>().ln() < -REWIRED
    }

    /// Whether some other set is clearly better than `old`, which costs nothing to name.
    fn prefers_other(&self, rivals: &[Rival], old: &[usize]) -> bool {
        let prior = self.partition.prior;
        let (best, kept) = (
            &rivals[0],
            rivals.iter().find(|rival| rival.set.as_slice() == old),
        );
        // A set that keeps the shape explains the change by itself, so it need only be the best.
        let lead = if best.keeps_shape {
            0.0
        } else {
            REWIRED + prior.set_cost(old.len())
        };
        best.set.as_slice() != old
            && kept.is_none_or(|kept| prior.score(best) + lead <= prior.score(kept))
    }

    /// Whether the agent clearly had other links in `early`, before it first obeyed exactly in `next`.
    pub fn began_otherwise(&self, early: &mut Spell, next: &Spell) -> bool {
        if early.range.len() < 3 * SHORTEST {
            return false;
        }
        if early.exact().is_none() {
            let mut members = next
                .tight
                .as_ref()
                .map(|fit| fit.model.candidates(&early.screened.shortlist))
                .unwrap_or_default();
            members.insert(
                members.partition_point(|&member| member < self.partition.agent),
                self.partition.agent,
            );
            let loose = Loose::new(self.partition.scene.recording, members, early.range.clone());
            early.screened = loose.screen(
                self.partition.agent,
                self.lag,
                self.partition.prior,
                next.set(),
            );
        }
        let score = |rival: &Rival| self.partition.prior.score(rival);
        let kept = early
            .rivals()
            .iter()
            .find(|rival| rival.set.as_slice() == next.set())
            .map_or(f64::INFINITY, score);
        early
            .rivals()
            .first()
            .is_some_and(|best| score(best) + 0.5 * self.price < kept)
    }
}
