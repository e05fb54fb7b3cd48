//! What one file holds.

use std::path::Path;

use formation_sim::{Readings, Trajectory};

use super::account::{Account, Source};
use super::{ReadCause, Recording, geodetic};

/// What to call the things in one input.
#[derive(Clone, Copy)]
pub(super) struct Naming<'a> {
    /// The name of an agent that the input does not name.
    pub agent: &'a str,
    /// The file, if it is one of several.
    pub file: Option<&'a Path>,
}

impl Naming<'_> {
    /// A place within the input, for the account.
    pub fn place(&self, within: &str) -> String {
        match self.file {
            Some(file) => format!("{within} of {}", file.display()),
            None => within.to_owned(),
        }
    }
}

/// Readings that are not yet on one clock.
pub(super) struct Part {
    pub readings: Readings,
    pub source: Source,
    /// Whether positions are still in degrees.
    pub is_geodetic: bool,
}

impl Part {
    pub fn into_recording(mut self, files: usize) -> Result<Recording, ReadCause> {
        let origin = self
            .is_geodetic
            .then(|| geodetic::project(&mut self.readings))
            .flatten();
        let (trajectory, alignment) = Trajectory::from_readings(self.readings)?;
        let account = Account {
            files,
            origin,
            ..Account::new(&trajectory, self.source, alignment)
        };
        Ok(Recording {
            trajectory,
            account,
        })
    }
}
