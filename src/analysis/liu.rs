//! The answers of the methods of Liu et al., which give graphs and no probabilities.

use std::collections::HashSet;

use formation_sim::{Topology, Trajectory};
use malicious_detect::{Reason, Role};
use topo_infer::{Dwls, Error, L2Ls};

use super::agent::Agent;
use super::answer::Analysis;
use super::segment::Segment;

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
        let blank = Segment {
            untested: trajectory.names().to_vec(),
            ..recording
        };
        with_roles(trajectory, leaders, vec![blank])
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
    let followers: HashSet<_> = edges.map(|edge| &*edge.follower).collect();
    let untested = segments.iter().all(|segment| !segment.untested.is_empty());
    let role = |agent, name: &str| match (leaders.contains(&agent), followers.contains(name)) {
        (true, _) => Role::Leader,
        (false, true) => Role::Follower,
        (false, false) if untested => Role::Undetermined,
        (false, false) => Role::Independent,
    };
    let agent = |(index, name): (usize, &String)| {
        let role = role(index, name);
        let reason = match role {
            Role::Independent => Some(Reason::FollowsNobody.describe(&[])),
            Role::Undetermined => Some("cannot be judged without a slice".to_owned()),
            _ => None,
        };
        Agent {
            suspect: role == Role::Independent && !leaders.is_empty(),
            reason,
            ..Agent::new(name, role)
        }
    };
    let agents = trajectory.names().iter().enumerate().map(agent).collect();
    Analysis::new(trajectory, agents, segments)
}
