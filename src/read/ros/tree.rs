//! The frames of a recording, and the transforms between them.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::DVec3;

use super::bag::Key;
use super::message::Sample;
use super::names::{is_base, is_ground, is_within, tree_namespace};
use crate::read::vocabulary::is_odometry;

/// Transforms are not interpolated over more seconds than tf2 keeps by default.
const LONGEST_GAP: f64 = 10.0;
/// No real tree is deeper, and a loop must end somewhere.
const MAX_DEPTH: usize = 64;

/// The poses of one thing in one frame, in order of time; never empty.
pub(super) struct Stream {
    pub key: Key,
    pub samples: Vec<Sample>,
    /// Whether it holds for all time.
    pub is_fixed: bool,
}

impl Stream {
    /// The streams of a bag, with frames that are named alike only if they are the same.
    ///
    /// Robots that each have a tree of their own, as on `/r1/tf`, all call their frames `odom` and
    /// `base_link`. Those get the namespace in front, unless they are the `shared` frame.
    pub fn all(streams: BTreeMap<Key, Vec<Sample>>, shared: Option<&str>) -> Vec<Self> {
        let bare = |frame: &str| frame.trim_start_matches('/').to_owned();
        let mut own: HashMap<String, HashSet<String>> = HashMap::new();
        for key in streams.keys().filter(|key| key.is_tree) {
            if let Some(namespace) = tree_namespace(&key.topic) {
                let frames = own.entry(namespace.to_owned()).or_default();
                frames.insert(bare(&key.child));
                frames.extend(
                    Some(bare(&key.parent)).filter(|frame| is_base(frame) || is_odometry(frame)),
                );
            }
        }
        let qualify = |topic: &str, frame: &str| {
            let (topic, frame) = (topic.trim_start_matches('/'), bare(frame));
            let mut namespaces = topic.rmatch_indices('/').map(|(at, _)| &topic[..at]);
            match namespaces
                .find(|&namespace| own.get(namespace).is_some_and(|own| own.contains(&frame)))
            {
                Some(namespace) if !is_within(&frame, namespace) && shared != Some(&frame) => {
                    format!("{namespace}/{frame}")
                }
                _ => frame,
            }
        };
        let streams = streams.into_iter().map(|(key, mut samples)| {
            samples.sort_by(|a, b| a.time.total_cmp(&b.time));
            let (parent, child) = (
                qualify(&key.topic, &key.parent),
                qualify(&key.topic, &key.child),
            );
            Self {
                is_fixed: key.is_static() || key.is_tree && samples.len() == 1,
                key: Key {
                    parent,
                    child,
                    ..key
                },
                samples,
            }
        });
        streams.collect()
    }

    /// Whether the pose never changes.
    fn is_still(&self) -> bool {
        let pose = |sample: &Sample| (sample.position, sample.rotation);
        self.is_fixed
            || self
                .samples
                .iter()
                .all(|sample| pose(sample) == pose(&self.samples[0]))
    }

    fn at(&self, time: f64) -> Option<Sample> {
        let after = self.samples.partition_point(|sample| sample.time < time);
        let late = *self.samples.get(after)?;
        if late.time == time {
            return Some(late);
        }
        let early = self.samples[after.checked_sub(1)?];
        let weight = (time - early.time) / (late.time - early.time);
        (late.time - early.time <= LONGEST_GAP).then(|| Sample {
            time,
            position: early.position.lerp(late.position, weight),
            rotation: early.rotation.slerp(late.rotation, weight).normalize(),
        })
    }
}

/// The transform from a frame to its parent.
#[derive(Clone, Copy)]
struct Link<'a> {
    stream: &'a Stream,
    is_still: bool,
}

impl Link<'_> {
    fn at(&self, time: f64) -> Option<Sample> {
        if self.is_still {
            self.stream.samples.last().copied()
        } else {
            self.stream.at(time)
        }
    }
}

pub(super) struct Tree<'a> {
    links: HashMap<&'a str, Link<'a>>,
    /// Frames known to be on a robot, whatever their place in the tree.
    carried: HashSet<&'a str>,
    /// Frames with an odometry frame or a robot's base below them.
    bearing: HashSet<&'a str>,
}

/// The way from one frame to another: up the tree, then down.
pub(super) struct Route<'a> {
    up: Vec<Link<'a>>,
    down: Vec<Link<'a>>,
}

impl<'a> Tree<'a> {
    pub fn new(streams: &'a [Stream]) -> Self {
        let mut tree = Self {
            links: HashMap::new(),
            carried: HashSet::new(),
            bearing: HashSet::new(),
        };
        for stream in streams {
            let Key { child, is_tree, .. } = &stream.key;
            // A frame has one parent; of rivals, the one published most.
            let rival = tree
                .links
                .get(&child[..])
                .map(|link| link.stream.samples.len());
            if *is_tree && rival < Some(stream.samples.len()) {
                tree.links.insert(
                    child,
                    Link {
                        stream,
                        is_still: stream.is_still(),
                    },
                );
            } else if !is_tree && !child.is_empty() && !is_ground(child) {
                tree.carried.insert(child);
            }
        }
        let marks = tree
            .links
            .keys()
            .filter(|frame| is_base(frame) || is_ground(frame));
        tree.bearing = marks
            .flat_map(|frame| tree.lineage(frame).skip(1))
            .collect();
        tree
    }

    /// `frame`, its parent, and so on to the root.
    pub fn lineage(&self, frame: &'a str) -> impl Iterator<Item = &'a str> {
        let parent = |frame: &&'a str| Some(&self.links.get(frame)?.stream.key.parent[..]);
        std::iter::successors(Some(frame), parent).take(MAX_DEPTH)
    }

    pub fn root(&self, frame: &'a str) -> &'a str {
        self.lineage(frame).last().unwrap_or(frame)
    }

    /// The body of the robot that carries `frame`: the first on the way from the root that moves.
    pub fn body(&self, frame: &'a str) -> Option<&'a str> {
        let is_body = |frame: &&str| {
            let moves = |link: &Link| {
                !(link.stream.is_fixed || link.is_still && self.bearing.contains(frame))
            };
            is_base(frame)
                || self.carried.contains(frame)
                || !is_ground(frame) && self.links.get(frame).is_some_and(moves)
        };
        self.lineage(frame).filter(is_body).last()
    }

    pub fn route(&self, from: &'a str, to: &'a str) -> Option<Route<'a>> {
        let fork = self
            .lineage(from)
            .find(|&frame| self.lineage(to).any(|other| other == frame))?;
        let links = |start| {
            let frames = self.lineage(start).take_while(|&frame| frame != fork);
            frames
                .filter_map(|frame| self.links.get(frame).copied())
                .collect()
        };
        Some(Route {
            up: links(from),
            down: links(to),
        })
    }
}

impl Route<'_> {
    /// The position of `sample` in the frame at the route's end, if every link is known then.
    pub fn carry(&self, sample: &Sample) -> Option<DVec3> {
        let at_fork = self.up.iter().try_fold(sample.position, |position, link| {
            link.at(sample.time)
                .map(|link| link.rotation * position + link.position)
        })?;
        let position = self.down.iter().rev().try_fold(at_fork, |position, link| {
            link.at(sample.time)
                .map(|link| link.rotation.conjugate() * (position - link.position))
        })?;
        // A transform that is no rotation gives NaN.
        (position.is_finite() || !sample.position.is_finite()).then_some(position)
    }
}
