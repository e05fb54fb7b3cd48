use std::fmt;

use ndarray::Array1;
use serde::{Deserialize, Serialize};

/// A score over many runs. It displays as `0.850 ± 0.100`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The standard deviation among the runs.
    pub deviation: f64,
}

impl Spread {
    /// The spread of at least one score.
    pub(super) fn of(scores: impl IntoIterator<Item = f64>) -> Self {
        let scores = Array1::from_iter(scores);
        Self {
            mean: scores.sum() / scores.len() as f64,
            deviation: scores.std(0.0),
        }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.3} ± {:.3}", self.mean, self.deviation)
    }
}
