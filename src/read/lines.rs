//! A stream of bytes as numbered lines, whatever ends them.

use std::io::Read;
use std::ops::Range;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use memchr::memchr2;

use super::{ReadCause, ReadError};

/// The longest line, in bytes: several times a wide row of the most agents allowed.
pub(super) const MAX_LINE: usize = 16 << 20;
/// Bytes asked of the input at once; small enough to stay in the cache.
const BLOCK: u64 = 128 << 10;

pub(super) struct Lines<'a> {
    input: DecodeReaderBytes<&'a mut dyn Read, Vec<u8>>,
    buffer: Vec<u8>,
    exhausted: bool,
    line: Range<usize>,
    next: usize,
    /// The number of the current line, from 1.
    pub number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(input: &'a mut dyn Read) -> Self {
        let input = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input);
        Self {
            input,
            buffer: Vec::new(),
            exhausted: false,
            line: 0..0,
            next: 0,
            number: 0,
        }
    }

    /// The current line, without its ending.
    #[inline]
    pub fn current(&self) -> &[u8] {
        &self.buffer[self.line.clone()]
    }

    /// Whether the input stops in the current line, without ending it.
    pub fn is_unfinished(&self) -> bool {
        self.line.end == self.next
    }

    /// Moves to the next line; false at the end of the input.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        loop {
            let rest = &self.buffer[self.next..];
            let (length, ending) = match memchr2(b'\n', b'\r', rest) {
                // The byte after it tells CR from CRLF, so it must have been read.
                Some(at) if at + 1 < rest.len() || self.exhausted => (
                    at,
                    if rest[at..].starts_with(b"\r\n") {
                        2
                    } else {
                        1
                    },
                ),
                _ if !self.exhausted => {
                    self.refill()?;
                    continue;
                }
                _ if rest.is_empty() => return Ok(false),
                _ => (rest.len(), 0),
            };
            self.line = self.next..self.next + length;
            self.next += length + ending;
            self.number += 1;
            return Ok(true);
        }
    }

    #[cold]
    fn refill(&mut self) -> Result<(), ReadError> {
        self.buffer.drain(..self.next);
        (self.line, self.next) = (0..0, 0);
        if self.buffer.len() > MAX_LINE {
            let cause = if self.buffer.contains(&0) {
                ReadCause::NotText
            } else {
                ReadCause::LineTooLong
            };
            return Err(cause.at(self.number + 1));
        }
        self.exhausted = self
            .input
            .by_ref()
            .take(BLOCK)
            .read_to_end(&mut self.buffer)?
            == 0;
        Ok(())
    }
}
