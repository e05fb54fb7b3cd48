//! Lines as rows of cells.

use std::ops::Range;

use csv_core::ReadRecordResult;

use super::blocks::MAX_LINE;
use super::lines::Lines;
use super::{ReadCause, ReadError};

/// In order of preference. A space stands for any run of spaces and tabs.
pub(super) const SEPARATORS: [u8; 5] = *b",;\t| ";

/// The text of a line after its comment mark, if it has one.
#[inline]
pub(super) fn comment(line: &[u8]) -> Option<&[u8]> {
    match line.trim_ascii_start() {
        [b'#' | b'%', text @ ..] | [b'/', b'/', text @ ..] => Some(text),
        _ => None,
    }
}

/// The top bit of each byte of `word` that equals `byte`.
#[inline]
fn matching(word: u64, byte: u8) -> u64 {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
    let difference = word ^ u64::from_le_bytes([byte; 8]);
    !(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS)
}

/// The cells of one row, without quotes or surrounding white space.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    text: &'a [u8],
    cells: &'a [Range<usize>],
}

impl<'a> Row<'a> {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The cell in `column`; empty past the end of the row.
    #[inline]
    pub fn cell(&self, column: usize) -> &'a [u8] {
        self.cells
            .get(column)
            .map_or(&[], |cell| self.text[cell.clone()].trim_ascii())
    }

    pub fn cells(self) -> impl Iterator<Item = &'a [u8]> {
        (0..self.len()).map(move |column| self.cell(column))
    }

    /// The number of cells up to the last that holds something.
    pub fn filled_len(&self) -> usize {
        (0..self.len())
            .rfind(|&column| !self.cell(column).is_empty())
            .map_or(0, |last| last + 1)
    }
}

/// Splits lines at one separator, reusing its buffers.
pub(super) struct Splitter {
    separator: u8,
    cells: Vec<Range<usize>>,
    parser: csv_core::Reader,
    unquoted: Vec<u8>,
    ends: Vec<usize>,
    /// How much of `unquoted` and of `ends` the current row fills.
    filled: (usize, usize),
}

impl Splitter {
    pub fn new(separator: u8) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self {
            separator,
            cells: Vec::new(),
            parser,
            unquoted: Vec::new(),
            ends: Vec::new(),
            filled: (0, 0),
        }
    }

    pub fn separator(&self) -> u8 {
        self.separator
    }

    /// The cells of `line` alone. A quote left open loses its cell.
    pub fn split<'a>(&'a mut self, line: &'a [u8]) -> Row<'a> {
        if self.split_plain(line) {
            return Row {
                text: line,
                cells: &self.cells,
            };
        }
        self.start_quoted(line);
        self.quoted_row()
    }

    /// The row that starts on the current line. It takes further lines while a quote is open.
    #[inline]
    pub fn row<'a>(&'a mut self, lines: &'a mut Lines) -> Result<Row<'a>, ReadError> {
        if self.split_plain(lines.current()) {
            return Ok(Row {
                text: lines.current(),
                cells: &self.cells,
            });
        }
        let first = lines.number;
        let mut closed = self.start_quoted(lines.current());
        // A logger killed within quotes leaves a short row, like any other.
        let cut_short = lines.is_unfinished();
        while !closed && !cut_short {
            if self.filled.0 > MAX_LINE || !lines.advance()? {
                return Err(ReadCause::OpenQuote.at(first));
            }
            closed = self.feed(lines.current());
        }
        Ok(self.quoted_row())
    }

    /// The fast path, for lines without quotes; false if there is one.
    #[inline]
    fn split_plain(&mut self, line: &[u8]) -> bool {
        self.cells.clear();
        let blanks = self.separator == b' ';
        let (separator, other) = (self.separator, if blanks { b'\t' } else { self.separator });
        let (mut start, mut quotes) = (0, 0);
        // Cells are so short that eight bytes at a time beat a call to `memchr` for each.
        let mut scan = |offset: usize, word: u64| {
            quotes |= matching(word, b'"');
            let mut found = matching(word, separator) | matching(word, other);
            while found != 0 {
                let at = offset + found.trailing_zeros() as usize / 8;
                if !blanks || start < at {
                    self.cells.push(start..at);
                }
                start = at + 1;
                found &= found - 1;
            }
        };
        let (words, rest) = line.as_chunks();
        for (index, &word) in words.iter().enumerate() {
            scan(8 * index, u64::from_le_bytes(word));
        }
        scan(
            8 * words.len(),
            rest.iter()
                .rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        );
        if !blanks || start < line.len() {
            self.cells.push(start..line.len());
        }
        quotes == 0
    }

    fn start_quoted(&mut self, line: &[u8]) -> bool {
        self.parser.reset();
        self.filled = (0, 0);
        self.feed(line)
    }

    /// Gives the parser a line, and says whether that completes the row.
    fn feed(&mut self, line: &[u8]) -> bool {
        // Each byte, and the line's end, yields at most one byte or one cell.
        let room = line.len() + 2;
        self.unquoted
            .resize(self.unquoted.len().max(self.filled.0 + room), 0);
        self.ends
            .resize(self.ends.len().max(self.filled.1 + room), 0);
        // Empty input would tell the parser that the file has ended.
        [line, b"\n"]
            .into_iter()
            .filter(|input| !input.is_empty())
            .any(|input| {
                let (result, _, bytes, cells) = self.parser.read_record(
                    input,
                    &mut self.unquoted[self.filled.0..],
                    &mut self.ends[self.filled.1..],
                );
                self.filled = (self.filled.0 + bytes, self.filled.1 + cells);
                result == ReadRecordResult::Record
            })
    }

    fn quoted_row(&mut self) -> Row<'_> {
        self.cells.clear();
        let mut start = 0;
        for &end in &self.ends[..self.filled.1] {
            if self.separator != b' ' || start < end {
                self.cells.push(start..end);
            }
            start = end;
        }
        Row {
            text: &self.unquoted,
            cells: &self.cells,
        }
    }
}
