//! The signs that no known law fits a team, although something could be fitted to it.

use super::Team;
use crate::LawFit;
use crate::numeric::median;
use crate::spell::Spell;

/// Under the right law the typical agent's surprise is below 1.
const UNEASY: f64 = 2.5;
/// Agents keep company if their distance varies by less than this share of how far they roam.
const COMPANY: f64 = 0.15;
/// A rough law explains at least this share of the motion. For drivers it is about 0.9.
const TRACE: f64 = 0.1;
/// An agent was long out of sight if it missed more than one sample in this many.
const AWAY: usize = 4;

impl Team<'_> {
    /// Whether the links of `agent` in `spell` look like stand-ins: for an agent that was out of
    /// sight, or for a better sensor, which a neighbour is that never moves relative to it.
    pub fn has_stand_ins(&self, agent: usize, spell: &Spell) -> bool {
        let (recording, range) = (self.recording, || spell.range.clone());
        let are_twins = |one: usize, other: usize| recording.is_steady(one, Some(other), range());
        let was_away = |&other: &usize| {
            let missed = range().filter(|&t| !recording.agents[other].track.is_known(t));
            other != agent && !spell.set().contains(&other) && AWAY * missed.count() > range().len()
        };
        // A twin can play the part of an absentee. With no one gain to go by, anybody can.
        let is_played = |absentee: usize| {
            let mut neighbours = spell.set().iter();
            neighbours.any(|&other| !self.prior.is_uniform() || are_twins(absentee, other))
        };
        let mut away = recording.absentees.iter().copied().filter(was_away);
        if self.fit == LawFit::Exact && away.any(is_played) {
            return true;
        }
        let Some(fit) = spell.exact().filter(|_| self.prior.is_uniform()) else {
            return false;
        };
        let bent = spell.is_strained(&self.prior);
        let odd = self.prior.is_maverick(&fit.rivals[0]);
        (odd && (bent || spell.set().iter().any(|&other| are_twins(agent, other))))
            || (!recording.absentees.is_empty() && (odd || bent || spell.lags()))
    }

    /// Whether the exact fits are a patchwork. With enough cuts and scraps of links any law comes
    /// close, but its gains then disagree, and its residuals are not quite white.
    pub fn is_patched(&self) -> bool {
        if self.prior.is_uniform() {
            return false;
        }
        let followers: Vec<&Vec<Spell>> = self
            .spells
            .iter()
            .filter(|spells| spells.iter().any(|spell| !spell.set().is_empty()))
            .collect();
        let troubled = followers
            .iter()
            .filter(|spells| spells.len() > 1 || spells[0].is_strained(&self.prior));
        let surprise = |spells: &&Vec<Spell>| {
            let fits = spells
                .iter()
                .filter_map(|spell| Some((spell.tight.as_ref()?, spell.range.len() as f64)));
            fits.map(|(fit, length)| fit.misfit.surprise * length)
                .sum::<f64>()
                / self.recording.samples as f64
        };
        let uneasy = median(&mut followers.iter().map(surprise).collect::<Vec<_>>()) > UNEASY;
        let odd = |spell: &Spell| spell.breach.is_some() || spell.is_strained(&self.prior);
        let shredded = followers
            .iter()
            .filter(|spells| spells.len() > 1 && spells.iter().any(odd));
        (uneasy && 3 * troubled.count() >= followers.len())
            || 2 * shredded.count() > followers.len()
    }

    /// Whether the typical follower's links account for more than a trace of its motion.
    pub fn explains_some_motion(&self) -> bool {
        let scene = self.scene();
        let followers =
            (0..self.spells.len()).filter(|&agent| !self.spells[agent][0].set().is_empty());
        let unexplained = |agent: usize| {
            let spell = &self.spells[agent][0];
            let balance =
                spell
                    .model(&scene, &self.prior, agent)
                    .balance(&scene, agent, spell.range.clone());
            balance.variance / balance.motion
        };
        median(
            &mut self
                .probes(followers.collect())
                .into_iter()
                .map(unexplained)
                .collect::<Vec<_>>(),
        ) < 1.0 - TRACE
    }

    /// Whether the agents stay together wherever they go, although no law that was found says why.
    pub fn keeps_company_lawlessly(&self) -> bool {
        let agents = self.spells.len();
        let alone = |spells: &&Vec<Spell>| matches!(&spells[..], [spell] if spell.set().is_empty() && spell.exact().is_none());
        let loners = self.spells.iter().filter(alone).count();
        // Gains tuned one by one mimic any motion round a common centre: by keeping a team with no
        // leader on the edge of ringing, by a turning shape that lags, or by two lags at once.
        let lags = usize::from(self.terms.lag > 0.0) + usize::from(self.terms.timing.heard > 0.0);
        let mimicry = self.fit == LawFit::Exact
            && !self.prior.is_uniform()
            && lags + usize::from(loners == 0 || self.terms.turning.is_some()) >= 2;
        let probes = || self.probes((0..agents).collect()).into_iter();
        let accompanied = |agent: &usize| {
            (0..agents).any(|other| {
                other != *agent && self.recording.restlessness(*agent, other) < COMPANY
            })
        };
        (mimicry || 2 * loners > agents)
            && 2 * probes().filter(accompanied).count() > probes().len()
    }
}
