//! The answer of the default estimator and the detector that stands on it.

use formation_sim::Trajectory;
use malicious_detect::{Detector, Verdict};

use super::answer::{Agent, Analysis, Segment};
use super::error::AnalysisError;

pub(super) fn analyze(
    trajectory: &Trajectory,
    leaders: &[usize],
) -> Result<Analysis, AnalysisError> {
    let inference = topo_infer::infer(trajectory)?;
    let verdicts = Detector::default()
        .leaders(leaders.iter().copied())
        .assess(&inference)?;
    let names = trajectory.names();
    let agent = |(name, verdict): (&String, Verdict)| Agent {
        suspicion: verdict.suspicion,
        since: verdict.since,
        ..Agent::new(name, verdict.role)
    };
    let segment = |segment: &topo_infer::Segment| {
        let probability =
            |edge: formation_sim::Edge| Some(segment.probabilities[[edge.follower, edge.follows]]);
        Segment::new(
            segment.start,
            segment.end,
            &segment.topology,
            names,
            probability,
        )
    };
    let agents = names.iter().zip(verdicts).map(agent).collect();
    Ok(Analysis::new(
        trajectory,
        agents,
        inference.segments().iter().map(segment).collect(),
    ))
}
