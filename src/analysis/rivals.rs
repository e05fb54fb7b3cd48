//! Where several sets of links fit one follower.

use std::fmt;

use serde::{Deserialize, Serialize};
use topo_infer::Spell;

use super::segment::SURE;
use crate::words::{listed, percent};

/// More accounts than this do not fit in a sentence.
const MOST_CANDIDATES: usize = 3;
/// Where the accounts listed cover less than this, too many others fit for them to tell the story.
const COVERED: f64 = 0.8;

/// The accounts of whom one agent follows, where none of them reaches a probability of 0.95.
///
/// It displays as a sentence: "r3 follows r1 (60%) or r2 (38%)".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rivals {
    /// The agent in question.
    pub follower: String,
    /// The two or three likeliest accounts, likeliest first.
    pub candidates: Vec<Neighbours>,
    /// What would tell them apart, such as "a recording in which r1 and r2 move differently".
    pub settled_by: String,
}

/// One account of whom an agent follows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Neighbours {
    /// The agents that it follows. Empty for "nobody".
    pub follows: Vec<String>,
    /// The probability that it follows exactly these.
    pub probability: f64,
}

impl Rivals {
    /// Whether many accounts fit besides those listed.
    pub(crate) fn is_diffuse(&self) -> bool {
        are_few_of_many(&self.candidates)
    }

    /// The rivals in the `spell` of `follower`, unless one account is sure.
    pub(super) fn of(follower: usize, spell: &Spell, names: &[String]) -> Option<Self> {
        let (mut candidates, mut covered) = (Vec::new(), 0.0);
        for rival in spell.rivals.iter().take(MOST_CANDIDATES) {
            if covered < SURE {
                covered += rival.probability;
                let follows = rival.follows.iter().map(|&other| names[other].clone());
                candidates.push(Neighbours {
                    follows: follows.collect(),
                    probability: rival.probability,
                });
            }
        }
        (candidates.len() > 1).then(|| Self {
            follower: names[follower].clone(),
            settled_by: remedy(&candidates),
            candidates,
        })
    }
}

fn are_few_of_many(candidates: &[Neighbours]) -> bool {
    candidates.iter().map(|it| it.probability).sum::<f64>() < COVERED
}

/// The agents that are followed on every account, as far as is known.
fn undisputed(candidates: &[Neighbours]) -> Vec<&String> {
    if are_few_of_many(candidates) {
        return Vec::new();
    }
    let first = candidates.iter().take(1).flat_map(|first| &first.follows);
    first
        .filter(|name| candidates.iter().all(|other| other.follows.contains(name)))
        .collect()
}

/// A link shows only where the agent followed does something that the other candidates do not.
fn remedy(candidates: &[Neighbours]) -> String {
    if are_few_of_many(candidates) {
        return "a longer recording, or one in which the team is shaken out of formation"
            .to_owned();
    }
    let shared = undisputed(candidates);
    let mut disputed = Vec::new();
    for name in candidates.iter().flat_map(|candidate| &candidate.follows) {
        if !shared.contains(&name) && !disputed.contains(&name) {
            disputed.push(name);
        }
    }
    let event = match (&disputed[..], &shared[..]) {
        ([one], []) => format!("{one} changes its speed or course more"),
        ([one], _) => format!("{one} moves differently from {}", listed(shared)),
        _ => format!("{} move differently", listed(disputed)),
    };
    format!("a recording in which {event}")
}

impl fmt::Display for Rivals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shared = undisputed(&self.candidates);
        write!(f, "{} follows ", self.follower)?;
        if !shared.is_empty() {
            write!(f, "{}, plus ", listed(&shared))?;
        }
        let nobody = if shared.is_empty() {
            "nobody"
        } else {
            "nobody else"
        };
        let account = |candidate: &Neighbours| {
            let own = candidate.follows.iter();
            let own = listed(own.filter(|name| !shared.contains(name)));
            let whom = if own.is_empty() { nobody } else { &own };
            format!("{whom} ({})", percent(candidate.probability))
        };
        let accounts: Vec<_> = self.candidates.iter().map(account).collect();
        let others = if self.is_diffuse() { " or others" } else { "" };
        write!(f, "{}{others}", accounts.join(" or "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn worded(accounts: [&[&str]; 2]) -> [String; 2] {
        let candidate = |(names, probability): (&[&str], f64)| Neighbours {
            follows: names.iter().map(|&name| name.to_owned()).collect(),
            probability,
        };
        let candidates: Vec<_> = (accounts.into_iter().zip([0.6, 0.4]))
            .map(candidate)
            .collect();
        let rivals = Rivals {
            follower: "r3".to_owned(),
            settled_by: remedy(&candidates),
            candidates,
        };
        [rivals.to_string(), rivals.settled_by]
    }

    #[test]
    fn the_sentence_names_what_is_in_dispute() {
        let [claim, remedy] = worded([&["r1"], &["r2"]]);
        assert_eq!(claim, "r3 follows r1 (60%) or r2 (40%)");
        assert!(remedy.ends_with("r1 and r2 move differently"));

        let [claim, remedy] = worded([&["r0", "r1"], &["r0"]]);
        assert_eq!(claim, "r3 follows r0, plus r1 (60%) or nobody else (40%)");
        assert!(remedy.ends_with("r1 moves differently from r0"));

        let [claim, remedy] = worded([&[], &["r1"]]);
        assert_eq!(claim, "r3 follows nobody (60%) or r1 (40%)");
        assert!(remedy.ends_with("r1 changes its speed or course more"));
    }
}
