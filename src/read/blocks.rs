//! A stream of bytes as blocks of whole lines, which other threads parse ahead of their turn.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::sync::{Arc, OnceLock};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use memchr::{memchr2, memrchr2};

use super::ReadCause;
use super::plain::{PlainRows, Plan};

/// The longest line, in bytes: several times a wide row of the most agents allowed.
pub(super) const MAX_LINE: usize = 16 << 20;
/// Bytes asked of the input at once; small enough to stay in the cache.
const BLOCK: usize = 256 << 10;
/// The first block is parsed cell by cell, to learn how the table is written, so it is short.
const FIRST_BLOCK: usize = 16 << 10;
/// Blocks read ahead. More threads than this would only wait for the one that collects the rows.
const AHEAD: usize = 8;

#[derive(Default)]
pub(super) struct Block {
    pub text: Vec<u8>,
    plan: Option<Arc<Plan>>,
    rows: OnceLock<Option<PlainRows>>,
}

impl Block {
    /// Its rows, if all are plain. Whichever thread asks first does the work, so none can stall.
    pub fn plain_rows(&self) -> Option<&PlainRows> {
        self.rows
            .get_or_init(|| self.plan.as_ref()?.parse(&self.text))
            .as_ref()
    }
}

pub(super) struct Blocks<'a> {
    input: DecodeReaderBytes<&'a mut dyn Read, Vec<u8>>,
    /// The start of a line that the latest block had to leave out.
    rest: Vec<u8>,
    size: usize,
    exhausted: bool,
    ahead: VecDeque<Result<Arc<Block>, ReadCause>>,
    /// How to parse the blocks that are read from now on.
    pub plan: Option<Arc<Plan>>,
    /// Whether to take lines as they come, and to go on after one that is too long.
    pub is_live: bool,
    /// Whether the input is within such a line.
    is_skipping: bool,
}

impl<'a> Blocks<'a> {
    pub fn new(input: &'a mut dyn Read) -> Self {
        let input = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input);
        Self {
            input,
            rest: Vec::new(),
            size: FIRST_BLOCK,
            exhausted: false,
            ahead: VecDeque::new(),
            plan: None,
            is_live: false,
            is_skipping: false,
        }
    }

    /// The next block, which is never empty.
    pub fn next(&mut self) -> Result<Option<Arc<Block>>, ReadCause> {
        let wanted = if self.plan.is_some() { AHEAD } else { 1 };
        while self.ahead.len() < wanted && !self.exhausted {
            let block = self.read().map(|text| {
                Arc::new(Block {
                    text,
                    plan: self.plan.clone(),
                    rows: OnceLock::new(),
                })
            });
            match &block {
                Ok(block) if block.text.is_empty() => continue,
                Ok(block) if !self.ahead.is_empty() => {
                    let block = Arc::downgrade(block);
                    rayon::spawn(move || {
                        block.upgrade().map(|block| block.plain_rows().is_some());
                    });
                }
                Ok(_) => {}
                Err(cause) => self.exhausted = !self.is_live || matches!(cause, ReadCause::Io(_)),
            }
            self.ahead.push_back(block);
        }
        self.ahead.pop_front().transpose()
    }

    fn read(&mut self) -> Result<Vec<u8>, ReadCause> {
        let mut text = std::mem::take(&mut self.rest);
        let size = std::mem::replace(&mut self.size, BLOCK);
        loop {
            let searched = text.len().saturating_sub(1);
            let has_more = self.append(&mut text, size).map_err(ReadCause::Io)?;
            if self.is_skipping {
                let end = memchr2(b'\n', b'\r', &text);
                text.drain(..end.unwrap_or(text.len()));
                self.is_skipping = end.is_none();
            }
            if !has_more {
                self.exhausted = true;
                return Ok(text);
            }
            // A last CR may be half of a CRLF.
            let settled = text.strip_suffix(b"\r").unwrap_or(&text);
            if let Some(at) = memrchr2(b'\n', b'\r', &settled[searched..]) {
                self.rest = text.split_off(searched + at + 1);
                return Ok(text);
            }
            if text.len() > MAX_LINE {
                self.is_skipping = true;
                return Err(if text.contains(&0) {
                    ReadCause::NotText
                } else {
                    ReadCause::LineTooLong
                });
            }
        }
    }

    /// Adds up to `size` bytes to `text`, and says whether the input goes on.
    fn append(&mut self, text: &mut Vec<u8>, size: usize) -> io::Result<bool> {
        if !self.is_live {
            text.reserve(size);
            return Ok(self.input.by_ref().take(size as u64).read_to_end(text)? == size);
        }
        let mut piece = [0; FIRST_BLOCK];
        loop {
            match self.input.read(&mut piece) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                count => {
                    let piece = &piece[..count?];
                    text.extend_from_slice(piece);
                    return Ok(!piece.is_empty());
                }
            }
        }
    }
}
