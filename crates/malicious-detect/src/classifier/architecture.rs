use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// A kind of classifier. All but [`Logistic`](Self::Logistic) need the `neural` feature.
///
/// Chong's networks have one block for each chosen feature, side by side, under an MLP head. The
/// block for the spectrum is always an MLP, and the variant names the others. They are tied to
/// the team size, the order of agents, the origin and the length that they were trained on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Architecture {
    /// One small encoder, shared by all agents and all stretches of time. It takes any team of
    /// two or more in any order, at any origin and heading, and any recording from two fifths
    /// of the shortest training one up.
    Shared,
    /// Logistic regression on the lowest bins of each agent's spectrum. It takes any team of two
    /// or more, but one length.
    Logistic,
    /// Chong's baseline.
    Mlp,
    /// Chong's convolutional network.
    Cnn,
    /// Chong's recurrent network.
    Lstm,
    /// Convolutions that feed an LSTM, which Chong leaves for future work.
    CnnLstm,
}

/// The best that this build has: [`Shared`](Self::Shared) or, without the `neural` feature,
/// [`Logistic`](Self::Logistic).
impl Default for Architecture {
    fn default() -> Self {
        if cfg!(feature = "neural") {
            Self::Shared
        } else {
            Self::Logistic
        }
    }
}

impl Architecture {
    /// Every architecture.
    pub const ALL: &[Self] = &[
        Self::Shared,
        Self::Logistic,
        Self::Mlp,
        Self::Cnn,
        Self::Lstm,
        Self::CnnLstm,
    ];

    /// Its name in model files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shared => "shared",
            Self::Logistic => "logistic",
            Self::Mlp => "mlp",
            Self::Cnn => "cnn",
            Self::Lstm => "lstm",
            Self::CnnLstm => "cnn-lstm",
        }
    }

    /// Whether this build can train and run it.
    pub fn is_available(self) -> bool {
        self == Self::Logistic || cfg!(feature = "neural")
    }

    pub(super) fn is_chongs(self) -> bool {
        !matches!(self, Self::Shared | Self::Logistic)
    }
}

/// Reads a [`name`](Self::name).
impl FromStr for Architecture {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.iter().copied().find(|one| one.name() == name);
        known.ok_or_else(|| Error::UnknownArchitecture(name.to_owned()))
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}
