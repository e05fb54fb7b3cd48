//! Chooses one frame for all robots and one stream for each, and gives their readings.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use formation_sim::Readings;

use super::bag::Bag;
use super::names::fits;
use super::robots::robots;
use super::tree::{Stream, Tree};
use crate::read::account::{Source, listed};
use crate::read::part::Part;
use crate::read::points::natural_order;
use crate::read::vocabulary::is_odometry;
use crate::read::{ReadCause, Reader};

/// Odometry drifts, so a stream that rests on it must have this many times the poses of another.
const ODOMETRY_HANDICAP: usize = 4;

type Robots<'a> = BTreeMap<String, Vec<&'a Stream>>;

impl Bag {
    /// `lone_agent` names a robot that has no namespace.
    pub fn into_part(self, settings: &Reader, lone_agent: &str) -> Result<Part, ReadCause> {
        let streams = Stream::all(self.streams, settings.frame.as_deref());
        check_names(&streams, settings)?;
        let tree = Tree::new(&streams);
        let robots = robots(&streams, &tree, &settings.topics);
        let frame = match &settings.frame {
            Some(frame) if !robots.is_empty() => frame,
            _ => common_frame(&robots, &tree)?,
        };
        let mut robots: Vec<_> = robots.iter().collect();
        robots.sort_by_cached_key(|(name, _)| natural_order(name));

        let mut readings = Readings::new(3)?;
        let mut source = Source {
            frame: Some(frame.to_owned()),
            cut_short: self.cut_short,
            ..Source::default()
        };
        let mut unused: BTreeSet<_> = streams
            .iter()
            .filter(|stream| !stream.key.is_tree)
            .map(|stream| &stream.key.topic)
            .collect();
        let mut odometry_frames = HashSet::new();
        for (name, candidates) in robots {
            let routes = candidates
                .iter()
                .filter_map(|&stream| Some((stream, tree.route(&stream.key.parent, frame)?)));
            let best = routes.max_by_key(|(stream, route)| {
                let poses = stream
                    .samples
                    .iter()
                    .filter(|sample| route.carry(sample).is_some())
                    .count();
                let handicap = odometry_under(stream, &tree).map_or(1, |_| ODOMETRY_HANDICAP);
                // A pose in a robot's own frame is more likely of something that it sees.
                let is_absolute = tree.body(&stream.key.parent).is_none();
                (
                    poses > 0,
                    is_stamped(stream),
                    is_absolute,
                    poses * ODOMETRY_HANDICAP / handicap,
                    stream.key.is_tree,
                )
            });
            let unconnected = |stream: &Stream| {
                ReadCause::UnconnectedFrames(stream.key.parent.clone(), frame.to_owned())
            };
            let (stream, route) = best.ok_or_else(|| unconnected(candidates[0]))?;
            let label = if stream.key.is_tree {
                format!("{} ({})", stream.key.topic, stream.key.child)
            } else {
                stream.key.topic.clone()
            };
            if !is_stamped(stream) {
                return Err(ReadCause::Unstamped(listed([label])));
            }
            if let Some(odometry) = odometry_under(stream, &tree)
                && settings.frame.as_deref() != Some(odometry)
                && !odometry_frames.insert(odometry)
            {
                return Err(ReadCause::SharedOdometry(listed([odometry])));
            }
            let name = if name.is_empty() { lone_agent } else { name };
            let mut dropped = 0;
            for sample in &stream.samples {
                match route.carry(sample) {
                    Some(position) => readings.push(name, sample.time, &position.to_array())?,
                    None => dropped += 1,
                }
            }
            if dropped == stream.samples.len() {
                return Err(unconnected(stream));
            }
            source.untransformed += dropped;
            source.topics.push(label);
            unused.remove(&stream.key.topic);
        }
        source.unused_topics = unused.into_iter().cloned().collect();
        Ok(Part {
            readings,
            source,
            is_geodetic: false,
        })
    }
}

fn is_stamped(stream: &Stream) -> bool {
    stream.samples.len() == 1 || stream.samples.iter().any(|sample| sample.time != 0.0)
}

fn odometry_under<'a>(stream: &'a Stream, tree: &Tree<'a>) -> Option<&'a str> {
    tree.lineage(&stream.key.parent)
        .find(|frame| is_odometry(frame))
}

/// Refuses a chosen topic or frame that is not there.
fn check_names(streams: &[Stream], settings: &Reader) -> Result<(), ReadCause> {
    let keys = || streams.iter().map(|stream| &stream.key);
    let unknown = |kind, name: &String, known: BTreeSet<&String>| {
        Err(ReadCause::UnknownName {
            kind,
            name: name.clone(),
            known: listed(known),
        })
    };
    if streams.is_empty() {
        return Err(ReadCause::NoPoses);
    }
    if let Some(topic) = settings
        .topics
        .iter()
        .find(|topic| !keys().any(|key| fits(&key.topic, topic)))
    {
        return unknown("topic", topic, keys().map(|key| &key.topic).collect());
    }
    match &settings.frame {
        Some(frame) if !keys().any(|key| [&key.parent, &key.child].contains(&frame)) => {
            unknown("frame", frame, keys().map(|key| &key.parent).collect())
        }
        _ => Ok(()),
    }
}

/// The root that the most robots reach; of several, one that is no odometry and has most poses.
fn common_frame<'a>(robots: &Robots<'a>, tree: &Tree<'a>) -> Result<&'a str, ReadCause> {
    let mut roots: BTreeMap<&str, (BTreeSet<&str>, usize)> = BTreeMap::new();
    for (name, streams) in robots {
        for stream in streams {
            let (robots, poses) = roots.entry(tree.root(&stream.key.parent)).or_default();
            robots.insert(name);
            *poses += stream.samples.len();
        }
    }
    let best = roots.iter().max_by_key(|(root, (robots, poses))| {
        (
            robots.len(),
            tree.body(root).is_none(),
            !is_odometry(root),
            *poses,
        )
    });
    best.map(|(&root, _)| root).ok_or(ReadCause::NoPoses)
}
