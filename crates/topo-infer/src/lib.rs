//! Infers who follows whom, and when that changes, from the positions of a team.
//!
//! [`infer`] takes a [`Trajectory`] and needs no settings. It returns an [`Inference`]: a graph for
//! each stretch of time, a probability for each edge, and the control law that the team obeys.
//!
//! ```
//! use topo_infer::formation_sim::Formation;
//!
//! let run = Formation::pentagram().noise(0.05).simulate(400, 1)?;
//! let found = topo_infer::infer(run.observed())?;
//! for edge in found.topology().edges() {
//!     let probability = found.probabilities()[[edge.follower, edge.follows]];
//!     println!("{} follows {}, with probability {probability:.2}", edge.follower, edge.follows);
//! }
//! assert!(found.switches().is_empty());
//! assert_eq!(metrics::eaa(run.topology(), found.topology())?, 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Your own positions go in through [`Trajectory::new`] if they are an array, and through
//! [`Trajectory::from_readings`] if each has its own time.
//!
//! | method | for | result |
//! |---|---|---|
//! | [`infer`], or [`Estimator`] to set the false-alarm rate | any recording | [`Inference`] |
//! | [`Tracker`] | a live stream | a [`Look`] now and then |
//! | [`L2Ls`], Algorithm 1 of Liu et al. | a baseline for a fixed graph | [`L2LsFit`] |
//! | [`Dwls`], their Algorithm 2 | a baseline for a graph that switches | [`DwlsFit`] |
//!
//! # Conventions
//!
//! - **Direction.** An [`Edge`] runs from `follower` to `follows`. Row `i` of a matrix holds whom
//!   agent `i` follows, and agents are numbered in the trajectory's order.
//! - **Positions** are indexed `[sample, agent, axis]`, have 1 to 3 axes in any one unit of length,
//!   and are NaN where an agent was not seen. The answer of [`infer`] does not depend on the
//!   origin, the heading or the unit.
//! - **Time** is in seconds, on the trajectory's own clock.
//! - **Weights** are gains per second: the Perron entry is `weight × period`.
//! - **Probabilities.** A topology holds the edges that are more likely than not. Where two agents
//!   move alike the data cannot tell which is followed, and [`Spell::rivals`] lists each account.
//!
//! # Features
//!
//! `lapack` solves the regressions of Liu et al. through the system's OpenBLAS. Without it, the
//! crate needs no system library.

mod changes;
mod dense;
mod error;
mod estimator;
mod inference;
mod joint;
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
pub use formation_sim::{self, Edge, Readings, Topology, Trajectory, ndarray};
pub use inference::{
    AgentFit, Departure, Inference, Law, LawFit, Neighbours, Quality, Segment, Spell, Switch,
};
pub use liu::{Dwls, DwlsFit, Extraction, L2Ls, L2LsFit, Slice, TimeSlices, TimeSlicing};
pub use live::{Look, Moment, Tracker};
pub use metrics::Pairs;
