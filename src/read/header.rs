//! Finds the header among title rows and comments, and with it the separator.

use formation_sim::Readings;

use super::columns::Layout;
use super::dialect::{Titles, tum_headings};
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
        let (mut titles, mut may_lack_header) = (Titles::default(), true);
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
            let is_data = |header: &mut Self| {
                !is_comment && header.is_above(line) || header.hashed_name(line).is_some()
            };
            if let Some(header) = found.take_if(is_data) {
                let rate = header.rate.or(rate);
                return Ok(Self { rate, ..header }.without_row_counter(lines, settings));
            }
            if !is_comment && found.is_none() && may_lack_header {
                for splitter in &mut splitters {
                    if let Some(headings) = tum_headings(splitter.split(line)) {
                        let separator = splitter.separator();
                        return Self::new(lines, separator, headings, &titles, settings);
                    }
                }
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
            if let Some((names @ 1.., separator, headings)) = best {
                // Names that make no header must not be passed over for a guess.
                may_lack_header &= is_comment || names < 2;
                match Self::new(lines, separator, headings, &titles, settings) {
                    Ok(header) => found = Some(header),
                    Err(error) if names >= nearest_miss.0 => nearest_miss = (names, error),
                    Err(_) => {}
                }
            }
            titles.push(line);
        }
        Err(found.map_or(nearest_miss.1, |header| ReadCause::NoRows.at(header.line)))
    }

    /// Takes the current line for a header.
    fn new(
        lines: &Lines,
        separator: u8,
        mut headings: Vec<Heading>,
        titles: &Titles,
        settings: &Reader,
    ) -> Result<Self, ReadError> {
        let line = lines.number;
        let rate = titles
            .complete(&mut headings, separator)
            .map_err(|cause| cause.at(line))?;
        let layout = Layout::recognise(&headings, settings).map_err(|cause| cause.at(line))?;
        let is_comment = comment(lines.current()).is_some();
        Ok(Self {
            line,
            separator,
            headings,
            layout,
            rate,
            is_comment,
        })
    }

    /// An `id` that goes up by one with every row, while time moves on, is not an agent's.
    fn without_row_counter(mut self, lines: &Lines, settings: &Reader) -> Self {
        const TELLING: usize = 10;
        if let (Some(id), Some(time), None) =
            (self.layout.agent, self.layout.time, &settings.agent_column)
            && self.headings[id].is_bare_identity()
        {
            let mut splitter = Splitter::new(self.separator);
            let rows: Vec<_> = lines
                .upcoming()
                .map(|line| {
                    let row = splitter.split(line);
                    (
                        Numbers::default().parse(row.cell(id)),
                        row.cell(time).to_vec(),
                    )
                })
                .collect();
            let counts = |pair: &[(Option<f64>, Vec<u8>)]| {
                pair[0].0.zip(pair[1].0).is_some_and(|(a, b)| b == a + 1.0)
                    && pair[0].1 != pair[1].1
            };
            if rows.len() >= TELLING && rows.windows(2).all(counts) {
                self.layout.agent = None;
            }
        }
        self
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

    /// The agent, if `line` is a comment that could also be a row of an agent called, say, `#1`.
    pub fn hashed_name(&self, line: &[u8]) -> Option<String> {
        let name = line
            .strip_prefix(b"#")
            .filter(|_| self.layout.agent == Some(0))?;
        name.first().filter(|byte| byte.is_ascii_alphanumeric())?;
        let mut splitter = Splitter::new(self.separator);
        let row = splitter.split(name);
        let is_number = |column| {
            Numbers::default().parse(row.cell(column)).is_some() || row.cell(column).contains(&b':')
        };
        (row.len() >= self.headings.len() && self.layout.numeric().all(is_number))
            .then(|| String::from_utf8_lossy(row.cell(0)).into_owned())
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
