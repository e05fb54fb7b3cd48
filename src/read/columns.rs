//! Which columns of a header hold the time, the agent and the positions.

use std::collections::HashMap;

use super::heading::Heading;
use super::{ReadCause, Reader};

/// Where a row keeps what.
pub(super) struct Layout {
    /// Without one, rows are frames.
    pub time: Option<usize>,
    pub counts_frames: bool,
    /// Completes a time of day.
    pub date: Option<usize>,
    pub agent: Option<usize>,
    /// One for a long table, and one to an agent for a wide one. All have the same axes.
    pub points: Vec<Point>,
}

/// The columns of one position.
pub(super) struct Point {
    pub label: String,
    pub columns: Vec<usize>,
}

impl Layout {
    pub fn recognise(headings: &[Heading], settings: &Reader) -> Result<Self, ReadCause> {
        let mut agent = match &settings.agent_column {
            Some(name) => Some(named(headings, name)?),
            None => best(headings, Heading::agent_rank, "--agent")?,
        };
        let points = if settings.position_columns.is_empty() {
            points(headings)?
        } else {
            let columns = settings
                .position_columns
                .iter()
                .map(|name| named(headings, name));
            vec![Point {
                label: String::new(),
                columns: columns.collect::<Result<_, _>>()?,
            }]
        };
        if let (Some(column), [first, second, ..]) = (agent, &points[..]) {
            if settings.agent_column.is_some() || !headings[column].is_bare_identity() {
                return Err(ambiguous(
                    headings,
                    first.columns[0],
                    second.columns[0],
                    "--position",
                ));
            }
            agent = None;
        }

        let time = time(headings, settings)?;
        if time.is_none() && (settings.rate.is_none() || agent.is_some()) {
            return Err(ReadCause::MissingColumn {
                wanted: "time column".to_owned(),
                remedy: "name it with --time, or give --rate if each row is one frame",
            });
        }
        let counts_frames = time.is_none_or(|column| headings[column].frame_rank().is_some());
        let date = headings
            .iter()
            .position(|heading| heading.is_named("date"))
            .filter(|&date| Some(date) != time);
        Ok(Self {
            time,
            counts_frames,
            date,
            agent,
            points,
        })
    }

    /// The columns of the time and of the positions.
    pub fn numeric(&self) -> impl Iterator<Item = usize> {
        self.time.into_iter().chain(
            self.points
                .iter()
                .flat_map(|point| point.columns.iter().copied()),
        )
    }

    /// Whether a row of `cells` cells has its time and agent, and only whole positions.
    pub fn can_end_at(&self, cells: usize) -> bool {
        let has = |&column: &usize| column < cells;
        self.time.iter().chain(&self.agent).all(has)
            && self
                .points
                .iter()
                .all(|point| point.columns.iter().all(has) || !point.columns.iter().any(has))
    }
}

fn time(headings: &[Heading], settings: &Reader) -> Result<Option<usize>, ReadCause> {
    if let Some(name) = &settings.time_column {
        return named(headings, name).map(Some);
    }
    let mut ranks = [Heading::time_rank, Heading::frame_rank];
    if settings.rate.is_some() {
        ranks.reverse();
    }
    ranks
        .into_iter()
        .find_map(|rank| best(headings, rank, "--time").transpose())
        .transpose()
}

/// The positions that the header offers, in the order of their labels.
fn points(headings: &[Heading]) -> Result<Vec<Point>, ReadCause> {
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

/// The column of lowest rank, which must be the only one of that rank.
fn best(
    headings: &[Heading],
    rank: fn(&Heading) -> Option<usize>,
    option: &'static str,
) -> Result<Option<usize>, ReadCause> {
    let mut ranked: Vec<_> = headings
        .iter()
        .enumerate()
        .filter_map(|(column, heading)| Some((rank(heading)?, column)))
        .collect();
    ranked.sort_unstable();
    match ranked[..] {
        [first, second, ..] if first.0 == second.0 => {
            Err(ambiguous(headings, first.1, second.1, option))
        }
        _ => Ok(ranked.first().map(|&(_, column)| column)),
    }
}

fn named(headings: &[Heading], name: &str) -> Result<usize, ReadCause> {
    let mut matches = (0..headings.len()).filter(|&column| headings[column].is_named(name));
    match (matches.next(), matches.next()) {
        (Some(column), None) => Ok(column),
        (Some(first), Some(second)) => Err(ambiguous(
            headings,
            first,
            second,
            "a name that only one has",
        )),
        (None, _) => Err(ReadCause::MissingColumn {
            wanted: format!("column {name:?}"),
            remedy: "spell it as the header does",
        }),
    }
}

fn ambiguous(headings: &[Heading], first: usize, second: usize, option: &'static str) -> ReadCause {
    ReadCause::AmbiguousColumns {
        first: headings[first].text.clone(),
        second: headings[second].text.clone(),
        option,
    }
}
