//! Infers who follows whom from the positions of a team.

mod error;
mod liu;
mod solver;

pub use error::Error;
pub use liu::{Extraction, L2Ls, L2LsFit};
