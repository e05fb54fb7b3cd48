//! When the links change, and how.

use std::collections::{BTreeMap, HashMap};

use super::links::{followed, in_doubt};
use super::{Line, Section, Tone, Topic, at_most};
use crate::analysis::{Analysis, Edge, Segment, Switch};
use crate::words::{counted, listed};

/// The most lines that spell out the switches link by link. Past it, each switch gets one line.
const DETAILED: usize = 12;
/// The most switches that are listed.
const SWITCHES: usize = 8;

pub(super) fn section(analysis: &Analysis) -> Section {
    let indices = analysis.indices();
    let afterwards = analysis.segments.iter().skip(1);
    let switches: Vec<_> = (analysis.switches.iter().zip(afterwards))
        .map(|(switch, after)| (switch, by_follower(switch, after, &indices)))
        .collect();
    let details: usize = switches.iter().map(|(_, changes)| changes.len()).sum();
    let mut lines = Vec::new();
    for (switch, changes) in switches {
        let when = format!(
            "At {}",
            analysis.clock().about(switch.time, switch.uncertainty)
        );
        let changes = if details <= DETAILED || changes.len() == 1 {
            changes
        } else {
            vec![Line::plain(in_short(switch, changes.len()))]
        };
        lines.extend(changes.into_iter().map(|line| Line {
            text: format!("{when}, {}.", line.text),
            time: Some(switch.time),
            ..line
        }));
    }
    if details > DETAILED {
        lines = at_most(SWITCHES, "changes", lines);
    }
    let is_blind = analysis.method.as_deref() == Some("l2ls");
    if is_blind {
        lines.push(Line::plain("This method assumes one graph throughout."));
    } else if lines.is_empty() {
        lines.push(Line::plain("No change of links was found."));
    }
    Section {
        topic: Topic::Changes,
        headline: match analysis.switches.len() {
            0 if is_blind => "Not tested".to_owned(),
            0 => "No switch".to_owned(),
            1 => "1 switch".to_owned(),
            count => format!("{count} switches"),
        },
        tone: Tone::Plain,
        title: "What changes".to_owned(),
        lines,
    }
}

fn in_short(switch: &Switch, followers: usize) -> String {
    format!(
        "{followers} agents change whom they follow: {} gained, {} lost",
        counted(switch.added.len(), "link"),
        switch.removed.len(),
    )
}

/// A clause for each follower that the switch touches, in the agents' order.
fn by_follower(switch: &Switch, after: &Segment, indices: &HashMap<&str, usize>) -> Vec<Line> {
    let mut touched: BTreeMap<_, [Vec<&Edge>; 2]> = BTreeMap::new();
    for (kind, edges) in [&switch.added, &switch.removed].into_iter().enumerate() {
        for edge in edges {
            let name = &*edge.follower;
            touched.entry((indices.get(name), name)).or_default()[kind].push(edge);
        }
    }
    let clause = |((_, name), [added, removed]): ((_, &str), [Vec<&Edge>; 2])| {
        let gained = listed(added.iter().map(|edge| followed(edge)));
        let lost = listed(removed.iter().map(|edge| &edge.follows));
        let text = match (added.is_empty(), removed.is_empty()) {
            (true, _) => format!("{name} stops following {lost}"),
            (_, true) => format!("{name} starts following {gained}"),
            _ => format!("{name} follows {gained} instead of {lost}"),
        };
        match after.rivals.iter().find(|rivals| rivals.follower == name) {
            Some(rivals) => {
                let doubt = in_doubt(rivals, after);
                let advice = format!("From then on {}. {}", doubt.text, doubt.advice);
                Line::new(Tone::Doubt, text).advice(advice)
            }
            None => Line::plain(text),
        }
    };
    touched.into_iter().map(clause).collect()
}
