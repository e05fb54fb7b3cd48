//! Finds the agents that do not obey their formation.
//!
//! The [`Detector`] needs no training. It takes what [`topo_infer`] found, and asks of each agent
//! whether it keeps to the law that the recording reveals.
//!
//! ```
//! use malicious_detect::formation_sim::{Attack, Formation};
//! use malicious_detect::{Detector, Role, topo_infer};
//!
//! let team = Formation::ring(8, 3.0).noise(0.05).attack(3, 200, Attack::Freeze);
//! let found = topo_infer::infer(team.simulate(400, 1)?.observed())?;
//! let verdicts = Detector::default().leaders([0]).assess(&found)?;
//!
//! let suspects: Vec<_> = (0..8).filter(|&agent| verdicts[agent].suspect).collect();
//! assert_eq!(suspects, [3]);
//! assert_eq!(verdicts[3].role, Role::Deviating);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | start from | for | result |
//! |---|---|---|
//! | [`Detector`] | one recording, with no training | a [`Verdict`] on each agent |
//! | [`Monitor`] | a live stream, with no training | an [`Event`] for each finding |
//! | [`Classifier`] | attacks of which you have [`Labelled`] recordings | a [`Model`], which predicts, saves and loads |
//! | [`FeaturePipeline`] | Chong's features, for a classifier of your own | [`Features`] |
//!
//! # Conventions
//!
//! - **The positive class** is the malicious agent: a suspicion or a prediction is the probability
//!   of being one. Chong's report takes the good agent as positive.
//! - **Leaders** follow nobody, and neither does an intruder. Such an agent is a suspect only once
//!   the leaders have been declared.
//! - **Direction.** A [`Link`] runs from `follower` to `follows`, and its weight is a gain per second.
//! - **Positions** are indexed `[sample, agent, axis]`, and are NaN where an agent was not seen. The
//!   detector takes any unit of length, and a model the one that it was trained on.
//! - **Time** is in seconds, on the recording's own clock.
//!
//! # Features
//!
//! `neural` adds every [`Architecture`] but the logistic one, and makes the best of them the
//! default. It builds burn, which takes minutes.

mod classifier;
mod detector;
mod error;
mod features;
mod monitor;
mod reason;
mod replace;
mod role;

pub use classifier::{Architecture, Classifier, Epoch, Evaluation, Model, ModelCard, Progress};
pub use detector::{Detector, Verdict};
pub use error::Error;
pub use features::{FeaturePipeline, FeatureSet, Features, amplitude_spectrum};
pub use formation_sim::{self, Labelled, Trajectory};
pub use monitor::{Event, Link, Monitor};
pub use reason::Reason;
#[doc(hidden)]
pub use replace::replace_file;
pub use role::Role;
pub use topo_infer;
