//! A trajectory made ready for fitting: cleaned, filled and rescaled, with its noise measured.

mod company;
mod frame;
mod halts;
mod smoother;
mod track;
mod wild;

use formation_sim::Trajectory;
use glam::DVec3;
use ndarray::Axis;
use rayon::prelude::*;

pub(crate) use frame::Frame;
pub(crate) use smoother::{denoise, passed, smooth_twice};
pub(crate) use track::Track;

/// The least noise variance assumed, in squared steps. Below it, rounding in the Gram matrices
/// would decide between graphs that fit equally well.
pub(crate) const NOISE_FLOOR: f64 = 1e-8;

#[derive(Debug, Clone)]
pub(crate) struct Agent {
    pub track: Track,
    /// The variance of its sensor's noise, per axis.
    pub noise: f64,
    /// Its mean squared step.
    pub motion: f64,
    /// Where it stays along the directions that the frame leaves out, in the user's frame.
    pub aside: DVec3,
    /// How many of its readings were discarded as wild.
    pub wild: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Recording {
    pub agents: Vec<Agent>,
    pub frame: Frame,
    pub samples: usize,
    /// No agent has a long gap.
    pub complete: bool,
    /// The agents that were out of sight for a while in which others were not, ascending.
    pub absentees: Vec<usize>,
}

impl Recording {
    pub fn new(trajectory: &Trajectory) -> Self {
        Self::in_frame(trajectory, None)
    }

    /// In the frame of an earlier recording, if one is given, so that its models apply.
    pub fn in_frame(trajectory: &Trajectory, frame: Option<Frame>) -> Self {
        let positions = trajectory.positions();
        let clean = |agent: usize| {
            let readings = positions.index_axis(Axis(1), agent);
            let point = |sample: usize| {
                DVec3::from_array(std::array::from_fn(|axis| {
                    readings.get((sample, axis)).copied().unwrap_or(0.0)
                }))
            };
            let mut track = Track::new((0..trajectory.samples()).map(point).collect());
            let wild = wild::discard(&mut track);
            track.fill();
            (track, wild)
        };
        let (tracks, wild): (Vec<_>, Vec<_>) =
            (0..trajectory.agents()).into_par_iter().map(clean).unzip();
        let frame = frame.unwrap_or_else(|| Frame::of(&tracks));
        let measure = |(mut track, wild): (Track, usize)| {
            let mean = track.points.iter().sum::<DVec3>() / track.points.len() as f64;
            let unseen = track.pieces().is_empty();
            for point in &mut track.points {
                *point = if unseen {
                    DVec3::ZERO
                } else {
                    frame.place(*point)
                };
            }
            let (count, energy) = track.steps().fold((0.0, 0.0), |(count, energy), step| {
                (count + 1.0, energy + step.length_squared())
            });
            let noise = (track.noise() / frame.axes as f64).max(NOISE_FLOOR);
            Agent {
                noise,
                motion: (energy / f64::max(count, 1.0)).max(NOISE_FLOOR),
                aside: frame.aside(mean),
                wild,
                track,
            }
        };
        let mut agents: Vec<Agent> = tracks.into_par_iter().zip(wild).map(measure).collect();
        for halt in halts::find(&agents, trajectory.samples(), frame.axes) {
            agents
                .iter_mut()
                .for_each(|agent| agent.track.sources[halt.clone()].fill(track::Source::Unknown));
        }
        let complete = agents.iter().all(|agent| agent.track.unknown() == 0);
        Self {
            complete,
            absentees: match complete {
                true => Vec::new(),
                false => absentees(&agents, trajectory.samples()),
            },
            agents,
            frame,
            samples: trajectory.samples(),
        }
    }

    /// Whether the step of `agent` from sample `t` to the next is known.
    #[inline]
    pub fn has_step(&self, agent: usize, t: usize) -> bool {
        let track = &self.agents[agent].track;
        track.is_known(t) && track.is_known(t + 1)
    }

    pub fn axes(&self) -> usize {
        self.frame.axes
    }
}

fn absentees(agents: &[Agent], samples: usize) -> Vec<usize> {
    /// So few samples bend no link. A wild first reading costs as many.
    const BRIEF: usize = 8;
    let watched = |t: &usize| agents.iter().any(|agent| agent.track.is_known(*t));
    let watched: Vec<usize> = (0..samples).filter(watched).collect();
    let is_absentee = |&agent: &usize| {
        let missed = watched
            .iter()
            .filter(|&&t| !agents[agent].track.is_known(t));
        missed.count() > BRIEF
    };
    (0..agents.len()).filter(is_absentee).collect()
}
