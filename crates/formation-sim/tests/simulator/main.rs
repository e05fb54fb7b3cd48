//! The simulator, checked against its equations and against closed forms.

mod attacks;
mod chong;
mod dynamics;
mod graphs;
mod laws;
mod refusals;
mod sensing;

use formation_sim::{Edge, Formation, LeaderPath, Run, Topology};
use ndarray::{Array1, Array2, Axis};

/// The base seed. Every test must pass for any value.
fn seed() -> u64 {
    std::env::var("SWARMSCOPE_SEED").map_or(0, |seed| seed.parse().unwrap())
}

fn chain(agents: usize) -> Topology {
    Topology::from_edges(agents, (1..agents).map(|i| Edge::new(i, i - 1))).unwrap()
}

/// A chain, 2 apart and in formation, whose leader sets off along the first axis at speed 1.
fn convoy(agents: usize) -> Formation {
    Formation::line(agents, 2.0)
        .topology(chain(agents))
        .scatter(0.0)
        .leader_path(LeaderPath::from_fn(|time| [time, 0.0]))
}

fn state(run: &Run, sample: usize) -> Array2<f64> {
    run.states()
        .positions()
        .index_axis(Axis(0), sample)
        .to_owned()
}

/// Everyone's move in a step.
fn moves(run: &Run, step: usize) -> Array2<f64> {
    state(run, step + 1) - state(run, step)
}

/// The moves that equation 2 commands, from dense matrices.
fn commanded(run: &Run, step: usize) -> Array2<f64> {
    let segment = run
        .segments()
        .iter()
        .find(|segment| segment.samples.contains(&step));
    let laplacian = segment.unwrap().topology.laplacian() * run.states().period();
    laplacian.dot(&(&run.offsets() - &state(run, step)))
}

/// What an agent's move has beyond equation 2.
fn excess(run: &Run, agent: usize, step: usize) -> Array1<f64> {
    (moves(run, step) - commanded(run, step))
        .row(agent)
        .to_owned()
}

fn length(vector: Array1<f64>) -> f64 {
    vector.dot(&vector).sqrt()
}

fn root_mean_square(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Array1::from_iter(values);
    (values.dot(&values) / values.len() as f64).sqrt()
}
