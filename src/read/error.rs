//! Why a recording could not be read.

use std::path::PathBuf;
use std::{fmt, io};

use thiserror::Error;

/// Input that cannot be used: where, and why.
#[derive(Debug, Error)]
#[non_exhaustive]
pub struct ReadError {
    /// The file, unless the input was a stream.
    pub file: Option<PathBuf>,
    /// The line, counted from 1, if one line is at fault.
    pub line: Option<u64>,
    /// The cause. Its message gives the remedy.
    pub cause: ReadCause,
}

/// The cause of a [`ReadError`].
///
/// Messages name the command line's options. `--time`, `--agent`, `--position` and `--rate` are
/// the four settings of a [`Reader`](crate::Reader).
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum ReadCause {
    /// The system could not open or read the input.
    #[error("cannot be read: {0}")]
    Io(io::Error),
    /// The input holds nothing but white space.
    #[error("the input is empty; a table with the header time,agent,x,y is expected")]
    Empty,
    /// The input is binary, or in an encoding that it does not declare.
    #[error("this is not UTF-8 text; save the table as CSV in UTF-8")]
    NotText,
    /// A line exceeds the limit of 16 MiB.
    #[error("the line is longer than 16 MiB; a table has one row to a line")]
    LineTooLong,
    /// A quoted cell never ends.
    #[error("a quotation mark is never closed; close it or remove it")]
    OpenQuote,
    /// No row names the columns.
    #[error(
        "no header was found; put a row such as time,agent,x,y above the data, or name the columns with --time, --agent and --position"
    )]
    NoHeader,
    /// The header lacks a column that is needed.
    #[error("the header has no {wanted}; {remedy}")]
    MissingColumn {
        /// The column that was looked for.
        wanted: String,
        /// What to do about it.
        remedy: &'static str,
    },
    /// Two columns could be the same thing.
    #[error(
        "columns {first:?} and {second:?} could mean the same; rename one, or choose with {option}"
    )]
    AmbiguousColumns {
        /// The name of one.
        first: String,
        /// The name of the other.
        second: String,
        /// The option that settles it.
        option: &'static str,
    },
    /// No row follows the header.
    #[error("no data follows the header; check that the recording was saved in full")]
    NoRows,
    /// A row does not match the header.
    #[error(
        "the header has {expected} cells and this row has {found}; look for a lost or extra separator, such as an unquoted decimal comma"
    )]
    RowLength {
        /// Cells in the row.
        found: usize,
        /// Cells in the header.
        expected: usize,
    },
    /// A coordinate is not a finite number.
    #[error(
        "{text:?} in column {column:?} is not a finite number; correct it, or leave the cell empty"
    )]
    InvalidNumber {
        /// The name of the column.
        column: String,
        /// The start of the cell.
        text: String,
    },
    /// A comma or point could mark decimals or thousands.
    #[error(
        "{text:?} leaves open which mark is for decimals and which for thousands; save the table with one decimal mark and no thousands separators"
    )]
    AmbiguousNumber {
        /// The start of the cell.
        text: String,
    },
    /// A time is in no known form.
    #[error(
        "{text:?} in column {column:?} is not a time; write seconds, 14:30:05.2 or 2024-03-01 14:30:05.2, or choose another column with --time"
    )]
    InvalidTime {
        /// The name of the column.
        column: String,
        /// The start of the cell.
        text: String,
    },
    /// A rate was given for times that are not frame numbers.
    #[error(
        "{text:?} in column {column:?} is not a frame number; --rate applies only to whole frames"
    )]
    InvalidFrame {
        /// The name of the column.
        column: String,
        /// The start of the cell.
        text: String,
    },
    /// Time is in frames, and nothing says how long one is.
    #[error("column {0:?} counts frames; give the frames per second with --rate")]
    MissingRate(String),
    /// The rate is not a positive number.
    #[error("the rate is {0}; give a positive number of frames per second")]
    InvalidRate(f64),
    /// A row has a position and no agent.
    #[error("the row has a position, but column {0:?} is empty; name the agent on every row")]
    MissingAgent(String),
    /// The readings make no trajectory.
    #[error("{0}{hint}", hint = option_for(.0))]
    Readings(formation_sim::Error),
}

fn option_for(error: &formation_sim::Error) -> &'static str {
    use formation_sim::Error::{ConflictingReadings, TooLarge};
    match error {
        ConflictingReadings { .. } | TooLarge { what: "agents", .. } => {
            " (choose the columns with --agent and --time)"
        }
        _ => "",
    }
}

/// The start of a cell, short enough for a message.
pub(super) fn excerpt(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).chars().take(60).collect()
}

impl ReadCause {
    pub(super) fn at(self, line: u64) -> ReadError {
        ReadError {
            line: Some(line),
            ..self.into()
        }
    }
}

impl From<formation_sim::Error> for ReadCause {
    fn from(error: formation_sim::Error) -> Self {
        Self::Readings(error)
    }
}

impl From<ReadCause> for ReadError {
    fn from(cause: ReadCause) -> Self {
        Self {
            file: None,
            line: None,
            cause,
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        ReadCause::Io(error).into()
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        self.cause.fmt(f)
    }
}
