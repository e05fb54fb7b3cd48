//! Finds the agents that do not obey their formation.
//!
//! # Trained classifiers
//!
//! A [`Classifier`] is fitted on labelled recordings and gives a [`Model`], which predicts, saves
//! and loads the same way for every [`Architecture`]. The networks need the `neural` feature.
//! [`FeaturePipeline`] computes Chong's features, and can be used alone.

mod classifier;
mod detector;
mod error;
mod features;
mod monitor;
mod reason;
mod role;

pub use classifier::{Architecture, Classifier, Epoch, Evaluation, Model, ModelCard, Progress};
pub use detector::{Detector, Verdict};
pub use error::Error;
pub use features::{FeaturePipeline, FeatureSet, Features, amplitude_spectrum};
pub use monitor::{Event, Link, Monitor};
pub use reason::Reason;
pub use role::Role;
