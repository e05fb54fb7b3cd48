//! Who follows whom in a group of robots or vehicles, from observed positions alone.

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
    Agent, Analysis, AnalysisError, Analyzer, Candidate, Edge, Fit, Input, Method, Rivals, Segment,
    Switch, analyze,
};
pub use expect::{
    ComparedLink, ComparedSegment, Comparison, Doubt, ExpectError, Expected, Verdict,
};
pub use formation_sim::{Alignment, Chong, DataSet, Labelled, Topology, Trajectory};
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
