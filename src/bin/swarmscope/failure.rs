//! Why a command gave no answer, and the exit status that says so.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use crate::output::tell;

/// What a command returns.
pub type Outcome = Result<ExitCode, Failure>;

/// Any error converts to this with `?`, as unusable input.
pub struct Failure {
    message: String,
    status: u8,
}

impl Failure {
    /// Input, or a place for output, that cannot be used: exit status 1.
    pub fn unusable(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            status: 1,
        }
    }

    /// The same, for a fault in one file.
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::unusable(format_args!("{}: {cause}", path.display()))
    }

    /// Wrong usage: exit status 2, as for the mistakes that clap finds.
    pub fn usage(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            status: 2,
        }
    }

    pub fn report(self) -> ExitCode {
        tell(format_args!("error: {}", self.message));
        ExitCode::from(self.status)
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::unusable(error)
    }
}
