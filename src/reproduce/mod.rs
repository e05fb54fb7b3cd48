//! The papers' experiments, repeated.

mod chong;
mod error;
mod liu;
mod spread;
mod stage;
mod table;

pub use chong::{ChongExperiment, ChongReport, ChongRow, ChongTransfer};
pub use error::ReproduceError;
pub use liu::{LiuExperiment, LiuReport, LiuRow};
pub use spread::Spread;
pub use stage::Stage;
