//! The entry point of the default estimator.

use formation_sim::Trajectory;

use crate::error::Error;
use crate::inference::Inference;
use crate::recording::Recording;
use crate::team::Team;

/// No team is fitted to fewer samples than this: the noise could not be measured.
const LEAST_SAMPLES: usize = 10;
/// Two samples more than agents are asked for, up to this many. Beyond it, that each agent has few
/// neighbours makes up for the rest.
const ENOUGH_SAMPLES: usize = 100;

/// Says who follows whom, from the positions alone.
///
/// ```
/// let run = formation_sim::Formation::pentagram().noise(0.05).simulate(400, 1)?;
/// let found = topo_infer::infer(run.observed())?;
/// assert_eq!(metrics::eaa(run.topology(), found.topology())?, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// - [`Error::TooFewAgents`] for a single agent.
/// - [`Error::TooFewSamples`] below two samples more than agents; at least 10 and at most 100 are
///   asked for.
pub fn infer(trajectory: &Trajectory) -> Result<Inference, Error> {
    let (samples, agents) = (trajectory.samples(), trajectory.agents());
    if agents < 2 {
        return Err(Error::TooFewAgents);
    }
    let needed = (agents + 2).clamp(LEAST_SAMPLES, ENOUGH_SAMPLES);
    if samples < needed {
        return Err(Error::TooFewSamples {
            samples,
            agents,
            needed,
        });
    }
    let recording = Recording::new(trajectory);
    let team = Team::fit(&recording);
    Inference::of(&team, trajectory)
}
