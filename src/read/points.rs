//! Groups the coordinate columns of a header into positions.

use std::collections::HashMap;

use super::ReadCause;
use super::columns::ambiguous;
use super::heading::Heading;

/// The columns of one position.
pub(super) struct Point {
    pub label: String,
    pub columns: Vec<usize>,
}

/// The positions that the header offers, in the order of their labels.
pub(super) fn points(headings: &[Heading]) -> Result<Vec<Point>, ReadCause> {
    let mut groups = coordinate_groups(headings, false)?;
    if groups.is_empty() {
        // A lone `e` or `n` is hardly a coordinate.
        groups = coordinate_groups(headings, true)?;
        if !groups
            .iter()
            .any(|(_, axes)| axes[0].is_some() && axes[1].is_some())
        {
            groups.clear();
        }
    }
    let is_numbered = |label: &str| label.contains(|c: char| c.is_ascii_digit());

    // Beside a bare `x`, a `goal_x` is something else, but an `x2` may be another agent.
    if let Some(bare) = groups
        .iter()
        .position(|(label, axes)| label.is_empty() && axes[0].is_some())
    {
        let has_agents = headings
            .iter()
            .any(|heading| heading.agent_rank().is_some());
        if let (Some(first), false) = (groups[bare].1[0], has_agents) {
            // So may an `x_n`, where `x_m` was taken for metres.
            let stem = |column: usize| headings[column].text.rsplit_once('_').map(|(stem, _)| stem);
            let is_sibling =
                |label: &str, x| label.len() == 1 && stem(x).is_some() && stem(x) == stem(first);
            let rival = groups.iter().find_map(|(label, axes)| {
                axes[0].filter(|&x| is_numbered(label) || is_sibling(label, x))
            });
            if let Some(second) = rival {
                return Err(ambiguous(headings, first, second, "--position"));
            }
        }
        groups = vec![groups.swap_remove(bare)];
    }

    let has = |axis: usize| groups.iter().any(|(_, axes)| axes[axis].is_some());
    // `x` and `z` alone span the floor where `y` points up.
    let plane: &[usize] = if has(1) {
        &[0, 1]
    } else if has(2) {
        &[0, 2]
    } else {
        &[0]
    };
    let mut points = Vec::new();
    for (label, axes) in groups {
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
    let dimensions =
        points
            .iter()
            .map(|point| point.columns.len())
            .min()
            .ok_or(ReadCause::MissingColumn {
                wanted: "position columns".to_owned(),
                remedy: "call them x,y or x1,y1,x2,y2, or name them with --position",
            })?;
    points
        .iter_mut()
        .for_each(|point| point.columns.truncate(dimensions));
    points.sort_by_cached_key(|point| natural_order(&point.label));
    Ok(points)
}

/// Sorts `r2` before `r10`.
fn natural_order(label: &str) -> (String, usize, String) {
    let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.to_lowercase(), label.len(), label.to_owned())
}

/// A label, and its column for each axis.
type Group = (String, [Option<usize>; 3]);

fn coordinate_groups(headings: &[Heading], compass: bool) -> Result<Vec<Group>, ReadCause> {
    let mut groups: Vec<Group> = Vec::new();
    let mut by_label = HashMap::new();
    for (column, heading) in headings.iter().enumerate() {
        let Some(found) = heading
            .coordinate()
            .filter(|found| found.is_compass == compass)
        else {
            continue;
        };
        let group = *by_label
            .entry(found.label.to_lowercase())
            .or_insert_with(|| {
                groups.push((found.label, [None; 3]));
                groups.len() - 1
            });
        if let Some(earlier) = groups[group].1[found.axis].replace(column) {
            return Err(ambiguous(headings, earlier, column, "--position"));
        }
    }
    Ok(groups)
}
