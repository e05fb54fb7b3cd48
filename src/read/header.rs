//! Finds the header among title rows and comments, and with it the separator.

use formation_sim::Readings;

use super::columns::Layout;
use super::heading::Heading;
use super::lines::Lines;
use super::number::Numbers;
use super::rows::{Row, SEPARATORS, Splitter, comment};
use super::time::stated_rate;
use super::{ReadCause, ReadError, Reader};

/// The header must be among this many lines that hold something.
const SEARCHED_LINES: usize = 1000;
/// The most columns in a header: ten for each of the most agents allowed.
const MAX_COLUMNS: usize = 10 * Readings::MAX_AGENTS;

pub(super) struct Header {
    pub line: u64,
    pub separator: u8,
    pub headings: Vec<Heading>,
    pub layout: Layout,
    /// Frames per second, if a title row states them.
    pub rate: Option<f64>,
    is_comment: bool,
}

impl Header {
    /// Finds the header, and leaves `lines` on the first row of data.
    ///
    /// A title can mention "time" and "x" too, so the header is the last candidate above the data.
    pub fn find(lines: &mut Lines, settings: &Reader) -> Result<Self, ReadError> {
        let mut splitters = SEPARATORS.map(Splitter::new);
        let mut found: Option<Self> = None;
        let mut nearest_miss = (0, ReadError::from(ReadCause::Empty));
        let (mut rate, mut searched) = (None, 0);
        while searched < SEARCHED_LINES && lines.advance()? {
            let line = lines.current();
            if line.trim_ascii().is_empty() {
                continue;
            }
            if line.contains(&0) {
                return Err(ReadCause::NotText.into());
            }
            searched += 1;
            if nearest_miss.0 == 0 {
                nearest_miss.1 = ReadCause::NoHeader.into();
            }
            let is_comment = comment(line).is_some();
            if let Some(header) = found.take_if(|header| !is_comment && header.is_above(line)) {
                return Ok(Self { rate, ..header });
            }
            if let Some(header) = &mut found {
                header.take_units(comment(line).unwrap_or(line));
            }
            rate = rate.or_else(|| stated_rate(&String::from_utf8_lossy(line)));
            if is_comment && found.as_ref().is_some_and(|header| !header.is_comment) {
                continue;
            }
            // The separator brings out the most names that mean something; spaces come last,
            // since they also occur within names.
            let readings = splitters.iter_mut().rev().map(|splitter| {
                let separator = splitter.separator();
                let headings = headings(splitter.split(comment(line).unwrap_or(line)), separator);
                (meaningful(&headings, settings), separator, headings)
            });
            let best = readings
                .max_by_key(|&(names, separator, _)| (names > 1 && separator != b' ', names));
            let Some((names @ 1.., separator, headings)) = best else {
                continue;
            };
            match Layout::recognise(&headings, settings) {
                Ok(layout) => {
                    found = Some(Self {
                        line: lines.number,
                        separator,
                        headings,
                        layout,
                        rate: None,
                        is_comment,
                    })
                }
                Err(cause) if names >= nearest_miss.0 => {
                    nearest_miss = (names, cause.at(lines.number))
                }
                Err(_) => {}
            }
        }
        Err(found.map_or(nearest_miss.1, |header| ReadCause::NoRows.at(header.line)))
    }

    /// Whether `line` is data under this header, and not, say, a row of units.
    fn is_above(&self, line: &[u8]) -> bool {
        let mut splitter = Splitter::new(self.separator);
        let row = splitter.split(line);
        let mut numbers = Numbers::default();
        self.layout
            .numeric()
            .map(|column| row.cell(column))
            .any(|cell| {
                cell.first().is_some_and(u8::is_ascii_digit)
                    || numbers.parse(cell).is_some_and(f64::is_finite)
            })
    }

    fn take_units(&mut self, line: &[u8]) {
        let mut splitter = Splitter::new(self.separator);
        let row = splitter.split(line);
        if row.len() >= self.headings.len() {
            self.headings
                .iter_mut()
                .zip(row.cells())
                .for_each(|(heading, cell)| heading.take_unit(cell));
        }
    }

    /// Whether `row` is this header again, as where files were joined.
    pub fn is_repeated_in(&self, row: Row) -> bool {
        self.layout.numeric().all(|column| {
            let cell = String::from_utf8_lossy(row.cell(column));
            self.headings[column].is_named(cell.trim_start_matches('\u{feff}'))
        })
    }
}

fn headings(row: Row, separator: u8) -> Vec<Heading> {
    let cells = row.cells().take(row.filled_len().min(MAX_COLUMNS));
    let mut joined: Vec<Vec<u8>> = Vec::new();
    for cell in cells {
        match (joined.last_mut(), cell) {
            // Between spaces, the unit of `x (m)` is no column of its own.
            (Some(name), [b'(' | b'[', ..]) if separator == b' ' => name.extend(cell),
            _ => joined.push(cell.to_vec()),
        }
    }
    joined.iter().map(|cell| Heading::new(cell)).collect()
}

fn meaningful(headings: &[Heading], settings: &Reader) -> usize {
    let chosen = || {
        settings
            .time_column
            .iter()
            .chain(&settings.agent_column)
            .chain(&settings.position_columns)
    };
    let means_something = |heading: &&Heading| {
        heading
            .time_rank()
            .or(heading.frame_rank())
            .or(heading.agent_rank())
            .is_some()
            || heading.coordinate().is_some()
            || chosen().any(|name| heading.is_named(name))
    };
    if headings.len() < 2 {
        0
    } else {
        headings.iter().filter(means_something).count()
    }
}
