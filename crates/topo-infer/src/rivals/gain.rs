//! Hypotheses on the gain that a team's links share.

use std::collections::BTreeSet;

use super::Rival;
use crate::law::{compounded, uncompounded};
use crate::numeric::either;

/// The relative spreads of the gain within a team that are weighed against each other.
pub(super) const SPREADS: [f64; 4] = [0.015, 0.05, 0.15, 0.35];
/// The spread of gains that are set to one number. Only an exact likelihood can tell it.
const IDENTICAL: f64 = 0.003;
/// The range of `ln gain` over which a team's gain is equally likely.
const LOG_GAIN_RANGE: f64 = 5.0;
/// Gains are tried around this many quantiles of the agents' own estimates.
const ANCHORS: usize = 9;
/// The chance that an agent does not share its team's gain.
pub(super) const MAVERICKS: f64 = 0.01;

/// A hypothesis on the weights of all links.
#[derive(Debug, Clone, Copy)]
pub(super) enum Gain {
    /// Agents have nothing in common.
    Unrelated,
    /// The weight of a link follows from `gain` and the number of links.
    Shared {
        gain: f64,
        spread: f64,
        sharing: Sharing,
    },
}

/// How the weight of a link depends on how many an agent has.
#[derive(Debug, Clone, Copy)]
pub(super) enum Sharing {
    /// Not at all, as in Liu et al.
    Each,
    /// They share one gain, as in Chong.
    Divided,
    /// Not at all in the controller, which takes this many steps in a sample.
    Compounded(f64),
}

impl Sharing {
    /// The weight of each of `size` links, if a lone link has weight `gain`.
    fn weight(self, gain: f64, size: f64) -> f64 {
        match self {
            Self::Each => gain,
            Self::Divided => gain / size,
            Self::Compounded(steps) => compounded(size * uncompounded(gain, steps), steps) / size,
        }
    }

    /// The inverse of [`Self::weight`], from the `total` of the links.
    fn gain(self, total: f64, size: f64) -> f64 {
        match self {
            Self::Each => total / size,
            Self::Divided => total,
            Self::Compounded(steps) => compounded(uncompounded(total, steps) / size, steps),
        }
    }
}

impl Gain {
    /// This hypothesis with each link at the gain, and with the links dividing it.
    pub fn under_each_sharing(self) -> Vec<Self> {
        let Self::Shared { gain, spread, .. } = self else {
            return Vec::new();
        };
        let under = |sharing| Self::Shared {
            gain,
            spread,
            sharing,
        };
        vec![under(Sharing::Each), under(Sharing::Divided)]
    }

    /// The mean and the standard deviation of the weight of each of `size` links.
    pub fn link(self, size: usize) -> Option<(f64, f64)> {
        let Self::Shared {
            gain,
            spread,
            sharing,
        } = self
        else {
            return None;
        };
        let mean = sharing.weight(gain, size as f64);
        (size > 0).then_some((mean, spread * mean))
    }

    /// The cost of `rival`, if it keeps to this hypothesis. `keep` gets its likeliest weights.
    pub fn applied(self, rival: &Rival, keep: impl FnOnce(&[f64])) -> Option<f64> {
        let (mean, spread) = self.link(rival.set.len())?;
        rival.bowl.under_shared_gain(mean, spread, keep)
    }

    pub fn cost(self, rival: &Rival) -> f64 {
        match self.applied(rival, |_| ()) {
            Some(cost) => either(
                [
                    cost - (1.0 - MAVERICKS).ln(),
                    rival.vague_cost - MAVERICKS.ln(),
                ]
                .into_iter(),
            ),
            None => rival.vague_cost,
        }
    }
}

/// The cells of a grid over `ln gain` that lie near the agents' estimates, with their prior costs.
pub(super) fn hypotheses(voters: &[&[Rival]], slow_log: bool, keen: bool) -> Vec<(Gain, f64)> {
    // Unrelated gains, and each spread under each way of sharing, start out equally likely.
    let mut hypotheses = vec![(Gain::Unrelated, 0.0)];
    let each = match slow_log {
        true => [2.0, 3.0, 5.0, 20.0].map(Sharing::Compounded).to_vec(),
        false => vec![Sharing::Each],
    };
    for sharing in each.into_iter().chain([Sharing::Divided]) {
        let followers = voters
            .iter()
            .filter_map(|rivals| rivals.iter().find(|rival| !rival.set.is_empty()));
        let estimate = |rival: &Rival| {
            sharing
                .gain(rival.weights.iter().sum(), rival.set.len() as f64)
                .ln()
        };
        let mut estimates: Vec<f64> = followers.map(estimate).collect();
        estimates.sort_by(f64::total_cmp);
        let anchors = (0..ANCHORS)
            .filter_map(|rank| estimates.get((2 * rank + 1) * estimates.len() / (2 * ANCHORS)));
        for spread in SPREADS.into_iter().chain(keen.then_some(IDENTICAL)) {
            let cells: BTreeSet<i64> = anchors
                .clone()
                .map(|log| (log / spread).floor() as i64)
                .flat_map(|cell| [cell, cell + 1])
                .collect();
            let shared = |cell: i64| Gain::Shared {
                gain: (cell as f64 * spread).exp(),
                spread,
                sharing,
            };
            hypotheses.extend(
                cells
                    .into_iter()
                    .map(|cell| (shared(cell), (LOG_GAIN_RANGE / spread).ln())),
            );
        }
    }
    hypotheses
}
