//! The control law that the team was found to obey.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::team::Team;

/// The terms that the team adds to plain consensus, in seconds and the user's unit of length.
///
/// It displays as a list, such as "delay 0.4 s, speed limit 3/s".
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Law {
    /// How well the best law known fits the team.
    pub fit: LawFit,
    /// The time constant with which an agent's velocity follows its command.
    pub inertia: Option<f64>,
    /// The age of what an agent knows of its neighbours.
    pub delay: Option<f64>,
    /// Whether what it knows of itself is as old.
    pub own_delay: bool,
    /// The top speed.
    pub speed_limit: Option<f64>,
    /// The share of the leader's velocity that is added to every command.
    pub feed_forward: Option<f64>,
    /// Whether the shape turns with the leader's heading.
    pub turning: bool,
    /// The agent whose velocity or heading that is.
    pub leader: Option<usize>,
    /// About how many control steps fall in one sample, if the log is slower than the control.
    pub steps_per_sample: Option<f64>,
}

/// How well a law fits a team.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LawFit {
    /// It leaves only white noise in most followers.
    #[default]
    Exact,
    /// It explains most of their motion, as it does for drivers.
    Rough,
    /// The agents move together, but by no law that is known here. Probabilities are lowered, and
    /// nobody can be said to disobey.
    Unknown,
}

impl Law {
    pub(super) fn of(team: &Team, period: f64) -> Self {
        let terms = team.terms;
        let lag = if team.fit == LawFit::Exact {
            terms.lag
        } else {
            team.lag
        };
        Self {
            fit: team.fit,
            // A step keeps `lag / (1 + lag)` of the last, which is `exp(−period / inertia)`.
            inertia: (lag > 0.0).then(|| period / lag.recip().ln_1p()),
            delay: (terms.timing.heard > 0.0).then_some(terms.timing.heard * period),
            own_delay: terms.timing.own > 0.0,
            speed_limit: terms
                .limit
                .map(|limit| limit * team.recording.frame.unit / period),
            feed_forward: terms.feed_forward.map(|(_, share)| share),
            turning: terms.turning.is_some(),
            leader: terms.leader(),
            steps_per_sample: terms.substeps,
        }
    }
}

/// `value` to two significant digits.
fn brief(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

impl fmt::Display for Law {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = [
            self.inertia
                .map(|time| format!("inertia {} s", brief(time))),
            self.delay.map(|time| {
                format!(
                    "delay {} s{}",
                    brief(time),
                    if self.own_delay { "" } else { " on the links" }
                )
            }),
            self.speed_limit
                .map(|speed| format!("speed limit {} per s", brief(speed))),
            self.feed_forward
                .map(|share| format!("velocity feed-forward {}", brief(share))),
            self.turning
                .then(|| "a shape that turns with the leader".to_owned()),
            self.steps_per_sample
                .map(|_| "control faster than the log".to_owned()),
        ];
        let terms: Vec<String> = terms.into_iter().flatten().collect();
        formatter.pad(&if terms.is_empty() {
            "plain consensus".to_owned()
        } else {
            terms.join(", ")
        })
    }
}
