//! The control law, how well it fits, and what the method had to leave out.

use malicious_detect::Role;
use topo_infer::{Law, LawFit, Quality};

use super::{Line, Section, Tone, Topic};
use crate::analysis::Analysis;
use crate::median::median;
use crate::words::{brief, counted, percent};

pub(super) fn section(analysis: &Analysis) -> Section {
    let lines = [
        analysis.law.and_then(|law| found(&law, analysis)),
        noise(analysis),
        (analysis.input.rows_left_out.filter(|&steps| steps > 0)).map(|steps| {
            let steps = counted(steps, "step");
            Line::plain(format!(
                "The method left out {steps} for a missing reading."
            ))
        }),
        (analysis.slices.as_ref().filter(|it| it.is_empty())).map(|_| {
            Line::new(Tone::Doubt, "No slice lasts for a whole window.")
                .advice("Raise --beta or shorten --window.")
        }),
    ];
    Section {
        topic: Topic::Law,
        headline: String::new(),
        tone: Tone::Plain,
        title: "How well it fits".to_owned(),
        lines: lines.into_iter().flatten().collect(),
    }
}

fn found(law: &Law, analysis: &Analysis) -> Option<Line> {
    if law.fit == LawFit::Unknown {
        let line = Line::new(Tone::Doubt, "No known control law fits this team.");
        return Some(line.advice("The probabilities are lowered to match, and nobody is accused."));
    }
    // Without a follower, no law was put to the test.
    let followers = (analysis.agents.iter())
        .filter(|agent| matches!(agent.role, Role::Follower | Role::Deviating));
    let explained = median(followers.filter_map(|agent| Some(agent.fit?.explained)))?;
    let leader = law.leader.and_then(|leader| analysis.agents.get(leader));
    let leader = leader.map(|leader| format!(" ({} leads)", leader.name));
    let is_plain = law.to_string() == Law::default().to_string();
    let base = if is_plain { "" } else { "consensus with " };
    let line = Line::plain(format!(
        "Control law: {base}{law}{}.",
        leader.unwrap_or_default()
    ));
    if law.fit == LawFit::Rough && explained < 0.5 {
        let advice = format!(
            "It explains only {} of a typical follower's motion, so something else does most of the steering.",
            percent(explained)
        );
        return Some(
            Line {
                tone: Tone::Doubt,
                ..line
            }
            .advice(advice),
        );
    }
    let verdict = match law.fit {
        LawFit::Exact => "It fits down to the noise",
        _ => "It fits roughly, as it does for drivers",
    };
    Some(line.advice(format!(
        "{verdict}, and explains {} of a typical follower's motion.",
        percent(explained)
    )))
}

fn noise(analysis: &Analysis) -> Option<Line> {
    let fits = || analysis.agents.iter().filter_map(|agent| agent.fit);
    let observed = fits().filter(|fit| fit.quality != Quality::Unobserved);
    let noise = brief(median(observed.map(|fit| fit.noise))?);
    let wild = match fits().map(|fit| fit.wild_readings).sum() {
        0 => String::new(),
        count => format!("; {} discarded", counted(count, "wild reading")),
    };
    let text = format!("Sensor noise: about {noise} on each axis{wild}.");
    Some(Line::plain(text))
}
