//! The graph in Graphviz's DOT language.

use std::collections::HashMap;
use std::ops::Range;

use malicious_detect::Role;

use crate::analysis::{Agent, Analysis, Edge};
use crate::words::{brief, percent};

const ALARM: &str = "#c62828";

impl Analysis {
    /// The graph in Graphviz's DOT language, with arrows from each follower to whom it follows.
    ///
    /// An edge that does not last throughout says when it holds, and one below a probability of 0.95
    /// is dashed. Suspects are octagons, and agents that follow nobody are boxes.
    pub fn dot(&self) -> String {
        let note = self.clock().note().unwrap_or_default();
        let caption = quoted(format!("A → B: A follows B. {note}").trim_end());
        let mut lines = vec![
            "digraph swarmscope {".to_owned(),
            format!("  graph [rankdir=BT, fontname=Helvetica, fontsize=10, label={caption}];"),
            "  node [fontname=Helvetica];".to_owned(),
            "  edge [fontname=Helvetica, fontsize=10];".to_owned(),
        ];
        lines.extend(self.agents.iter().map(|agent| self.node(agent)));
        lines.extend((self.lives().into_iter()).map(|(edge, span)| self.arrow(edge, span)));
        lines.join("\n") + "\n}\n"
    }

    /// Each edge as it first appears, and the unbroken stretch for which it then holds.
    fn lives(&self) -> Vec<(&Edge, Range<f64>)> {
        let mut lives: Vec<(&Edge, Range<f64>)> = Vec::new();
        let mut latest = HashMap::new();
        for segment in &self.segments {
            for edge in &segment.edges {
                match latest.get(&edge.link()).map(|&at: &usize| &mut lives[at].1) {
                    Some(span) if span.end == segment.start => span.end = segment.end,
                    _ => {
                        latest.insert(edge.link(), lives.len());
                        lives.push((edge, segment.start..segment.end));
                    }
                }
            }
        }
        lives
    }

    fn node(&self, agent: &Agent) -> String {
        let look = match agent.role {
            _ if agent.suspect => format!(r#", shape=octagon, color="{ALARM}", penwidth=2"#),
            Role::Leader | Role::Independent => ", shape=box".to_owned(),
            Role::Undetermined => ", style=dashed".to_owned(),
            _ => String::new(),
        };
        let since = agent.since.map(|time| self.clock().at(time));
        let since = since.map(|time| format!(r#", xlabel="from {time}""#));
        let (name, role, since) = (quoted(&agent.name), agent.role, since.unwrap_or_default());
        format!("  {name} [label={name}, role={role}{look}{since}];")
    }

    fn arrow(&self, edge: &Edge, span: Range<f64>) -> String {
        let (clock, whole) = (self.clock(), self.span());
        let mut label = vec![format!("{}/s", brief(edge.weight))];
        if !edge.is_sure() {
            label.push(percent(edge.belief()));
        }
        label.extend(match (span.start > whole.start, span.end < whole.end) {
            (false, false) => None,
            (false, true) => Some(format!("until {}", clock.at(span.end))),
            (true, false) => Some(format!("from {}", clock.at(span.start))),
            (true, true) => Some(clock.span(span.start, span.end)),
        });
        let probability = edge
            .probability
            .map(|it| format!(r#", probability="{it}""#));
        format!(
            r#"  {} -> {} [label=" {}", gain="{}"{}{}];"#,
            quoted(&edge.follower),
            quoted(&edge.follows),
            label.join(", "),
            edge.weight,
            probability.unwrap_or_default(),
            if edge.is_sure() { "" } else { ", style=dashed" },
        )
    }
}

/// In a label Graphviz expands `\N` and its kin, and entities such as `&lt;`.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            '&' => quoted.push_str("&amp;"),
            '\n' => quoted.push_str("\\n"),
            _ if letter.is_control() => quoted += &format!("\\{}", letter.escape_default()),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}
