//! Reports each switch once, when two looks in a row have shown it.

use topo_infer::{Look, Moment, Spell, Switch};

use super::event::{Event, Link};
use super::graph::{Graph, links};
use super::{FIRST_LAW, Haste, MATURE};

/// Two looks date one switch to within this many frames, if both are sharp.
const NEAR: u64 = 12;
/// A vague date of one follower's switch may move by this many.
const FAR: u64 = 100;

/// A switch as one look shows it.
#[derive(Debug, Clone)]
struct Sighting {
    moment: Moment,
    sample: usize,
    /// The agents whose links changed, by their places in that look and by name.
    followers: Vec<(usize, String)>,
}

impl Sighting {
    /// Leaves out the followers that are `excused`, or that leave or regain their law at the switch.
    fn of(look: &Look, switch: &Switch, excused: &[bool]) -> Option<Self> {
        let obeys = |&agent: &usize| {
            let fit = &look.inference.agents()[agent];
            let spells = [switch.sample.saturating_sub(1), switch.sample].map(|t| fit.spell_at(t));
            // A spell that ends in the look is believed only if it lasted.
            let holds = |spell: &&Spell| {
                let is_last = fit
                    .spells
                    .last()
                    .is_some_and(|it| it.samples == spell.samples);
                spell.departure.is_none() && (is_last || spell.samples.len() as u64 >= MATURE)
            };
            !excused[agent] && spells.iter().flatten().all(holds)
        };
        let edges = switch.added.iter().chain(&switch.removed);
        let mut followers: Vec<usize> = edges.map(|edge| edge.follower).filter(obeys).collect();
        followers.sort_unstable();
        followers.dedup();
        let named = |agent: usize| (agent, look.names[agent].clone());
        (!followers.is_empty() && switch.sample >= FIRST_LAW).then(|| Self {
            moment: look.moment(switch.sample),
            sample: switch.sample,
            followers: followers.into_iter().map(named).collect(),
        })
    }

    /// How many frames lie between two sightings, if they may be of one switch.
    fn distance(&self, other: &Self) -> Option<u64> {
        let frames = self.moment.frame.abs_diff(other.moment.frame);
        let is_shared = |own: &(usize, String)| other.followers.iter().any(|it| it.1 == own.1);
        (frames <= NEAR || (frames <= FAR && self.followers.iter().any(is_shared)))
            .then_some(frames)
    }

    /// Brings `graph` up to date, and describes the change.
    fn announce(&self, look: &Look, graph: &mut Graph) -> Event {
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for (agent, name) in &self.followers {
            let [before, after] = [self.sample.saturating_sub(1), self.sample].map(|sample| {
                let spell = look.inference.agents()[*agent].spell_at(sample);
                spell.map_or(Vec::new(), |spell| links(look, *agent, spell))
            });
            added.extend(only_in(&after, &before));
            removed.extend(only_in(&before, &after));
            graph.set(name, after);
        }
        Event::Switch {
            time: look.now().time,
            since: self.moment.time,
            added,
            removed,
            edges: graph.edges(),
        }
    }
}

fn only_in(these: &[Link], others: &[Link]) -> Vec<Link> {
    let is_own = |link: &&Link| others.iter().all(|other| other.follows != link.follows);
    these.iter().filter(is_own).cloned().collect()
}

#[derive(Debug, Clone, Default)]
pub(super) struct Switches {
    /// Those that have been reported, and may still be in sight.
    reported: Vec<Sighting>,
    /// Those that the last look showed, and that await the next.
    pending: Vec<Sighting>,
}

impl Switches {
    /// The switches that `look` confirms.
    pub fn review(
        &mut self,
        look: &Look,
        excused: &[bool],
        haste: Haste,
        graph: &mut Graph,
    ) -> Vec<Event> {
        let switches = look.inference.switches().iter();
        let mut seen: Vec<_> = switches
            .filter_map(|switch| Sighting::of(look, switch, excused))
            .collect();
        for known in &self.reported {
            let distances = seen.iter().enumerate();
            let nearest = distances.filter_map(|(at, new)| Some((known.distance(new)?, at)));
            if let Some((_, at)) = nearest.min() {
                seen.remove(at);
            }
            seen.retain(|new| known.distance(new).is_none_or(|frames| frames > NEAR));
        }
        let is_confirmed = |new: &Sighting| {
            haste == Haste::LastLook
                || (new.moment.frame + MATURE <= look.now().frame
                    && self.pending.iter().any(|old| old.distance(new).is_some()))
        };
        let (confirmed, pending): (Vec<_>, Vec<_>) = seen.into_iter().partition(is_confirmed);
        let events = confirmed
            .iter()
            .map(|it| it.announce(look, graph))
            .collect();
        self.pending = pending;
        self.reported.extend(confirmed);
        let oldest = look.moment(0).frame;
        self.reported.retain(|it| it.moment.frame + FAR >= oldest);
        events
    }

    /// When the latest reported switch happened.
    pub fn latest(&self) -> Option<Moment> {
        let moments = self.reported.iter().map(|sighting| sighting.moment);
        moments.max_by_key(|moment| moment.frame)
    }

    pub fn is_pending(&self) -> bool {
        !self.pending.is_empty()
    }
}
