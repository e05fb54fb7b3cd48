//! What particular programs leave out of the header row: Motive, Vicon, `rostopic` and TUM.

use std::collections::VecDeque;

use super::ReadCause;
use super::heading::Heading;
use super::number::Numbers;
use super::rows::{Row, Splitter};

/// The latest lines above the one in hand, the nearest first.
#[derive(Default)]
pub(super) struct Titles(VecDeque<Vec<u8>>);

impl Titles {
    /// Motive writes six rows above its header at most; a re-saved file may pad them.
    const KEPT: usize = 12;

    pub fn push(&mut self, line: &[u8]) {
        self.0.truncate(Self::KEPT - 1);
        self.0.push_front(line.to_vec());
    }

    /// Completes `headings` from the rows above them. Returns the frame rate, if they state one.
    pub fn complete(
        &self,
        headings: &mut Vec<Heading>,
        separator: u8,
    ) -> Result<Option<f64>, ReadCause> {
        if headings
            .iter()
            .any(|heading| heading.text.to_lowercase().starts_with("field."))
        {
            // `rostopic echo -p` counts nanoseconds, and a simulation's are too few to look it.
            let times = headings
                .iter_mut()
                .filter(|heading| heading.time_rank().is_some());
            times.for_each(|heading| heading.take_unit(b"ns"));
        }
        if !headings
            .first()
            .is_some_and(|first| first.is_named("frame"))
        {
            return Ok(None);
        }
        let mut splitter = Splitter::new(separator);
        let mut above = Vec::new();
        for line in &self.0 {
            let row = splitter.split(line);
            if row.filled_len() > 0 {
                above.push(
                    row.cells()
                        .take(row.filled_len())
                        .map(|cell| String::from_utf8_lossy(cell).into_owned())
                        .collect(),
                );
            }
        }
        if headings
            .get(1)
            .is_some_and(|second| second.is_named("sub frame"))
        {
            return Ok(vicon(headings, &above));
        }
        motive(headings, &above).map(|()| None)
    }
}

fn is(row: &[String], column: usize, word: &str) -> bool {
    row.get(column)
        .is_some_and(|cell| cell.eq_ignore_ascii_case(word))
}

/// Above `Frame,Time,X,Y,Z…` stand rows of types, names, identifiers and quantities.
fn motive(headings: &mut Vec<Heading>, above: &[Vec<String>]) -> Result<(), ReadCause> {
    const TYPES: [&str; 4] = ["rigid body", "rigid body marker", "marker", "bone"];
    // The farthest such row, since a body may be called "Marker".
    let types = above
        .iter()
        .rposition(|row| TYPES.iter().any(|kind| is(row, 2, kind)));
    let Some(types @ 2..) = types else {
        return Ok(());
    };
    let (quantities, names, titles) = (&above[0], &above[types - 1], &above[types + 1..]);
    let unit = titles.iter().find_map(|row| {
        row.get(1 + (0..row.len()).find(|&column| is(row, column, "length units"))?)
    });
    // A last column of marker errors has no heading.
    headings.resize_with(headings.len().max(above[types].len()), || Heading::new(b""));
    let mut has_body = false;
    for (column, heading) in headings.iter_mut().enumerate().skip(2) {
        let is_body = is(&above[types], column, TYPES[0]) && is(quantities, column, "position");
        heading.assign(
            names
                .get(column)
                .filter(|_| is_body)
                .map_or("", |name| name),
        );
        heading.take_unit(unit.map_or(&[], |unit| unit.as_bytes()));
        has_body |= is_body;
    }
    has_body.then_some(()).ok_or(ReadCause::MissingColumn {
        wanted: "position of a rigid body".to_owned(),
        remedy: "markers are not agents, so export the take with its rigid bodies",
    })
}

/// Above `Frame,Sub Frame,RX…TZ` stand the rate, and each object's name over its first column.
fn vicon(headings: &mut [Heading], above: &[Vec<String>]) -> Option<f64> {
    let names = above.first()?;
    let mut object = "";
    for (column, heading) in headings.iter_mut().enumerate().skip(2) {
        if let Some(name) = names.get(column).filter(|name| !name.is_empty()) {
            object = vicon_object(name);
        }
        let is_translation = ["tx", "ty", "tz"].iter().any(|name| heading.is_named(name));
        heading.assign(if is_translation { object } else { "" });
        heading.take_unit(b"mm");
    }
    match &above.get(1)?[..] {
        [rate] => Numbers::default()
            .parse(rate.as_bytes())
            .filter(|&rate| rate > 0.0),
        _ => None,
    }
}

/// `cf1` in `Global Angle (Quaternion) cf1:cf1`.
fn vicon_object(mut name: &str) -> &str {
    if let Some((start, rest)) = name.split_at_checked("global angle ".len())
        && start.eq_ignore_ascii_case("global angle ")
    {
        let after_note = rest.strip_prefix('(').and_then(|note| note.split_once(')'));
        name = after_note.map_or(rest, |(_, name)| name).trim();
    }
    match name.split_once(':') {
        Some((subject, segment)) if subject == segment => subject,
        _ => name,
    }
}

/// The header that a TUM trajectory may lack, if `row` is eight numbers ending in a unit quaternion.
pub(super) fn tum_headings(row: Row) -> Option<Vec<Heading>> {
    const NAMES: [&str; 8] = ["timestamp", "tx", "ty", "tz", "qx", "qy", "qz", "qw"];
    let mut numbers = Numbers::default();
    (row.filled_len() == NAMES.len()).then_some(())?;
    let values: Vec<f64> = row
        .cells()
        .take(NAMES.len())
        .map(|cell| numbers.parse(cell))
        .collect::<Option<_>>()?;
    let norm: f64 = values[4..].iter().map(|part| part * part).sum();
    ((norm - 1.0).abs() < 0.01).then(|| NAMES.map(|name| Heading::new(name.as_bytes())).into())
}
