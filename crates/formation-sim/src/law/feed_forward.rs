use crate::error::{Error, needs, not_negative};
use crate::formation::Formation;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct FeedForward(f64);

impl Formation {
    /// Adds `gain` times the first leader's latest velocity to every follower's command. A gain
    /// of 1 removes the lag behind a steady leader. Delays apply to that velocity too.
    pub fn feed_forward(mut self, gain: f64) -> Self {
        self.law.feed_forward = FeedForward(gain);
        self
    }
}

impl FeedForward {
    pub(crate) fn check(self, led: bool) -> Result<(), Error> {
        not_negative("the feed-forward gain", self.0)?;
        needs("feed-forward", led || self.0 == 0.0, "a leader")
    }

    pub(crate) fn add(self, lead: [f64; 3], axes: usize, commands: &mut [f64]) {
        if self.0 > 0.0 {
            for (axis, distance) in lead.iter().enumerate().take(axes) {
                for command in commands[axis..].iter_mut().step_by(axes) {
                    *command += self.0 * distance;
                }
            }
        }
    }
}
