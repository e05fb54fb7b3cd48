/// Why a trajectory, a topology or a simulation was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number lies outside its range.
    #[error("{name} is {value}: it must be {expected}")]
    Setting {
        /// What the number is for.
        name: &'static str,
        /// The value given.
        value: f64,
        /// The values allowed.
        expected: &'static str,
    },
    /// Two sizes that must agree do not.
    #[error("{what}: {found} given where {expected} are needed")]
    Mismatch {
        /// What was counted.
        what: &'static str,
        /// The count given.
        found: usize,
        /// The count needed.
        expected: usize,
    },
    /// Positions have no axis, or more than three.
    #[error("positions have {0} axes: give 1, 2 or 3, along the last dimension")]
    Axes(usize),
    /// There are no samples, or no agents.
    #[error("there are {samples} samples of {agents} agents: at least one of each is needed")]
    Empty {
        /// The number of samples.
        samples: usize,
        /// The number of agents.
        agents: usize,
    },
    /// A position is infinite.
    #[error("agent {agent} is at infinity in sample {sample}: use NaN for a missing reading")]
    InfinitePosition {
        /// The first sample with such a position.
        sample: usize,
        /// The agent's index.
        agent: usize,
    },
    /// Two agents share a name.
    #[error("two agents are named {0:?}: give each a name of its own")]
    DuplicateName(String),
    /// Readings hold no position, or all have one time.
    #[error(
        "the readings make no trajectory: positions and at least two different times are needed"
    )]
    TooFewReadings,
    /// Many readings put an agent in two places at once.
    #[error(
        "agent {agent:?} is in two places at {time} s, and {count} readings clash like this: give each agent a name of its own, and times enough digits"
    )]
    ConflictingReadings {
        /// The first such agent.
        agent: String,
        /// The first such time.
        time: f64,
        /// How many readings clash, over all agents.
        count: usize,
    },
    /// The system has no memory left for more readings.
    #[error("the readings do not fit in memory: split the recording, or thin it out")]
    OutOfMemory,
    /// Readings span too many samples.
    #[error(
        "the times run from {start} s to {end} s, too long for a sample every {period} s: correct the times, or split the recording at its pauses"
    )]
    SpanTooLong {
        /// The first time.
        start: f64,
        /// The last time.
        end: f64,
        /// The period of the readings.
        period: f64,
    },
    /// A range of samples is empty or runs past the end.
    #[error("cannot take samples {start}..{end}: choose a non-empty range within 0..{samples}")]
    SampleRange {
        /// The first sample asked for.
        start: usize,
        /// One past the last sample asked for.
        end: usize,
        /// The number of samples that there are.
        samples: usize,
    },
    /// An index names no agent.
    #[error("there is no agent {agent} in a team of {agents}: agents are numbered from 0")]
    NoSuchAgent {
        /// The index given.
        agent: usize,
        /// The size of the team.
        agents: usize,
    },
    /// A weight is negative or not finite.
    #[error(
        "agent {follower} follows agent {follows} with weight {weight}: weights must be finite and not negative"
    )]
    Weight {
        /// The row of the weight.
        follower: usize,
        /// Its column.
        follows: usize,
        /// The value given.
        weight: f64,
    },
    /// An agent follows itself.
    #[error("agent {0} follows itself: the diagonal of the weights must be zero")]
    SelfLoop(usize),
    /// A list of edges names one link twice.
    #[error("the link from follower {follower} to agent {follows} is listed twice: keep one")]
    DuplicateEdge {
        /// The agent that follows.
        follower: usize,
        /// The agent that is followed.
        follows: usize,
    },
    /// The step size is too large for the graph, so the team might not converge.
    #[error(
        "epsilon {epsilon} is too large for this graph, whose limit is {limit}: lower it, or use fewer links"
    )]
    Inadmissible {
        /// The step size given.
        epsilon: f64,
        /// The bound that it must keep to.
        limit: f64,
    },
    /// The graph has no spanning tree, so the formation cannot form.
    #[error("no chain of links leads from agent {0} to a leader or common root: add a link")]
    Unrooted(usize),
    /// A leader was given a link or an attack.
    #[error("agent {0} is a leader, which keeps to its path: it can neither follow nor attack")]
    LeaderSteered(usize),
    /// An option was set without something that it depends on.
    #[error("{option} needs {needs}")]
    Needs {
        /// The option.
        option: &'static str,
        /// What it lacks.
        needs: &'static str,
    },
    /// A switch found no other graph to change to.
    #[error(
        "the switch at step {0} has no other rooted, admissible graph to go to: add agents or lower epsilon"
    )]
    NoOtherGraph(usize),
    /// The simulated positions overflowed.
    #[error("the team flew apart at step {0}: lower epsilon, the delay or the inertia")]
    Diverged(usize),
    /// A request is past a stated limit.
    #[error("{found} {what} are too many: the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The count asked for.
        found: usize,
        /// The largest count allowed.
        limit: usize,
    },
}

/// Refuses `value` unless it is finite and `holds`, so that NaN always fails.
#[inline]
pub(crate) fn require(
    name: &'static str,
    value: f64,
    holds: bool,
    expected: &'static str,
) -> Result<(), Error> {
    if holds && value.is_finite() {
        return Ok(());
    }
    Err(Error::Setting {
        name,
        value,
        expected,
    })
}

pub(crate) fn finite(name: &'static str, value: f64) -> Result<(), Error> {
    require(name, value, true, "finite")
}

pub(crate) fn positive(name: &'static str, value: f64) -> Result<(), Error> {
    require(name, value, value > 0.0, "finite and above zero")
}

pub(crate) fn not_negative(name: &'static str, value: f64) -> Result<(), Error> {
    require(name, value, value >= 0.0, "finite and not negative")
}

pub(crate) fn share(name: &'static str, value: f64) -> Result<(), Error> {
    require(name, value, (0.0..=1.0).contains(&value), "from 0 to 1")
}

pub(crate) fn needs(option: &'static str, present: bool, needs: &'static str) -> Result<(), Error> {
    present.then_some(()).ok_or(Error::Needs { option, needs })
}

#[inline]
pub(crate) fn same_count(what: &'static str, found: usize, expected: usize) -> Result<(), Error> {
    if found == expected {
        return Ok(());
    }
    Err(Error::Mismatch {
        what,
        found,
        expected,
    })
}

pub(crate) fn in_team(agent: usize, agents: usize) -> Result<(), Error> {
    (agent < agents)
        .then_some(())
        .ok_or(Error::NoSuchAgent { agent, agents })
}

#[inline]
pub(crate) fn at_most(what: &'static str, found: usize, limit: usize) -> Result<(), Error> {
    if found <= limit {
        return Ok(());
    }
    Err(Error::TooLarge { what, found, limit })
}
