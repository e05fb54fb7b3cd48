//! The right answer for a simulated run.

use formation_sim::{Error, Run};
use malicious_detect::Role;

use super::agent::Agent;
use super::answer::Analysis;
use super::segment::Segment;

impl Analysis {
    /// The truth behind a run, among its observed agents. Every probability is 0 or 1.
    ///
    /// Leaders have the role `leader`, and attackers `deviating`.
    ///
    /// # Errors
    /// [`Error::Mismatch`] if the run's sensors are not one to an agent.
    pub fn truth(run: &Run) -> Result<Self, Error> {
        let team = run.states().names().iter().enumerate();
        let (indices, names): (Vec<_>, Vec<_>) = team
            .filter(|(agent, _)| !run.unobserved().contains(agent))
            .map(|(agent, name)| (agent, name.clone()))
            .unzip();
        if names.len() != run.observed().agents() {
            return Err(Error::Mismatch {
                what: "sensors",
                found: run.observed().agents(),
                expected: names.len(),
            });
        }
        let agents = indices.iter().zip(&names).map(|(&index, name)| {
            let attacker = run.attackers().iter().find(|known| known.agent == index);
            let role = match attacker {
                Some(_) => Role::Deviating,
                None if run.leaders().contains(&index) => Role::Leader,
                None => Role::Follower,
            };
            Agent {
                suspicion: Some(f64::from(attacker.is_some())),
                since: attacker.map(|attacker| attacker.since),
                suspect: attacker.is_some(),
                ..Agent::new(name, role)
            }
        });
        let segments = run.segments().iter().map(|segment| {
            let seen = segment.topology.without(run.unobserved())?;
            Ok(Segment::new(
                segment.start,
                segment.end,
                &seen,
                &names,
                |_| Some(1.0),
            ))
        });
        let segments = segments.collect::<Result<_, Error>>()?;
        Ok(Self::new(run.observed(), agents.collect(), segments))
    }
}
