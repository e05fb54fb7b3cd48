//! A shape that turns with the leader's heading.

use glam::{DMat3, DVec3};

use super::{Clues, Term, Terms, earlier};
use crate::numeric::median;
use crate::recording::smooth_twice;

pub(super) const TERM: Term = Term {
    trials,
    dial: |terms| terms.turning.map(|turning| turning.stiffness.ln()),
    set: |terms, log| Terms {
        turning: terms.turning.map(|turning| Turning {
            stiffness: log.clamp(-5.0, 20.0).exp(),
            ..turning
        }),
        ..terms
    },
    stride: 1.5,
    without: |terms| Terms {
        turning: None,
        ..terms
    },
};

/// Smooths over about ten samples.
const FIRST_STIFFNESS: f64 = 1000.0;
/// Where the path ends, the smoother sees one side only. Its error is then this many times the usual
/// one, counting that it persists.
const END_ERROR: f64 = 15.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Turning {
    pub leader: usize,
    /// How much the leader's heading is smoothed. Its followers feel an error in it many times
    /// over, so their fit decides.
    stiffness: f64,
}

fn trials(terms: Terms, clues: &Clues) -> Vec<Terms> {
    let leaders = clues.leaders_under(terms).filter(|_| clues.axes > 1);
    leaders
        .map(|leader| Terms {
            turning: Some(Turning {
                leader,
                stiffness: FIRST_STIFFNESS,
            }),
            ..terms
        })
        .collect()
}

/// The leader's heading at each sample.
pub(crate) struct Headings {
    pub rotations: Vec<DMat3>,
    /// The variance of the angle, beyond what it has far from any end.
    pub doubts: Vec<f64>,
}

impl Turning {
    /// The rotations about `up` by the heading of `path` `age` samples earlier.
    pub fn headings(
        self,
        path: &[DVec3],
        known: impl Fn(usize) -> bool,
        (east, up): (DVec3, DVec3),
        age: f64,
    ) -> Headings {
        let north = up.cross(east);
        let mut angle = 0.0f64;
        let heading = |t: usize| {
            let step = earlier(path, t, age) - earlier(path, t, age + 1.0);
            let (x, y) = (step.dot(east), step.dot(north));
            if (t as f64) < age + 1.0 || x.hypot(y) == 0.0 {
                return (DVec3::X * angle, 0.0);
            }
            let (sin, cos) = angle.sin_cos();
            angle += (y * cos - x * sin).atan2(x * cos + y * sin);
            (DVec3::X * angle, x * x + y * y)
        };
        let (angles, weights): (Vec<_>, Vec<_>) = (0..path.len()).map(heading).unzip();
        let [angles, livelier] =
            [1.0, 1.0 / 16.0].map(|share| smooth_twice(&angles, &weights, share * self.stiffness));
        // What another choice of stiffness would change is the size of the error.
        let mut changes: Vec<f64> = angles
            .iter()
            .zip(livelier)
            .map(|(a, b)| a.distance_squared(b))
            .collect();
        let at_an_end = END_ERROR.powi(2) * median(&mut changes);
        let speed = weights.iter().sum::<f64>() / weights.len() as f64;
        let fading = (-2.0 * (speed / self.stiffness).powf(0.25)).exp();
        let is_end = |t: usize| t == 0 || t + 1 == path.len() || !known(t);
        let mut doubts: Vec<f64> = (0..path.len())
            .map(|t| f64::from(is_end(t)) * at_an_end)
            .collect();
        for _ in 0..2 {
            (1..doubts.len()).for_each(|t| doubts[t] = doubts[t].max(fading * doubts[t - 1]));
            doubts.reverse();
        }
        let rotations = angles
            .iter()
            .map(|angle| DMat3::from_axis_angle(up, angle.x))
            .collect();
        Headings { rotations, doubts }
    }
}
