//! The state of a fit of the whole team, and the steps that improve it.

mod absentees;
mod doubts;
mod jointly;
mod laggards;
mod leaders;
mod screening;
mod terms;

use glam::DVec3;
use rayon::prelude::*;

use crate::inference::LawFit;
use crate::law::Terms;
use crate::loose::Loose;
use crate::recording::Recording;
use crate::rivals::{Prior, Rival, Set};
use crate::shape;
use crate::spell::Spell;
use crate::tight::{Scene, Tight};

/// The most agents that are consulted on something the whole team shares.
pub(crate) const PROBES: usize = 8;
/// From so many agents on, the loose model takes too much memory to keep in case it is needed again.
const CROWD: usize = 300;

#[derive(Clone)]
pub(crate) struct Team<'a> {
    pub recording: &'a Recording,
    /// The law of the tight model.
    pub terms: Terms,
    /// The inertia of the loose model.
    pub lag: f64,
    lag_is_known: bool,
    pub fit: LawFit,
    pub prior: Prior,
    /// Each agent's spells, in order.
    pub spells: Vec<Vec<Spell>>,
    /// The best estimate of each agent's true path.
    pub paths: Vec<Vec<DVec3>>,
    /// Each agent's step from each sample, as it could be foreseen; empty until that is needed.
    pub forecasts: Vec<Vec<DVec3>>,
    /// Each agent's place in the formation before any change; empty until that is needed.
    pub shape: Vec<DVec3>,
}

impl<'a> Team<'a> {
    /// Fits one graph to the whole recording under the plain law, and under another if that is better.
    pub fn fit(recording: &'a Recording) -> (Self, Option<Self>) {
        let (agents, range) = (recording.agents.len(), 0..recording.samples);
        let loose = Loose::of_everyone(recording);
        let mut team = Self {
            recording,
            terms: Terms::default(),
            lag: 0.0,
            lag_is_known: false,
            fit: LawFit::Exact,
            forecasts: Vec::new(),
            shape: Vec::new(),
            prior: Prior::vague(agents),
            spells: vec![vec![Spell::over(range)]; agents],
            paths: recording
                .agents
                .iter()
                .map(|agent| agent.track.points.clone())
                .collect(),
        };
        team.screen(&loose);
        let loose = (agents < CROWD).then_some(loose);
        team.visit(|tight, spell| {
            spell.tight = tight.sketch(spell.model(tight.scene, tight.prior, tight.agent))
        });
        team.update_paths();
        let sketched: Vec<Option<Set>> = team.exact_sets();
        team.refit(|_, _| true);
        if !team.is_mostly_exact() {
            if team.begins_lawfully() {
                return (team, None);
            }
            team.screen_with_lag(&loose.unwrap_or_else(|| Loose::of_everyone(recording)));
        } else {
            drop(loose);
        }
        team.consult_absentees(false);
        team.update_paths();
        // A clear fit stands unless a path that it rests on has just changed its law.
        let changed: Vec<bool> = team
            .exact_sets()
            .iter()
            .zip(&sketched)
            .map(|(new, old)| new != old)
            .collect();
        let prior = team.prior.clone();
        team.refit(|agent, spell| {
            let contenders = prior.contenders(spell.rivals());
            let stands = spell.exact().is_some()
                && contenders.len() == spell.set().len()
                && !contenders.iter().chain([&agent]).any(|&each| changed[each]);
            !stands && (spell.exact().is_some() || !spell.set().is_empty())
        });
        team.free_twins(true);
        team.find_laggards();
        let mut other = team.under_other_law();
        for account in other.iter_mut().chain([&mut team]) {
            account.free_twins(false);
            account.free_leaders();
        }
        (team, other)
    }

    /// Whom each agent follows at first, if it does so exactly.
    fn exact_sets(&self) -> Vec<Option<Set>> {
        self.spells
            .iter()
            .map(|spells| Some(spells[0].exact()?.model.set.clone()))
            .collect()
    }

    pub fn scene(&self) -> Scene<'_> {
        self.scene_under(self.terms)
    }

    pub fn scene_under(&self, terms: Terms) -> Scene<'_> {
        let mut scene = Scene::new(self.recording, &self.paths, terms);
        (scene.shape, scene.forecasts) = (&self.shape, &self.forecasts);
        scene
    }

    /// Reads the shape from each agent's first spell.
    pub fn update_shape(&mut self) {
        let models = self.spells.iter().map(|spells| {
            spells[0]
                .tight
                .as_ref()
                .filter(|_| !spells[0].set().is_empty() || spells[0].rivals().is_empty())
                .map(|fit| &fit.model)
        });
        let rows: Vec<shape::Row> = models
            .map(|model| {
                model.map_or((&[][..], &[][..], DVec3::ZERO), |model| {
                    (&model.set, &model.weights, model.offset)
                })
            })
            .collect();
        self.shape = shape::offsets(&rows);
    }

    /// Whether the tight model holds for at least half of the time in which agents follow anyone.
    pub fn is_mostly_exact(&self) -> bool {
        let following = self
            .spells
            .iter()
            .flatten()
            .filter(|spell| !spell.set().is_empty());
        let (exact, all) = following.fold((0, 0), |(exact, all), spell| {
            (
                exact + spell.exact().map_or(0, |_| spell.range.len()),
                all + spell.range.len(),
            )
        });
        2 * exact >= all
            && self
                .spells
                .iter()
                .flatten()
                .any(|spell| spell.exact().is_some())
    }

    /// A few of `agents`, chosen evenly by how much they move so that their order does not matter.
    pub fn probes(&self, mut agents: Vec<usize>) -> Vec<usize> {
        agents.sort_by(|&a, &b| {
            self.recording.agents[b]
                .motion
                .total_cmp(&self.recording.agents[a].motion)
        });
        let stride = agents.len().div_ceil(PROBES).max(1);
        agents.into_iter().step_by(stride).collect()
    }

    pub fn learn(&mut self) {
        let rows: Vec<&[Rival]> = self.spells.iter().flatten().map(Spell::rivals).collect();
        self.prior = self
            .prior
            .learned(&rows, self.spells.len(), self.terms.substeps.is_some());
    }

    /// Lets `work` change the spells while it reads the rest of the team and its scene.
    pub fn edit_spells(&mut self, work: impl FnOnce(&Self, &Scene, &mut [Vec<Spell>])) {
        let mut spells = std::mem::take(&mut self.spells);
        work(self, &self.scene(), &mut spells);
        self.spells = spells;
    }

    /// Calls `visit` on every spell, in parallel, with the tight model over its range.
    fn visit(&mut self, visit: impl Fn(&Tight, &mut Spell) + Sync) {
        self.edit_spells(|team, scene, spells| {
            spells
                .par_iter_mut()
                .enumerate()
                .for_each(|(agent, spells)| {
                    for spell in spells {
                        let tight = Tight {
                            scene,
                            prior: &team.prior,
                            agent,
                            range: spell.range.clone(),
                        };
                        visit(&tight, spell);
                    }
                });
        });
    }

    /// Runs the tight model on the `chosen` spells.
    pub fn refit(&mut self, chosen: impl Fn(usize, &Spell) -> bool + Sync) {
        self.visit(|tight, spell| {
            if !chosen(tight.agent, spell) {
                return;
            }
            let model = spell.tight.as_ref().map_or_else(
                || spell.model(tight.scene, tight.prior, tight.agent),
                |fit| fit.model.clone(),
            );
            // An agent that seems not to share the team's gain may have been given the wrong candidates.
            if spell
                .exact()
                .is_some_and(|fit| tight.prior.is_maverick(&fit.rivals[0]))
            {
                spell.screened.shortlist.extend(tight.shortlist(&model));
            }
            spell.tight = tight.fit(model, &spell.screened.shortlist);
        });
        self.learn();
    }

    /// Takes each path from its filter where the law is exact, and from a smoother elsewhere.
    pub fn update_paths(&mut self) {
        let axes = self.recording.axes() as f64;
        self.paths
            .par_iter_mut()
            .zip(&self.spells)
            .zip(&self.recording.agents)
            .for_each(|((path, spells), agent)| {
                // Backwards, so that a shared sample comes from the filter that has been running.
                for spell in spells.iter().rev() {
                    let stretch = &mut path[spell.range.clone()];
                    match spell.exact() {
                        Some(fit) => stretch.copy_from_slice(&fit.path),
                        None => stretch.copy_from_slice(
                            &agent
                                .track
                                .denoised(spell.range.clone(), axes * agent.noise),
                        ),
                    }
                }
            });
    }
}
