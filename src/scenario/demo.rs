//! The team of `swarmscope demo`.

use formation_sim::{Attack, Change, Edge, Error, Formation, LeaderPath, Topology};

use super::Scenario;

/// A pyramid in which each robot follows the one or two just ahead. Part-way, the last robot turns
/// to the one numbered before it, and later r3 pulls away.
pub(super) fn formation(scenario: &Scenario) -> Result<Formation, Error> {
    let (agents, last) = (scenario.agents, scenario.agents - 1);
    let links = |followers| Iterator::flat_map(followers, ahead);
    let before = Topology::from_edges(agents, links(1..agents))?;
    let after = Topology::from_edges(agents, links(1..last).chain([Edge::new(last, last - 1)]))?;
    Ok(Formation::pyramid(agents, 4.0)
        .leader_path(LeaderPath::from_fn(|time| {
            [4.0 * (time / 5.0).sin(), 0.8 * time]
        }))
        .scatter(4.0)
        .process_noise(0.04)
        .topology(before)
        .switch(scenario.steps / 8 * 3, Change::To(after))
        .attack(3, scenario.steps / 8 * 5, Attack::Drift { speed: 2.5 }))
}

fn ahead(agent: usize) -> impl Iterator<Item = Edge> {
    let row = ((8 * agent + 1).isqrt() - 1) / 2;
    let column = agent - row * (row + 1) / 2;
    let left = (column > 0).then(|| agent - row - 1);
    let right = (column < row).then(|| agent - row);
    let ahead = left.into_iter().chain(right);
    ahead.map(move |follows| Edge::new(agent, follows))
}
