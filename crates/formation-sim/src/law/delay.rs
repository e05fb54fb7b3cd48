use crate::formation::Formation;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Delay {
    all: usize,
    links: usize,
}

impl Formation {
    /// Makes followers act on the state of `steps` ago, their own position included. Until then
    /// they act on the start.
    ///
    /// Too long a delay makes the team unstable, as it would a real one. A follower whose Perron
    /// entries sum to `2 sin(π / (4 × steps + 2))` or more oscillates ever more widely, and cycles
    /// in the graph lower that bound.
    pub fn delay(mut self, steps: usize) -> Self {
        self.law.delay.all = steps;
        self
    }

    /// Delays only what followers hear from others, on top of any [`delay`](Self::delay).
    pub fn link_delay(mut self, steps: usize) -> Self {
        self.law.delay.links = steps;
        self
    }
}

impl Delay {
    /// The states from which an agent knows its own position, and those of others.
    pub(crate) fn known_states(self, step: usize) -> (usize, usize) {
        let own = step.saturating_sub(self.all);
        (own, own.saturating_sub(self.links))
    }
}
