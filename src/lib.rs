//! Who follows whom in a group of robots or vehicles, from observed positions alone.

mod read;

pub use formation_sim::Alignment;
pub use read::{Account, ReadCause, ReadError, Reader, Recording, read, write_table};
