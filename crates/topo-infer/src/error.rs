use thiserror::Error;

/// Why no graph could be inferred.
#[derive(Debug, Clone, PartialEq, Error)]
#[non_exhaustive]
pub enum Error {
    /// The recording is too short for its team.
    #[error("{samples} samples cannot fit {agents} agents: at least {needed} are needed")]
    TooFewSamples {
        /// The samples given.
        samples: usize,
        /// The agents to fit.
        agents: usize,
        /// The fewest samples that would do.
        needed: usize,
    },
    /// The recording holds a single agent.
    #[error("the recording holds only one agent: at least 2 are needed for one to follow another")]
    TooFewAgents,
    /// Missing readings leave too few steps in which the whole team was seen.
    #[error(
        "only {complete} steps have every agent at both ends, and this method needs {needed}: leave out the agents that are seldom seen, or use the default method"
    )]
    TooFewCompleteSteps {
        /// The steps with no missing reading.
        complete: usize,
        /// The fewest that would do.
        needed: usize,
    },
    /// The positions do not determine the Perron matrix.
    #[error(
        "the regression is singular at λ = {lambda}, as some agent stands still or moves exactly as others do: raise λ"
    )]
    Singular {
        /// The ridge penalty.
        lambda: f64,
    },
    /// A setting is out of range.
    #[error("{name} is {value}: it must be {expected}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// Its value.
        value: f64,
        /// The values that it may take.
        expected: &'static str,
    },
    /// The positions are so large that the arithmetic overflows.
    #[error(
        "the positions are too large to compute with: remove wild readings, or use a larger unit"
    )]
    Overflow,
    /// A stream's readings cannot be used.
    #[error(transparent)]
    Readings(#[from] formation_sim::Error),
    /// A stream gives two positions for one agent at one time.
    #[error(
        "{agent:?} is in two places at {time} s: give each agent its own name, and each frame its own time"
    )]
    TwoPlaces {
        /// The agent's name.
        agent: String,
        /// The time, in seconds.
        time: f64,
    },
}

/// Refuses a setting unless it is finite and `holds`.
pub(crate) fn require(
    name: &'static str,
    value: f64,
    holds: bool,
    expected: &'static str,
) -> Result<(), Error> {
    if holds && value.is_finite() {
        Ok(())
    } else {
        Err(Error::Setting {
            name,
            value,
            expected,
        })
    }
}
