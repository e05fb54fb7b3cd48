//! When to look, in frames. It bounds the work that a stream can ask for.

use super::window::RECENT;

/// The frames of a new agent that are awaited before a look.
const ACQUAINTANCE: u64 = 80;
/// The longest wait. It is less than the recent frames kept, so that looks overlap.
const LONGEST_WAIT: u64 = 3 * RECENT as u64 / 4;
/// The wait for a look that was asked for: the least in which the estimator can see a change.
const SHORTEST_WAIT: u64 = 12;
/// The sentinel runs once in this many frames.
const CHECK_EVERY: u64 = 6;
/// In the long run, one look may be asked for in this many frames.
const FRAMES_PER_REQUEST: u64 = 100;
/// This many may be asked for in a row.
const BURST: u64 = 12;

#[derive(Debug, Clone)]
pub(super) struct Schedule {
    due: u64,
    /// The frame by which all requests so far will have been earned.
    paid_up: u64,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            due: ACQUAINTANCE,
            paid_up: 0,
        }
    }
}

impl Schedule {
    pub fn is_due(&self, now: u64) -> bool {
        now >= self.due
    }

    /// Whether the sentinel should run, which is pointless if a look is near anyway.
    pub fn wants_check(&self, now: u64) -> bool {
        now.is_multiple_of(CHECK_EVERY) && now + SHORTEST_WAIT < self.due
    }

    /// Early on, each look has half as many frames again as the one before.
    pub fn looked(&mut self, now: u64) {
        self.due = now + (now / 2).min(LONGEST_WAIT);
    }

    /// Gives an agent that is known from frame `since` its own early looks.
    pub fn welcome(&mut self, now: u64, since: u64) {
        let age = now.saturating_sub(since);
        let wait = if age < ACQUAINTANCE {
            ACQUAINTANCE - age
        } else {
            age / 2
        };
        self.request(now, wait);
    }

    pub fn hurry(&mut self, now: u64) {
        self.request(now, SHORTEST_WAIT);
    }

    fn request(&mut self, now: u64, wait: u64) {
        let affordable = self.paid_up.saturating_sub(BURST * FRAMES_PER_REQUEST);
        let due = (now + wait).max(affordable);
        if due < self.due {
            self.due = due;
            self.paid_up = self.paid_up.max(now) + FRAMES_PER_REQUEST;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constant_alarm_buys_few_looks() {
        let (mut schedule, mut looks, frames) = (Schedule::default(), 0, 100_000);
        for now in 0..frames {
            if schedule.is_due(now) {
                schedule.looked(now);
                looks += 1;
            }
            schedule.hurry(now);
        }
        let earned = frames / FRAMES_PER_REQUEST;
        assert!((earned..=earned + 2 * BURST).contains(&looks), "{looks}");
    }
}
