//! The segments, switches and deviations along one axis of time.

use super::{NAME, SENTENCE, clipped, round_step};
use crate::analysis::Analysis;
use crate::words::{Clock, counted};

/// The most lanes of deviations. Further suspects share them.
const LANES: usize = 6;
/// The most labels on the axis, so that they fit a narrow window.
const TICKS: f64 = 6.0;

/// Places are in percent of the recording.
pub(super) struct Timeline {
    pub segments: Vec<Mark>,
    pub switches: Vec<Mark>,
    /// Each with its lane.
    pub deviations: Vec<(usize, Mark)>,
    pub lanes: usize,
    pub ticks: Vec<(f64, String)>,
}

pub(super) struct Mark {
    pub left: f64,
    pub width: f64,
    /// Where a click on it moves the replay.
    pub sample: usize,
    pub label: String,
    /// What it says in full.
    pub title: String,
}

/// Where `time` lies, in percent of the recording.
pub(super) fn share(analysis: &Analysis, time: f64) -> f64 {
    let span = analysis.span();
    let share = (time - span.start) / (span.end - span.start).max(f64::MIN_POSITIVE);
    (1e4 * share.clamp(0.0, 1.0)).round() / 100.0
}

impl Timeline {
    /// With at most so many `segments`, and the suspects among the `agents`.
    pub fn new(analysis: &Analysis, segments: usize, agents: &[usize]) -> Self {
        let (clock, span) = (analysis.clock(), analysis.span());
        let mark = |[start, end]: [f64; 2], time: f64, label: String, title: String| Mark {
            left: share(analysis, start),
            width: (100.0 * (share(analysis, end) - share(analysis, start))).round() / 100.0,
            sample: analysis.sample_at(time),
            label,
            title: clipped(&title, SENTENCE),
        };
        let switches = analysis.switches.iter().take(segments - 1).map(|switch| {
            let (time, error) = (switch.time, switch.uncertainty.unwrap_or(0.0));
            let title = format!(
                "Switch at {}: {} gained, {} lost",
                clock.about(time, switch.uncertainty),
                counted(switch.added.len(), "link"),
                switch.removed.len(),
            );
            mark([time - error, time + error], time, String::new(), title)
        });
        let segments = analysis.segments.iter().take(segments).map(|segment| {
            let (start, end) = (segment.start, segment.end);
            let label = counted(segment.edges.len(), "link");
            mark([start, end], start, label, clock.span(start, end))
        });
        let agents = agents.iter().map(|&agent| &analysis.agents[agent]);
        let deviations = agents.filter(|agent| agent.suspect).map(|agent| {
            let (name, since) = (
                clipped(&agent.name, NAME),
                agent.since.unwrap_or(span.start),
            );
            let reason = agent.reason.as_deref().unwrap_or("deviates");
            let title = format!("From {}, {name} {reason}", clock.at(since));
            mark([since, span.end], since, name, title)
        });
        let mut deviations: Vec<_> = deviations.collect();
        deviations.sort_by_key(|mark| mark.sample);
        let lanes = deviations.len().min(LANES);
        Self {
            segments: segments.collect(),
            switches: switches.collect(),
            deviations: (0..lanes).cycle().zip(deviations).collect(),
            lanes,
            ticks: ticks(analysis),
        }
    }
}

fn ticks(analysis: &Analysis) -> Vec<(f64, String)> {
    let span = analysis.span();
    let step = round_step((span.end - span.start) / TICKS);
    let clock = Clock::new(span.start, step);
    let origin = clock.origin.unwrap_or(0.0);
    let first = ((span.start - origin) / step).ceil();
    (0..=TICKS as u8)
        .map(|tick| origin + (first + f64::from(tick)) * step)
        .filter(|&time| time <= span.end)
        .map(|time| (share(analysis, time), clock.at(time)))
        .collect()
}
