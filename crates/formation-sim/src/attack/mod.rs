//! Followers that turn malicious.

mod acting;

use serde::{Deserialize, Serialize};

pub(crate) use acting::Attacks;

use crate::error::{Error, finite, in_team, not_negative, positive, require, share};
use crate::formation::Formation;

/// How a malicious follower departs from its law. The fields set the strength.
///
/// Speeds are in length per second. A push has one direction, drawn from the seed, and comes on
/// top of the law, which goes on pulling the agent back. Process noise acts on attackers too.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Attack {
    /// A constant push.
    Drift {
        /// The velocity added.
        speed: f64,
    },
    /// The agent stops driving.
    Freeze,
    /// A push that swings to and fro as a sine.
    Oscillation {
        /// The peak velocity added.
        speed: f64,
        /// The length of one swing, in seconds.
        cycle: f64,
    },
    /// Extra Gaussian noise in every move.
    Jitter {
        /// Its deviation, per step and axis.
        deviation: f64,
    },
    /// The agent responds less to all its neighbours.
    WeakenedGain {
        /// The share of the gain that is lost, from 0 to 1.
        loss: f64,
    },
    /// A push that grows steadily from nothing.
    Ramp {
        /// The velocity added with each second.
        acceleration: f64,
    },
    /// The agent repeats, in a loop, the moves that it made just before the onset.
    Replay {
        /// The length of the loop: at least 1, and no more than the onset.
        steps: usize,
    },
    /// Two agents cover for each other: each follows the other, and both push the same way.
    Collusion {
        /// The second malicious agent.
        partner: usize,
        /// The share of each one's command, 0 to 1, that comes from a link to the other, at the
        /// team's mean ε, and no longer from its own links.
        loyalty: f64,
        /// The velocity that both add.
        speed: f64,
    },
    /// Chong's malicious agent: it heeds nobody, so that with process noise its path is a
    /// Brownian motion with drift.
    Wander {
        /// Its mean velocity along every axis.
        velocity: f64,
    },
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Plan {
    agent: usize,
    pub(crate) onset: usize,
    attack: Attack,
}

impl Formation {
    /// Makes a follower malicious from step `onset` on. Call it once for each attack; those of
    /// one agent act in the order given.
    pub fn attack(mut self, agent: usize, onset: usize, attack: Attack) -> Self {
        self.attacks.push(Plan {
            agent,
            onset,
            attack,
        });
        self
    }
}

impl Plan {
    pub(crate) fn agents(&self) -> impl Iterator<Item = usize> {
        let partner = match self.attack {
            Attack::Collusion { partner, .. } => Some(partner),
            _ => None,
        };
        std::iter::once(self.agent).chain(partner)
    }

    fn check(&self, formation: &Formation, steps: usize) -> Result<(), Error> {
        for agent in self.agents() {
            in_team(agent, formation.shape.agents())?;
            if formation.leaders.contains(&agent) {
                return Err(Error::LeaderSteered(agent));
            }
        }
        require(
            "the onset of an attack",
            self.onset as f64,
            self.onset < steps,
            "below the number of steps",
        )?;
        match self.attack {
            Attack::Drift { speed } => not_negative("the drift's speed", speed),
            Attack::Freeze => Ok(()),
            Attack::Wander { velocity } => finite("the wanderer's velocity", velocity),
            Attack::Oscillation { speed, cycle } => {
                not_negative("the oscillation's speed", speed)?;
                positive("the oscillation's cycle time", cycle)
            }
            Attack::Jitter { deviation } => not_negative("the jitter's deviation", deviation),
            Attack::WeakenedGain { loss } => share("the loss of gain", loss),
            Attack::Ramp { acceleration } => not_negative("the ramp's acceleration", acceleration),
            Attack::Replay { steps } => {
                let recorded = (1..=self.onset).contains(&steps);
                require(
                    "the length of a replay",
                    steps as f64,
                    recorded,
                    "from 1 to the attack's onset",
                )
            }
            Attack::Collusion {
                partner,
                loyalty,
                speed,
            } => {
                require(
                    "the partner",
                    partner as f64,
                    partner != self.agent,
                    "another agent",
                )?;
                share("the colluders' loyalty", loyalty)?;
                not_negative("the colluders' speed", speed)
            }
        }
    }
}
