use formation_sim::Trajectory;
use ndarray::{Array1, Array2, ArrayView2};

use crate::error::{Error, check_matrix};

/// How far the team is from its shape at each sample: the root mean square distance of the agents
/// from their `offsets`, `[agent, axis]`, once the shape is shifted to fit best. It is not turned.
///
/// Unseen agents are left out, and a sample with fewer than two seen gives NaN.
///
/// ```
/// use formation_sim::{Formation, LeaderPath};
///
/// let run = Formation::pentagram().leader_path(LeaderPath::still()).simulate(400, 0)?;
/// let error = metrics::formation_error(run.states(), run.offsets())?;
/// assert!(error[0] > 1.0 && error[400] < 1e-3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Unless the offsets are finite and match the trajectory's agents and axes.
pub fn formation_error(
    trajectory: &Trajectory,
    offsets: ArrayView2<f64>,
) -> Result<Array1<f64>, Error> {
    check_offsets(trajectory, offsets)?;
    let positions = trajectory.positions();
    let mut seen = Vec::new();
    Ok(Array1::from_shape_fn(trajectory.samples(), |sample| {
        seen.clear();
        seen.extend((0..trajectory.agents()).filter(|&agent| trajectory.is_seen(sample, agent)));
        if seen.len() < 2 {
            return f64::NAN;
        }
        let count = seen.len() as f64;
        let variance = |axis| {
            let shifts = seen
                .iter()
                .map(|&agent| positions[[sample, agent, axis]] - offsets[[agent, axis]]);
            let best = shifts.clone().sum::<f64>() / count;
            shifts.map(|shift| (shift - best).powi(2)).sum::<f64>() / count
        };
        (0..trajectory.axes()).map(variance).sum::<f64>().sqrt()
    }))
}

/// Each agent's distance from its place beside the `leader`, `[sample, agent]`. It is NaN where
/// either was not seen.
///
/// # Errors
/// Unless the leader is in the team, and the offsets are finite and match its agents and axes.
pub fn tracking_errors(
    trajectory: &Trajectory,
    offsets: ArrayView2<f64>,
    leader: usize,
) -> Result<Array2<f64>, Error> {
    check_offsets(trajectory, offsets)?;
    let (positions, agents) = (trajectory.positions(), trajectory.agents());
    if leader >= agents {
        return Err(Error::NoSuchAgent {
            agent: leader,
            agents,
        });
    }
    Ok(Array2::from_shape_fn(
        (trajectory.samples(), agents),
        |(sample, agent)| {
            let shift = |agent, axis| positions[[sample, agent, axis]] - offsets[[agent, axis]];
            let squares = (0..trajectory.axes())
                .map(|axis| (shift(agent, axis) - shift(leader, axis)).powi(2));
            squares.sum::<f64>().sqrt()
        },
    ))
}

fn check_offsets(trajectory: &Trajectory, offsets: ArrayView2<f64>) -> Result<(), Error> {
    let parts = [
        "the offsets",
        "rows of offsets, one for each agent",
        "axes of the offsets",
    ];
    check_matrix(parts, offsets, (trajectory.agents(), trajectory.axes()))
}
