//! A push that sets in and grows. Any disturbance that creeps up looks like one at first.
//!
//! Over a short stretch some other set of neighbours nearly always mimics it. So a change of links
//! is believed only if it explains the readings better than the old links with a push do.

use std::ops::Range;

use glam::DVec3;

use super::partition::{Partition, SHORTEST};
use crate::tight::Model;

/// The old law with a push.
pub(super) struct Push {
    pub onset: usize,
    /// On the scale of [`Partition::cost`].
    pub cost: f64,
}

/// The likeliest push on the agent, if it obeys `model` otherwise throughout `range`.
pub(super) fn fit(partition: &Partition, model: &Model, range: Range<usize>) -> Option<Push> {
    let (scene, mut model) = (partition.scene, model.clone());
    let mut best: Option<Push> = None;
    // The push and the law's own numbers are fitted in turn.
    for _ in 0..2 {
        let unexplained = |(t, rest): (usize, DVec3)| (t, rest - scene.turned(model.offset, t));
        let rests: Vec<_> = model
            .rests(scene, partition.agent, range.clone())
            .map(unexplained)
            .collect();
        let hinge = likeliest_hinge(&rests)?;
        model.push = Some((hinge.onset, hinge.growth));
        let (_, score) = partition.tight(range.clone()).polish(&mut model)?;
        // Each axis of the growth costs the digits to which it had to be chosen.
        let precision = 1.0 + hinge.energy / model.process;
        let cost = score + 0.5 * scene.recording.axes() as f64 * precision.ln();
        if best.as_ref().is_none_or(|best| cost < best.cost) {
            best = Some(Push {
                onset: hinge.onset,
                cost,
            });
        }
    }
    best
}

struct Hinge {
    onset: usize,
    growth: DVec3,
    /// The sum of squares that it explains.
    energy: f64,
}

/// The least-squares fit to `rests` of a line that leaves zero at one of their samples.
fn likeliest_hinge(rests: &[(usize, DVec3)]) -> Option<Hinge> {
    // Sums over the samples from the onset on, of the powers of their distance from it.
    let (mut count, mut first, mut second) = (0.0, 0.0, 0.0);
    let (mut sum, mut moment) = (DVec3::ZERO, DVec3::ZERO);
    let mut later = rests.last()?.0;
    let hinge = |&(onset, rest): &(usize, DVec3)| {
        let shift = (std::mem::replace(&mut later, onset) - onset) as f64;
        second += shift * (2.0 * first + shift * count);
        (first, moment) = (first + shift * count, moment + shift * sum);
        (count, sum) = (count + 1.0, sum + rest);
        Hinge {
            onset,
            growth: moment / second,
            energy: moment.length_squared() / second,
        }
    };
    let hinges = rests.get(SHORTEST..)?.iter().rev().map(hinge);
    hinges
        .filter(|hinge| hinge.onset + SHORTEST <= rests[rests.len() - 1].0)
        .max_by(|a, b| a.energy.total_cmp(&b.energy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_hinge_across_a_gap() {
        let growth = DVec3::new(0.3, -0.1, 0.0);
        let rest = |t: usize| (t, growth * t.saturating_sub(41) as f64);
        let rests: Vec<_> = (0..50).chain(60..90).map(rest).collect();
        let hinge = likeliest_hinge(&rests).unwrap();
        assert_eq!(hinge.onset, 41);
        assert!(hinge.growth.abs_diff_eq(growth, 1e-12));
    }
}
