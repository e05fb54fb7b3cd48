//! The papers' experiments, repeated.

mod error;
mod liu;
mod spread;

pub use error::ReproduceError;
pub use liu::{LiuExperiment, LiuReport, LiuRow};
pub use spread::Spread;
