//! A stream of bytes as numbered lines, whatever ends them.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use memchr::memchr2;

use super::ReadError;
use super::blocks::{Block, Blocks};

pub(super) struct Lines<'a> {
    pub blocks: Blocks<'a>,
    block: Arc<Block>,
    line: Range<usize>,
    next: usize,
    /// The number of the current line, from 1.
    pub number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(input: &'a mut dyn Read) -> Self {
        Self {
            blocks: Blocks::new(input),
            block: Arc::default(),
            line: 0..0,
            next: 0,
            number: 0,
        }
    }

    /// The current line, without its ending.
    #[inline]
    pub fn current(&self) -> &[u8] {
        &self.block.text[self.line.clone()]
    }

    /// The current line and those after it that are already in memory.
    pub fn upcoming(&self) -> impl Iterator<Item = &[u8]> {
        self.block.text[self.line.start..]
            .split(|byte| b"\r\n".contains(byte))
            .filter(|line| !line.is_empty())
    }

    /// Whether the input stops in the current line, without ending it.
    pub fn is_unfinished(&self) -> bool {
        self.line.end == self.next
    }

    /// Whether the current line is the last of its block.
    pub fn ends_block(&self) -> bool {
        self.next == self.block.text.len()
    }

    /// Moves to just before the first line of the next block, and returns that block.
    pub fn next_block(&mut self) -> Result<Option<Arc<Block>>, ReadError> {
        let block = self
            .blocks
            .next()
            .map_err(|cause| cause.at(self.number + 1))?;
        self.block = block.clone().unwrap_or_default();
        (self.line, self.next) = (0..0, 0);
        Ok(block)
    }

    /// Moves to the next line; false at the end of the input.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        if self.ends_block() && self.next_block()?.is_none() {
            return Ok(false);
        }
        let rest = &self.block.text[self.next..];
        let (length, ending) = match memchr2(b'\n', b'\r', rest) {
            Some(at) => (at, 1 + usize::from(rest[at..].starts_with(b"\r\n"))),
            None => (rest.len(), 0),
        };
        self.line = self.next..self.next + length;
        self.next += length + ending;
        self.number += 1;
        Ok(true)
    }
}
