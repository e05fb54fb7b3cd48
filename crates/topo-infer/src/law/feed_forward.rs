//! Velocity feed-forward: a share of the leader's last step is added to every command.

use super::{Clues, Term, Terms};

pub(super) const TERM: Term = Term {
    trials,
    dial: |terms| terms.feed_forward.map(|(_, share)| share),
    set: |terms, share| Terms {
        feed_forward: terms
            .feed_forward
            .map(|(leader, _)| (leader, share.max(0.0))),
        ..terms
    },
    stride: 0.1,
    without: |terms| Terms {
        feed_forward: None,
        ..terms
    },
};

fn trials(terms: Terms, clues: &Clues) -> Vec<Terms> {
    clues
        .leaders_under(terms)
        .map(|leader| Terms {
            feed_forward: Some((leader, 0.9)),
            ..terms
        })
        .collect()
}
