//! The agents on the page, each with the plot of its residual.

use std::collections::BTreeSet;

use malicious_detect::Role;

use super::timeline::share;
use super::{NAME, SENTENCE, clipped};
use crate::analysis::{Agent, Analysis};
use crate::words::{counted, percent};

/// The height of a residual plot, whose width is 100.
const HEIGHT: f64 = 30.0;
/// The residuals at the bottom and the top of a plot. The scale between is logarithmic.
const RANGE: [f64; 2] = [0.4, 20.0];

pub(super) struct Member {
    /// Its place in the recording.
    pub index: usize,
    pub name: String,
    pub role: Role,
    pub suspect: bool,
    /// The sample from which it is a suspect.
    pub onset: usize,
    /// The same, in percent of the recording.
    pub onset_share: f64,
    pub suspicion: String,
    pub model_probability: Option<String>,
    pub remark: String,
    /// An SVG path, empty if the method gives no residual.
    pub residual: String,
}

/// Suspects come first, then those that follow nobody, then those in doubt.
pub(super) fn rank(role: Role, suspect: bool) -> (bool, bool, bool) {
    (!suspect, role == Role::Follower, role == Role::Undetermined)
}

/// The `most` agents that matter most, in the recording's order.
pub(super) fn members(analysis: &Analysis, most: usize) -> Vec<Member> {
    let mut agents: Vec<_> = analysis.agents.iter().enumerate().collect();
    agents.sort_by_key(|(_, agent)| rank(agent.role, agent.suspect));
    let kept: BTreeSet<_> = agents.iter().take(most).map(|it| it.0).collect();
    let member = |index| Member::new(index, &analysis.agents[index], analysis);
    kept.into_iter().map(member).collect()
}

impl Member {
    fn new(index: usize, agent: &Agent, analysis: &Analysis) -> Self {
        let onset = agent.since.unwrap_or(analysis.span().start);
        let residuals = analysis.residuals.get(&agent.name);
        Self {
            index,
            name: clipped(&agent.name, NAME),
            role: agent.role,
            suspect: agent.suspect,
            onset: analysis.sample_at(onset),
            onset_share: share(analysis, onset),
            suspicion: match (agent.role, agent.suspicion) {
                // That it obeys no law is true of any leader, and no ground for suspicion.
                (Role::Independent | Role::Leader, _) if !agent.suspect => "–".to_owned(),
                (_, suspicion) => suspicion.map_or("–".to_owned(), percent),
            },
            model_probability: agent.model_probability.map(percent),
            remark: clipped(&remark(agent, analysis), SENTENCE),
            residual: residuals.map(|it| plot(it)).unwrap_or_default(),
        }
    }

    /// The symbol that stands for it, unless it is a suspect at the time.
    pub fn symbol(&self) -> &'static str {
        match self.role {
            Role::Leader | Role::Independent => "head",
            Role::Undetermined => "unknown",
            Role::Follower | Role::Deviating => "follower",
        }
    }
}

fn remark(agent: &Agent, analysis: &Analysis) -> String {
    let reason = agent.reason.as_deref().unwrap_or_default();
    match (agent.role, agent.since) {
        (_, Some(since)) => format!("from {}, {reason}", analysis.clock().at(since)),
        (Role::Independent | Role::Leader, _) => match agent.all_followers.unwrap_or(0) {
            0 => "followed by nobody".to_owned(),
            count => format!("followed by {}", counted(count, "agent")),
        },
        _ => reason.to_owned(),
    }
}

/// The height in a plot of a residual of this many standard deviations.
pub(super) fn level(residual: f64) -> f64 {
    let [low, high] = RANGE;
    let share = (residual.clamp(low, high) / low).ln() / (high / low).ln();
    (10.0 * (1.0 + (HEIGHT - 2.0) * (1.0 - share))).round() / 10.0
}

/// A line that breaks where the agent was not seen.
fn plot(residuals: &[Option<f64>]) -> String {
    let (mut path, mut pen) = (String::new(), 'M');
    for (part, residual) in residuals.iter().enumerate() {
        if let Some(residual) = *residual {
            let x = (1000.0 * (part as f64 + 0.5) / residuals.len() as f64).round() / 10.0;
            path += &format!("{pen}{x} {}", level(residual));
        }
        pen = if residual.is_some() { 'L' } else { 'M' };
    }
    path
}
