//! The agents that a stream has shown lately.

use std::collections::HashMap;

use formation_sim::{Error as Refusal, Readings};

use super::look::Look;
use super::window::Reading;
use crate::error::{Error, require};

/// An agent that has been missing for this many frames has left.
const ABSENCE: u64 = 100;

#[derive(Debug, Clone)]
pub(super) struct Member {
    pub name: String,
    /// Never given out again, so an agent that left and comes back starts afresh.
    pub id: u64,
    /// The frame from which its readings count.
    pub known_since: u64,
}

#[derive(Debug, Clone)]
struct Entry {
    known_since: u64,
    latest: Reading,
    latest_frame: u64,
    /// The ids of those that it was last seen to follow.
    follows: Vec<u64>,
}

impl Entry {
    fn has_left(&self, now: u64) -> bool {
        self.latest_frame + ABSENCE < now
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Roster {
    entries: HashMap<String, Entry>,
    next_id: u64,
    /// The length of the first position.
    axes: Option<usize>,
}

impl Roster {
    /// Refuses unusable readings, and says whether they end the open `frame`.
    pub fn check(
        &self,
        time: f64,
        frame: u64,
        readings: &[(impl AsRef<str>, impl AsRef<[f64]>)],
    ) -> Result<bool, Error> {
        let in_range = time.abs() <= Readings::MAX_TIME;
        require("the time", time, in_range, "within 1e15 s of zero")?;
        let (mut axes, mut agents, mut repeats) = (self.axes, self.entries.len(), false);
        for (name, position) in readings {
            let (name, position) = (name.as_ref(), position.as_ref());
            check_position(position, *axes.get_or_insert(position.len()))?;
            match self.entries.get(name) {
                _ if is_blank(position) => {}
                None => agents += 1,
                Some(entry) if entry.latest.time != time => repeats |= entry.latest_frame == frame,
                Some(entry) if entry.latest.is_at(position) => {}
                Some(_) => {
                    let agent = name.to_owned();
                    return Err(Error::TwoPlaces { agent, time });
                }
            }
        }
        if agents > Readings::MAX_AGENTS {
            return Err(Error::Readings(Refusal::TooLarge {
                what: "agents",
                found: agents,
                limit: Readings::MAX_AGENTS,
            }));
        }
        Ok(repeats)
    }

    /// Notes a checked reading. Returns it unless it is blank or a copy, and whether its agent is new.
    pub fn enter(
        &mut self,
        name: &str,
        time: f64,
        position: &[f64],
        frame: u64,
    ) -> Option<(Reading, bool)> {
        self.axes = Some(position.len());
        if is_blank(position) {
            return None;
        }
        if let Some(entry) = self.entries.get_mut(name) {
            (entry.latest.time != time).then_some(())?;
            entry.latest = Reading::new(entry.latest.agent, time, position);
            entry.latest_frame = frame;
            return Some((entry.latest, false));
        }
        let latest = Reading::new(self.next_id, time, position);
        self.next_id += 1;
        let entry = Entry {
            latest,
            latest_frame: frame,
            known_since: frame,
            follows: Vec::new(),
        };
        self.entries.insert(name.to_owned(), entry);
        Some((latest, true))
    }

    /// Notes whom each of `team` follows now.
    pub fn note_links(&mut self, team: &[Member], look: &Look) {
        for (member, fit) in team.iter().zip(look.inference.agents()) {
            if let Some((entry, spell)) = self.entries.get_mut(&member.name).zip(fit.spells.last())
            {
                entry.follows = spell.links().iter().map(|link| team[link.0].id).collect();
            }
        }
        self.hand_down(HashMap::new());
    }

    /// Forgets those who have left, and the steps that others took behind them.
    pub fn forget_absent(&mut self, now: u64) {
        let gone = self.entries.extract_if(|_, entry| entry.has_left(now));
        let gone = gone.map(|(_, entry)| (entry.latest.agent, entry.latest_frame + 1));
        let gone = gone.collect();
        self.hand_down(gone);
    }

    /// Lets no agent's readings count from earlier than those of one that it follows, or than the
    /// frames in `since`, by id. Its steps behind an unseen agent would look like another law.
    fn hand_down(&mut self, mut since: HashMap<u64, u64>) {
        let of_entry = |entry: &Entry| (entry.latest.agent, entry.known_since);
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            since.extend(self.entries.values().map(of_entry));
            for entry in self.entries.values_mut() {
                let latest = entry.follows.iter().filter_map(|id| since.get(id)).max();
                if let Some(&frame) = latest.filter(|&&frame| frame > entry.known_since) {
                    (entry.known_since, is_settled) = (frame, false);
                }
            }
        }
    }

    /// Whether anyone has left, and is not forgotten yet.
    pub fn misses_somebody(&self, now: u64) -> bool {
        self.entries.values().any(|entry| entry.has_left(now))
    }

    /// The agents, in the order in which they came.
    pub fn team(&self) -> Vec<Member> {
        let member = |(name, entry): (&String, &Entry)| Member {
            name: name.clone(),
            id: entry.latest.agent,
            known_since: entry.known_since,
        };
        let mut team: Vec<Member> = self.entries.iter().map(member).collect();
        team.sort_unstable_by_key(|member| member.id);
        team
    }
}

fn is_blank(position: &[f64]) -> bool {
    position.iter().all(|value| value.is_nan())
}

fn check_position(position: &[f64], expected: usize) -> Result<(), Refusal> {
    let found = position.len();
    match position.iter().find(|value| value.is_infinite()) {
        _ if !(1..=3).contains(&found) => Err(Refusal::Axes(found)),
        _ if found != expected => Err(Refusal::Mismatch {
            what: "coordinates",
            found,
            expected,
        }),
        Some(&value) => Err(Refusal::Setting {
            name: "a coordinate",
            value,
            expected: "finite, or NaN if it was not seen",
        }),
        None => Ok(()),
    }
}
