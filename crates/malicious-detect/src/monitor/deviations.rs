//! Names each suspect once, when two looks in a row have accused it.

use std::collections::BTreeMap;

use topo_infer::{AgentFit, LawFit, Look, Moment, Quality, Spell};

use super::event::Event;
use super::{FIRST_LAW, Haste, MATURE};
use crate::detector::Verdict;
use crate::role::Role;

/// An agent is seen for this many frames before following nobody is held against it.
const PROBATION: u64 = 150;
/// Unless this share of all agents obeys an exact law, one that follows nobody may be a driver in
/// a quiet minute.
const OBEDIENT_SHARE: f64 = 0.25;
/// It then has to do so in every look for this many frames.
const LONG_ALONE: u64 = 1500;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Standing {
    /// It has seemed to follow nobody since this frame, which may mean nothing.
    Alone(u64),
    /// The last look accused it.
    Pending,
    /// It was named, for what it did from this frame on.
    Named(u64),
}

#[derive(Debug, Clone, Default)]
pub(super) struct Deviations {
    suspects: BTreeMap<String, Standing>,
    /// When a suspect last went back to its law.
    pub recovery: Option<Moment>,
}

impl Deviations {
    /// The deviations that `look` confirms.
    pub fn review(&mut self, look: &Look, verdicts: &[Verdict], haste: Haste) -> Vec<Event> {
        let (now, earlier) = (look.now(), std::mem::take(&mut self.suspects));
        let is_orderly = look.inference.law().fit == LawFit::Exact
            && look.obedient() >= OBEDIENT_SHARE * verdicts.len() as f64;
        let mut events = Vec::new();
        for (agent, verdict) in verdicts.iter().enumerate() {
            let (name, fit) = (&look.names[agent], &look.inference.agents()[agent]);
            let onset = fit.spells.iter().find(|it| Some(it.start) == verdict.since);
            let is_excused = onset.is_some_and(|it| is_premature(it) || is_glitch(fit, it));
            let onset = onset.map(|spell| look.moment(spell.samples.start));
            let is_ripe = onset.is_none_or(|onset| onset.frame + MATURE <= now.frame);
            let named = Standing::Named(onset.unwrap_or(now).frame);
            let standing = match earlier.get(name).copied() {
                Some(Standing::Named(frame)) => {
                    self.recovery = recovery(look, fit).or(self.recovery);
                    // It may be named anew once it obeys, and that onset is out of sight.
                    let is_clean = verdict.role == Role::Follower && look.moment(0).frame > frame;
                    self.suspects
                        .extend((!is_clean).then(|| (name.clone(), Standing::Named(frame))));
                    continue;
                }
                _ if !verdict.suspect || is_excused => continue,
                _ if onset.is_none() && now.frame < look.known_since[agent] + PROBATION => continue,
                earlier if onset.is_none() && !is_orderly => match earlier {
                    Some(Standing::Alone(since)) if since + LONG_ALONE <= now.frame => named,
                    Some(Standing::Alone(since)) => Standing::Alone(since),
                    _ => Standing::Alone(now.frame),
                },
                Some(Standing::Pending) if is_ripe => named,
                _ if haste == Haste::LastLook => named,
                _ => Standing::Pending,
            };
            if let Standing::Named(_) = standing {
                let reason = verdict.reason.as_ref();
                events.push(Event::Deviation {
                    time: now.time,
                    agent: name.clone(),
                    since: onset.map(|onset| onset.time),
                    suspicion: verdict.suspicion.unwrap_or(1.0),
                    reason: reason.map_or(String::new(), |it| it.describe(&look.names)),
                });
            }
            self.suspects.insert(name.clone(), standing);
        }
        events
    }

    pub fn is_suspect(&self, name: &str) -> bool {
        matches!(
            self.suspects.get(name),
            Some(Standing::Pending | Standing::Named(_))
        )
    }

    pub fn is_pending(&self) -> bool {
        self.suspects.values().any(|&it| it == Standing::Pending)
    }
}

/// Whether `departure` is from a law that was hardly seen, by an agent that still follows somebody.
fn is_premature(departure: &Spell) -> bool {
    departure.samples.start < FIRST_LAW && departure.alone() < 0.5
}

/// Whether `departure` is a few far-off readings, after which the agent obeys its old law again.
fn is_glitch(fit: &AgentFit, departure: &Spell) -> bool {
    /// In standard deviations per axis.
    const FAR_OFF: f32 = 4.0;
    /// The most samples over which a filter is thrown off by wild readings.
    const BRIEF: usize = 12;
    let since = fit.residuals.get(departure.samples.start..).unwrap_or(&[]);
    let since = &since[..since.len().min(departure.samples.len() + 2 * BRIEF)];
    let is_far = |size: &f32| *size > FAR_OFF;
    let Some(first) = since.iter().position(is_far) else {
        return false;
    };
    let after = since.iter().skip(first + BRIEF).filter(|&&size| size > 0.0);
    let (count, energy) = after.fold((0.0, 0.0), |(count, energy), size| {
        (count + 1.0, energy + size * size)
    });
    // Three standard errors above what an obedient agent leaves, and a little for its model's error.
    energy < 1.2 * count + 3.0 * f32::sqrt(count)
}

/// When the agent went back to an exact law after a departure, if it did.
fn recovery(look: &Look, fit: &AgentFit) -> Option<Moment> {
    let [.., before, last] = &fit.spells[..] else {
        return None;
    };
    (before.departure.is_some() && last.departure.is_none() && last.quality == Quality::Exact)
        .then(|| look.moment(last.samples.start))
}
