//! The methods of Liu et al., against known answers and slow, obvious fits.

mod dwls;
mod l2ls;
mod odd_input;

use formation_sim::{Formation, Trajectory};
use ndarray::Array3;

/// Statistical tests pass for any value of `SWARMSCOPE_SEED`.
fn seed(index: u64) -> u64 {
    let base: u64 = std::env::var("SWARMSCOPE_SEED").map_or(0, |seed| seed.parse().unwrap());
    base.wrapping_mul(1_000_003).wrapping_add(index)
}

fn observed(formation: Formation, steps: usize, seed: u64) -> Trajectory {
    formation.simulate(steps, seed).unwrap().observed().clone()
}

/// The paper's fixed experiment.
fn pentagram(seed: u64) -> Trajectory {
    observed(Formation::pentagram().noise(0.05), 400, seed)
}

fn edited(trajectory: &Trajectory, edit: impl FnOnce(&mut Array3<f64>)) -> Trajectory {
    let mut positions = trajectory.positions().to_owned();
    edit(&mut positions);
    Trajectory::new(positions, trajectory.period()).unwrap()
}

fn in_utm(trajectory: &Trajectory) -> Trajectory {
    edited(trajectory, |positions| {
        *positions += &ndarray::array![5e5, 5e6]
    })
}
