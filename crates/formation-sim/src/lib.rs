//! Trajectories, topologies and a simulator for multi-robot formations.
//!
//! [`Trajectory`] holds observed positions and [`Topology`] says who follows whom. [`Formation`]
//! simulates a team and returns a [`Run`]: what a sensor saw, with the truth behind it. [`Chong`]
//! simulates a labelled [`DataSet`] for classifiers of malicious agents.
//!
//! ```
//! use formation_sim::{Attack, Change, Formation};
//!
//! let run = Formation::pentagram()
//!     .noise(0.05)
//!     .switch(200, Change::FlipLink)
//!     .attack(3, 300, Attack::Freeze)
//!     .simulate(400, 7)?;
//!
//! assert_eq!(run.observed().positions().dim(), (401, 5, 2));
//! assert_eq!(run.segments()[1].start, 40.0);
//! assert_eq!(run.attackers()[0].since, 60.0);
//! for edge in run.topology().edges() {
//!     println!("{} follows {} with gain {}/s", edge.follower, edge.follows, edge.weight);
//! }
//! # Ok::<(), formation_sim::Error>(())
//! ```
//!
//! # Conventions
//!
//! - **Direction.** Row `i` of a matrix holds whom agent `i` follows.
//! - **Positions** are indexed `[sample, agent, axis]`, in any one unit of length, and are NaN
//!   where an agent was not seen.
//! - **Time** is in seconds. Step `k` of a simulation leads from state `k` to state `k + 1`, so
//!   400 steps give 401 samples. Switches, attacks and delays are set in steps.
//! - **Weights** in a [`Run`] are gains per second: the Perron entry is `weight × period`.
//! - **Seeds.** A seed gives the same run on every platform, up to the rounding of elementary
//!   functions. Each source of chance has its own stream, so adding noise or dropouts leaves the
//!   graph and the start alone.
//!
//! # The model
//!
//! Leaders keep to a path. Followers obey equations 2 to 4 of Liu et al., and are seen through
//! equation 5:
//!
//! ```text
//! x(k+1) = x(k) − εL (x(k) − Δ) + q w(k)
//! z(k)   = C x(k) + μ r(k)
//! ```
//!
//! `L` is the graph's Laplacian, `Δ` the offsets of the shape, and `w` and `r` are standard
//! normal. All options combine, and act in this order:
//!
//! | stage | options of [`Formation`] |
//! |---|---|
//! | what an agent knows | `delay`, `link_delay`, `turning` |
//! | what it commands | `epsilon`, `averaging`, `topology`, `switch`, `feed_forward`, `speed_limit` |
//! | how it moves | `inertia`, `attack`, `process_noise` |
//! | what is recorded | `log_every`, `observation_matrix`, `noise`, `outliers`, `dropouts`, `occlusions`, `unobserved` |
//!
//! # Limits
//!
//! A run has at most 10,000 agents and 250 million coordinates (states × agents × axes). A step
//! takes time in proportion to the number of links.

mod attack;
mod chong;
mod data_set;
mod dynamics;
mod error;
mod formation;
mod gain;
mod graph;
mod law;
mod path;
mod random;
mod random_graph;
mod readings;
mod run;
mod schedule;
mod sensing;
mod shape;
mod simulate;
mod topology;
mod trajectory;

pub use attack::Attack;
pub use chong::Chong;
pub use data_set::{DataSet, Labelled};
pub use error::Error;
pub use formation::Formation;
pub use path::LeaderPath;
pub use readings::{Alignment, Readings};
pub use run::{Attacker, Run, Segment};
pub use schedule::Change;
pub use topology::{Edge, Topology};
pub use trajectory::Trajectory;

// The versions whose types appear in this crate's signatures.
pub use {ndarray, petgraph};
