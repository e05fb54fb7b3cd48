//! What it took to put readings on one clock.

use serde::{Deserialize, Serialize};

#[cfg(doc)]
use crate::Trajectory;

/// What [`Trajectory::from_readings`] did to the readings. Every field is a count.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Alignment {
    /// Readings given with at least one coordinate.
    pub readings: usize,
    /// Readings dropped because they lack some of their coordinates.
    pub incomplete: usize,
    /// Readings dropped as exact copies of another.
    pub repeated: usize,
    /// Readings dropped because they put one agent in two places at once.
    pub conflicting: usize,
    /// Readings dropped because their time is far from the rest of the recording.
    pub stray: usize,
    /// Readings that fall between samples and contribute to none.
    pub unused: usize,
    /// Positions in the trajectory that were interpolated between two successive readings.
    pub interpolated: usize,
    /// Positions in the trajectory that are NaN.
    pub missing: usize,
}

impl Alignment {
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            readings: self.readings + other.readings,
            incomplete: self.incomplete + other.incomplete,
            repeated: self.repeated + other.repeated,
            conflicting: self.conflicting + other.conflicting,
            stray: self.stray + other.stray,
            unused: self.unused + other.unused,
            interpolated: self.interpolated + other.interpolated,
            missing: self.missing + other.missing,
        }
    }
}
