//! Reads recordings from files.
//!
//! `files` tells the formats apart. In a table, bytes become `blocks`, `lines` and `rows`;
//! `header` finds the row that `columns` recognises, with help from `dialect`; and `scan` hands the
//! rows below it to `table`, or whole blocks of them by way of `plain`. `ros` reads MCAP.
//! Each input gives a `part`; `whole` joins them, and they end in [`Trajectory::from_readings`].

mod account;
mod blocks;
mod columns;
mod date;
mod decimal;
mod dialect;
mod error;
mod files;
mod geodetic;
mod header;
mod heading;
mod lines;
mod number;
mod part;
mod plain;
mod points;
#[cfg_attr(not(feature = "ros"), path = "ros/absent.rs")]
mod ros;
mod rows;
mod scan;
mod stream;
mod table;
mod time;
mod vocabulary;
mod whole;
mod write;

use std::io::Read;
use std::path::Path;

use formation_sim::Trajectory;
use serde::{Deserialize, Serialize};

pub use account::Account;
pub use date::DateOrder;
pub use error::{ReadCause, ReadError};
pub use stream::Notice;
pub use write::write_table;

/// A trajectory, and the account of how it was read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// The positions.
    pub trajectory: Trajectory,
    /// What was read, and what was missing or dropped.
    pub account: Account,
}

/// Reads the table or ROS 2 recording at `path`, recognising its columns or topics.
///
/// # Errors
/// A [`ReadError`] that names the file, the line and the [`ReadCause`].
pub fn read(path: impl AsRef<Path>) -> Result<Recording, ReadError> {
    Reader::default().read(path)
}

/// Settings for what [`read`] cannot decide alone, and for several files or a stream.
///
/// ```
/// let table = "shot;who;across;along\n0;a;1,5;2\n1;a;1,6;2\n";
/// let recording = swarmscope::Reader::default()
///     .time_column("shot")
///     .rate(25.0)
///     .agent_column("who")
///     .position_columns(["across", "along"])
///     .read_from(table.as_bytes())?;
/// assert_eq!(recording.trajectory.period(), 0.04);
/// # Ok::<(), swarmscope::ReadError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
pub struct Reader {
    time_column: Option<String>,
    agent_column: Option<String>,
    position_columns: Vec<String>,
    rate: Option<f64>,
    date_order: Option<DateOrder>,
    topics: Vec<String>,
    frame: Option<String>,
}

impl Reader {
    /// Takes times from the column with this name, in any letter case.
    pub fn time_column(mut self, name: impl Into<String>) -> Self {
        self.time_column = Some(name.into());
        self
    }

    /// Takes the agent of each row from the column with this name.
    pub fn agent_column(mut self, name: impl Into<String>) -> Self {
        self.agent_column = Some(name.into());
        self
    }

    /// Takes the position of each row from these one to three columns.
    pub fn position_columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.position_columns = names.into_iter().map(Into::into).collect();
        self
    }

    /// Says that time is counted in frames, this many to a second.
    ///
    /// A table with one row to a frame then needs no time column.
    pub fn rate(mut self, hertz: f64) -> Self {
        self.rate = Some(hertz);
        self
    }

    /// Says how to read a date such as `01/02/2024`.
    pub fn date_order(mut self, order: DateOrder) -> Self {
        self.date_order = Some(order);
        self
    }

    /// Takes the robots of a ROS 2 recording from these topics alone, where `*` stands for any text.
    ///
    /// Frames are still connected through `/tf`.
    pub fn topics(mut self, topics: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.topics = topics.into_iter().map(Into::into).collect();
        self
    }

    /// Gives the positions of a ROS recording in this frame, which all robots are taken to share.
    pub fn frame(mut self, name: impl Into<String>) -> Self {
        self.frame = Some(name.into().trim_start_matches('/').to_owned());
        self
    }

    /// Reads the file at `path`, or the folder of a ROS 2 bag. If it names no agent, its stem does.
    ///
    /// # Errors
    /// A [`ReadError`] that names the file, the line and the [`ReadCause`].
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Recording, ReadError> {
        self.read_all([path])
    }

    /// Reads several files as one recording: one for each agent, say, or a recording in parts.
    ///
    /// A file that names no agent holds one, named after the file, or after its folder if the
    /// files' names repeat.
    ///
    /// # Errors
    /// A [`ReadError`] that names the file, the line and the [`ReadCause`].
    pub fn read_all(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Recording, ReadError> {
        let paths: Vec<_> = paths
            .into_iter()
            .map(|path| path.as_ref().to_owned())
            .collect();
        files::read_files(&paths, self.checked()?)
    }

    /// Reads from `input`, which needs no buffer. If it names no agent, that is "agent".
    ///
    /// # Errors
    /// A [`ReadError`] that names the line and the [`ReadCause`].
    pub fn read_from(&self, mut input: impl Read) -> Result<Recording, ReadError> {
        files::read_stream(&mut input, self.checked()?)
    }

    fn checked(&self) -> Result<&Self, ReadCause> {
        match self.rate {
            Some(rate) if !(rate.is_finite() && rate > 0.0) => Err(ReadCause::InvalidRate(rate)),
            _ => Ok(self),
        }
    }
}
