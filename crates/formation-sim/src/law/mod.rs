//! What real controllers and robots add to the consensus law.

mod delay;
mod feed_forward;
mod inertia;
mod speed_limit;
mod turning;

pub(crate) use turning::Turning;

use crate::error::{Error, needs};
use crate::formation::Formation;

/// The default is the plain law of equation 2.
#[derive(Debug, Clone, Default)]
pub(crate) struct Law {
    pub(crate) delay: delay::Delay,
    pub(crate) feed_forward: feed_forward::FeedForward,
    pub(crate) inertia: inertia::Inertia,
    pub(crate) speed_limit: speed_limit::SpeedLimit,
    pub(crate) turning: bool,
}

impl Law {
    pub(crate) fn check(&self, formation: &Formation) -> Result<(), Error> {
        let led = !formation.leaders.is_empty();
        let can_turn = led && formation.axes >= 2;
        needs(
            "a turning shape",
            !self.turning || can_turn,
            "a leader and at least two axes",
        )?;
        self.feed_forward.check(led)?;
        self.inertia.check()?;
        self.speed_limit.check()
    }
}
