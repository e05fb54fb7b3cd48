//! The reader's options, for every command that takes a recording.

use std::io;
use std::path::Path;

use swarmscope::{DateOrder, Model, ReadCause, ReadError, Reader, Recording};

use crate::failure::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadOptions {
    /// The column of times, if its name is not recognised
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// The column that names the agents
    #[arg(long, value_name = "COLUMN")]
    agent: Option<String>,
    /// The one to three columns of a position, separated by commas
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    position: Vec<String>,
    /// Frames per second, where time is counted in frames
    #[arg(long, value_name = "HZ", allow_negative_numbers = true)]
    rate: Option<f64>,
    /// How to read a date such as 01/02/2024: dmy, mdy or ymd
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    /// A ROS topic to take robots from, where * stands for any text; repeat it for several
    #[arg(long, value_name = "TOPIC", value_delimiter = ',')]
    topic: Vec<String>,
    /// The ROS frame that all robots share
    #[arg(long, value_name = "FRAME")]
    frame: Option<String>,
}

impl ReadOptions {
    pub fn reader(&self) -> Reader {
        let mut reader = Reader::default()
            .position_columns(&self.position)
            .topics(&self.topic);
        if let Some(name) = &self.time {
            reader = reader.time_column(name);
        }
        if let Some(name) = &self.agent {
            reader = reader.agent_column(name);
        }
        if let Some(rate) = self.rate {
            reader = reader.rate(rate);
        }
        if let Some(order) = self.date_order {
            reader = reader.date_order(order);
        }
        if let Some(frame) = &self.frame {
            reader = reader.frame(frame);
        }
        reader
    }

    /// Reads files as one recording, or standard input for `-`.
    pub fn read(&self, paths: &[impl AsRef<Path>]) -> Result<Recording, Failure> {
        let is_piped = paths.iter().any(|path| path.as_ref() == Path::new("-"));
        let recording = match paths {
            [path] if is_piped => {
                self.reader()
                    .read_from(io::stdin().lock())
                    .map_err(|mut error| {
                        error.file = Some(shown(path.as_ref()).to_owned());
                        error
                    })
            }
            _ if is_piped => {
                return Err(Failure::usage(
                    "standard input cannot be read together with files; give - alone",
                ));
            }
            _ => self.reader().read_all(paths),
        };
        recording.map_err(refusal)
    }
}

/// A fault in the reader's options is wrong usage, and any other is unusable input.
pub fn refusal(error: ReadError) -> Failure {
    match error.cause {
        ReadCause::InvalidRate(_) => Failure::usage(error.cause),
        _ => error.into(),
    }
}

/// Reads a model file.
pub fn load_model(path: &Path) -> Result<Model, Failure> {
    Model::load(path).map_err(|error| match error {
        malicious_detect::Error::ModelFile { .. } => error.into(),
        _ => Failure::in_file(path, error),
    })
}

/// The name of an input in a message.
pub fn shown(path: &Path) -> &Path {
    if path == Path::new("-") {
        Path::new("standard input")
    } else {
        path
    }
}
