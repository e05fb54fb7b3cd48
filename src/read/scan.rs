//! Walks a table from its header to its end, and decides which lines are not data.

use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;

use formation_sim::Readings;

use super::error::excerpt;
use super::header::Header;
use super::lines::Lines;
use super::part::{Naming, Part};
use super::rows::{Row, Splitter, comment};
use super::table::Table;
use super::{ReadCause, ReadError, Reader};

/// Reads a whole table.
pub(super) fn read(
    input: &mut dyn Read,
    settings: &Reader,
    naming: Naming,
) -> Result<Part, ReadError> {
    let mut lines = Lines::new(input);
    let header = Header::find(&mut lines, settings)?;
    let mut splitter = Splitter::new(header.separator);
    let mut table = Table::new(&header, settings, naming).map_err(|cause| cause.at(header.line))?;
    table.note_frame(splitter.split(lines.current()));
    let mut ending = Ending::new(&header);
    let mut planned_mark = None;
    let mut hashed_names = HashMap::new();
    loop {
        if comment(lines.current()).is_none() {
            let (line, unfinished) = (lines.number, lines.is_unfinished());
            let row = splitter.row(&mut lines)?;
            if unfinished && (ending.is_cut_short(row) || cuts_a_name(&header, table.agents(), row))
            {
                table
                    .source
                    .cut_short
                    .push(naming.place(&format!("line {line}")));
            } else if let Err(cause) = table.add(row)
                && !is_remark(&header, row)
            {
                return Err(cause.at(line));
            }
            ending.note(row);
        } else if let Some(name) = header.hashed_name(lines.current())
            && hashed_names.len() < Readings::MAX_AGENTS
        {
            hashed_names.entry(name).or_insert(lines.number);
        }
        if lines.ends_block() {
            let mark = table.decimal_mark();
            if planned_mark.replace(mark) != Some(mark) {
                lines.blocks.plan = table.plan().map(Arc::new);
            }
            while let Some(block) = lines.next_block()?
                && let Some(rows) = block.plain_rows()
                && table.add_plain(rows, &block.text)?
            {
                lines.number += rows.lines;
            }
        }
        if !lines.advance()? {
            break;
        }
    }
    // A row of a known agent was commented out; any other may be all there is of its agent.
    for agent in table.agents() {
        hashed_names.remove(agent);
    }
    match hashed_names.into_iter().min_by_key(|&(_, line)| line) {
        Some((name, line)) => Err(ReadCause::CommentOrName(excerpt(name.as_bytes())).at(line)),
        None => Ok(table.finish()?),
    }
}

/// Whether `row` ends in the name of no agent so far, but in the start of one.
fn cuts_a_name(header: &Header, agents: &[String], row: Row) -> bool {
    let name = row.cell(row.len().saturating_sub(1));
    let mut longer = agents
        .iter()
        .filter(|agent| agent.as_bytes().starts_with(name))
        .peekable();
    header.layout.agent.map(|column| column + 1) == Some(row.len())
        && longer.peek().is_some()
        && longer.all(|agent| agent.len() > name.len())
}

/// How the rows of a table end, against which a last row without its line ending is judged.
struct Ending {
    width: usize,
    /// Whether the last cell is a time or a coordinate.
    is_number: bool,
    numbers_seen: usize,
    fewest_decimals: usize,
}

impl Ending {
    fn new(header: &Header) -> Self {
        let width = header.headings.len();
        Self {
            width,
            is_number: header.layout.numeric().any(|column| column == width - 1),
            numbers_seen: 0,
            fewest_decimals: usize::MAX,
        }
    }

    fn note(&mut self, row: Row) {
        if let Some(decimals) = decimals(row.cell(self.width - 1)) {
            self.numbers_seen += 1;
            self.fewest_decimals = self.fewest_decimals.min(decimals);
        }
    }

    /// Whether `row` lacks cells, or the end of a number.
    fn is_cut_short(&self, row: Row) -> bool {
        /// In fewer rows, the last could have the fewest decimals by chance.
        const TELLING: usize = 20;
        let stops_in_number = match row.cell(self.width - 1) {
            [b'-' | b'+' | b'.']
            | [.., b'0'..=b'9', b'e' | b'E']
            | [.., b'e' | b'E', b'-' | b'+'] => true,
            cell => {
                self.numbers_seen >= TELLING
                    && decimals(cell).is_some_and(|decimals| decimals < self.fewest_decimals)
            }
        };
        let is_last = self.is_number && row.len() == self.width;
        row.filled_len() > 0 && (row.len() < self.width || is_last && stops_in_number)
    }
}

/// The length of what follows the decimal mark, if `cell` starts like a number.
fn decimals(cell: &[u8]) -> Option<usize> {
    matches!(cell, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]).then(|| {
        cell.iter()
            .rev()
            .position(|byte| b".,".contains(byte))
            .unwrap_or(0)
    })
}

/// Whether a row that is not data is harmless: blank, a note in words, or the header again.
fn is_remark(header: &Header, row: Row) -> bool {
    let is_note = || {
        let note = row.cell(0);
        !matches!(note, [b'0'..=b'9' | b'-' | b'+' | b'.', ..])
            && !note.iter().any(|byte| b",;\t|".contains(byte))
    };
    match row.filled_len() {
        0 => true,
        1 if is_note() => true,
        _ => header.is_repeated_in(row),
    }
}
