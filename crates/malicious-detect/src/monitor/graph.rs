//! The graph as it was last announced.
//!
//! A settled team leaves many links open, so successive looks differ by chance. An agent's links
//! stand until they switch, or are clearly contradicted.

use std::collections::{BTreeMap, BTreeSet};

use topo_infer::{LawFit, Look, Spell};

use super::event::Link;

/// Under an exact law, a link or its absence is contradicted once it is less likely than this.
const UNLIKELY: f64 = 0.1;
/// Under a rough one each look is too sure of itself, so looks are averaged, and this applies.
const UNLIKELY_ON_AVERAGE: f64 = 0.4;
/// The average is over about this many frames.
const MEMORY: f64 = 3000.0;
/// The links of an agent are taken up once it has been known for this many frames.
const ACQUAINTED: u64 = 64;

/// What is known of whom one agent follows.
#[derive(Debug, Clone, Default)]
struct Row {
    announced: Vec<Link>,
    /// For each candidate, its probability, and that times its weight.
    belief: BTreeMap<String, (f64, f64)>,
    /// The frames that the belief rests on.
    frames: f64,
}

impl Row {
    /// Gives `spell` this share of the belief.
    fn weigh_in(&mut self, look: &Look, spell: &Spell, share: f64) {
        for sums in self.belief.values_mut() {
            *sums = ((1.0 - share) * sums.0, (1.0 - share) * sums.1);
        }
        for rival in &spell.rivals {
            for (&other, weight) in rival.follows.iter().zip(&rival.weights) {
                let sums = self.belief.entry(look.names[other].clone()).or_default();
                let probability = share * rival.probability;
                *sums = (sums.0 + probability, sums.1 + probability * weight);
            }
        }
    }

    /// The links that are more likely than not.
    fn likely(&self, follower: &str) -> Vec<Link> {
        let link = |(follows, sums): (&String, &(f64, f64))| Link {
            follower: follower.to_owned(),
            follows: follows.clone(),
            weight: sums.1 / sums.0,
            probability: sums.0.min(1.0),
        };
        let likely = self.belief.iter().filter(|(_, sums)| sums.0 > 0.5);
        likely.map(link).collect()
    }

    /// The probability of the least likely thing that was announced: a link, or the lack of one.
    fn weakest_claim(&self) -> f64 {
        let is_announced = |name: &String| self.announced.iter().any(|link| link.follows == *name);
        let chance = |link: &Link| self.belief.get(&link.follows).map_or(0.0, |sums| sums.0);
        let lacking = self.belief.iter().filter(|(name, _)| !is_announced(name));
        let claims = self.announced.iter().map(chance);
        (claims.chain(lacking.map(|(_, sums)| 1.0 - sums.0))).fold(1.0, f64::min)
    }
}

/// The links of `agent` that are more likely than not during `spell`.
pub(super) fn links(look: &Look, agent: usize, spell: &Spell) -> Vec<Link> {
    let mut row = Row::default();
    row.weigh_in(look, spell, 1.0);
    row.likely(&look.names[agent])
}

#[derive(Debug, Clone, Default)]
pub(super) struct Graph {
    rows: BTreeMap<String, Row>,
    /// The frame of the last revision.
    revised: u64,
}

impl Graph {
    pub fn edges(&self) -> Vec<Link> {
        let rows = self.rows.values();
        rows.flat_map(|row| row.announced.clone()).collect()
    }

    /// Starts `follower` afresh with these links.
    pub fn set(&mut self, follower: &str, announced: Vec<Link>) {
        let row = Row {
            announced,
            ..Row::default()
        };
        self.rows.insert(follower.to_owned(), row);
    }

    /// Takes up the team of `look`, and the latest links of those of its agents that are not
    /// `held`. Says whether that is news.
    pub fn revise(&mut self, look: &Look, held: impl Fn(usize) -> bool) -> bool {
        let now = look.now().frame;
        let fresh = (now.saturating_sub(std::mem::replace(&mut self.revised, now)) as f64).max(1.0);
        let is_first = self.rows.is_empty();
        let team: BTreeSet<&String> = look.names.iter().collect();
        let gone = self.rows.extract_if(.., |name, _| !team.contains(name));
        let mut changed = gone.filter(|(_, row)| !row.announced.is_empty()).count() > 0;
        for (agent, fit) in look.inference.agents().iter().enumerate() {
            let (name, Some(spell)) = (&look.names[agent], fit.spells.last()) else {
                continue;
            };
            if !is_first && now < look.known_since[agent] + ACQUAINTED {
                continue;
            }
            let is_new = !self.rows.contains_key(name);
            let row = self.rows.entry(name.clone()).or_default();
            let is_orphaned = row.announced.iter().any(|it| !team.contains(&it.follows));
            let is_exact = look.inference.law().fit == LawFit::Exact;
            let earlier = if is_exact || is_orphaned {
                0.0
            } else {
                row.frames
            };
            row.frames = earlier.min(MEMORY) + fresh;
            row.weigh_in(look, spell, fresh / row.frames);
            (row.belief).retain(|other, sums| sums.0 > 0.0 && team.contains(other));

            let limit = if is_exact {
                UNLIKELY
            } else {
                UNLIKELY_ON_AVERAGE
            };
            let weakest = row.weakest_claim();
            if weakest >= 0.5 || is_new || is_orphaned || (weakest < limit && !held(agent)) {
                changed |= weakest < 0.5;
                row.announced = row.likely(name);
            }
        }
        changed
    }
}
