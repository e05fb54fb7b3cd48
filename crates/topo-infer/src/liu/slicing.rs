//! Time slicing: lines 7 to 14 of Algorithm 2.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::error::{Error, require};

/// How many points of a resting curve pass the strict level, if its tail is exponential. The tail
/// is lighter than that: at the paper's settings, one steady run in thirty is cut.
const STRICT_PASSES: f64 = 0.5;
/// The same for the lenient level. At the paper's settings a higher level misses one switch in
/// three, and a lower one mostly adds false cuts.
const LENIENT_PASSES: f64 = 7.0;
/// A smaller distance can be the solver's rounding, and is never taken for a switch.
const RESOLUTION: f64 = 1e-6;

/// Cuts a distance curve into slices: the long runs of points that do not exceed β.
///
/// By default β comes from the curve. Its median and upper quartile, which brief peaks hardly
/// move, fix an exponential tail, and that gives a strict level which noise seldom passes. If that
/// level already yields two slices, the graph does switch, and a lenient level is used instead, to
/// find the weaker switches.
///
/// ```
/// let curve = [0.02, 0.03, 0.02, 0.9, 0.02, 0.7, 0.03, 0.01, 0.02, 0.02];
/// let slices = topo_infer::TimeSlicing::default().shortest(2).slice(&curve)?;
/// assert_eq!(slices.points, [0..=2, 6..=9]);
/// # Ok::<(), topo_infer::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[must_use]
pub struct TimeSlicing {
    beta: Option<f64>,
    shortest: usize,
}

/// What [`TimeSlicing`] found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TimeSlices {
    /// Each slice's first and last point on the curve.
    pub points: Vec<RangeInclusive<usize>>,
    /// The threshold that was given or derived.
    pub beta: f64,
}

impl TimeSlicing {
    /// Fixes the threshold β.
    pub fn beta(self, beta: f64) -> Self {
        Self {
            beta: Some(beta),
            ..self
        }
    }

    /// Removes slices whose ends are fewer than `steps` apart (line 14). By default all are kept.
    pub fn shortest(self, steps: usize) -> Self {
        Self {
            shortest: steps,
            ..self
        }
    }

    /// Slices a curve. A point that is NaN belongs to no slice.
    ///
    /// # Errors
    /// [`Error::Setting`] if β is negative or not finite.
    pub fn slice(&self, curve: &[f64]) -> Result<TimeSlices, Error> {
        if let Some(beta) = self.beta {
            require("the threshold β", beta, beta >= 0.0, "at least 0")?;
            return Ok(self.cut(curve, beta));
        }
        let [strict, lenient] = levels(curve).map(|beta| self.cut(curve, beta));
        Ok(if strict.points.len() > 1 && lenient.points.len() > 1 {
            lenient
        } else {
            strict
        })
    }

    fn cut(&self, curve: &[f64], beta: f64) -> TimeSlices {
        let is_quiet = |distance: &f64| *distance <= beta;
        let (mut points, mut first) = (Vec::new(), 0);
        for run in curve.split(|distance| !is_quiet(distance)) {
            if run.len() > self.shortest {
                points.push(first..=first + run.len() - 1);
            }
            first += run.len() + 1;
        }
        TimeSlices { points, beta }
    }
}

/// The strict and the lenient level.
fn levels(curve: &[f64]) -> [f64; 2] {
    let mut known: Vec<_> = curve.iter().copied().filter(|x| x.is_finite()).collect();
    let count = known.len();
    if count == 0 {
        return [RESOLUTION; 2];
    }
    let [median, quartile] = [count / 2, count * 3 / 4]
        .map(|rank| *known.select_nth_unstable_by(rank, f64::total_cmp).1);
    // Half of the points pass the median, and the rise to the quartile halves that number again.
    [STRICT_PASSES, LENIENT_PASSES].map(|passes| {
        let halvings = (count as f64 / 2.0 / passes).log2();
        (median + halvings.max(1.0) * (quartile - median)).max(RESOLUTION)
    })
}
