//! Gives the links that the tight model left open a second hearing, under the joint one.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::Team;
use crate::LawFit;
use crate::joint::{Joint, Law};
use crate::law::Terms;
use crate::recording::Track;
use crate::rivals::{Prior, Rival};
use crate::spell::Spell;
use crate::tight::{SMALL_TEAM, Scene};

/// The largest team that is heard. The work grows with the fourth power of its size.
const LARGEST: usize = 64;
/// A team has settled if more than one follower in this many has open links.
const SETTLED: usize = 4;
/// The likeliest set is beyond doubt from this probability on.
const SURE: f64 = 0.999;
/// The tight model is as good where the neighbours' sensors give less than this share of the noise.
const INHERITED: f64 = 0.25;
/// The joint model takes a bridged sample for a reading, so it needs this share of real ones.
const SEEN: f64 = 0.95;

/// An agent, and the number of one of its spells.
type Place = (usize, usize);

impl Team<'_> {
    /// Prices the rivals of every open spell anew, if the team obeys the plain law. In a large and
    /// settled team, marks the links that cannot be heard as guesses.
    pub fn weigh_jointly(&mut self) {
        if self.fit != LawFit::Exact {
            return;
        }
        let is_crowded = self.is_crowded();
        let open = self.open_spells(is_crowded);
        for &(agent, at) in &open {
            self.spells[agent][at].is_guess = is_crowded;
        }
        if self.terms != Terms::default() || self.spells.len() > LARGEST {
            return;
        }
        // A gain that only the first hearing brings to light calls for other sets.
        let pair = |prior: &Prior| prior.link(2).filter(|_| prior.is_uniform());
        let before = pair(&self.prior);
        self.rehear(&open);
        if let Some((weight, _)) = pair(&self.prior)
            && before.is_none_or(|(mean, spread)| (weight - mean).abs() > 3.0 * spread)
        {
            self.rehear(&open);
        }
    }

    /// Whether the team has settled, and is too large for the tight model to have tried every agent.
    /// So many sets then fit that even a clear winner may only be the best of those tried.
    fn is_crowded(&self) -> bool {
        let followers = self
            .spells
            .iter()
            .flatten()
            .filter(|spell| spell.is_lawful());
        self.spells.len() > SMALL_TEAM
            && SETTLED * self.open_spells(false).len() > followers.count()
    }

    /// The spells in which errors in the neighbours' paths may have decided between sets.
    fn open_spells(&self, even_sure: bool) -> Vec<Place> {
        let scene = self.scene();
        let is_open = |&(agent, at): &Place| {
            let spell = &self.spells[agent][at];
            let is_sure = || {
                self.prior.probabilities(spell.rivals())[0] >= SURE && !spell.is_odd(&self.prior)
            };
            let fit = spell
                .exact()
                .filter(|_| spell.is_lawful() && spell.breach.is_none());
            fit.is_some_and(|fit| fit.model.inherited(&scene) > INHERITED * fit.model.process)
                && (even_sure || !is_sure())
        };
        let places = |agent: usize| (0..self.spells[agent].len()).map(move |at| (agent, at));
        (0..self.spells.len())
            .flat_map(places)
            .filter(is_open)
            .collect()
    }

    fn rehear(&mut self, open: &[Place]) {
        let mut by_range = BTreeMap::<(usize, usize), Vec<Place>>::new();
        for &(agent, at) in open {
            let Range { start, end } = self.spells[agent][at].range;
            by_range.entry((start, end)).or_default().push((agent, at));
        }
        let scene = self.scene();
        let hear = |((start, end), open)| self.hear(&scene, start..end, open);
        let verdicts: Vec<(Place, Vec<Rival>)> = by_range.into_par_iter().flat_map(hear).collect();
        if verdicts.is_empty() {
            return;
        }
        for ((agent, at), rivals) in verdicts {
            self.spells[agent][at].replace_rivals(rivals, &self.prior);
        }
        self.prior.keen = true;
        self.learn();
        self.visit(|tight, spell| {
            if let Some(fit) = &mut spell.tight {
                tight.prior.rank(&mut fit.rivals);
            }
        });
    }

    /// The new rivals of the `open` spells, which all last for `range`, if everybody was in sight.
    fn hear(
        &self,
        scene: &Scene,
        range: Range<usize>,
        open: Vec<Place>,
    ) -> Vec<(Place, Vec<Rival>)> {
        let tracks = || self.recording.agents.iter().map(|agent| &agent.track);
        let readings = |track: &Track| range.clone().filter(|&t| track.is_seen(t)).count();
        let is_sparse = |track| (readings(track) as f64) < SEEN * range.len() as f64;
        // A reading that is lost at either end leaves a gap that cannot be bridged.
        let is_whole = |t: &usize| tracks().all(|track| track.is_known(*t));
        let first = range.clone().find(is_whole).unwrap_or(range.end);
        let whole = first..range.clone().rfind(is_whole).map_or(first, |last| last + 1);
        if tracks().any(is_sparse)
            || 2 * whole.len() < range.len()
            || !whole.clone().all(|t| is_whole(&t))
        {
            return Vec::new();
        }
        let law = |agent: usize| Some((agent, self.law_over(agent, &range)?));
        let laws = (0..self.spells.len()).filter_map(law).collect();
        let joint = Joint::new(scene, &self.prior, whole, range.start, laws);
        let judge = |(agent, at): Place| {
            let known = self.spells[agent][at].rivals();
            Some(((agent, at), joint.rivals(agent, known)?))
        };
        open.into_par_iter().filter_map(judge).collect()
    }

    /// The likeliest law of `agent`, if it obeys one plainly throughout `range`.
    fn law_over(&self, agent: usize, range: &Range<usize>) -> Option<Law> {
        let covers =
            |spell: &&Spell| spell.range.start <= range.start && range.end <= spell.range.end;
        let spell = self.spells[agent].iter().find(covers)?;
        let is_plain = spell.is_lawful() && !spell.lags() && spell.breach.is_none();
        let fit = spell
            .exact()
            .filter(|fit| is_plain && fit.model.push.is_none())?;
        Some(Law {
            set: fit.rivals[0].set.clone(),
            weights: self.prior.weights(&fit.rivals[0]),
            sensor: self.recording.agents[agent].noise,
            process: fit.model.process,
            seam: DVec3::ZERO,
        })
    }
}
