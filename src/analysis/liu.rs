//! The answers of the methods of Liu et al., which give graphs and no probabilities.

use std::collections::HashSet;

use formation_sim::{Topology, Trajectory};
use malicious_detect::Role;
use topo_infer::{Dwls, Error, L2Ls};

use super::answer::{Agent, Analysis, Segment};

pub(super) fn l2ls(
    method: &L2Ls,
    trajectory: &Trajectory,
    leaders: &[usize],
) -> Result<Analysis, Error> {
    let fit = method.fit(trajectory)?;
    let mut analysis = with_roles(trajectory, leaders, vec![whole(trajectory, fit.topology())]);
    analysis.input.rows_left_out = Some(fit.rows_left_out());
    Ok(analysis)
}

pub(super) fn dwls(
    method: &Dwls,
    trajectory: &Trajectory,
    leaders: &[usize],
) -> Result<Analysis, Error> {
    let fit = method.fit(trajectory)?;
    let slices = fit.slices().iter().map(|slice| {
        let [start, end] =
            [slice.samples.start(), slice.samples.end()].map(|&k| trajectory.time(k));
        Segment::new(start, end, slice.fit.topology(), trajectory.names(), |_| {
            None
        })
    });
    let slices: Vec<_> = slices.collect();
    let recording = whole(trajectory, &Topology::empty(0));
    let mut analysis = if slices.is_empty() {
        let mut blank = with_roles(trajectory, leaders, vec![recording]);
        let unknown = blank
            .agents
            .iter_mut()
            .filter(|agent| agent.role != Role::Leader);
        unknown.for_each(|agent| agent.role = Role::Undetermined);
        blank
    } else {
        with_roles(trajectory, leaders, without_gaps(&slices, &recording))
    };
    analysis.input.rows_left_out = Some(fit.rows_left_out());
    analysis.slices = Some(slices);
    Ok(analysis)
}

/// One graph from the first sample to the last.
fn whole(trajectory: &Trajectory, topology: &Topology) -> Segment {
    let (start, end) = (
        trajectory.start(),
        trajectory.time(trajectory.samples() - 1),
    );
    Segment::new(start, end, topology, trajectory.names(), |_| None)
}

/// Stretches the slices to the middle of each gap, and to the ends of the recording.
fn without_gaps(slices: &[Segment], recording: &Segment) -> Vec<Segment> {
    let middles = slices
        .windows(2)
        .map(|pair| pair[0].end.midpoint(pair[1].start));
    let starts = [recording.start].into_iter().chain(middles.clone());
    let spans = starts.zip(middles.chain([recording.end]));
    spans
        .zip(slices)
        .map(|((start, end), slice)| Segment {
            start,
            end,
            ..slice.clone()
        })
        .collect()
}

/// Reads the roles off the graphs.
fn with_roles(trajectory: &Trajectory, leaders: &[usize], segments: Vec<Segment>) -> Analysis {
    let edges = segments.iter().flat_map(|segment| &segment.edges);
    let followers: HashSet<_> = edges.map(|edge| &edge.follower).collect();
    let role = |agent, name| match (leaders.contains(&agent), followers.contains(name)) {
        (true, _) => Role::Leader,
        (false, true) => Role::Follower,
        (false, false) => Role::Independent,
    };
    let names = trajectory.names().iter().enumerate();
    let agents = names
        .map(|(agent, name)| Agent::new(name, role(agent, name)))
        .collect();
    Analysis::new(trajectory, agents, segments)
}
