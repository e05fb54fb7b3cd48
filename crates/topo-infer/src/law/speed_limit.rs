//! A speed limit: a command that is too long keeps its direction and loses its length.

use glam::{DMat3, DVec3};

use super::{Clues, Term, Terms};

pub(super) const TERM: Term = Term {
    trials: |terms, clues: &Clues| {
        vec![Terms {
            limit: Some(clues.top_step),
            ..terms
        }]
    },
    dial: |terms| terms.limit.map(f64::ln),
    set: |terms, log| Terms {
        limit: Some(log.exp()),
        ..terms
    },
    stride: 0.04,
    without: |terms| Terms {
        limit: None,
        ..terms
    },
};

/// `command` cut to `limit`, and the derivative of that cut where it bites.
#[inline]
pub(crate) fn limited(command: DVec3, limit: Option<f64>) -> (DVec3, Option<DMat3>) {
    match limit {
        Some(limit) if command.length_squared() > limit * limit => {
            let (along, length) = command.normalize_and_length();
            let across = DMat3::IDENTITY
                - DMat3::from_cols(along * along.x, along * along.y, along * along.z);
            (along * limit, Some(across * (limit / length)))
        }
        _ => (command, None),
    }
}
