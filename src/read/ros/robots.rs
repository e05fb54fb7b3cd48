//! Which streams give the position of a robot, and which of them give that of the same one.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::names::{fits, is_goal, robot_in};
use super::tree::{Stream, Tree};
use crate::read::points::is_numbered;

/// The streams of each robot, by its name, which is empty for a robot without a namespace.
pub(super) fn robots<'a>(
    streams: &'a [Stream],
    tree: &Tree<'a>,
    topics: &[String],
) -> BTreeMap<String, Vec<&'a Stream>> {
    let is_wanted = |stream: &&'a Stream| {
        let key = &stream.key;
        let is_body = || !stream.is_fixed && tree.body(&key.child) == Some(&key.child);
        let is_chosen = match topics {
            [] => !is_goal(subject(stream)),
            _ => topics.iter().any(|pattern| fits(&key.topic, pattern)),
        };
        is_chosen && (!key.is_tree || is_body())
    };
    let wanted: Vec<_> = streams.iter().filter(is_wanted).collect();
    let mut names: Vec<_> = wanted
        .iter()
        .map(|stream| robot_in(subject(stream)))
        .collect();
    follow_frames(&wanted, &mut names, tree);
    drop_parts(&mut names);

    let mut robots: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, stream) in names.into_iter().zip(wanted) {
        robots.entry(name).or_default().push(stream);
    }
    robots
}

fn subject(stream: &Stream) -> &str {
    if stream.key.is_tree {
        &stream.key.child
    } else {
        &stream.key.topic
    }
}

/// Renames the topics that say which frame they are of, after the body that carries it.
fn follow_frames<'a>(streams: &[&'a Stream], names: &mut [String], tree: &Tree<'a>) {
    let mut claims: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let mut bodies: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (stream, name) in streams
        .iter()
        .zip(&*names)
        .filter(|(stream, _)| !stream.key.is_tree)
    {
        if let Some(body) = tree.body(&stream.key.child).map(robot_in) {
            claims.entry(body.clone()).or_default().insert(name.clone());
            bodies.entry(name.clone()).or_default().insert(body);
        }
    }
    // One topic may carry the transforms of many robots.
    let is_shared = |name: &String| bodies.get(name).is_some_and(|bodies| bodies.len() > 1);
    // Robots that all call their body `base_link` are told apart by their topics, which are then
    // numbered, or end alike.
    let mut aliases = HashMap::new();
    for (body, claimants) in &claims {
        let topics = streams
            .iter()
            .zip(&*names)
            .filter(|(stream, name)| !stream.key.is_tree && claimants.contains(*name));
        let mut ends = HashMap::new();
        let end_alike = claimants.len() > 1
            && topics.into_iter().any(|(stream, name)| {
                let end = stream
                    .key
                    .topic
                    .split_once(&name[..])
                    .filter(|_| !name.is_empty());
                end.is_some_and(|(_, end)| *ends.entry(end).or_insert(name) != name)
            });
        let numbered: Vec<_> = claimants.iter().filter(|name| is_numbered(name)).collect();
        if !end_alike && numbered.len() < 2 {
            // `/r1/odom` is a better name than `base_link`.
            let best = numbered
                .first()
                .filter(|_| !is_numbered(body))
                .map_or(body, |name| name);
            let names = claimants
                .iter()
                .chain([body])
                .filter(|name| !is_shared(name));
            aliases.extend(names.map(|name| (name.clone(), best.clone())));
        }
    }
    for (stream, name) in streams.iter().zip(names) {
        if !stream.key.is_tree && is_shared(name) {
            *name = tree
                .body(&stream.key.child)
                .map(robot_in)
                .unwrap_or_default();
        } else if let Some(alias) = aliases.get(name) {
            name.clone_from(alias);
        }
    }
}

/// Shortens `r1/sonar` to `r1` if that is a robot too, or if there is also an `r2/sonar`; and
/// `tracker/r1` likewise.
fn drop_parts(names: &mut [String]) {
    let known: HashSet<String> = names.iter().cloned().collect();
    let mut owners: HashMap<&str, usize> = HashMap::new();
    for (_, part) in known.iter().filter_map(|name| name.split_once('/')) {
        *owners.entry(part).or_default() += 1;
    }
    for name in names {
        let Some((head, tail)) = name.split_once('/') else {
            continue;
        };
        let is_common_part = is_numbered(head) && owners[tail] > 1;
        if !is_numbered(tail) && (known.contains(head) || is_common_part) {
            name.truncate(head.len());
        } else if !is_numbered(head)
            && (known.contains(tail) || is_numbered(tail) && owners[tail] > 1)
        {
            *name = tail.to_owned();
        }
    }
}
