//! Named simulations, each with its truth.

mod catalogue;
mod demo;
mod scorecard;

use formation_sim::{Attack, Error, Formation, Trajectory};
use serde::{Deserialize, Serialize};

pub use scorecard::Scorecard;

use crate::analysis::Analysis;

/// The fewest agents in which every scenario has room for its leaders, attackers and switches.
const FEWEST_AGENTS: usize = 4;
/// The fewest steps in which every scenario has room for its switches and occlusions.
const FEWEST_STEPS: usize = 40;

/// A named simulation, whose size and sensor noise can be changed.
///
/// ```
/// let scenario = swarmscope::Scenario::named("switching").unwrap();
/// let run = scenario.agents(8).noise(0.1).simulate(7)?;
/// assert_eq!((run.trajectory.agents(), run.truth.segments.len()), (8, 4));
/// # Ok::<(), formation_sim::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Scenario {
    name: &'static str,
    about: &'static str,
    agents: usize,
    steps: usize,
    noise: f64,
    strength: Option<f64>,
    onset: Option<usize>,
    setup: Setup,
}

#[derive(Debug, Clone, Copy)]
enum Setup {
    Fixed(fn(&Scenario) -> Formation),
    Seeded(fn(&Scenario, u64) -> Result<Formation, Error>),
    /// r3 of a ring attacks. The attack is made from its onset and its strength, if it has one.
    Attacked {
        strength: Option<f64>,
        attack: fn(usize, f64) -> Attack,
    },
}

/// A simulated recording and the right answer for it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Simulation {
    /// What the sensors saw.
    pub trajectory: Trajectory,
    /// The graphs and roles behind it.
    pub truth: Analysis,
}

impl Scenario {
    /// A team with a switch and a traitor, which `swarmscope demo` analyses.
    pub const DEMO: Self = catalogue::DEMO;

    /// Every scenario.
    pub fn all() -> &'static [Self] {
        catalogue::ALL
    }

    /// The scenario with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().iter().find(|known| known.name == name).copied()
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it shows, in one line.
    pub fn about(&self) -> &'static str {
        self.about
    }

    /// Sets the size of the team, at least 4.
    pub fn agents(self, agents: usize) -> Self {
        Self { agents, ..self }
    }

    /// Sets the number of control steps, at least 40. Switches and attacks keep their share of it.
    pub fn steps(self, steps: usize) -> Self {
        Self { steps, ..self }
    }

    /// Sets the deviation of the sensor noise.
    pub fn noise(self, noise: f64) -> Self {
        Self { noise, ..self }
    }

    /// Sets the strength of an attack: its speed, acceleration, deviation or loss, as in [`Attack`].
    pub fn strength(mut self, strength: f64) -> Self {
        self.strength = Some(strength);
        self
    }

    /// Sets the step at which an attack begins, in place of half-way.
    pub fn onset(mut self, step: usize) -> Self {
        self.onset = Some(step);
        self
    }

    /// Runs it. The same seed gives the same run.
    ///
    /// # Errors
    /// If a setting is out of range, here or for [`Formation::simulate`], or has no attack to set.
    pub fn simulate(&self, seed: u64) -> Result<Simulation, Error> {
        self.simulate_with(seed, |formation| formation)
    }

    /// Runs it with further options of the simulator.
    ///
    /// ```
    /// let drift = swarmscope::Scenario::named("drift").unwrap();
    /// let run = drift.simulate_with(1, |team| team.speed_limit(3.0).log_every(2))?;
    /// assert_eq!(run.trajectory.samples(), 201);
    /// # Ok::<(), formation_sim::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`simulate`](Self::simulate).
    pub fn simulate_with(
        &self,
        seed: u64,
        adjust: impl FnOnce(Formation) -> Formation,
    ) -> Result<Simulation, Error> {
        self.check()?;
        let formation = match self.setup {
            Setup::Fixed(formation) => formation(self),
            Setup::Seeded(formation) => formation(self, seed)?,
            Setup::Attacked { strength, attack } => {
                let onset = self.onset.unwrap_or(self.steps / 2);
                let strength = self.strength.or(strength).unwrap_or_default();
                catalogue::ring(self).attack(3, onset, attack(onset, strength))
            }
        };
        let run = adjust(formation.noise(self.noise)).simulate(self.steps, seed)?;
        Ok(Simulation {
            truth: Analysis::truth(&run)?,
            trajectory: run.observed().clone(),
        })
    }

    fn check(&self) -> Result<(), Error> {
        for (name, value, fewest, expected) in [
            (
                "the number of agents",
                self.agents,
                FEWEST_AGENTS,
                "at least 4",
            ),
            (
                "the number of steps",
                self.steps,
                FEWEST_STEPS,
                "at least 40",
            ),
        ] {
            if value < fewest {
                return Err(Error::Setting {
                    name,
                    value: value as f64,
                    expected,
                });
            }
        }
        let (option, needs) = match self.setup {
            Setup::Attacked { strength, .. } if strength.is_some() || self.strength.is_none() => {
                return Ok(());
            }
            _ if self.strength.is_some() => ("a strength", "an attack that has one, such as drift"),
            _ if self.onset.is_some() => ("an onset", "the scenario of an attack, such as drift"),
            _ => return Ok(()),
        };
        Err(Error::Needs { option, needs })
    }
}
