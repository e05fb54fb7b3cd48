//! Runs the models of the last look over the newest frames, to notice when one stops holding.
//!
//! It decides nothing. A needless alarm costs a look, and a missed one a wait for the next.

use formation_sim::Trajectory;
use glam::DVec3;

use super::layout::Layout;
use super::look::Moment;
use super::roster::Member;
use super::window::Window;
use crate::law::Terms;
use crate::recording::{Frame, Recording};
use crate::spell::Spell;
use crate::team::Team;
use crate::tight::{Misfit, Model, Pass, Scene};

/// How many of the newest frames are checked.
const TAIL: usize = 48;
/// The surprise, beyond the logarithm of the number of agents, that white noise reaches in about
/// one check of a thousand.
const ALARMING: f64 = 6.0;
/// Innovations vary a little more on new frames than on those that the model was fitted to.
const VARIANCE: f64 = 1.2;

/// An agent that obeyed an exact law to the end of the last look.
#[derive(Debug, Clone)]
struct Ward {
    agent: usize,
    model: Model,
    /// The frame from which it did.
    since: u64,
}

#[derive(Debug, Clone)]
pub(super) struct Sentinel {
    team: Vec<Member>,
    frame: Frame,
    axes: usize,
    terms: Terms,
    /// The variance of each agent's sensor noise.
    noises: Vec<f64>,
    wards: Vec<Ward>,
}

impl Sentinel {
    pub fn new(fitted: &Team, team: &[Member], seen: &Trajectory, moments: &[Moment]) -> Self {
        let ward = |(agent, spells): (usize, &Vec<Spell>)| {
            let spell = spells.last()?;
            (spell.is_lawful() && spell.breach.is_none()).then_some(Ward {
                agent,
                model: spell.exact()?.model.clone(),
                since: moments[spell.range.start].frame,
            })
        };
        let agents = &fitted.recording.agents;
        Self {
            team: team.to_vec(),
            frame: fitted.recording.frame.clone(),
            axes: seen.axes(),
            terms: fitted.terms,
            noises: agents.iter().map(|agent| agent.noise).collect(),
            wards: fitted.spells.iter().enumerate().filter_map(ward).collect(),
        }
    }

    /// Whether some agent's newest innovations are not the white noise that its model expects.
    pub fn is_surprised(&self, window: &Window) -> bool {
        if self.wards.is_empty() {
            return false;
        }
        let usable = |tail: &Layout| {
            tail.trajectory.axes() == self.axes && tail.trajectory.samples() >= TAIL / 4
        };
        let tail = Layout::of(&window.latest(TAIL), &self.team);
        let Some(tail) = tail.ok().filter(usable) else {
            return false;
        };
        let recording = Recording::in_frame(&tail.trajectory, Some(self.frame.clone()));
        let pass = |scene: &Scene, ward: &Ward| {
            let start = tail.moments.partition_point(|at| at.frame < ward.since);
            Pass::new(scene, ward.agent, &ward.model, start..recording.samples)
        };
        let paths = self.paths(&recording, pass);
        let scene = Scene::new(&recording, &paths, self.terms);
        let limit = ALARMING + (self.wards.len() as f64).ln();
        self.wards.iter().any(|ward| {
            Misfit::of(&pass(&scene, ward), recording.axes(), VARIANCE).surprise > limit
        })
    }

    /// The paths as the models saw them: filtered where a law holds, and smoothed elsewhere.
    fn paths(&self, tail: &Recording, pass: impl Fn(&Scene, &Ward) -> Pass) -> Vec<Vec<DVec3>> {
        let first_guess = |(agent, noise): (usize, &f64)| {
            let track = &tail.agents[agent].track;
            match self.wards.binary_search_by_key(&agent, |ward| ward.agent) {
                Ok(_) => track.points.clone(),
                Err(_) => track.denoised(0..tail.samples, tail.axes() as f64 * noise),
            }
        };
        let mut paths: Vec<_> = self.noises.iter().enumerate().map(first_guess).collect();
        let scene = Scene::new(tail, &paths, self.terms);
        let passes: Vec<Pass> = self.wards.iter().map(|ward| pass(&scene, ward)).collect();
        for pass in passes {
            paths[pass.agent][pass.range].copy_from_slice(&pass.path);
        }
        paths
    }
}
