//! Scores for inferred graphs and for detectors of malicious agents.
//!
//! The package is `formation-metrics`, and its library is named `metrics`.
//!
//! ```
//! use metrics::{Confusion, Edge, Topology};
//!
//! let truth = Topology::from_edges(3, [Edge::new(1, 0), Edge::new(2, 1)])?;
//! let found = Topology::from_edges(3, [Edge::new(1, 0), Edge::new(2, 0)])?;
//! assert_eq!(metrics::eaa(&truth, &found)?, 4.0 / 6.0);
//! assert_eq!(metrics::edge_f1(&truth, &found)?, 0.5);
//!
//! let roles = ["good", "good", "good", "malicious"];
//! let verdicts = ["good", "good", "malicious", "malicious"];
//! let counts = Confusion::new(&roles, &verdicts, "malicious")?;
//! assert_eq!((counts.precision(), counts.recall()), (Some(0.5), Some(1.0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Conventions
//!
//! - **Order.** The truth comes first, and the answer second.
//! - **Direction.** Row `i` of a matrix holds whom agent `i` follows. A reversed edge is two
//!   mistakes, and any positive weight is an edge.
//! - **Positions** are indexed `[sample, agent, axis]`, and distances are in their unit.
//! - **The positive class** is always an argument. Chong takes the *good* agents as positive,
//!   where a detector usually takes the malicious ones. For graphs, an edge is positive.
//! - **Empty classes.** A ratio with nothing to count is `None`. [`eaa`] and [`edge_f1`] always
//!   have a value, and are 1 for equal graphs, even empty ones.
//! - **Ties.** Equal scores pass a threshold together, so the order of cases never matters.
//!
//! Where both are defined, the classification scores equal scikit-learn's.

mod confusion;
mod distance;
mod error;
mod formation;
mod graph;
mod ranking;

pub use confusion::Confusion;
pub use distance::{Pairs, distance};
pub use error::Error;
pub use formation::{formation_error, tracking_errors};
pub use formation_sim::{Edge, Topology, Trajectory};
pub use graph::{eaa, edge_confusion, edge_f1, edge_precision, edge_recall};
pub use ranking::{CurvePoint, average_precision, precision_recall_curve};
