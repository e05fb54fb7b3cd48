//! Why a recording could not be read.

use std::path::{Path, PathBuf};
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
/// Messages name the command line's options. Each is also a setting of a [`Reader`](crate::Reader).
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum ReadCause {
    /// The system could not open or read the input.
    #[error("cannot be read: {0}")]
    Io(io::Error),
    /// The path is a folder, and not that of a ROS 2 bag in MCAP.
    #[error(
        "this folder holds no MCAP file; name the files to read, or turn an SQLite bag into MCAP with `ros2 bag convert`"
    )]
    Folder,
    /// The input holds nothing but white space.
    #[error("the input is empty; a table with the header time,agent,x,y is expected")]
    Empty,
    /// The input is binary, or in an encoding that it does not declare.
    #[error(
        "this is not UTF-8 text, nor MCAP; save a table as CSV in UTF-8, and a ROS bag as MCAP"
    )]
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
    /// A date can be read in several ways.
    #[error(
        "the date {0:?} leaves open which is the day and which the month; say with --date-order dmy, mdy or ymd"
    )]
    AmbiguousDate(String),
    /// A text names no [`DateOrder`](crate::DateOrder).
    #[error("{0:?} is no order of a date; give dmy, mdy or ymd")]
    InvalidDateOrder(String),
    /// A latitude or longitude is out of range.
    #[error(
        "latitude {latitude} and longitude {longitude} are no place on Earth; give them in decimal degrees"
    )]
    InvalidDegrees {
        /// The latitude as read.
        latitude: f64,
        /// The longitude as read.
        longitude: f64,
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
    /// A row starts with `#`, which could mark a comment or start an agent's name.
    #[error("this may be a comment or a reading of agent \"#{}\"; remove the row, or the # of the name", .0.escape_debug())]
    CommentOrName(String),
    /// Some files have positions in metres and others in degrees.
    #[error(
        "some files give metres and others latitude and longitude; if all have the latter, choose them with --position"
    )]
    MixedCoordinates,
    /// Two files give different tracks, over the same time, for one agent.
    #[error(
        "an earlier file has another track for agent {0:?} at the same time; give each agent a name of its own, or choose each file's own position with --position"
    )]
    SharedName(String),
    /// An MCAP file, or a message in it, cannot be decoded.
    #[error(
        "the MCAP data cannot be decoded: {0}; if the file is damaged, `mcap recover` may mend it"
    )]
    Mcap(String),
    /// The input is MCAP, and this build lacks the `ros` feature.
    #[error("this build cannot read ROS recordings; build it with --features ros")]
    RosNotBuilt,
    /// A ROS recording has no positions of robots.
    #[error(
        "no robot's position was found; choose topics with --topic, or record /tf, or poses, odometry or transforms with a header"
    )]
    NoPoses,
    /// A chosen topic or frame is not in the recording.
    #[error("there is no {kind} {name:?} with positions; the recording has {known}")]
    UnknownName {
        /// "topic" or "frame".
        kind: &'static str,
        /// The name that was asked for.
        name: String,
        /// Some of those that there are.
        known: String,
    },
    /// Every message of a robot has the stamp zero.
    #[error(
        "the header stamps of {0} are all zero; stamp the messages, or choose others with --topic"
    )]
    Unstamped(String),
    /// Robots are in frames that no transform connects, so their relative positions are unknown.
    #[error(
        "nothing connects the frames {0:?} and {1:?}, so positions in them cannot be compared; record the transforms between them on /tf or /tf_static, or choose other topics with --topic"
    )]
    UnconnectedFrames(String, String),
    /// Several robots name the same odometry frame, which usually starts where each was switched on.
    #[error(
        "several robots are in the frame {0:?}, but each robot's odometry has an origin of its own; record their poses in a common frame, or give --frame {0} if they do share this one"
    )]
    SharedOdometry(String),
    /// A monitor refused a row, or could analyse no part of the stream.
    #[error(transparent)]
    Stream(malicious_detect::Error),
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
    pub(super) fn in_file(self, path: &Path) -> ReadError {
        ReadError::from(self).in_file(path)
    }

    pub(super) fn at(self, line: u64) -> ReadError {
        ReadError {
            line: Some(line),
            ..self.into()
        }
    }
}

impl ReadError {
    pub(super) fn in_file(self, path: &Path) -> Self {
        Self {
            file: Some(path.to_owned()),
            ..self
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
