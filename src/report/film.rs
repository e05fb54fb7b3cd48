//! The recording, thinned to the frames of a replay.

use formation_sim::Trajectory;
use serde::Serialize;

use super::camera::{self, Point};
use crate::median::median;

/// More frames than this add nothing that the eye could see.
const MOST_FRAMES: usize = 1500;
/// Gaps up to this share of the recording are bridged, so that agents do not flicker.
const BRIDGED: f64 = 0.02;
/// The steps into which the larger reach of a frame is divided.
const STEPS: f64 = 4000.0;
/// A wild reading is drawn no further out than this many reaches.
const FARTHEST: f64 = 8.0;

/// The size of the picture without scripts, and the margin round the team, in pixels.
pub(super) const PICTURE: Point = [720.0, 460.0];
const MARGIN: f64 = 44.0;

/// What the script plays.
#[derive(Serialize)]
pub(super) struct Film {
    pub frames: Vec<Frame>,
    /// The axes that run to the right and upwards, as words.
    #[serde(skip)]
    pub plane: String,
    steps: f64,
    margin: f64,
}

#[derive(Serialize)]
pub(super) struct Frame {
    pub sample: usize,
    centre: Point,
    reach: Point,
    /// Each agent's offset from the centre in steps, unless it was not seen.
    points: Vec<Option<[i32; 2]>>,
}

impl Film {
    /// A film of these `agents`, with at most about so many `positions` in all.
    pub fn new(trajectory: &Trajectory, agents: &[usize], positions: usize) -> Self {
        let last = trajectory.samples() - 1;
        let count = (positions / agents.len())
            .clamp(2, MOST_FRAMES)
            .min(last + 1);
        let samples = Vec::from_iter((0..count).map(|frame| frame * last / (count - 1).max(1)));
        let axes = widest_plane(trajectory, &samples);
        let mut places = vec![Vec::with_capacity(agents.len()); count];
        for &agent in agents {
            let track = track(trajectory, agent, axes, &samples);
            (places.iter_mut().zip(track)).for_each(|(frame, place)| frame.push(place));
        }
        let views = camera::follow(&places);
        let frames = (samples.iter().zip(places).zip(views)).map(|((&sample, places), view)| {
            let offset = |place: Point, axis: usize| {
                let share = (place[axis] - view.centre[axis]) / view.size();
                (STEPS * share.clamp(-FARTHEST, FARTHEST)).round() as i32
            };
            let point = |place| [offset(place, 0), offset(place, 1)];
            Frame {
                sample,
                centre: view.centre,
                reach: view.reach,
                points: places.into_iter().map(|place| place.map(point)).collect(),
            }
        });
        let [right, up] = axes.map(|axis| ["x", "y", "z"][axis]);
        Self {
            frames: frames.collect(),
            plane: match trajectory.axes() {
                1 => "x runs to the right".to_owned(),
                _ => format!("{right} runs to the right and {up} upwards"),
            },
            steps: STEPS,
            margin: MARGIN,
        }
    }

    /// The frame near `sample`, and not before `earliest`, in which most agents are seen.
    pub fn fullest(&self, sample: usize, earliest: usize) -> &Frame {
        let rank = |frame: &&Frame| {
            let unseen = frame.points.iter().filter(|it| it.is_none()).count();
            (
                frame.sample < earliest,
                unseen,
                frame.sample.abs_diff(sample),
            )
        };
        let fullest = self.frames.iter().min_by_key(rank);
        fullest.expect("a trajectory has a sample")
    }
}

impl Frame {
    /// Where each agent is in the picture without scripts.
    pub fn pixels(&self) -> Vec<Option<Point>> {
        let [across, up] = self.reach;
        let reach = self.reach.map(|reach| reach / across.max(up));
        let [wide, high] = [0, 1].map(|axis| (PICTURE[axis] / 2.0 - MARGIN) / reach[axis]);
        let step = wide.min(high) / STEPS;
        let pixel = |[x, y]: [i32; 2]| {
            let [x, y] = [x, -y].map(|steps| step * f64::from(steps));
            [PICTURE[0] / 2.0 + x, PICTURE[1] / 2.0 + y].map(f64::round)
        };
        self.points.iter().map(|point| point.map(pixel)).collect()
    }
}

/// Of three axes, the two along which the team is usually widest: some cameras have y upwards.
fn widest_plane(trajectory: &Trajectory, samples: &[usize]) -> [usize; 2] {
    if trajectory.axes() < 3 {
        return [0, 1];
    }
    let positions = trajectory.positions();
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let width = |&sample: &usize| {
            let along = positions.slice(ndarray::s![sample, .., axis]);
            along.fold(f64::NAN, |a, &b| a.max(b)) - along.fold(f64::NAN, |a, &b| a.min(b))
        };
        median(samples.iter().map(width)).unwrap_or(0.0)
    });
    // The view from above is kept unless another is plainly better.
    match (z > 2.0 * x.min(y), x < y) {
        (false, _) => [0, 1],
        (true, false) => [0, 2],
        (true, true) => [1, 2],
    }
}

/// The agent's place at each of the `samples`.
fn track(
    trajectory: &Trajectory,
    agent: usize,
    axes: [usize; 2],
    samples: &[usize],
) -> Vec<Option<Point>> {
    let (positions, length) = (trajectory.positions(), trajectory.samples());
    let longest = ((BRIDGED * length as f64) as usize).max(2);
    let is_seen = |&sample: &usize| trajectory.is_seen(sample, agent);
    // The readings on either side of the last gap, so that a long one is crossed only once.
    let (mut before, mut after, mut searched) = (None, None, 0);
    let place = |&sample: &usize| {
        if sample >= searched {
            before = (0..=sample).rev().find(is_seen);
            after = (sample..length).find(is_seen);
            searched = after.unwrap_or(length);
        }
        let (before, after) = before.zip(after).filter(|(a, b)| b - a <= longest)?;
        let share = (sample - before) as f64 / (after - before).max(1) as f64;
        Some(axes.map(|axis| {
            let at = |sample| positions.get([sample, agent, axis]).map_or(0.0, |&it| it);
            (1.0 - share) * at(before) + share * at(after)
        }))
    };
    samples.iter().map(place).collect()
}
