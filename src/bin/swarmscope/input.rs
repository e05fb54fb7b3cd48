//! The reader's options, for every command that takes a recording.

use std::io;
use std::path::Path;

use swarmscope::{Model, ReadCause, Reader, Recording};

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
}

impl ReadOptions {
    pub fn reader(&self) -> Reader {
        let mut reader = Reader::default().position_columns(&self.position);
        if let Some(name) = &self.time {
            reader = reader.time_column(name);
        }
        if let Some(name) = &self.agent {
            reader = reader.agent_column(name);
        }
        if let Some(rate) = self.rate {
            reader = reader.rate(rate);
        }
        reader
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(&self, path: &Path) -> Result<Recording, Failure> {
        let recording = if path == Path::new("-") {
            self.reader().read_from(io::stdin().lock())
        } else {
            self.reader().read(path)
        };
        recording.map_err(|mut error| {
            if matches!(error.cause, ReadCause::InvalidRate(_)) {
                return Failure::usage(error.cause);
            }
            error.file = Some(shown(path).to_owned());
            error.into()
        })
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
