//! Infers who follows whom from the positions of a team.

mod error;
mod estimator;
mod inference;
mod law;
mod liu;
mod loose;
mod numeric;
mod recording;
mod rivals;
mod solver;
mod spell;
mod team;
mod tight;

pub use error::Error;
pub use estimator::infer;
pub use inference::{AgentFit, Inference, Neighbours, Quality, Segment, Spell};
pub use liu::{Dwls, DwlsFit, Extraction, L2Ls, L2LsFit, Slice, Slices, TimeSlicing};
