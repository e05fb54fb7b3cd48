//! The methods of Liu, He, Zhu and Chen, "Dynamic Topology Inference via External Observation for
//! Multi-Robot Formation Control".

mod dwls;
mod dwls_fit;
mod extraction;
mod l2ls;
mod ridge;
mod slicing;
mod steps;
mod window;

pub use dwls::Dwls;
pub use dwls_fit::{DwlsFit, Slice};
pub use extraction::Extraction;
pub use l2ls::{L2Ls, L2LsFit};
pub use slicing::{TimeSlices, TimeSlicing};
