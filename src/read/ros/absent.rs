//! What a build without the `ros` feature makes of an MCAP file.

use std::io::Read;

use super::part::{Naming, Part};
use super::{ReadCause, Reader};

/// There can be none.
pub(super) enum Bag {}

impl Bag {
    pub fn read(_: &mut dyn Read, _: Naming) -> Result<Self, ReadCause> {
        Err(ReadCause::RosNotBuilt)
    }

    pub fn clashes_with(&self, _: &Self) -> bool {
        match *self {}
    }

    pub fn append(&mut self, _: Self) -> Result<(), ReadCause> {
        match *self {}
    }

    pub fn into_part(self, _: &Reader, _: &str) -> Result<Part, ReadCause> {
        match self {}
    }
}
