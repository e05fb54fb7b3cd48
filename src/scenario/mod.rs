//! Named simulations, each with its truth.

mod catalogue;

use formation_sim::{Error, Formation, Trajectory};
use serde::{Deserialize, Serialize};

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
    setup: Setup,
}

#[derive(Debug, Clone, Copy)]
enum Setup {
    Fixed(fn(&Scenario) -> Formation),
    Seeded(fn(&Scenario, u64) -> Result<Formation, Error>),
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

    /// Runs it. The same seed gives the same run.
    ///
    /// # Errors
    /// If the size or the noise is out of range, here or for [`Formation::simulate`].
    pub fn simulate(&self, seed: u64) -> Result<Simulation, Error> {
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
                return Err(Error::Parameter {
                    name,
                    value: value as f64,
                    expected,
                });
            }
        }
        let formation = match self.setup {
            Setup::Fixed(formation) => formation(self),
            Setup::Seeded(formation) => formation(self, seed)?,
        };
        let run = formation.noise(self.noise).simulate(self.steps, seed)?;
        Ok(Simulation {
            truth: Analysis::truth(&run)?,
            trajectory: run.observed().clone(),
        })
    }
}
