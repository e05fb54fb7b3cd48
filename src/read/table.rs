//! Turns the rows of a long or wide table into readings.

use std::io::Read;

use formation_sim::Readings;

use super::account::Source;
use super::error::excerpt;
use super::header::Header;
use super::lines::Lines;
use super::number::Numbers;
use super::rows::{Row, Splitter, comment};
use super::time::{TimeUnit, Times};
use super::write::name_in;
use super::{ReadCause, ReadError, Reader};

/// Reads a whole table. `lone_agent` names the agent of a table that names none.
pub(super) fn read(
    input: &mut dyn Read,
    settings: &Reader,
    lone_agent: &str,
) -> Result<(Readings, Source), ReadError> {
    let mut lines = Lines::new(input);
    let header = Header::find(&mut lines, settings)?;
    let mut splitter = Splitter::new(header.separator);
    let mut table =
        Table::new(&header, settings, lone_agent).map_err(|cause| cause.at(header.line))?;
    loop {
        if comment(lines.current()).is_none() {
            let (line, unfinished) = (lines.number, lines.is_unfinished());
            let row = splitter.row(&mut lines)?;
            if unfinished && table.is_cut_short(row) {
                table.source.cut_line = Some(line);
            } else if let Err(cause) = table.add(row)
                && !table.is_remark(row)
            {
                return Err(cause.at(line));
            }
        }
        if !lines.advance()? {
            return Ok(table.finish()?);
        }
    }
}

struct Table<'a> {
    header: &'a Header,
    lone_agent: &'a str,
    unit: TimeUnit,
    /// For each column, how many of its unit make a metre.
    per_metre: Vec<f64>,
    times: Times,
    numbers: Numbers,
    readings: Readings,
    source: Source,
    rows: u64,
}

impl<'a> Table<'a> {
    fn new(header: &'a Header, settings: &Reader, lone_agent: &'a str) -> Result<Self, ReadCause> {
        let Header {
            headings, layout, ..
        } = header;
        let name = |column: usize| headings[column].text.clone();
        let time_column = layout.time.map(name);
        let time_name = time_column.clone().unwrap_or_default();
        let unit = match settings
            .rate
            .or(header.rate.filter(|_| layout.counts_frames))
        {
            Some(rate) => TimeUnit::Frames(rate),
            None if layout.counts_frames => return Err(ReadCause::MissingRate(time_name)),
            None => layout
                .time
                .and_then(|column| headings[column].per_second())
                .map_or(TimeUnit::Unstated, TimeUnit::PerSecond),
        };
        Ok(Self {
            header,
            lone_agent,
            unit,
            per_metre: headings.iter().map(|heading| heading.per_metre()).collect(),
            times: Times::new(time_name, unit),
            numbers: Numbers::default(),
            readings: Readings::new(layout.points[0].columns.len())?,
            source: Source {
                time_column,
                agent_column: layout.agent.map(name),
                ..Source::default()
            },
            rows: 0,
        })
    }

    #[inline]
    fn add(&mut self, row: Row) -> Result<(), ReadCause> {
        let Header {
            headings,
            layout,
            separator,
            ..
        } = self.header;
        if row.len() != headings.len() {
            // Empty cells at the end may be added or left out, but between spaces any may be lost.
            let fits = row.filled_len() <= headings.len()
                && *separator != b' '
                && layout.can_end_at(row.len());
            if !fits {
                return Err(ReadCause::RowLength {
                    found: row.len(),
                    expected: headings.len(),
                });
            }
        }
        let time = match (layout.time, self.unit) {
            (Some(column), _) => self.times.parse(
                row.cell(column),
                layout.date.map_or(&[], |date| row.cell(date)),
            )?,
            (None, TimeUnit::Frames(rate)) if row.len() > 1 || row.filled_len() > 0 => {
                self.rows as f64 / rate
            }
            (None, _) => f64::NAN,
        };
        self.rows += u64::from(!time.is_nan());

        for point in &layout.points {
            let mut position = [0.0; 3];
            for (value, &column) in position.iter_mut().zip(&point.columns) {
                let cell = row.cell(column);
                let Some(number) = self.numbers.parse(cell) else {
                    return Err(ReadCause::InvalidNumber {
                        column: headings[column].text.clone(),
                        text: excerpt(cell),
                    });
                };
                *value = number / self.per_metre[column];
            }
            let position = &position[..point.columns.len()];
            let is_seen = || position.iter().any(|value| !value.is_nan());
            let agent = match layout.agent {
                Some(column) => {
                    name_in(str::from_utf8(row.cell(column)).map_err(|_| ReadCause::NotText)?)
                }
                None if point.label.is_empty() => self.lone_agent,
                None => &point.label,
            };
            if time.is_nan() {
                self.source.untimed += usize::from(is_seen());
            } else if !agent.is_empty() {
                self.readings.push(agent, time, position)?;
            } else if is_seen() {
                return Err(ReadCause::MissingAgent(
                    self.source.agent_column.clone().unwrap_or_default(),
                ));
            }
        }
        self.numbers.check_marks()
    }

    /// Whether a last row that lacks its line ending also lacks cells, or the end of a number.
    fn is_cut_short(&self, row: Row) -> bool {
        let width = self.header.headings.len();
        let stops_in_number = match row.cell(width - 1) {
            [b'-' | b'+' | b'.']
            | [.., b'0'..=b'9', b'e' | b'E']
            | [.., b'e' | b'E', b'-' | b'+'] => self
                .header
                .layout
                .numeric()
                .any(|column| column == width - 1),
            _ => false,
        };
        row.filled_len() > 0 && (row.len() < width || stops_in_number)
    }

    /// Whether a row that is not data is harmless: blank, a note in words, or the header again.
    fn is_remark(&self, row: Row) -> bool {
        let is_note = || {
            let note = row.cell(0);
            !matches!(note, [b'0'..=b'9' | b'-' | b'+' | b'.', ..])
                && !note.iter().any(|byte| b",;\t|".contains(byte))
        };
        match row.filled_len() {
            0 => true,
            1 if is_note() => true,
            _ => self.header.is_repeated_in(row),
        }
    }

    fn finish(mut self) -> Result<(Readings, Source), ReadCause> {
        let separator = self.header.separator;
        self.numbers.check_against(&self.times.numbers, separator)?;
        self.times.numbers.check_against(&self.numbers, separator)?;
        let axes = self.readings.axes_seen();
        let columns = self
            .header
            .layout
            .points
            .iter()
            .flat_map(|point| axes.iter().map(|&axis| point.columns[axis]));
        self.source.position_columns = columns
            .map(|column| self.header.headings[column].text.clone())
            .collect();
        Ok((self.readings, self.source))
    }
}
