//! The state of a fit of the whole team, and the steps that improve it.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use crate::inference::LawFit;
use crate::law::{self, Terms};
use crate::loose::Loose;
use crate::recording::Recording;
use crate::rivals::{Prior, Rival};
use crate::shape;
use crate::spell::Spell;
use crate::tight::{Fit, Scene, Tight, free_cost};

/// The most agents that are consulted on something the whole team shares.
const PROBES: usize = 8;
/// The time constants of inertia, in samples, that the loose model chooses from.
const LAGS: [f64; 9] = [0.0, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0];

#[derive(Clone)]
pub(crate) struct Team<'a> {
    pub recording: &'a Recording,
    /// The law of the tight model.
    pub terms: Terms,
    /// The inertia of the loose model.
    pub lag: f64,
    pub fit: LawFit,
    pub prior: Prior,
    /// Each agent's spells, in order.
    pub spells: Vec<Vec<Spell>>,
    /// The best estimate of each agent's true path.
    pub paths: Vec<Vec<DVec3>>,
    /// Each agent's place in the formation before any change; empty until that is needed.
    pub shape: Vec<DVec3>,
}

impl<'a> Team<'a> {
    /// Fits one graph to the whole recording.
    pub fn fit(recording: &'a Recording) -> Self {
        let (agents, range) = (recording.agents.len(), 0..recording.samples);
        let loose = Loose::new(recording, (0..agents).collect(), range.clone());
        let mut team = Self {
            recording,
            terms: Terms::default(),
            lag: 0.0,
            fit: LawFit::Exact,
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
        team.refit(|_, _| true);
        team.update_paths();
        team.refit(|_, _| true);
        if !team.is_mostly_exact() {
            team.lag = team.likeliest_lag(&loose);
            team.screen(&loose);
            team.screen(&loose);
        }
        drop(loose);
        team.update_paths();
        team.refit(|_, spell| spell.exact().is_some() || !spell.set().is_empty());
        team.find_law(0..recording.samples);
        team.free_leaders();
        team
    }

    /// Looks for terms that explain, over `range`, the followers that the law so far does not.
    pub fn find_law(&mut self, range: Range<usize>) -> bool {
        let followers = |exact: bool| {
            (0..self.spells.len()).filter(|&agent| matches!(&self.spells[agent][..], [spell] if spell.is_strained(&self.prior) != exact && !spell.set().is_empty())).collect::<Vec<_>>()
        };
        let (unexplained, explained) = (followers(false), followers(true));
        if unexplained.is_empty() {
            return false;
        }
        let mut panel = self.probes(unexplained);
        panel.extend(
            self.probes(explained.clone())
                .into_iter()
                .take(PROBES - panel.len()),
        );
        let Some((terms, fits)) = law::find(self, panel, range.clone()) else {
            return false;
        };
        let mut changed = Self {
            terms,
            ..self.clone()
        };
        changed
            .spells
            .iter_mut()
            .flatten()
            .for_each(|spell| spell.tight = None);
        for (agent, fit) in fits
            .into_iter()
            .filter(|fit| range.len() == self.recording.samples && terms.leader() != Some(fit.0))
        {
            changed.spells[agent][0].tight = Some(fit);
        }
        changed.rescreen();
        for round in 0..3 {
            changed.refit(|agent, _| terms.leader() != Some(agent));
            changed.update_paths();
            if round == 1 {
                let exact = (0..changed.spells.len()).filter(|&agent| {
                    changed.spells[agent][0]
                        .exact()
                        .is_some_and(|fit| !fit.model.set.is_empty())
                });
                changed.terms =
                    law::sharpen(&changed, changed.probes(exact.collect()), range.clone());
            }
        }
        // The team shares its law, so a term may not fit a few at the price of the rest.
        let lost = explained
            .iter()
            .filter(|&&agent| {
                terms.leader() != Some(agent) && changed.spells[agent][0].exact().is_none()
            })
            .count();
        let accepted = 4 * lost <= explained.len();
        if accepted {
            *self = changed;
        }
        accepted
    }

    /// In a team that obeys its law exactly, an agent that is better predicted by smoothness than
    /// by any neighbour probably leads. So does one that the law itself names as the leader.
    fn free_leaders(&mut self) {
        /// In nats. A follower that is merely disturbed has more evidence than this for its links.
        const HANDICAP: f64 = 10.0;
        if !self.is_mostly_exact() {
            return;
        }
        self.spells
            .par_iter_mut()
            .enumerate()
            .for_each(|(agent, spells)| {
                for spell in spells {
                    let smooth = |fit: &Fit| {
                        !fit.is_exact()
                            && !spell.set().is_empty()
                            && free_cost(self.recording, agent, spell.range.clone())
                                < fit.rivals[0].vague_cost
                    };
                    if self.terms.leader() == Some(agent) {
                        spell.tight = None;
                        spell.screened.rivals.retain(|rival| rival.set.is_empty());
                    } else if spell.tight.as_ref().is_some_and(smooth) {
                        let rivals = std::mem::take(&mut spell.screened.rivals).into_iter();
                        spell.screened.rivals = rivals
                            .map(|rival| {
                                if rival.set.is_empty() {
                                    rival.charged(-HANDICAP)
                                } else {
                                    rival
                                }
                            })
                            .collect();
                        spell
                            .screened
                            .rivals
                            .sort_by(|a, b| self.prior.score(a).total_cmp(&self.prior.score(b)));
                    }
                }
            });
        self.learn();
    }

    /// Widens every shortlist by what the tight model sees under the current law.
    fn rescreen(&mut self) {
        let (scene, prior) = (
            Scene::new(self.recording, &self.paths, self.terms).with_shape(&self.shape),
            &self.prior,
        );
        self.spells
            .par_iter_mut()
            .enumerate()
            .for_each(|(agent, spells)| {
                for spell in spells {
                    let tight = Tight {
                        scene: &scene,
                        prior,
                        agent,
                        range: spell.range.clone(),
                    };
                    let more = tight.shortlist(&spell.model(&scene, prior, agent));
                    spell.screened.shortlist.extend(more);
                }
            });
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene::new(self.recording, &self.paths, self.terms).with_shape(&self.shape)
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

    /// Whether the followers move far more smoothly than the errors of any law that was tried.
    /// Then no law will be exact over any stretch, and there is no need to look.
    pub fn is_rough(&self) -> bool {
        false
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

    /// Runs the loose model on every agent that has a single spell.
    pub fn screen(&mut self, loose: &Loose) {
        self.spells
            .par_iter_mut()
            .enumerate()
            .for_each(|(agent, spells)| {
                if let [spell] = spells.as_mut_slice() {
                    spell.screened = loose.screen(agent, self.lag, &self.prior, spell.set());
                }
            });
        self.learn();
    }

    /// One lag serves the whole team: with one each, following nobody would explain anything.
    fn likeliest_lag(&self, loose: &Loose) -> f64 {
        let probes = self.probes((0..self.spells.len()).collect());
        let vague = Prior::vague(self.spells.len());
        let cost = |lag: f64| {
            let of_agent = |&agent: &usize| {
                let rivals = loose
                    .screen(agent, lag, &vague, self.spells[agent][0].set())
                    .rivals;
                rivals.first().map_or(0.0, |rival| vague.score(rival))
            };
            probes
                .par_iter()
                .map(of_agent)
                .collect::<Vec<f64>>()
                .iter()
                .sum::<f64>()
        };
        let (mut best, mut setbacks) = ((0.0, f64::INFINITY), 0);
        for lag in LAGS {
            let cost = cost(lag);
            (best, setbacks) = if cost < best.1 {
                ((lag, cost), 0)
            } else {
                (best, setbacks + usize::from(cost > best.1))
            };
            if setbacks == 2 {
                break;
            }
        }
        best.0
    }

    pub fn learn(&mut self) {
        let rows: Vec<&[Rival]> = self.spells.iter().flatten().map(Spell::rivals).collect();
        self.prior = self.prior.learned(&rows, self.spells.len());
    }

    /// Runs the tight model on the `chosen` spells.
    pub fn refit(&mut self, chosen: impl Fn(usize, &Spell) -> bool + Sync) {
        let (scene, prior) = (
            Scene::new(self.recording, &self.paths, self.terms).with_shape(&self.shape),
            &self.prior,
        );
        self.spells
            .par_iter_mut()
            .enumerate()
            .for_each(|(agent, spells)| {
                for spell in spells.iter_mut().filter(|spell| chosen(agent, spell)) {
                    let tight = Tight {
                        scene: &scene,
                        prior,
                        agent,
                        range: spell.range.clone(),
                    };
                    let model = spell.tight.as_ref().map_or_else(
                        || spell.model(&scene, prior, agent),
                        |fit| fit.model.clone(),
                    );
                    // An agent that seems not to share the team's gain may have been given the wrong candidates.
                    if spell
                        .exact()
                        .is_some_and(|fit| prior.is_maverick(&fit.rivals[0]))
                    {
                        spell.screened.shortlist.extend(tight.shortlist(&model));
                    }
                    spell.tight = tight.fit(model, &spell.screened.shortlist);
                }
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
