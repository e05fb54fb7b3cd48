//! What Algorithm 2 returns.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::l2ls::L2LsFit;

/// What [`Dwls`](crate::Dwls) found. Times are sample indices.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DwlsFit {
    pub(super) slices: Vec<Slice>,
    pub(super) curve: Vec<(usize, f64)>,
    pub(super) beta: f64,
    pub(super) rows_left_out: usize,
}

/// A stretch over which the window's estimate held steady.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Slice {
    /// Its first and last sample: the paper's `[t_sm, t_em]`.
    pub samples: RangeInclusive<usize>,
    /// The fit to those samples, with its graph.
    pub fit: L2LsFit,
}

impl DwlsFit {
    /// The slices, in order. They have gaps between them, and there is none if the curve never
    /// stays below β for a window's length.
    pub fn slices(&self) -> &[Slice] {
        &self.slices
    }

    /// The switching intervals `[t_em, t_s(m+1)]`, from each slice's last sample to the next one's
    /// first.
    pub fn switches(&self) -> impl Iterator<Item = RangeInclusive<usize>> + '_ {
        let pairs = self.slices.windows(2);
        pairs.map(|pair| *pair[0].samples.end()..=*pair[1].samples.start())
    }

    /// The distance curve: each window's last sample, and its distance from the window before.
    pub fn curve(&self) -> &[(usize, f64)] {
        &self.curve
    }

    /// The threshold that was given or derived.
    pub fn beta(&self) -> f64 {
        self.beta
    }

    /// The number of steps left out for a missing reading.
    pub fn rows_left_out(&self) -> usize {
        self.rows_left_out
    }
}
