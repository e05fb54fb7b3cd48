use crate::error::{Error, positive};
use crate::formation::Formation;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct SpeedLimit(Option<f64>);

impl Formation {
    /// Shortens any follower's command that is faster than `speed`, in length per second, and
    /// keeps its direction. Leaders, process noise and an attacker's pushes are not limited.
    pub fn speed_limit(mut self, speed: f64) -> Self {
        self.law.speed_limit = SpeedLimit(Some(speed));
        self
    }
}

impl SpeedLimit {
    pub(crate) fn check(self) -> Result<(), Error> {
        self.0
            .map_or(Ok(()), |speed| positive("the speed limit", speed))
    }

    pub(crate) fn clip(self, period: f64, axes: usize, commands: &mut [f64]) {
        let Some(speed) = self.0 else { return };
        let reach = speed * period;
        for command in commands.chunks_exact_mut(axes) {
            let length = command.iter().map(|x| x * x).sum::<f64>().sqrt();
            if length > reach {
                command.iter_mut().for_each(|x| *x *= reach / length);
            }
        }
    }
}
