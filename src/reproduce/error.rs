use thiserror::Error;

use crate::analysis::AnalysisError;
use crate::plot::PlotError;

/// The stage at which an experiment failed.
#[derive(Debug, Clone, PartialEq, Error)]
#[non_exhaustive]
pub enum ReproduceError {
    /// The number of runs is zero.
    #[error("0 runs show nothing: ask for at least 1")]
    NoRuns,
    /// A run could not be simulated.
    #[error(transparent)]
    Simulation(#[from] formation_sim::Error),
    /// A method refused a run.
    #[error(transparent)]
    Inference(#[from] topo_infer::Error),
    /// An analysis refused a run.
    #[error(transparent)]
    Analysis(#[from] AnalysisError),
    /// A classifier could not be trained, or refused a run.
    #[error(transparent)]
    Classifier(#[from] malicious_detect::Error),
    /// An answer could not be scored.
    #[error(transparent)]
    Score(#[from] metrics::Error),
    /// A figure could not be drawn.
    #[error(transparent)]
    Plot(#[from] PlotError),
}
