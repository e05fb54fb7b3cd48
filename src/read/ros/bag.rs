//! The poses of a recording, sorted into streams.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use formation_sim::Readings;
use mcap::records::Record;

use super::container;
use super::message::{Kind, Sample};
use crate::read::ReadCause;
use crate::read::part::Naming;
use crate::read::whole::{middle_half, overlap};

/// Ten links for each of the most agents allowed.
const MAX_STREAMS: usize = 10 * Readings::MAX_AGENTS;
/// As many as could all be positions in a trajectory.
const MAX_POSES: usize = Readings::MAX_VALUES / 3;
/// The longest name of a topic or frame, in bytes. ROS allows a topic about 250.
const MAX_NAME: usize = 1024;

/// What the poses of one stream have in common.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub topic: String,
    /// Whether the topic carries a tree of transforms, as `/tf` does.
    pub is_tree: bool,
    pub parent: String,
    pub child: String,
}

impl Key {
    /// Whether these are transforms that hold for all time.
    pub fn is_static(&self) -> bool {
        self.is_tree && self.topic.ends_with("tf_static")
    }
}

#[derive(Default)]
pub(in crate::read) struct Bag {
    pub(super) streams: BTreeMap<Key, Vec<Sample>>,
    pub(super) cut_short: Vec<String>,
    poses: usize,
}

impl Bag {
    pub fn read(input: &mut dyn Read, naming: Naming) -> Result<Self, ReadCause> {
        let mut bag = Self::default();
        let (mut schemas, mut channels) = (HashMap::new(), HashMap::new());
        let is_whole = container::read(input, |record| {
            match record {
                Record::Schema { header, .. } => {
                    schemas.insert(header.id, Kind::of(&header.name));
                }
                Record::Channel(channel) if channel.message_encoding == "cdr" => {
                    if let Some(&Some(kind)) = schemas.get(&channel.schema_id) {
                        at_most("bytes in a name", channel.topic.len(), MAX_NAME)?;
                        channels.insert(channel.id, (kind, channel.topic));
                    }
                }
                Record::Message { header, data } => {
                    if let Some((kind, topic)) = channels.get(&header.channel_id) {
                        bag.add(*kind, topic, &container::unpacked_message(&data)?)?;
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        if !is_whole {
            bag.cut_short.push(naming.place("the last record"));
        }
        Ok(bag)
    }

    /// Adds the poses of one message.
    fn add(&mut self, kind: Kind, topic: &str, message: &[u8]) -> Result<(), ReadCause> {
        kind.decode(message)?.try_for_each(|placed| {
            let longest = placed.parent.len().max(placed.child.len());
            at_most("bytes in a name", longest, MAX_NAME)?;
            let key = Key {
                topic: topic.to_owned(),
                is_tree: kind == Kind::Tree,
                parent: placed.parent,
                child: placed.child,
            };
            self.extend(key, &[placed.sample])
        })
    }

    /// Whether both bags have a stream of the same name for much the same time.
    pub fn clashes_with(&self, other: &Self) -> bool {
        let middle = |samples: &[Sample]| middle_half(samples.iter().map(|at| at.time).collect());
        other.streams.iter().any(|(key, theirs)| {
            let own = self.streams.get(key);
            own.filter(|&own| own != theirs && !key.is_static())
                .and_then(|own| middle(own).zip(middle(theirs)))
                .is_some_and(|(own, theirs)| overlap(&own, &theirs))
        })
    }

    pub fn append(&mut self, other: Self) -> Result<(), ReadCause> {
        self.cut_short.extend(other.cut_short);
        let mut streams = other.streams.into_iter();
        streams.try_for_each(|(key, samples)| self.extend(key, &samples))
    }

    fn extend(&mut self, key: Key, samples: &[Sample]) -> Result<(), ReadCause> {
        self.poses += samples.len();
        at_most("poses", self.poses, MAX_POSES)?;
        let stream = self.streams.entry(key).or_default();
        stream
            .try_reserve(samples.len())
            .map_err(|_| formation_sim::Error::OutOfMemory)?;
        stream.extend(samples);
        at_most("topics and frames", self.streams.len(), MAX_STREAMS)
    }
}

fn at_most(what: &'static str, found: usize, limit: usize) -> Result<(), ReadCause> {
    if found <= limit {
        return Ok(());
    }
    Err(formation_sim::Error::TooLarge { what, found, limit }.into())
}
