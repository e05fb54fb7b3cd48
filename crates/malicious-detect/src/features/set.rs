use std::fmt;
use std::ops::BitOr;

use serde::{Deserialize, Serialize};

/// A choice among Chong's three features. Join the constants with `|`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FeatureSet {
    /// The scaled positions.
    pub positions: bool,
    /// The scaled velocities.
    pub velocities: bool,
    /// The amplitude spectrum of the positions.
    pub spectrum: bool,
}

impl FeatureSet {
    /// The positions alone.
    pub const POSITIONS: Self = Self::new(true, false, false);
    /// The velocities alone.
    pub const VELOCITIES: Self = Self::new(false, true, false);
    /// The spectrum alone.
    pub const SPECTRUM: Self = Self::new(false, false, true);
    /// All three.
    pub const ALL: Self = Self::new(true, true, true);

    const fn new(positions: bool, velocities: bool, spectrum: bool) -> Self {
        Self {
            positions,
            velocities,
            spectrum,
        }
    }

    pub(crate) fn is_empty(self) -> bool {
        !(self.positions || self.velocities || self.spectrum)
    }
}

impl BitOr for FeatureSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::new(
            self.positions || other.positions,
            self.velocities || other.velocities,
            self.spectrum || other.spectrum,
        )
    }
}

/// As in the paper's table: `fft + pos`, or `all`.
impl fmt::Display for FeatureSet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::ALL {
            return out.pad("all");
        }
        let names = [
            self.spectrum.then_some("fft"),
            self.positions.then_some("pos"),
            self.velocities.then_some("vel"),
        ];
        out.pad(&Vec::from_iter(names.into_iter().flatten()).join(" + "))
    }
}
