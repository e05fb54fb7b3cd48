//! The detector that needs no training: it asks whether each agent obeys the law that the
//! recording reveals.

use serde::{Deserialize, Serialize};
use topo_infer::{AgentFit, Inference, LawFit, Quality};

use crate::error::Error;
use crate::reason::Reason;
use crate::role::Role;

/// The false-alarm rate of accusing every agent that is more likely than not to disobey, among
/// agents whose evidence is about as faint as can still be used. Stricter rates ask for longer odds.
const RATE_AT_EVEN_ODDS: f64 = 0.008;

/// Finds the agents that do not obey their formation, with no training.
///
/// ```
/// use formation_sim::{Attack, Formation};
/// use malicious_detect::{Detector, Role};
///
/// let run = Formation::ring(8, 3.0).noise(0.05).attack(3, 200, Attack::Freeze).simulate(400, 1)?;
/// let found = topo_infer::infer(run.observed())?;
/// let verdicts = Detector::default().leaders([0]).assess(&found)?;
/// assert_eq!(verdicts[3].role, Role::Deviating);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Detector {
    leaders: Vec<usize>,
    false_alarm_rate: f64,
}

/// What the detector makes of one agent.
///
/// The residual over time that it rests on is the agent's [`AgentFit::residuals`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The part that it plays.
    pub role: Role,
    /// The probability that it does not obey a formation law, where the data bear on that.
    pub suspicion: Option<f64>,
    /// When its deviation began, in seconds.
    pub since: Option<f64>,
    /// Whether it is accused: it deviates, or it follows nobody although leaders were declared.
    pub suspect: bool,
    /// Why it is neither a follower nor a declared leader.
    pub reason: Option<Reason>,
    /// How many agents follow it directly at some time.
    pub followers: usize,
}

impl Default for Detector {
    fn default() -> Self {
        Self {
            leaders: Vec::new(),
            false_alarm_rate: 0.005,
        }
    }
}

impl Detector {
    /// Declares leaders, which are never suspected. Any other agent that follows nobody then is.
    pub fn leaders(mut self, leaders: impl IntoIterator<Item = usize>) -> Self {
        self.leaders.extend(leaders);
        self
    }

    /// The largest share of recordings in which an honest agent may be accused. The default is 0.005.
    pub fn false_alarm_rate(self, false_alarm_rate: f64) -> Self {
        Self {
            false_alarm_rate,
            ..self
        }
    }

    /// A verdict on every agent, in the trajectory's order.
    ///
    /// # Errors
    /// - [`Error::FalseAlarmRate`] unless the rate is between 0 and 1.
    /// - [`Error::UnknownLeader`] if a leader is not among the agents.
    pub fn assess(&self, inference: &Inference) -> Result<Vec<Verdict>, Error> {
        let agents = inference.agents();
        self.check(agents.len())?;
        let mut followers = vec![0; agents.len()];
        for fit in agents {
            let mut followed: Vec<usize> = fit
                .spells
                .iter()
                .flat_map(|spell| spell.links())
                .map(|link| link.0)
                .collect();
            followed.sort_unstable();
            followed.dedup();
            followed.into_iter().for_each(|other| {
                followers
                    .get_mut(other)
                    .into_iter()
                    .for_each(|count| *count += 1)
            });
        }
        let verdict = |((agent, fit), followers)| {
            let (role, suspicion, since, reason) = match self.leaders.contains(&agent) {
                true => (Role::Leader, Some(0.0), None, None),
                false => self.judge(fit, inference.law().fit),
            };
            let suspect =
                role == Role::Deviating || (role == Role::Independent && !self.leaders.is_empty());
            Verdict {
                role,
                suspicion,
                since,
                suspect,
                reason,
                followers,
            }
        };
        Ok(agents
            .iter()
            .enumerate()
            .zip(followers)
            .map(verdict)
            .collect())
    }

    pub(crate) fn check(&self, agents: usize) -> Result<(), Error> {
        if !(self.false_alarm_rate > 0.0 && self.false_alarm_rate < 1.0) {
            return Err(Error::FalseAlarmRate(self.false_alarm_rate));
        }
        match self.leaders.iter().find(|&&leader| leader >= agents) {
            Some(&leader) => Err(Error::UnknownLeader { leader, agents }),
            None => Ok(()),
        }
    }

    fn accuses(&self, suspicion: f64) -> bool {
        suspicion * self.false_alarm_rate > (1.0 - suspicion) * RATE_AT_EVEN_ODDS
    }

    /// The role, suspicion, onset and reason of an agent that was not declared a leader.
    fn judge(
        &self,
        fit: &AgentFit,
        law: LawFit,
    ) -> (Role, Option<f64>, Option<f64>, Option<Reason>) {
        let undetermined = |suspicion, reason| (Role::Undetermined, suspicion, None, Some(reason));
        let observed = fit
            .spells
            .iter()
            .filter(|spell| spell.quality != Quality::Unobserved);
        let Some(alone) = observed.map(|spell| spell.alone()).reduce(f64::min) else {
            return undetermined(None, Reason::Unobserved);
        };
        if fit.rigid {
            return undetermined(None, Reason::Rigid);
        }
        if law == LawFit::Unknown {
            return undetermined(None, Reason::UnknownLaw);
        }
        let departures = fit
            .spells
            .windows(2)
            .filter_map(|pair| Some((pair, pair[1].departure?)));
        if let Some((pair, departure)) = departures
            .clone()
            .find(|(_, departure)| self.accuses(departure.probability))
        {
            let neighbours = pair[0].links().into_iter().map(|link| link.0).collect();
            let reason = Reason::Departed {
                breach: departure.breach,
                neighbours,
            };
            return (
                Role::Deviating,
                Some(departure.probability),
                Some(pair[1].start),
                Some(reason),
            );
        }
        match departures
            .map(|(_, departure)| departure.probability)
            .fold(alone, f64::max)
        {
            suspicion if self.accuses(suspicion) => (
                Role::Independent,
                Some(suspicion),
                None,
                Some(Reason::FollowsNobody),
            ),
            suspicion if suspicion < 0.5 => (Role::Follower, Some(suspicion), None, None),
            suspicion => undetermined(Some(suspicion), Reason::WeakEvidence),
        }
    }
}
