//! The links of every segment, for the replay, the matrix and the table of agents.

use std::collections::{HashMap, HashSet};

use super::camera::Point;
use crate::analysis::{Analysis, Edge};
use crate::words::{brief, percent};

/// A switch of more links than this is not picked out: all of the picture would be.
const PICKED_OUT: usize = 16;

/// One link, for as long as it looks the same.
pub(super) struct Link {
    /// Places in the roster.
    pub follower: usize,
    pub follows: usize,
    /// The first and the last segment in which it looks like this.
    pub first: usize,
    pub last: usize,
    pub look: Look,
}

#[derive(PartialEq)]
pub(super) struct Look {
    pub kind: Kind,
    /// It came with the latest switch.
    pub is_new: bool,
    /// Empty if the method gives none.
    pub probability: String,
    pub gain: String,
    /// The probability in whole percent.
    pub shade: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Sure,
    Unsure,
    /// Less likely than not, so it is only in the matrix.
    Possible,
    /// It went with the latest switch.
    Lost,
}

/// The links among the agents with `places`, in the first so many `segments`, earliest first.
pub(super) fn all(
    analysis: &Analysis,
    places: &HashMap<&str, usize>,
    segments: usize,
) -> Vec<Link> {
    let mut links: Vec<Link> = Vec::new();
    let mut latest = HashMap::new();
    for (index, segment) in analysis.segments.iter().enumerate().take(segments) {
        let switch = analysis.switches.get(index.wrapping_sub(1));
        let switch = switch.filter(|it| it.added.len() + it.removed.len() <= PICKED_OUT);
        let added = switch.iter().flat_map(|switch| &switch.added);
        let added: HashSet<_> = added.map(Edge::link).collect();
        let kind = |edge: &Edge| match edge.is_sure() {
            true => Kind::Sure,
            false => Kind::Unsure,
        };
        let lost = switch.iter().flat_map(|switch| &switch.removed);
        let edges = (segment.edges.iter().map(|edge| (edge, kind(edge))))
            .chain(segment.possible.iter().map(|edge| (edge, Kind::Possible)))
            .chain(lost.map(|edge| (edge, Kind::Lost)));
        for (edge, kind) in edges {
            let ends = (places.get(&*edge.follower), places.get(&*edge.follows));
            let (Some(&follower), Some(&follows)) = ends else {
                continue;
            };
            let look = Look {
                kind,
                is_new: added.contains(&edge.link()),
                probability: edge.probability.map(percent).unwrap_or_default(),
                gain: brief(edge.weight),
                shade: (100.0 * edge.belief()).round() as u8,
            };
            let key = (follower, follows, kind == Kind::Lost);
            match latest.get(&key).map(|&at: &usize| &mut links[at]) {
                Some(link) if link.last + 1 == index && link.look == look => link.last = index,
                _ => {
                    latest.insert(key, links.len());
                    links.push(Link {
                        follower,
                        follows,
                        first: index,
                        last: index,
                        look,
                    });
                }
            }
        }
    }
    links
}

/// Cuts `links` down to `most`: first those less likely than not, then the latest. Says so.
pub(super) fn thin(links: &mut Vec<Link>, most: usize, analysis: &Analysis) -> Option<String> {
    if links.len() <= most {
        return None;
    }
    links.retain(|link| link.look.kind != Kind::Possible);
    let cut = links.get(most).map(|link| &analysis.segments[link.first]);
    links.truncate(most);
    Some(match cut {
        None => "the links that are less likely than not".to_owned(),
        Some(segment) => format!("links from {} on", analysis.clock().at(segment.start)),
    })
}

impl Link {
    pub fn is_in(&self, segment: usize) -> bool {
        (self.first..=self.last).contains(&segment)
    }

    pub fn is_edge(&self) -> bool {
        matches!(self.look.kind, Kind::Sure | Kind::Unsure)
    }

    pub fn class(&self) -> &'static str {
        match (self.look.kind, self.look.is_new) {
            (Kind::Sure, false) => "sure",
            (Kind::Sure, true) => "sure new",
            (Kind::Unsure, false) => "unsure",
            (Kind::Unsure, true) => "unsure new",
            (Kind::Possible, _) => "possible",
            (Kind::Lost, _) => "lost",
        }
    }

    /// Its arrow in the picture without scripts. It bends, so that links along one line show.
    pub fn path(&self, pixels: &[Option<Point>], bend: &f64) -> String {
        let (Some([x, y]), Some([to_x, to_y])) = (pixels[self.follower], pixels[self.follows])
        else {
            return String::new();
        };
        let (dx, dy) = (to_x - x, to_y - y);
        let (via_x, via_y) = (dx / 2.0 + bend * dy, dy / 2.0 - bend * dx);
        format!("M{x} {y}q{via_x:.0} {via_y:.0} {dx} {dy}")
    }
}

/// How far an arrow's control point lies to its side, as a share of its length.
pub(super) fn bend(axes: usize) -> f64 {
    if axes == 1 { 0.4 } else { 0.1 }
}
