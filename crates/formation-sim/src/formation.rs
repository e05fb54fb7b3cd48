use ndarray::Array2;

use crate::attack::Plan;
use crate::gain::Gain;
use crate::law::Law;
use crate::path::LeaderPath;
use crate::schedule::Change;
use crate::sensing::Sensing;
use crate::shape::Shape;
use crate::topology::Topology;

/// The settings of a simulation: start from a shape, set options, then [`simulate`](Self::simulate).
///
/// Every shape starts with the settings of [`pentagram`](Self::pentagram): agent 0 leads, the
/// followers are scattered, the graph is drawn from the seed, and there is no noise. Settings are
/// checked by `simulate`.
///
/// ```
/// use formation_sim::{Formation, LeaderPath};
///
/// let run = Formation::grid(16, 2.0)
///     .epsilon_between(0.1, 0.3)
///     .leader_path(LeaderPath::slalom(1.5, 1.2, 25.0))
///     .process_noise(0.02)
///     .noise(0.05)
///     .dropouts(0.1)
///     .simulate(400, 1)?;
/// assert!(run.topology().has_spanning_tree());
/// # Ok::<(), formation_sim::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Formation {
    pub(crate) shape: Shape,
    pub(crate) axes: usize,
    pub(crate) period: f64,
    pub(crate) gain: Gain,
    pub(crate) topology: Option<Topology>,
    pub(crate) switches: Vec<(usize, Change)>,
    pub(crate) leaders: Vec<usize>,
    pub(crate) path: LeaderPath,
    pub(crate) start: Start,
    pub(crate) process_noise: f64,
    pub(crate) law: Law,
    pub(crate) attacks: Vec<Plan>,
    pub(crate) sensing: Sensing,
}

#[derive(Debug, Clone)]
pub(crate) enum Start {
    Scattered(f64),
    At(Array2<f64>),
}

impl Formation {
    pub(crate) fn with_shape(shape: Shape, axes: usize) -> Self {
        Self {
            shape,
            axes,
            period: 0.2,
            gain: Gain::Equal(0.2),
            topology: None,
            switches: Vec::new(),
            leaders: vec![0],
            path: LeaderPath::circle(10.0, 40.0),
            start: Start::Scattered(10.0),
            process_noise: 0.0,
            law: Law::default(),
            attacks: Vec::new(),
            sensing: Sensing::default(),
        }
    }

    /// Sets the number of dimensions, 1 to 3. The shape is cut, or padded with zeros, to fit.
    pub fn axes(mut self, axes: usize) -> Self {
        self.axes = axes;
        self
    }

    /// Sets the length of a control step, in seconds. The default is 0.2.
    ///
    /// It leaves ε alone, so a link's gain per second is `ε / period`.
    pub fn period(mut self, seconds: f64) -> Self {
        self.period = seconds;
        self
    }

    /// Chooses the leaders, by default agent 0 alone.
    ///
    /// The first is on the leader's path, and the others hold their places beside it. With none,
    /// the path is not used and every agent obeys the graph, which needs a spanning tree.
    pub fn leaders(mut self, leaders: impl IntoIterator<Item = usize>) -> Self {
        self.leaders = leaders.into_iter().collect();
        self
    }

    /// Sets the leader's path. The default is a circle of radius 10, once every 40 seconds.
    pub fn leader_path(mut self, path: LeaderPath) -> Self {
        self.path = path;
        self
    }

    /// Starts each follower up to `distance` from its place along each axis, uniformly.
    /// The default is 10, and 0 starts the team in formation.
    pub fn scatter(mut self, distance: f64) -> Self {
        self.start = Start::Scattered(distance);
        self
    }

    /// Starts the followers at these positions, `[agent, axis]`. Leaders have rows too, but
    /// start on their path.
    pub fn start(mut self, positions: Array2<f64>) -> Self {
        self.start = Start::At(positions);
        self
    }

    /// Pushes each follower, at each step, by Gaussian noise of this deviation on each axis.
    pub fn process_noise(mut self, deviation: f64) -> Self {
        self.process_noise = deviation;
        self
    }
}
