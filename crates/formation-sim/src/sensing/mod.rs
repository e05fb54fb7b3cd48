//! From true states to a recording: `z = Cx + μr` (Liu et al., equation 5), and its faults.

mod gaps;
mod logging;
mod noise;
mod outliers;

use ndarray::{Array2, Array3, ArrayView3, Axis};

use crate::error::{Error, at_most, finite, in_team, needs, same_count};
use crate::formation::Formation;
use crate::simulate::MAX_VALUES;
use crate::trajectory::Trajectory;

/// The default records every state exactly. A sensor is a row of `C`, and so usually an agent.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sensing {
    matrix: Option<Array2<f64>>,
    noise: noise::Noise,
    outliers: outliers::Outliers,
    gaps: gaps::Gaps,
    pub(crate) logging: logging::Logging,
    pub(crate) unobserved: Vec<usize>,
}

impl Formation {
    /// Sets the `C` of equation 5, `[sensor, agent]`, which mixes positions on each axis alike.
    /// The default is the identity.
    ///
    /// Unless it is square, the readings are named `z0`, `z1` and so on, and the options that
    /// are set by agent, such as [`noise_by_agent`](Self::noise_by_agent), count its rows.
    pub fn observation_matrix(mut self, matrix: Array2<f64>) -> Self {
        self.sensing.matrix = Some(matrix);
        self
    }

    /// Leaves these agents out of the recording. They still take part, and the rest keep their
    /// names.
    pub fn unobserved(mut self, agents: impl IntoIterator<Item = usize>) -> Self {
        self.sensing.unobserved = agents.into_iter().collect();
        self.sensing.unobserved.sort_unstable();
        self.sensing.unobserved.dedup();
        self
    }
}

impl Sensing {
    pub(crate) fn check(&self, steps: usize, agents: usize, axes: usize) -> Result<(), Error> {
        self.logging.check()?;
        let samples = self.logging.samples_before(steps + 1);
        let sensors = self.matrix.as_ref().map_or(agents, Array2::nrows);
        if let Some(matrix) = &self.matrix {
            same_count("columns of the observation matrix", matrix.ncols(), agents)?;
            matrix
                .iter()
                .try_for_each(|&x| finite("an entry of the observation matrix", x))?;
            at_most(
                "readings (samples × sensors × axes)",
                samples.saturating_mul(sensors * axes),
                MAX_VALUES,
            )?;
        }
        for &agent in &self.unobserved {
            needs(
                "an unobserved agent",
                sensors == agents,
                "a square observation matrix",
            )?;
            in_team(agent, agents)?;
        }
        needs(
            "a recording",
            self.unobserved.len() < sensors,
            "at least one observed agent",
        )?;
        self.noise.check(sensors)?;
        self.outliers.check()?;
        self.gaps.check(samples, sensors)
    }

    pub(crate) fn observe(&self, states: &Trajectory, seed: u64) -> Result<Trajectory, Error> {
        let mut readings = match &self.matrix {
            Some(matrix) => mix(matrix, states.positions()),
            None => states.positions().to_owned(),
        };
        self.noise.add(&mut readings, seed);
        self.outliers.add(&mut readings, seed);
        self.gaps.erase(&mut readings, seed);

        let observed = Trajectory::new(readings, states.period())?;
        let sensors = 0..observed.agents();
        if sensors.len() != states.agents() {
            observed.with_names(sensors.map(|sensor| format!("z{sensor}")))
        } else if self.unobserved.is_empty() {
            Ok(observed)
        } else {
            let kept: Vec<_> = sensors
                .filter(|agent| !self.unobserved.contains(agent))
                .collect();
            observed.select(&kept)
        }
    }
}

/// `Cx` for every sample, skipping the zeros of `C`.
fn mix(matrix: &Array2<f64>, states: ArrayView3<f64>) -> Array3<f64> {
    let (samples, _, axes) = states.dim();
    let mut readings = Array3::zeros((samples, matrix.nrows(), axes));
    for ((sensor, agent), &share) in matrix.indexed_iter().filter(|&(_, &share)| share != 0.0) {
        readings
            .index_axis_mut(Axis(1), sensor)
            .scaled_add(share, &states.index_axis(Axis(1), agent));
    }
    readings
}
