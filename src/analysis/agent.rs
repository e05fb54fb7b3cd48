//! The verdict on one agent.

use std::collections::{HashMap, HashSet};

use malicious_detect::Role;
use serde::{Deserialize, Serialize};
use topo_infer::Quality;

use super::segment::Segment;

/// The verdict on one agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Agent {
    /// Its name in the recording.
    pub name: String,
    /// The part that it plays.
    pub role: Role,
    /// The probability that it does not obey a formation law. The papers' methods give none.
    pub suspicion: Option<f64>,
    /// When its deviation began.
    pub since: Option<f64>,
    /// Whether it is accused: it deviates, or it follows nobody although leaders were declared.
    #[serde(default)]
    pub suspect: bool,
    /// Why it is neither a follower nor a declared leader, as the rest of a sentence that begins
    /// with its name: "stopped responding to r2".
    pub reason: Option<String>,
    /// How many agents follow it directly at some time.
    #[serde(default)]
    pub followers: usize,
    /// For a leader or an independent agent: how many follow it, directly or through others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_followers: Option<usize>,
    /// How well its law fits. Only the default method says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fit: Option<AgentFit>,
    /// A [`Model`](crate::Model)'s own probability that it is malicious, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_probability: Option<f64>,
}

/// How well an agent's law fits it, over the longest stretch in which it keeps to one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AgentFit {
    /// Whether the law leaves only white noise.
    pub quality: Quality,
    /// The share of its motion that its links explain, from 0 to 1.
    pub explained: f64,
    /// The standard deviation of its sensor's noise on each axis.
    pub noise: f64,
    /// The standard deviation, per axis, of the part of a step that the law does not explain.
    pub process_noise: f64,
    /// How many of its readings, in the whole recording, were discarded as wild.
    pub wild_readings: usize,
}

/// Fills in how many follow each agent, in any of the `segments`.
pub(super) fn count_followers(agents: &mut [Agent], segments: &[Segment]) {
    let mut followers: HashMap<&str, HashSet<&str>> = HashMap::new();
    for (follower, follows) in segments.iter().flat_map(Segment::links) {
        followers.entry(follows).or_default().insert(follower);
    }
    for agent in agents {
        agent.followers = followers.get(&*agent.name).map_or(0, HashSet::len);
        if matches!(agent.role, Role::Leader | Role::Independent) {
            let mut pending = vec![&*agent.name];
            let mut reached = HashSet::from([&*agent.name]);
            while let Some(name) = pending.pop() {
                let next = followers.get(name).into_iter().flatten();
                pending.extend(next.filter(|&&name| reached.insert(name)));
            }
            agent.all_followers = Some(reached.len() - 1);
        }
    }
}

impl Agent {
    /// An agent of which only the role is known.
    pub(crate) fn new(name: &str, role: Role) -> Self {
        Self {
            name: name.to_owned(),
            role,
            suspicion: None,
            since: None,
            suspect: false,
            reason: None,
            followers: 0,
            all_followers: None,
            fit: None,
            model_probability: None,
        }
    }
}
