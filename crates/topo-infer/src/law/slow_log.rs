//! Logging slower than control: within one sample an agent reacts to where its neighbours go next.

use super::{Clues, Term, Terms};

pub(super) const TERM: Term = Term {
    trials: |terms, _: &Clues| {
        vec![Terms {
            substeps: Some(3.0),
            ..terms
        }]
    },
    // The effect grows with the share of a sample that lies after the first control step.
    dial: |terms| terms.substeps.map(|substeps| 1.0 - substeps.recip()),
    set: |terms, share| Terms {
        substeps: Some((1.0 - share.clamp(0.1, 0.99)).recip()),
        ..terms
    },
    stride: 0.15,
    without: |terms| Terms {
        substeps: None,
        ..terms
    },
};

/// The share of its gap that an agent of total weight `total` per sample keeps over a control step.
fn kept(total: f64, substeps: f64) -> (f64, f64) {
    let total = total.clamp(1e-6, 0.99);
    (total, (1.0 - total).powf(substeps.recip()))
}

/// The total weight seen over a sample, given what the controller applies in it.
pub(crate) fn compounded(total: f64, substeps: f64) -> f64 {
    1.0 - (1.0 - total / substeps).max(0.0).powf(substeps)
}

/// The inverse of [`compounded`].
pub(crate) fn uncompounded(total: f64, substeps: f64) -> f64 {
    substeps * (1.0 - kept(total, substeps).1)
}

impl Terms {
    /// The mean age of what an agent of this total weight knows of its neighbours over one sample.
    /// Later control steps count for more, as the agent has had less time to undo them.
    pub fn heard_age(&self, total: f64) -> f64 {
        let ahead = |substeps: f64| {
            let (total, kept) = kept(total, substeps);
            total.recip() - (substeps * (1.0 - kept)).recip()
        };
        self.timing.heard - self.substeps.map_or(0.0, ahead)
    }

    /// The factor from the weights seen over a sample to those that the controller applies in it.
    pub fn controller_gain(&self, total: f64) -> f64 {
        self.substeps.map_or(1.0, |substeps| {
            uncompounded(total, substeps) / kept(total, substeps).0
        })
    }
}
