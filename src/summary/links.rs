//! Who follows whom, at the start.

use std::collections::HashMap;

use super::{Line, Section, Tone, Topic, at_most};
use crate::analysis::{Analysis, Edge, Rivals, Segment};
use crate::words::{brief, counted, listed, percent};

/// Up to this many followers get a line each.
const EVERY_FOLLOWER: usize = 20;
/// Of a larger team, this many of the sure followers do, and as many of those in doubt.
const EXAMPLES: usize = 4;

pub(super) fn section(analysis: &Analysis) -> Section {
    let until = analysis.switches.first().map(|switch| switch.time);
    let until = until.map(|time| format!(", until {}", analysis.clock().at(time)));
    let first = analysis.segments.first();
    let edges = first.map_or(&[][..], |segment| &segment.edges);
    let unsure = edges.iter().filter(|edge| !edge.is_sure()).count();
    let (links, agents) = (counted(edges.len(), "link"), analysis.agents.len());
    let (headline, tone) = match (edges.len(), unsure) {
        (0, _) => ("No link found".to_owned(), Tone::Plain),
        (_, 0) => (format!("{links} among {agents} agents"), Tone::Plain),
        _ => (format!("{links}, {unsure} in doubt"), Tone::Doubt),
    };
    Section {
        topic: Topic::Links,
        headline,
        tone,
        title: format!("Who follows whom{}", until.unwrap_or_default()),
        lines: first.map_or(Vec::new(), |segment| lines(analysis, segment)),
    }
}

fn lines(analysis: &Analysis, segment: &Segment) -> Vec<Line> {
    let rivals: HashMap<_, _> = (segment.rivals.iter())
        .map(|rivals| (&rivals.follower, rivals))
        .collect();
    let edges: HashMap<_, _> = (segment.edges.chunk_by(|a, b| a.follower == b.follower))
        .map(|edges| (&edges[0].follower, edges))
        .collect();
    let line = |name: &String| match rivals.get(name) {
        Some(rivals) => Some(in_doubt(rivals, segment)),
        None => edges.get(name).map(|edges| follower(name, edges)),
    };
    let agents = analysis.agents.iter();
    let lines: Vec<_> = agents.filter_map(|agent| line(&agent.name)).collect();
    match lines.len() {
        0 => vec![Line::plain("No link was found.")],
        1..=EVERY_FOLLOWER => lines,
        _ => {
            let sure = segment.edges.iter().filter(|edge| edge.is_sure()).count();
            let sure = match segment.edges.len() {
                _ if analysis.law.is_none() => String::new(),
                all if all == sure => ", and every link is sure".to_owned(),
                all => format!(", and {sure} of {all} links are sure"),
            };
            let (followers, agents) = (edges.len(), analysis.agents.len());
            let overview = format!("{followers} of the {agents} agents follow others{sure}.");
            let overview = Line::plain(overview)
                .advice("The report's table and the JSON answer list them all.");
            let (sure, doubtful): (Vec<_>, Vec<_>) =
                (lines.into_iter()).partition(|line| line.tone == Tone::Plain);
            let sure = at_most(EXAMPLES, "followers", sure);
            [
                vec![overview],
                sure,
                at_most(EXAMPLES, "in doubt", doubtful),
            ]
            .concat()
        }
    }
}

fn follower(name: &str, edges: &[Edge]) -> Line {
    let sure = edges.iter().all(Edge::is_sure);
    let text = format!("{name} follows {}", listed(edges.iter().map(followed)));
    let gains = listed(edges.iter().map(|edge| format!("{}/s", brief(edge.weight))));
    Line::new(if sure { Tone::Plain } else { Tone::Doubt }, text).figures(format!("gain {gains}"))
}

/// The first few followers for which several sets of links fit.
pub(crate) fn doubts(segment: &Segment) -> Vec<Line> {
    at_most(
        2,
        "in doubt",
        segment.rivals.iter().map(|it| in_doubt(it, segment)),
    )
}

pub(super) fn in_doubt(rivals: &Rivals, segment: &Segment) -> Line {
    let (name, remedy) = (
        &rivals.follower,
        format!("To settle it: {}.", rivals.settled_by),
    );
    if !rivals.is_diffuse() {
        return Line::new(Tone::Doubt, rivals.to_string()).advice(remedy);
    }
    let edges = segment.edges.iter().filter(|edge| edge.follower == *name);
    let text = match listed(edges.map(followed)) {
        likely if likely.is_empty() => format!("{name} may follow any of several, or nobody"),
        likely => format!("{name} follows {likely}, and perhaps others"),
    };
    Line::new(Tone::Doubt, text).advice(remedy)
}

/// The agent followed, with the probability unless it is sure.
pub(super) fn followed(edge: &Edge) -> String {
    if edge.is_sure() {
        edge.follows.clone()
    } else {
        format!("{} ({})", edge.follows, percent(edge.belief()))
    }
}
