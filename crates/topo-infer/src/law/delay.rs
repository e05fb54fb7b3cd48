//! Delay: an agent steers by where its neighbours, and perhaps it too, were a while ago.

use glam::DVec3;

use super::{Clues, Term, Terms, Timing};

/// What an agent knows of itself is as old as what it knows of the others.
pub(super) const THROUGHOUT: Term = term::<true>();
pub(super) const ON_LINKS: Term = term::<false>();

/// In samples.
const SHORTEST: f64 = 0.01;
const LONGEST: f64 = 1000.0;

const fn term<const OWN_TOO: bool>() -> Term {
    Term {
        trials: |terms, clues| trials(terms, clues, OWN_TOO),
        dial: |Terms { timing, .. }| {
            (timing.heard > 0.0 && (timing.own > 0.0) == OWN_TOO).then_some(timing.heard)
        },
        set: |terms, age| delayed(terms, age.clamp(SHORTEST, LONGEST), OWN_TOO),
        stride: 0.5,
        without: |terms| delayed(terms, 0.0, false),
    }
}

fn trials(terms: Terms, clues: &Clues, own_too: bool) -> Vec<Terms> {
    // A delay matters once it is a fair share of the response time, and destabilises beyond it.
    let mut ages = [0.15, 0.4]
        .map(|share| (share / clues.pull).round().clamp(1.0, LONGEST))
        .to_vec();
    ages.dedup();
    ages.retain(|_| terms.timing.heard == 0.0);
    ages.into_iter()
        .map(|age| delayed(terms, age, own_too))
        .collect()
}

fn delayed(terms: Terms, age: f64, own_too: bool) -> Terms {
    Terms {
        timing: Timing {
            heard: age,
            own: if own_too { age } else { 0.0 },
        },
        ..terms
    }
}

impl Terms {
    /// The same law with a delay of whole samples, if it is that to within its accuracy.
    pub fn snapped(self) -> Self {
        const ACCURACY: f64 = 0.1;
        let whole = self.timing.heard.round();
        if (self.timing.heard - whole).abs() < ACCURACY {
            delayed(self, whole, self.timing.own > 0.0)
        } else {
            self
        }
    }
}

/// The point of `path` `age` samples before `t`.
#[inline(always)]
pub(crate) fn earlier(path: &[DVec3], t: usize, age: f64) -> DVec3 {
    if age == 0.0 {
        return path[t];
    }
    let time = (t as f64 - age).max(0.0);
    let before = time as usize;
    path[before].lerp(path[(before + 1).min(path.len() - 1)], time - before as f64)
}
