//! Infers who follows whom from the positions of a team.

mod changes;
mod error;
mod estimator;
mod inference;
mod law;
mod liu;
mod live;
mod loose;
mod numeric;
mod recording;
mod rivals;
mod shape;
mod solver;
mod spell;
mod team;
mod tight;

pub use changes::Breach;
pub use error::Error;
pub use estimator::{Estimator, infer};
pub use inference::{
    AgentFit, Departure, Inference, Law, LawFit, Neighbours, Quality, Segment, Spell, Switch,
};
pub use liu::{Dwls, DwlsFit, Extraction, L2Ls, L2LsFit, Slice, TimeSlices, TimeSlicing};
pub use live::{Look, Moment, Tracker};
