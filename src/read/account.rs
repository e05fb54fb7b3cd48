//! The account of what was read.

use std::fmt;

use formation_sim::{Alignment, Trajectory};
use serde::{Deserialize, Serialize};

/// What was read, and what was missing or dropped. It displays as one or two lines.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Account {
    /// The number of agents.
    pub agents: usize,
    /// The number of samples.
    pub samples: usize,
    /// Seconds between samples.
    pub period: f64,
    /// The time of the first sample, in seconds.
    pub start: f64,
    /// The time of the last sample, in seconds.
    pub end: f64,
    /// The column that gave the times, unless rows were counted.
    pub time_column: Option<String>,
    /// The column that named the agents, in a long table.
    pub agent_column: Option<String>,
    /// The columns that gave the positions.
    pub position_columns: Vec<String>,
    /// Readings dropped because their row has no time.
    pub untimed: usize,
    /// The last line, if it was cut short and so dropped.
    pub cut_line: Option<u64>,
    /// What it took to put the readings on one clock.
    pub alignment: Alignment,
}

/// The part of an [`Account`] that only the reader of a format knows.
#[derive(Default)]
pub(super) struct Source {
    pub time_column: Option<String>,
    pub agent_column: Option<String>,
    pub position_columns: Vec<String>,
    pub untimed: usize,
    pub cut_line: Option<u64>,
}

impl Account {
    pub(super) fn new(trajectory: &Trajectory, source: Source, alignment: Alignment) -> Self {
        let (samples, agents, _) = trajectory.positions().dim();
        let Source {
            time_column,
            agent_column,
            position_columns,
            untimed,
            cut_line,
        } = source;
        Self {
            agents,
            samples,
            period: trajectory.period(),
            start: trajectory.start(),
            end: trajectory.time(samples.saturating_sub(1)),
            time_column,
            agent_column,
            position_columns,
            untimed,
            cut_line,
            alignment,
        }
    }

    fn columns(&self) -> String {
        const LISTED: usize = 6;
        let names = self
            .time_column
            .iter()
            .chain(&self.agent_column)
            .chain(&self.position_columns);
        let mut names: Vec<_> = names
            .map(|name| name.replace(char::is_control, " "))
            .collect();
        if names.len() > LISTED {
            names.splice(LISTED - 3..names.len() - 1, ["…".to_owned()]);
        }
        names.join(", ")
    }

    fn losses(&self) -> Vec<String> {
        let counts = &self.alignment;
        let positions = [
            (counts.missing, "missing"),
            (counts.interpolated, "interpolated"),
        ]
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} of {} positions {what}", self.samples * self.agents));
        let dropped = [
            (counts.incomplete, "lacking a coordinate"),
            (self.untimed, "without a time"),
            (counts.repeated, "as repeated"),
            (
                counts.conflicting,
                "for putting an agent in two places at once",
            ),
            (counts.stray, "far in time from the rest"),
            (counts.unused, "between samples"),
        ];
        let dropped = dropped
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, why)| format!("{} dropped {why}", counted(count, "reading")));
        let cut = self
            .cut_line
            .map(|line| format!("line {line} dropped as cut short"));
        positions.chain(dropped).chain(cut).collect()
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Read {} and {} at {} Hz, from {} s to {} s (columns {}).",
            counted(self.agents, "agent"),
            counted(self.samples, "sample"),
            rounded(1.0 / self.period, if self.period > 1.0 { 6 } else { 2 }),
            rounded(self.start, 3),
            rounded(self.end, 3),
            self.columns(),
        )?;
        match self.losses() {
            losses if losses.is_empty() => Ok(()),
            losses => write!(f, "\nGaps and repairs: {}.", losses.join("; ")),
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns -0 into 0.
    (value * scale).round() / scale + 0.0
}
