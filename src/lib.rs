//! Who follows whom in a group of robots or vehicles, from observed positions alone.

mod analysis;
mod labels;
mod plot;
mod read;
mod reproduce;
mod scenario;

pub use analysis::{
    Agent, Analysis, AnalysisError, Analyzer, Edge, Input, Method, Segment, analyze,
};
pub use formation_sim::{Alignment, Chong, DataSet, Labelled, Trajectory};
pub use labels::{LabelError, label};
pub use malicious_detect::{Architecture, Classifier, FeatureSet, Model, Role};
pub use plot::{Figure, PlotError};
pub use read::{Account, DateOrder, ReadCause, ReadError, Reader, Recording, read, write_table};
pub use reproduce::{
    ChongExperiment, ChongReport, ChongRow, ChongTransfer, LiuExperiment, LiuReport, LiuRow,
    ReproduceError, Spread,
};
pub use scenario::{Scenario, Simulation};
pub use topo_infer::{Dwls, Extraction, L2Ls};
