//! A shape that turns with the leader's heading.

use glam::{DMat3, DVec3};

use super::{Clues, Term, Terms, earlier};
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

impl Turning {
    /// For each sample, the rotation about `up` by the heading of `path` `age` samples earlier.
    pub fn rotations(self, path: &[DVec3], east: DVec3, up: DVec3, age: f64) -> Vec<DMat3> {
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
        smooth_twice(&angles, &weights, self.stiffness)
            .into_iter()
            .map(|angle| DMat3::from_axis_angle(up, angle.x))
            .collect()
    }
}
