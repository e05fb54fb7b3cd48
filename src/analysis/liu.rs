//! The answers of the methods of Liu et al., which give graphs and no probabilities.

use std::collections::HashSet;

use formation_sim::Trajectory;
use malicious_detect::Role;
use topo_infer::{Error, L2Ls};

use super::answer::{Agent, Analysis, Segment};

pub(super) fn l2ls(
    method: &L2Ls,
    trajectory: &Trajectory,
    leaders: &[usize],
) -> Result<Analysis, Error> {
    let fit = method.fit(trajectory)?;
    let (start, end) = (
        trajectory.start(),
        trajectory.time(trajectory.samples() - 1),
    );
    let segment = Segment::new(start, end, fit.topology(), trajectory.names(), |_| None);
    Ok(with_roles(trajectory, leaders, vec![segment]))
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
