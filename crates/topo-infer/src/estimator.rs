//! The entry point of the default estimator.

use formation_sim::Trajectory;

use crate::changes;
use crate::error::{Error, require};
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
    Estimator::default().fit(trajectory)
}

/// The default estimator. [`infer`] runs it as it comes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Estimator {
    false_alarm_rate: f64,
}

impl Default for Estimator {
    fn default() -> Self {
        Self {
            false_alarm_rate: 0.01,
        }
    }
}

impl Estimator {
    /// The largest share of steady recordings in which a change may be reported. The default is 0.01.
    pub fn false_alarm_rate(self, false_alarm_rate: f64) -> Self {
        Self { false_alarm_rate }
    }

    /// Says who follows whom, and when that changes.
    ///
    /// # Errors
    /// Those of [`infer`], and [`Error::Setting`] unless the false-alarm rate is between 0 and 1.
    pub fn fit(&self, trajectory: &Trajectory) -> Result<Inference, Error> {
        self.fit_then(trajectory, |team| Inference::of(team, trajectory))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let rate = self.false_alarm_rate;
        require(
            "the false-alarm rate",
            rate,
            rate > 0.0 && rate < 1.0,
            "between 0 and 1",
        )
    }

    /// Fits the team, and returns what `describe` makes of it.
    pub(crate) fn fit_then<T>(
        &self,
        trajectory: &Trajectory,
        describe: impl FnOnce(&Team) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.check()?;
        let rate = self.false_alarm_rate;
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
        describe(&likeliest_account(&Recording::new(trajectory), rate))
    }
}

/// Further terms can mimic a change of links, and changes can mimic terms. So unless another law
/// leaves nothing to explain, both accounts are completed and compared.
fn likeliest_account<'a>(recording: &'a Recording, false_alarm_rate: f64) -> Team<'a> {
    let complete = |mut team: Team<'a>| {
        let cost = changes::find(&mut team, false_alarm_rate);
        team.consult_absentees(true);
        team.weigh_jointly();
        (cost + team.terms.cost(team.spells.len()), team)
    };
    let (plain, other) = Team::fit(recording);
    let Some((other_cost, other)) = other.map(complete) else {
        return complete(plain).1;
    };
    let is_steady = other.spells.iter().all(|spells| spells.len() == 1);
    if is_steady && other_cost.is_finite() && other.prior.is_uniform() {
        return other;
    }
    let (plain_cost, plain) = complete(plain);
    // Terms can also mimic sensors that drift, but then the links lose the one gain that they had.
    let is_mimicry = plain.prior.is_uniform() && !other.prior.is_uniform();
    if plain_cost < other_cost || is_mimicry {
        plain
    } else {
        other
    }
}
