//! The methods of Liu, He, Zhu and Chen, "Dynamic Topology Inference via External Observation for
//! Multi-Robot Formation Control".

mod extraction;
mod l2ls;
mod ridge;
mod steps;

pub use extraction::Extraction;
pub use l2ls::{L2Ls, L2LsFit};
