//! From a trajectory to the answer that `analyze --json` prints.

mod analyzer;
mod answer;
mod auto;
mod error;
mod liu;
mod truth;

pub use analyzer::{Analyzer, Method, analyze};
pub use answer::{Agent, Analysis, Edge, Input, Segment};
pub use error::AnalysisError;
