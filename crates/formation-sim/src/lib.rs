//! Trajectories, topologies and a simulator for multi-robot formations.

mod error;
mod readings;
mod topology;
mod trajectory;

pub use error::Error;
pub use readings::{Alignment, Readings};
pub use topology::{Edge, Topology};
pub use trajectory::Trajectory;
