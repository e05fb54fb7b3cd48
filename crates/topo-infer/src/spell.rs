//! One agent over a range of samples in which its law does not change.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::changes::Breach;
use crate::loose::Screened;
use crate::rivals::{Prior, Rival, Set};
use crate::tight::{Fit, Model, Scene};

#[derive(Debug, Clone, Default)]
pub(crate) struct Spell {
    /// Neighbouring spells share one sample, so that every step lies in one of them.
    pub range: Range<usize>,
    pub screened: Screened,
    pub tight: Option<Fit>,
    /// The nats that the cut at its start gains.
    pub gain: f64,
    /// The nats by which that cut, with any others at the same moment, beat its price.
    pub margin: f64,
    /// How it departs from the law of the last lawful spell, if it does.
    pub breach: Option<Breach>,
    /// How uncertain its start is, in samples.
    pub spread: f64,
    /// Many sets fit it, and not all were tried.
    pub is_guess: bool,
    /// The sets that are likelier than the readings say, and by how many nats.
    pub favourites: BTreeMap<Set, f64>,
}

impl Spell {
    pub fn over(range: Range<usize>) -> Self {
        Self {
            range,
            ..Self::default()
        }
    }

    /// The tight fit, if it leaves only noise.
    pub fn exact(&self) -> Option<&Fit> {
        self.tight.as_ref().filter(|fit| fit.is_exact())
    }

    /// Whether the agent follows somebody exactly.
    pub fn is_lawful(&self) -> bool {
        self.exact().is_some() && !self.set().is_empty()
    }

    /// Whether its exact law needs a lag of the agent's own.
    pub fn lags(&self) -> bool {
        self.exact().is_some_and(|fit| fit.model.lag > 0.0)
    }

    /// Whether the agent keeps its place in the shape that the team had at first.
    pub fn keeps_shape(&self) -> bool {
        self.exact().is_some_and(|fit| fit.rivals[0].keeps_shape)
    }

    /// Makes each of `favourites` likelier by its nats in the tight fit.
    pub fn favour(&mut self, favourites: BTreeMap<Set, f64>, prior: &Prior) {
        self.favourites = favourites;
        if let Some(Fit { rivals, .. }) = &mut self.tight {
            *rivals = favoured(std::mem::take(rivals), &self.favourites);
            prior.rank(rivals);
        }
    }

    /// Puts `followers`, from a full search, in place of the tight fit's rivals. The best of them is
    /// as likely against following nobody as the old best was.
    pub fn replace_rivals(&mut self, followers: Vec<Rival>, prior: &Prior) {
        self.is_guess = false;
        if let Some(Fit { rivals, .. }) = &mut self.tight {
            let followers = favoured(followers, &self.favourites);
            let best = followers
                .iter()
                .map(|rival| prior.score(rival))
                .fold(f64::INFINITY, f64::min);
            let shift = prior.score(&rivals[0]) - best;
            rivals.retain(|rival| rival.set.is_empty());
            rivals.splice(..0, followers.into_iter().map(|rival| rival.charged(shift)));
        }
    }

    /// Rules out every neighbour.
    pub fn follow_nobody(&mut self) {
        self.tight = None;
        self.screened.rivals.retain(|rival| rival.set.is_empty());
    }

    pub fn is_ruled_alone(&self) -> bool {
        self.tight.is_none() && matches!(&self.screened.rivals[..], [only] if only.set.is_empty())
    }

    /// Lets this spell's fit stand for an adjacent one's samples too.
    pub fn extend_over(&mut self, other: &Self) {
        self.range = self.range.start.min(other.range.start)..self.range.end.max(other.range.end);
    }

    /// The rivals of whichever model applies, best first. None if the agent was hardly seen.
    pub fn rivals(&self) -> &[Rival] {
        self.exact()
            .map_or(&self.screened.rivals, |fit| &fit.rivals)
    }

    /// The likeliest neighbours.
    pub fn set(&self) -> &[usize] {
        self.rivals().first().map_or(&[], |rival| &rival.set)
    }

    /// Whether the agent follows somebody, under a law that leaves structure in its residuals or
    /// needs scraps of many links. A wrong law is often patched up with those.
    pub fn is_strained(&self, prior: &Prior) -> bool {
        const SCRAP: f64 = 0.3;
        let Some(best) = self.rivals().first().filter(|best| !best.set.is_empty()) else {
            return false;
        };
        let weights = prior.weights(best);
        let strongest = weights.iter().copied().fold(0.0, f64::max);
        self.exact().is_none() || weights.iter().any(|&weight| weight < SCRAP * strongest)
    }

    /// Whether its law is strained, or its gain is not the team's.
    pub fn is_odd(&self, prior: &Prior) -> bool {
        let is_maverick = |best| prior.is_maverick(best);
        self.is_strained(prior) || self.rivals().first().is_some_and(is_maverick)
    }

    /// The exact model, or else a rough one with the likeliest weights.
    pub fn model(&self, scene: &Scene, prior: &Prior, agent: usize) -> Model {
        if let Some(fit) = self.exact() {
            return fit.model.clone();
        }
        let weights = self
            .rivals()
            .first()
            .map(|rival| prior.weights(rival))
            .unwrap_or_default();
        Model::rough(scene, agent, self.range.clone(), self.set().into(), weights)
    }
}

/// The `rivals` with the bonuses of the `favourites`.
fn favoured(rivals: Vec<Rival>, favourites: &BTreeMap<Set, f64>) -> Vec<Rival> {
    let with_bonus = |rival: Rival| match favourites.get(&rival.set) {
        Some(nats) => rival.charged(-nats),
        None => rival,
    };
    rivals.into_iter().map(with_bonus).collect()
}
