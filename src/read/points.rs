//! Groups the coordinate columns of a header into positions.

use std::collections::{HashMap, HashSet};

use super::ReadCause;
use super::columns::ambiguous;
use super::heading::Heading;
use super::vocabulary::{AXES, CARTESIAN};

/// The columns of one position.
pub(super) struct Point {
    pub label: String,
    pub columns: Vec<usize>,
}

/// The columns that share a label, by axis.
struct Group {
    label: String,
    axes: [Option<usize>; 3],
}

/// The positions that the header offers, in the order of their labels.
pub(super) fn points(headings: &[Heading]) -> Result<Vec<Point>, ReadCause> {
    let mut groups = best_family(headings)?;
    // Where rows above the header name the agents, any name is one.
    if !headings.iter().any(Heading::is_assigned) {
        drop_other_vectors(&mut groups, headings)?;
    }
    let has = |axis: usize| groups.iter().any(|group| group.axes[axis].is_some());
    // `x` and `z` alone span the floor where `y` points up.
    let plane: &[usize] = match (has(1), has(2)) {
        (true, _) => &[0, 1],
        (false, true) => &[0, 2],
        (false, false) => &[0],
    };
    let mut points = Vec::new();
    for Group { label, axes } in groups {
        match plane.iter().find(|&&axis| axes[axis].is_none()) {
            None => points.push(Point {
                label,
                columns: axes.into_iter().flatten().collect(),
            }),
            Some(&axis) if is_numbered(&label) => {
                return Err(ReadCause::MissingColumn {
                    wanted: format!("{} column for agent {label:?}", ["x", "y", "z"][axis]),
                    remedy: "give every agent the same coordinates",
                });
            }
            Some(_) => {}
        }
    }
    let dimensions = points.iter().map(|point| point.columns.len()).min();
    let dimensions = dimensions.ok_or(ReadCause::MissingColumn {
        wanted: "position columns".to_owned(),
        remedy: "call them x,y or lat,lon or x1,y1,x2,y2, or name them with --position",
    })?;
    for point in &mut points {
        point.columns.truncate(dimensions);
    }
    points.sort_by_cached_key(|point| natural_order(&point.label));
    Ok(points)
}

/// Sorts `r2` before `r10`.
pub(super) fn natural_order(label: &str) -> (String, usize, String) {
    let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.to_lowercase(), label.len(), label.to_owned())
}

pub(super) fn is_numbered(label: &str) -> bool {
    label.contains(char::is_numeric)
}

/// The groups of the first family of names that spans a plane.
fn best_family(headings: &[Heading]) -> Result<Vec<Group>, ReadCause> {
    for family in 0..AXES.len() {
        let groups = groups(headings, family)?;
        let is_plane = |&Group {
                            axes: [x, y, z], ..
                        }: &Group| {
            x.is_some() && (y.is_some() || family == CARTESIAN && z.is_some())
        };
        if groups.iter().any(is_plane) {
            return Ok(groups);
        }
    }
    // A lone `x` will do for want of anything better, but `e` or `n` is hardly a coordinate.
    groups(headings, CARTESIAN)
}

fn groups(headings: &[Heading], family: usize) -> Result<Vec<Group>, ReadCause> {
    let mut groups: Vec<Group> = Vec::new();
    let mut by_label = HashMap::new();
    for (column, heading) in headings.iter().enumerate() {
        let Some(found) = heading.coordinate().filter(|found| found.family == family) else {
            continue;
        };
        let group = *by_label
            .entry(found.label.to_lowercase())
            .or_insert_with(|| {
                groups.push(Group {
                    label: found.label,
                    axes: [None; 3],
                });
                groups.len() - 1
            });
        if let Some(earlier) = groups[group].axes[found.axis].replace(column) {
            return Err(ambiguous(headings, earlier, column, "--position"));
        }
    }
    Ok(groups)
}

/// Leaves the groups that are agents' positions, and fails where the names leave that open.
fn drop_other_vectors(groups: &mut Vec<Group>, headings: &[Heading]) -> Result<(), ReadCause> {
    let bare = groups
        .iter()
        .find_map(|group| group.axes[0].filter(|_| group.label.is_empty()));
    let rivals = match bare {
        Some(bare) => rival_of_bare(groups, headings, bare).map(|rival| (bare, rival)),
        None => rival_symbols(groups),
    };
    if let Some((first, second)) = rivals {
        return Err(ambiguous(headings, first, second, "--position"));
    }
    // Beside `x`, a `goal_x` is something else, and so is `r1_goal_x` beside `r1_x`.
    let labels: HashSet<_> = groups.iter().map(|group| group.label.clone()).collect();
    groups.retain(|Group { label, .. }| match bare {
        Some(_) => label.is_empty(),
        None => !owners(label).any(|owner| owner != label && labels.contains(owner)),
    });
    Ok(())
}

/// The numbered agents that `label` may be an attribute of: `r1` for `r1_goal` or `goal_r1`.
fn owners(label: &str) -> impl Iterator<Item = &str> {
    const JOINTS: [char; 5] = ['_', '.', '/', ' ', '-'];
    let ends = label
        .rmatch_indices(JOINTS)
        .map(|(at, _)| label.split_at(at));
    let starts = label
        .match_indices(JOINTS)
        .map(|(at, _)| (&label[at + 1..], &label[..at]));
    let number = label.find(char::is_numeric).map(|at| (&label[at..], ""));
    (ends.chain(starts).chain(number))
        .filter(|(owner, attribute)| is_numbered(owner) && !is_numbered(attribute))
        .map(|(owner, _)| owner)
}

/// Beside a bare `x`, an `x2` may be another agent. So may an `x_n`, if `x_m` was taken for metres.
fn rival_of_bare(groups: &[Group], headings: &[Heading], bare: usize) -> Option<usize> {
    if headings.iter().any(|name| name.agent_rank().is_some()) {
        return None;
    }
    let stem = |column: usize| headings[column].text.rsplit_once('_').map(|(stem, _)| stem);
    groups.iter().find_map(|Group { label, axes }| {
        let is_sibling = |x| label.len() == 1 && stem(x).is_some() && stem(x) == stem(bare);
        axes[0].filter(|&x| is_numbered(label) || is_sibling(x))
    })
}

/// `p_x` beside `v_x` or `q_x` may be two agents, or a position and a velocity or quaternion.
fn rival_symbols(groups: &[Group]) -> Option<(usize, usize)> {
    let symbol = |letter: char| {
        groups.iter().find(|group| {
            let rest = group
                .label
                .strip_prefix([letter, letter.to_ascii_uppercase()]);
            rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
        })
    };
    let is_alphabet = symbol('o').is_some();
    let position = symbol('p').filter(|_| !is_alphabet)?;
    let other = symbol('v').or(symbol('q').filter(|group| group.axes[2].is_some()))?;
    position.axes[0].zip(other.axes[0])
}
