//! What the script plays, and the moment that the page opens on.

use formation_sim::Trajectory;
use serde::Serialize;

use super::Detail;
use super::camera::Point;
use super::film::Film;
use super::links::{self, Link};
use super::roster::Member;
use super::timeline::share;
use crate::analysis::Analysis;
use crate::words::Clock;

/// The script's data.
#[derive(Serialize)]
pub(super) struct Replay {
    pub film: Film,
    pub start: f64,
    pub period: f64,
    pub clock: Clock,
    /// The first sample of each segment.
    pub segments: Vec<usize>,
    pub bend: f64,
}

/// The moment that the page opens on, and the one that it shows without scripts.
pub(super) struct Poster {
    pub sample: usize,
    pub segment: usize,
    pub time: String,
    pub share: f64,
    pub pixels: Vec<Option<Point>>,
}

impl Replay {
    pub fn new(
        analysis: &Analysis,
        trajectory: &Trajectory,
        agents: &[usize],
        detail: Detail,
    ) -> Self {
        // The first segment left out is still marked, so that the one before it ends.
        let segments = analysis.segments.iter().take(detail.segments + 1);
        Self {
            film: Film::new(trajectory, agents, detail.positions),
            start: trajectory.start(),
            period: trajectory.period(),
            clock: analysis.clock(),
            segments: segments.map(|it| analysis.sample_at(it.start)).collect(),
            bend: links::bend(trajectory.axes()),
        }
    }
}

impl Poster {
    /// Midway between the last event on the page and the end, when all that changed can be seen.
    pub fn new(analysis: &Analysis, replay: &Replay, members: &[Member], links: &[Link]) -> Self {
        let switches = links.iter().map(|link| replay.segments[link.first]);
        let onsets = members.iter().map(|member| member.onset);
        let last_event = switches.chain(onsets).max().unwrap_or(0);
        let mut later = replay.segments.iter().filter(|&&it| it > last_event);
        let end = later.next().map_or(analysis.input.samples, |&it| it);
        let frame = replay.film.fullest(last_event.midpoint(end), last_event);
        let time = replay.start + frame.sample as f64 * replay.period;
        let begun = replay.segments.partition_point(|&it| it <= frame.sample);
        Self {
            sample: frame.sample,
            segment: begun.saturating_sub(1),
            time: analysis.clock().at(time),
            share: share(analysis, time),
            pixels: frame.pixels(),
        }
    }
}
