use ndarray::{Array3, Axis};

use crate::error::{Error, require};
use crate::formation::Formation;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Logging {
    every: usize,
}

impl Default for Logging {
    fn default() -> Self {
        Self { every: 1 }
    }
}

impl Formation {
    /// Records only one state in every `steps`, from the first, as a log slower than the
    /// controller does. Switches, attacks and delays still count control steps.
    pub fn log_every(mut self, steps: usize) -> Self {
        self.sensing.logging = Logging { every: steps };
        self
    }
}

impl Logging {
    pub(super) fn check(self) -> Result<(), Error> {
        require(
            "the logging interval",
            self.every as f64,
            self.every > 0,
            "at least 1 step",
        )
    }

    pub(crate) fn period(self, control_period: f64) -> f64 {
        self.every as f64 * control_period
    }

    /// How many of the states before `step` are recorded.
    pub(crate) fn samples_before(self, step: usize) -> usize {
        step.div_ceil(self.every)
    }

    pub(crate) fn keep(self, states: Array3<f64>) -> Array3<f64> {
        if self.every == 1 {
            return states;
        }
        let (all, agents, axes) = states.dim();
        let mut kept = Array3::zeros((self.samples_before(all), agents, axes));
        for (sample, mut frame) in kept.outer_iter_mut().enumerate() {
            frame.assign(&states.index_axis(Axis(0), sample * self.every));
        }
        kept
    }
}
