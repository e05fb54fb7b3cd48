//! Which columns of a header hold the time, the agent and the positions.

use super::heading::Heading;
use super::points::{Point, points};
use super::vocabulary::GEODETIC;
use super::{ReadCause, Reader};

/// Where a row keeps what.
pub(super) struct Layout {
    /// Without one, rows are frames.
    pub time: Option<usize>,
    pub counts_frames: bool,
    /// Completes a time of day.
    pub date: Option<usize>,
    /// Completes whole seconds, as in a ROS stamp.
    pub nanoseconds: Option<usize>,
    pub agent: Option<usize>,
    /// One for a long table, and one to an agent for a wide one. All have the same axes.
    pub points: Vec<Point>,
    /// Whether positions start with a longitude and a latitude.
    pub is_geodetic: bool,
}

impl Layout {
    pub fn recognise(headings: &[Heading], settings: &Reader) -> Result<Self, ReadCause> {
        let mut agent = match &settings.agent_column {
            Some(name) => Some(named(headings, name)?),
            None => best(headings, Heading::agent_rank, "--agent")?,
        };
        let mut points = if settings.position_columns.is_empty() {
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
        let geodetic_axis = |column: Option<&usize>| {
            let found = headings[*column?].coordinate()?;
            (found.family == GEODETIC).then_some(found.axis)
        };
        let columns = &mut points[0].columns;
        let axes = [0, 1].map(|axis| geodetic_axis(columns.get(axis)));
        if axes == [Some(1), Some(0)] {
            columns.swap(0, 1);
        }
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
            .position(|heading| {
                ["date", "utc date", "local date"]
                    .iter()
                    .any(|name| heading.is_named(name))
            })
            .filter(|&date| Some(date) != time);
        Ok(Self {
            time,
            counts_frames,
            date,
            nanoseconds: time.and_then(|time| {
                headings
                    .iter()
                    .position(|heading| heading.completes(&headings[time]))
            }),
            agent,
            points,
            is_geodetic: axes.iter().all(Option::is_some),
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

pub(super) fn ambiguous(
    headings: &[Heading],
    first: usize,
    second: usize,
    option: &'static str,
) -> ReadCause {
    ReadCause::AmbiguousColumns {
        first: headings[first].shown(),
        second: headings[second].shown(),
        option,
    }
}
