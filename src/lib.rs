//! Who follows whom in a group of robots or vehicles, when that changes, and who does not obey the
//! formation, from observed positions alone.
//!
//! [`analyze`] takes a [`Trajectory`] and needs no settings. Its [`Analysis`] names the agents, and
//! serialises as the command line's JSON.
//!
//! ```
//! use swarmscope::{Role, Scenario};
//!
//! // Or your own: swarmscope::read("platoon.csv")?.trajectory
//! let trajectory = Scenario::DEMO.simulate(0)?.trajectory;
//! let analysis = swarmscope::analyze(&trajectory)?;
//! println!("{}", analysis.summary());
//!
//! assert!(analysis.segments[0].follows("r1", "r0"));
//! assert_eq!(analysis.switches.len(), 1);
//! assert_eq!(analysis.agent("r3").map(|agent| agent.role), Some(Role::Deviating));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | read tables, exports, GPS logs and ROS 2 bags | [`read()`], [`Reader`] |
//! | bring positions from memory | [`Trajectory::new`], [`Trajectory::from_readings`] |
//! | declare leaders, or choose a method | [`Analyzer`] |
//! | show the answer | [`Analysis::summary`], [`Report`], [`Analysis::dot`] |
//! | check a team against its configuration | [`Expected`] |
//! | follow a live stream | [`Monitor`], [`Reader::watch`] |
//! | simulate a team, with its truth | [`Scenario`], [`Formation`] |
//! | train a classifier of malicious agents | [`Classifier`], [`label`] |
//! | repeat the two papers' experiments | [`LiuExperiment`], [`ChongExperiment`] |
//!
//! The crates that compute are re-exported, and each can be used alone: [`formation_sim`],
//! [`metrics`], [`topo_infer`] and [`malicious_detect`]. They number the agents where this one names
//! them.
//!
//! # Conventions
//!
//! - **Direction.** An [`Edge`] runs from `follower` to `follows`. Row `i` of a matrix holds whom
//!   agent `i` follows.
//! - **Positions** are indexed `[sample, agent, axis]`, have 1 to 3 axes in any one unit of length,
//!   and are NaN where an agent was not seen.
//! - **Time** is in seconds, on the recording's own clock.
//! - **Weights** are gains per second, so they do not depend on the camera's rate.
//! - **The positive class** is the malicious agent: a suspicion is the probability of not obeying.
//! - **Doubt.** Where the data cannot decide, a role is [`Role::Undetermined`] and a segment lists
//!   its [`Rivals`].
//!
//! # Features
//!
//! | feature | default | adds |
//! |---|---|---|
//! | `cli` | yes | the `swarmscope` program |
//! | `neural` | yes | the neural classifiers; burn takes minutes to build |
//! | `ros` | yes | the reader of ROS 2 recordings |
//! | `lapack` | no | the system's OpenBLAS, for the methods of Liu et al. |
//!
//! Everything else is there with `default-features = false`.

mod analysis;
mod dot;
mod expect;
mod labels;
mod median;
mod plot;
mod read;
mod report;
mod reproduce;
mod scenario;
mod summary;
mod words;

pub use analysis::{
    Agent, AgentFit, Analysis, AnalysisError, Analyzer, Edge, Input, Method, Neighbours, Rivals,
    Segment, Switch, analyze,
};
pub use expect::{
    ComparedLink, ComparedSegment, Comparison, Doubt, ExpectError, Expected, LinkVerdict,
};
pub use formation_sim::{
    Alignment, Chong, DataSet, Formation, Labelled, Readings, Topology, Trajectory,
};
pub use labels::{LabelError, label};
pub use malicious_detect::{
    Architecture, Classifier, Event, FeatureSet, Link, Model, Monitor, Role,
};
pub use plot::{Figure, PlotError};
pub use read::{
    Account, DateOrder, Notice, ReadCause, ReadError, Reader, Recording, read, write_table,
};
pub use report::{Report, ReportError};
pub use reproduce::{
    ChongExperiment, ChongReport, ChongRow, ChongTransfer, LiuExperiment, LiuReport, LiuRow,
    ReproduceError, Spread, Stage,
};
pub use scenario::{Scenario, Scorecard, Simulation};
pub use summary::Summary;
pub use topo_infer::{Dwls, Extraction, L2Ls, Law, LawFit, Quality};

pub use {formation_sim, malicious_detect, metrics, ndarray, topo_infer};

/// Makes the examples in the README and the manual into tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/classifiers.md")]
#[doc = include_str!("../docs/file-formats.md")]
#[doc = include_str!("../docs/liu.md")]
struct Manual;
