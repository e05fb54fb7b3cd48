//! From a trajectory to the answer that `analyze --json` prints.

mod agent;
mod analyzer;
mod answer;
mod auto;
mod error;
mod liu;
mod rivals;
mod segment;
mod switch;
mod truth;

pub use agent::{Agent, AgentFit};
pub use analyzer::{Analyzer, Method, analyze};
pub(crate) use answer::known_format;
pub use answer::{Analysis, Input};
pub use error::AnalysisError;
pub use rivals::{Neighbours, Rivals};
pub use segment::{Edge, Segment};
pub use switch::Switch;
