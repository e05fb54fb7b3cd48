use crate::error::{Error, require};
use crate::formation::Formation;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Inertia(f64);

impl Formation {
    /// Makes each follower carry this share of its velocity into the next step, from rest:
    /// `v(k) = share × v(k−1) + (1 − share) × u(k)`. The share is at least 0 and below 1.
    pub fn inertia(mut self, share: f64) -> Self {
        self.law.inertia = Inertia(share);
        self
    }
}

impl Inertia {
    pub(crate) fn check(self) -> Result<(), Error> {
        require(
            "the inertia",
            self.0,
            (0.0..1.0).contains(&self.0),
            "at least 0 and below 1",
        )
    }

    pub(crate) fn smooth(self, momentum: &mut [f64], commands: &mut [f64]) {
        if self.0 > 0.0 {
            for (momentum, command) in momentum.iter_mut().zip(commands) {
                *momentum = self.0 * *momentum + (1.0 - self.0) * *command;
                *command = *momentum;
            }
        }
    }
}
