//! Reads recordings from files.
//!
//! Bytes become lines (`lines`) and cells (`rows`). `header` finds the row that `columns`
//! recognises, and `table` turns the rows below it into readings, with `number` and `time`.
//! Every format ends in [`Trajectory::from_readings`].

mod account;
mod columns;
mod error;
mod header;
mod heading;
mod lines;
mod number;
mod points;
mod rows;
mod table;
mod time;
mod vocabulary;
mod write;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use formation_sim::Trajectory;
use serde::{Deserialize, Serialize};

pub use account::Account;
pub use error::{ReadCause, ReadError};
pub use write::write_table;

/// A trajectory, and the account of how it was read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// The positions.
    pub trajectory: Trajectory,
    /// What was read, and what was missing or dropped.
    pub account: Account,
}

/// Reads the table at `path`, recognising its columns by their names.
///
/// # Errors
/// A [`ReadError`] that names the file, the line and the [`ReadCause`].
pub fn read(path: impl AsRef<Path>) -> Result<Recording, ReadError> {
    Reader::default().read(path)
}

/// Settings for tables that [`read`] cannot decide alone, and for input other than files.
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
pub struct Reader {
    time_column: Option<String>,
    agent_column: Option<String>,
    position_columns: Vec<String>,
    rate: Option<f64>,
}

impl Reader {
    /// Takes times from the column with this name, in any letter case.
    #[must_use]
    pub fn time_column(mut self, name: impl Into<String>) -> Self {
        self.time_column = Some(name.into());
        self
    }

    /// Takes the agent of each row from the column with this name.
    #[must_use]
    pub fn agent_column(mut self, name: impl Into<String>) -> Self {
        self.agent_column = Some(name.into());
        self
    }

    /// Takes the position of each row from these one to three columns.
    #[must_use]
    pub fn position_columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.position_columns = names.into_iter().map(Into::into).collect();
        self
    }

    /// Says that time is counted in frames, this many to a second.
    ///
    /// A table with one row to a frame then needs no time column.
    #[must_use]
    pub fn rate(mut self, hertz: f64) -> Self {
        self.rate = Some(hertz);
        self
    }

    /// Reads the table at `path`. If it names no agent, the file's stem does.
    ///
    /// # Errors
    /// A [`ReadError`] that names the file, the line and the [`ReadCause`].
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Recording, ReadError> {
        let path = path.as_ref();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        File::open(path)
            .map_err(ReadError::from)
            .and_then(|mut file| self.recording(&mut file, &stem))
            .map_err(|error| ReadError {
                file: Some(path.to_owned()),
                ..error
            })
    }

    /// Reads a table from `input`, which needs no buffer. If it names no agent, that is "agent".
    ///
    /// # Errors
    /// A [`ReadError`] that names the line and the [`ReadCause`].
    pub fn read_from(&self, mut input: impl Read) -> Result<Recording, ReadError> {
        self.recording(&mut input, "agent")
    }

    fn recording(&self, input: &mut dyn Read, lone_agent: &str) -> Result<Recording, ReadError> {
        if let Some(rate) = self.rate.filter(|rate| !(rate.is_finite() && *rate > 0.0)) {
            return Err(ReadCause::InvalidRate(rate).into());
        }
        let (readings, source) = table::read(input, self, lone_agent)?;
        let (trajectory, alignment) =
            Trajectory::from_readings(readings).map_err(ReadCause::from)?;
        let account = Account::new(&trajectory, source, alignment);
        Ok(Recording {
            trajectory,
            account,
        })
    }
}
