//! What changes from one segment to the next.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::answer::Analysis;
use super::segment::{Edge, Segment};

/// The fewest samples to which the estimator fits a graph. Events closer than this are as one.
const CLOSE_SAMPLES: f64 = 10.0;
/// A true time lies within this many standard errors of the one found, all but always.
const STANDARD_ERRORS: f64 = 4.0;

/// A change of the graph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Switch {
    /// When it happened.
    pub time: f64,
    /// The standard error of `time`. Only the default method gives one.
    pub uncertainty: Option<f64>,
    /// The edges that came.
    pub added: Vec<Edge>,
    /// The edges that went, as they were before.
    pub removed: Vec<Edge>,
}

impl Switch {
    pub(super) fn between([before, after]: &[Segment; 2]) -> Self {
        Self {
            time: after.start,
            uncertainty: None,
            added: only_in(after, before),
            removed: only_in(before, after),
        }
    }
}

impl Analysis {
    /// How far a time found with this `uncertainty` may lie from the true one.
    pub(crate) fn leeway(&self, uncertainty: Option<f64>) -> f64 {
        (CLOSE_SAMPLES * self.input.period).max(STANDARD_ERRORS * uncertainty.unwrap_or(0.0))
    }

    /// The nearest switch that may have happened at `time`.
    pub(crate) fn switch_near(&self, time: f64) -> Option<&Switch> {
        let distance = |switch: &Switch| (switch.time - time).abs();
        (self.switches.iter())
            .filter(|switch| distance(switch) <= self.leeway(switch.uncertainty))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

fn only_in(segment: &Segment, other: &Segment) -> Vec<Edge> {
    let shared: HashSet<_> = other.links().collect();
    let own = |edge: &&Edge| !shared.contains(&edge.link());
    segment.edges.iter().filter(own).cloned().collect()
}
