use ndarray::{Array3, Axis};
use serde::{Deserialize, Serialize};

use crate::error::Error;

/// The range of no values.
pub(crate) const NO_RANGE: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

/// Extends a range to a value, unless that is NaN.
pub(crate) fn widen([low, high]: [f64; 2], &x: &f64) -> [f64; 2] {
    [
        if x < low { x } else { low },
        if x > high { x } else { high },
    ]
}

/// The lowest and highest value on each axis, over all agents and times.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct MinMax(Vec<[f64; 2]>);

impl MinMax {
    /// The range of `[agent, axis, sample]` values.
    pub(super) fn of(values: &Array3<f64>) -> Self {
        let axes = values.axis_iter(Axis(1));
        Self(Vec::from_iter(axes.map(|axis| axis.fold(NO_RANGE, widen))))
    }

    pub(super) fn union(self, other: Self) -> Self {
        let pairs = self.0.into_iter().zip(other.0);
        Self(Vec::from_iter(
            pairs.map(|(a, b)| [a[0].min(b[0]), a[1].max(b[1])]),
        ))
    }

    /// Maps the range to [−1, 1]. An axis that never varied is only centred.
    pub(super) fn scale(&self, mut values: Array3<f64>) -> Result<Array3<f64>, Error> {
        Error::same_axes(values.dim().1, self.0.len())?;
        for (mut axis, &[low, high]) in values.axis_iter_mut(Axis(1)).zip(&self.0) {
            let centre = low.midpoint(high);
            let half = if high > centre { high - centre } else { 1.0 };
            axis.mapv_inplace(|x| (x - centre) / half);
        }
        Ok(values)
    }
}
