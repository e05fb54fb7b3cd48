//! The truth of a simulation beside the answer.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Simulation;
use crate::analysis::{Agent, Analysis, Segment};
use crate::words::listed;

/// The truth beside an answer, point by point. It displays as the table that `demo` prints.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scorecard {
    rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Row {
    /// The point, the truth and the answer.
    cells: [String; 3],
    agrees: bool,
}

impl Simulation {
    /// Sets the truth beside an `answer`: whom each agent follows, each switch, and each suspect.
    pub fn scorecard(&self, answer: &Analysis) -> Scorecard {
        let (truth, clock) = (&self.truth, self.truth.clock());
        let mut rows = Vec::new();
        let mut matched = HashSet::new();
        for (index, segment) in truth.segments.iter().enumerate() {
            let switch = truth.switches.get(index.wrapping_sub(1));
            if let Some(switch) = switch {
                let found = answer.switch_near(switch.time).map(|found| found.time);
                matched.extend(found.map(f64::to_bits));
                let when = found.map_or("never".to_owned(), |time| clock.at(time));
                let cells = ["links change at".to_owned(), clock.at(switch.time), when];
                rows.push(Row::new(cells, found.is_some()));
            }
            let changed = switch.map(|it| it.added.iter().chain(&it.removed));
            let changed: Option<HashSet<_>> = changed.map(|it| it.map(|it| &it.follower).collect());
            let found = answer.segment_at(segment.start.midpoint(segment.end));
            for Agent { name, .. } in &truth.agents {
                let [true_ones, found] = [Some(segment), found].map(|it| followed(name, it));
                let agrees = true_ones == found;
                if !agrees || changed.as_ref().is_none_or(|it| it.contains(name)) {
                    let then = if switch.is_some() { "then " } else { "" };
                    let cells = [format!("{then}{name} follows"), true_ones, found];
                    rows.push(Row::new(cells, agrees));
                }
            }
        }
        for switch in &answer.switches {
            if !matched.contains(&switch.time.to_bits()) {
                let cells = ["links change at", "never", &clock.at(switch.time)];
                rows.push(Row::new(cells.map(str::to_owned), false));
            }
        }
        let suspects = truth.agents.iter();
        rows.extend(suspects.filter_map(|agent| suspect(agent, answer)));
        Scorecard { rows }
    }
}

fn followed(follower: &str, segment: Option<&Segment>) -> String {
    let links = segment.into_iter().flat_map(Segment::links);
    let names: BTreeSet<_> = links.filter(|it| it.0 == follower).map(|it| it.1).collect();
    match names.is_empty() {
        true => "nobody".to_owned(),
        false => listed(names),
    }
}

fn suspect(truth: &Agent, answer: &Analysis) -> Option<Row> {
    let found = answer.agent(&truth.name)?;
    let since = |agent: &Agent| match (agent.suspect, agent.since) {
        (false, _) => "never".to_owned(),
        (true, None) => "the start".to_owned(),
        (true, Some(since)) => answer.clock().at(since),
    };
    let [true_onset, onset] = [truth, found].map(|it| it.since.unwrap_or(answer.span().start));
    let agrees =
        truth.suspect == found.suspect && (true_onset - onset).abs() <= answer.leeway(None);
    let cells = [
        format!("{} deviates from", truth.name),
        since(truth),
        since(found),
    ];
    (truth.suspect || found.suspect).then(|| Row::new(cells, agrees))
}

impl Row {
    fn new(cells: [String; 3], agrees: bool) -> Self {
        Self { cells, agrees }
    }
}

impl Scorecard {
    /// The number of points on which the answer is wrong. A time is right within 10 samples, or
    /// four standard errors.
    pub fn mistakes(&self) -> usize {
        self.rows.iter().filter(|row| !row.agrees).count()
    }
}

impl fmt::Display for Scorecard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["", "truth", "answer"].map(str::to_owned);
        let marked = (self.rows.iter()).map(|row| (&row.cells, if row.agrees { "✓" } else { "✗" }));
        let table: Vec<_> = [(&header, "")].into_iter().chain(marked).collect();
        let [a, b, c] = [0, 1, 2].map(|column| {
            let widths = table.iter().map(|(cells, _)| cells[column].chars().count());
            widths.max().unwrap_or(0)
        });
        for ([point, truth, answer], mark) in table {
            let line = format!("  {point:a$}   {truth:b$}   {answer:c$}   {mark}");
            writeln!(f, "{}", line.trim_end())?;
        }
        let points = self.rows.len();
        writeln!(
            f,
            "The answer is right on {} of {points} points.",
            points - self.mistakes()
        )
    }
}
