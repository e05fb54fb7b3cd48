//! The account of what was read.

use std::collections::HashSet;
use std::fmt;

use formation_sim::{Alignment, Trajectory};
use serde::{Deserialize, Serialize};

/// What was read, and what was missing or dropped. It displays as one or two lines.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Account {
    /// The number of files.
    pub files: usize,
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
    /// The latitude and longitude from which positions are metres east and north, if they were degrees.
    pub origin: Option<[f64; 2]>,
    /// The ROS frame of the positions.
    pub frame: Option<String>,
    /// The ROS topics that gave the positions, with the frame's name for `/tf`.
    pub topics: Vec<String>,
    /// The other topics of poses: second views of a robot, goals, and those not chosen.
    pub unused_topics: Vec<String>,
    /// Readings dropped because their row has no time.
    pub untimed: usize,
    /// Readings dropped because no transform led to the frame at their time.
    pub untransformed: usize,
    /// Last lines and records that were cut short, and so dropped.
    pub cut_short: Vec<String>,
    /// What it took to put the readings on one clock.
    pub alignment: Alignment,
}

/// The part of an [`Account`] that only the reader of a format knows.
#[derive(Default)]
pub(super) struct Source {
    pub time_column: Option<String>,
    pub agent_column: Option<String>,
    pub position_columns: Vec<String>,
    pub frame: Option<String>,
    pub topics: Vec<String>,
    pub unused_topics: Vec<String>,
    pub untimed: usize,
    pub untransformed: usize,
    pub cut_short: Vec<String>,
}

impl Source {
    /// Adds the account of a further file.
    pub fn join(&mut self, other: Self) {
        self.time_column = self.time_column.take().or(other.time_column);
        self.agent_column = self.agent_column.take().or(other.agent_column);
        self.frame = self.frame.take().or(other.frame);
        for (own, more) in [
            (&mut self.position_columns, other.position_columns),
            (&mut self.topics, other.topics),
            (&mut self.unused_topics, other.unused_topics),
        ] {
            let known: HashSet<_> = own.iter().cloned().collect();
            own.extend(more.into_iter().filter(|name| !known.contains(name)));
        }
        self.untimed += other.untimed;
        self.untransformed += other.untransformed;
        self.cut_short.extend(other.cut_short);
    }
}

impl Account {
    pub(super) fn new(trajectory: &Trajectory, source: Source, alignment: Alignment) -> Self {
        let (samples, agents, _) = trajectory.positions().dim();
        Self {
            files: 1,
            agents,
            samples,
            period: trajectory.period(),
            start: trajectory.start(),
            end: trajectory.time(samples.saturating_sub(1)),
            time_column: source.time_column,
            agent_column: source.agent_column,
            position_columns: source.position_columns,
            origin: None,
            frame: source.frame,
            topics: source.topics,
            unused_topics: source.unused_topics,
            untimed: source.untimed,
            untransformed: source.untransformed,
            cut_short: source.cut_short,
            alignment,
        }
    }

    fn sources(&self) -> String {
        let columns = self
            .time_column
            .iter()
            .chain(&self.agent_column)
            .chain(&self.position_columns);
        let lists = [
            ("columns", listed(columns)),
            ("topics", listed(&self.topics)),
            ("frame", listed(&self.frame)),
            ("not used:", listed(&self.unused_topics)),
        ];
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        let files = (self.files > 1).then(|| counted(self.files, "file"));
        let origin = self.origin.map(|[latitude, longitude]| {
            format!("as metres from latitude {latitude:.5}, longitude {longitude:.5}")
        });
        let parts = files
            .into_iter()
            .chain(lists.map(|(what, list)| format!("{what} {list}")))
            .chain(origin);
        parts.collect::<Vec<_>>().join("; ")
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
            (self.untransformed, "for want of a transform at the time"),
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
        let cut = (!self.cut_short.is_empty())
            .then(|| format!("{} dropped as cut short", listed(&self.cut_short)));
        positions.chain(dropped).chain(cut).collect()
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Read {} and {} at {} Hz, from {} s to {} s ({}).",
            counted(self.agents, "agent"),
            counted(self.samples, "sample"),
            rounded(1.0 / self.period, if self.period > 1.0 { 6 } else { 2 }),
            rounded(self.start, 3),
            rounded(self.end, 3),
            self.sources(),
        )?;
        match self.losses() {
            losses if losses.is_empty() => Ok(()),
            losses => write!(f, "\nGaps and repairs: {}.", losses.join("; ")),
        }
    }
}

/// The first few names and the last, fit for one line of a terminal.
pub(super) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const LISTED: usize = 6;
    let mut names: Vec<_> = names
        .into_iter()
        .map(|name| name.as_ref().replace(char::is_control, " "))
        .collect();
    if names.len() > LISTED {
        names.splice(LISTED - 3..names.len() - 1, ["…".to_owned()]);
    }
    names.join(", ")
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns -0 into 0.
    (value * scale).round() / scale + 0.0
}
