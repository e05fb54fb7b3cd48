//! One agent over a range of samples in which its law does not change.

use std::ops::Range;

use crate::loose::Screened;
use crate::rivals::{Prior, Rival};
use crate::tight::{Fit, Model, Scene};

#[derive(Debug, Clone, Default)]
pub(crate) struct Spell {
    /// Neighbouring spells share one sample, so that every step lies in one of them.
    pub range: Range<usize>,
    pub screened: Screened,
    pub tight: Option<Fit>,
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
