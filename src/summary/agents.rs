//! Who leads, who is suspected, and who cannot be judged.

use std::collections::BTreeMap;

use malicious_detect::Role;

use super::{Line, Section, Tone, Topic, at_most};
use crate::analysis::{Agent, Analysis};
use crate::words::{counted, listed, percent};

/// The most suspects that get a line each.
const SUSPECTS: usize = 8;
/// The most leaders, declared or not, that do.
const LEADERS: usize = 3;

pub(super) fn section(analysis: &Analysis) -> Section {
    let agents = || analysis.agents.iter();
    let unsuspected = |role| agents().filter(move |agent| agent.role == role && !agent.suspect);
    let suspects = agents().filter(|agent| agent.suspect);
    let suspects = suspects.map(|agent| suspect(agent, analysis));
    let mut lines = at_most(SUSPECTS, "suspects", suspects);
    let judged = agents().filter(|agent| is_cleared(agent));
    let verdict = if lines.is_empty() {
        "Nobody is suspected: "
    } else {
        ""
    };
    lines.extend(match judged.count() {
        0 => None,
        1 => Some(Line::plain(format!("{verdict}1 follower obeys its links."))),
        count => Some(Line::plain(format!(
            "{verdict}{count} followers obey their links."
        ))),
    });

    let leaders =
        unsuspected(Role::Leader).map(|agent| with_followers(agent, "is a declared leader"));
    lines.extend(at_most(LEADERS, "leaders", leaders));
    let mut independent: Vec<_> = unsuspected(Role::Independent).collect();
    independent.sort_by_key(|agent| std::cmp::Reverse(agent.all_followers));
    let independent = independent
        .into_iter()
        .map(|agent| with_followers(agent, "is independent: it follows nobody"));
    let mut independent = at_most(LEADERS, "independent agents", independent);
    if let Some(last) = independent.last_mut() {
        last.advice = "That is no accusation: a leader looks just like this.".to_owned();
    }
    lines.extend(independent);

    lines.extend(undetermined(unsuspected(Role::Undetermined)));
    if analysis.law.is_none() && analysis.method.is_some() {
        lines.push(Line::plain(
            "This method does not test whether an agent obeys its links.",
        ));
    }
    lines.extend(by_the_model(analysis));
    let (headline, tone) = headline(analysis);
    Section {
        topic: Topic::Agents,
        headline,
        tone,
        title: "Who obeys".to_owned(),
        lines,
    }
}

fn headline(analysis: &Analysis) -> (String, Tone) {
    let agents = || analysis.agents.iter();
    match agents().filter(|agent| agent.suspect).count() {
        0 if agents().any(is_cleared) => ("No suspect".to_owned(), Tone::Plain),
        0 => ("Nobody judged".to_owned(), Tone::Doubt),
        count => (counted(count, "suspect"), Tone::Alarm),
    }
}

/// The papers' methods call an agent a follower without testing it.
fn is_cleared(agent: &Agent) -> bool {
    agent.role == Role::Follower && agent.suspicion.is_some()
}

fn suspect(agent: &Agent, analysis: &Analysis) -> Line {
    let (name, reason) = (&agent.name, agent.reason.as_deref().unwrap_or("deviates"));
    let text = match (agent.role, agent.since) {
        (Role::Independent, _) => {
            format!("{} {reason}, and is not a declared leader.", subject(name))
        }
        (_, Some(since)) => format!("From {}, {name} {reason}.", analysis.clock().at(since)),
        (_, None) => format!("{name} {reason}."),
    };
    let suspicion = agent.suspicion.map(percent);
    let figures = suspicion.map(|suspicion| format!("suspicion {suspicion}"));
    Line::new(Tone::Alarm, text)
        .figures(figures.unwrap_or_default())
        .at(agent.since)
}

fn with_followers(agent: &Agent, what: &str) -> Line {
    let (direct, all) = (agent.followers, agent.all_followers.unwrap_or(0));
    let followers = match direct {
        _ if all > direct => format!("{all} agents follow it ({direct} directly)"),
        0 => "nobody follows it".to_owned(),
        1 => "1 agent follows it".to_owned(),
        _ => format!("{direct} agents follow it"),
    };
    Line::plain(format!("{} {what}, and {followers}.", subject(&agent.name)))
}

/// A name that begins a sentence, where a bare number would read as a count.
fn subject(name: &str) -> String {
    match name.parse::<u64>() {
        Ok(_) => format!("Agent {name}"),
        Err(_) => name.to_owned(),
    }
}

/// A line for each reason.
fn undetermined<'a>(agents: impl Iterator<Item = &'a Agent>) -> impl Iterator<Item = Line> {
    let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for agent in agents {
        let reason = agent.reason.as_deref().unwrap_or("cannot be judged");
        by_reason.entry(reason).or_default().push(&agent.name);
    }
    by_reason.into_iter().map(|(reason, names)| {
        let text = match names[..] {
            [name] => format!("{} is undetermined: it {reason}.", subject(name)),
            _ => format!("{} are undetermined: each {reason}.", listed(names)),
        };
        Line::new(Tone::Doubt, text)
    })
}

fn by_the_model(analysis: &Analysis) -> Option<Line> {
    let agents = analysis.agents.iter();
    let mut rated: Vec<_> = agents
        .map(|agent| Some((&agent.name, agent.model_probability?)))
        .collect::<Option<_>>()?;
    rated.retain(|&(_, probability)| probability > 0.5);
    rated.sort_by(|a, b| b.1.total_cmp(&a.1));
    let accused = (rated.iter()).map(|&(name, it)| format!("{name} ({})", percent(it)));
    Some(match rated.len() {
        0 => Line::plain("The trained model takes no agent for malicious."),
        count => {
            let (count, names) = (counted(count, "agent"), listed(accused));
            let text = format!("The trained model takes {count} for malicious: {names}.");
            Line::new(Tone::Alarm, text)
        }
    })
}
