//! Inertia: an agent's step follows its command with a first-order lag.

use super::{Clues, Term, Terms};

pub(super) const TERM: Term = Term {
    trials,
    dial: |terms| (terms.lag > 0.0).then(|| terms.lag.ln()),
    set: |terms, log| Terms {
        lag: log.exp().min(LONGEST),
        ..terms
    },
    stride: 0.3,
    without: |terms| Terms { lag: 0.0, ..terms },
};

/// In samples.
const LONGEST: f64 = 1000.0;

fn trials(terms: Terms, clues: &Clues) -> Vec<Terms> {
    // A lag longer than the response time would make the team ring.
    let mut lags = vec![0.25 / clues.pull];
    lags.extend((clues.lag > 0.0).then_some(clues.lag));
    lags.into_iter()
        .map(|lag| Terms {
            lag: lag.min(LONGEST),
            ..terms
        })
        .collect()
}

impl Terms {
    /// The share of its last step that an agent keeps, if it has `own_lag` besides the team's.
    pub fn carry(&self, own_lag: f64) -> f64 {
        let lag = self.lag + own_lag;
        lag / (1.0 + lag)
    }
}
