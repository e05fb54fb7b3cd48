//! The answer of the default estimator and the detector that stands on it.

use formation_sim::Trajectory;
use malicious_detect::{Detector, Verdict};
use topo_infer::{Estimator, Inference, LawFit, Quality, Spell};

use super::agent::{Agent, AgentFit};
use super::answer::Analysis;
use super::error::AnalysisError;
use super::rivals::Rivals;
use super::segment::{Edge, Segment};

/// Enough parts for a plot of the residuals, and few enough to keep the answer small.
const RESIDUAL_PARTS: usize = 100;

pub(super) fn analyze(
    trajectory: &Trajectory,
    leaders: &[usize],
    false_alarm_rate: Option<f64>,
) -> Result<Analysis, AnalysisError> {
    let mut estimator = Estimator::default();
    let mut detector = Detector::default().leaders(leaders.iter().copied());
    if let Some(rate) = false_alarm_rate {
        estimator = estimator.false_alarm_rate(rate);
        detector = detector.false_alarm_rate(rate);
    }
    let inference = estimator.fit(trajectory)?;
    let verdicts = detector.assess(&inference)?;

    let names = trajectory.names();
    let fits = || names.iter().zip(inference.agents());
    let agents = (fits().zip(verdicts))
        .map(|((name, fit), verdict)| agent(name, fit, verdict, names))
        .collect();
    let segments = (inference.segments().iter())
        .map(|found| segment(found, &inference, names))
        .collect();
    let mut analysis = Analysis::new(trajectory, agents, segments);
    for switch in &mut analysis.switches {
        let mut found = inference.switches().iter();
        let found = found.find(|found| found.time == switch.time);
        switch.uncertainty = found.map(|found| found.uncertainty);
    }
    analysis.false_alarm_rate = false_alarm_rate;
    analysis.law = Some(*inference.law());
    analysis.residuals = fits()
        .map(|(name, fit)| (name.clone(), pooled(&fit.residuals)))
        .collect();
    Ok(analysis)
}

fn agent(name: &str, fit: &topo_infer::AgentFit, verdict: Verdict, names: &[String]) -> Agent {
    let lawful = fit.spells.iter().filter(|spell| spell.departure.is_none());
    let longest = lawful.max_by_key(|spell| spell.samples.len());
    Agent {
        suspicion: verdict.suspicion,
        since: verdict.since,
        suspect: verdict.suspect,
        reason: verdict.reason.map(|reason| reason.describe(names)),
        fit: longest.map(|spell| AgentFit {
            quality: spell.quality,
            explained: spell.explained,
            noise: fit.noise,
            process_noise: spell.process_noise,
            wild_readings: fit.wild_readings,
        }),
        ..Agent::new(name, verdict.role)
    }
}

fn segment(found: &topo_infer::Segment, inference: &Inference, names: &[String]) -> Segment {
    let probability =
        |edge: formation_sim::Edge| Some(found.probabilities[[edge.follower, edge.follows]]);
    let mut segment = Segment::new(found.start, found.end, &found.topology, names, probability);
    let lawless = inference.law().fit == LawFit::Unknown;
    for (follower, fit) in inference.agents().iter().enumerate() {
        let Some(spell) = fit.spell_at(found.samples.start) else {
            continue;
        };
        if lawless || fit.rigid || spell.quality == Quality::Unobserved {
            segment.untested.push(names[follower].clone());
        } else {
            segment.rivals.extend(Rivals::of(follower, spell, names));
        }
        for (follows, &probability) in found.probabilities.row(follower).iter().enumerate() {
            if probability >= Edge::RULED_OUT && !found.topology.follows(follower, follows) {
                let edge = formation_sim::Edge {
                    follower,
                    follows,
                    weight: likeliest_gain(spell, follows),
                };
                let edge = Edge::named(edge, names, Some(probability));
                segment.possible.push(edge);
            }
        }
    }
    segment
}

/// The gain towards `follows` on the likeliest account that has that link.
fn likeliest_gain(spell: &Spell, follows: usize) -> f64 {
    let rivals = spell.rivals.iter();
    let mut links = rivals.flat_map(|rival| rival.follows.iter().zip(&rival.weights));
    links
        .find(|link| *link.0 == follows)
        .map_or(0.0, |link| *link.1)
}

/// The root mean square in each part of the recording, to two decimals.
fn pooled(residuals: &[f32]) -> Vec<Option<f64>> {
    let parts = residuals.len().min(RESIDUAL_PARTS);
    let bound = |part: usize| part * residuals.len() / parts;
    let size = |part: usize| {
        let stretch = residuals[bound(part)..bound(part + 1)].iter();
        // A zero stands for no reading.
        let seen = stretch.filter(|&&size| size > 0.0);
        let squares: f64 = seen.clone().map(|&size| f64::from(size).powi(2)).sum();
        let size = (squares / seen.count() as f64).sqrt();
        size.is_finite().then(|| (100.0 * size).round() / 100.0)
    };
    (0..parts).map(size).collect()
}
