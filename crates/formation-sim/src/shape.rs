use std::f64::consts::TAU;

use ndarray::Array2;

use crate::error::{Error, finite, not_negative};
use crate::formation::Formation;

/// The paper gives no size. At this radius the star fits well inside the leader's circle.
const PENTAGRAM_RADIUS: f64 = 3.0;

/// The places that the agents should hold.
#[derive(Debug, Clone)]
pub(crate) enum Shape {
    Planar {
        layout: Layout,
        agents: usize,
        size: f64,
    },
    Custom(Array2<f64>),
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Layout {
    Star,
    Ring,
    Line,
    Grid,
    Pyramid,
}

impl Formation {
    /// The set-up of Liu et al.: five robots on the points of a star, with ε and the period both
    /// 0.2, and a leader that goes round a circle of radius 10 in 200 steps.
    pub fn pentagram() -> Self {
        Self::planar(Layout::Star, 5, PENTAGRAM_RADIUS)
    }

    /// Agents evenly spaced round a circle.
    pub fn ring(agents: usize, radius: f64) -> Self {
        Self::planar(Layout::Ring, agents, radius)
    }

    /// Agents in single file, behind agent 0 along the first axis.
    pub fn line(agents: usize, spacing: f64) -> Self {
        Self::planar(Layout::Line, agents, spacing)
    }

    /// Agents on the smallest square grid that holds them, filled row by row.
    pub fn grid(agents: usize, spacing: f64) -> Self {
        Self::planar(Layout::Grid, agents, spacing)
    }

    /// Agents in rows of 1, 2, 3 and so on, which form equilateral triangles below agent 0.
    pub fn pyramid(agents: usize, spacing: f64) -> Self {
        Self::planar(Layout::Pyramid, agents, spacing)
    }

    /// Agents at these places, `[agent, axis]`, in 1 to 3 dimensions.
    pub fn custom(offsets: Array2<f64>) -> Self {
        let axes = offsets.ncols();
        Self::with_shape(Shape::Custom(offsets), axes)
    }

    fn planar(layout: Layout, agents: usize, size: f64) -> Self {
        Self::with_shape(
            Shape::Planar {
                layout,
                agents,
                size,
            },
            2,
        )
    }
}

impl Shape {
    pub(crate) fn agents(&self) -> usize {
        match self {
            Self::Planar { agents, .. } => *agents,
            Self::Custom(offsets) => offsets.nrows(),
        }
    }

    /// The places, `[agent, axis]`, cut or padded with zeros to `axes`.
    pub(crate) fn offsets(&self, axes: usize) -> Result<Array2<f64>, Error> {
        let offsets = Array2::from_shape_fn((self.agents(), axes), |(agent, axis)| match self {
            Self::Planar {
                layout,
                agents,
                size,
            } => layout
                .place(agent, *agents)
                .get(axis)
                .map_or(0.0, |x| size * x),
            Self::Custom(offsets) => offsets.get((agent, axis)).copied().unwrap_or(0.0),
        });
        if let Self::Planar { size, .. } = self {
            not_negative("the size of the shape", *size)?;
        }
        offsets.iter().try_for_each(|&x| finite("an offset", x))?;
        Ok(offsets)
    }
}

impl Layout {
    /// An agent's place in the shape of size 1.
    fn place(self, agent: usize, agents: usize) -> [f64; 2] {
        let on_circle = |point: usize| {
            let (sin, cos) = (TAU * point as f64 / agents as f64).sin_cos();
            [cos, sin]
        };
        match self {
            Self::Star => on_circle(2 * agent),
            Self::Ring => on_circle(agent),
            Self::Line => [-(agent as f64), 0.0],
            Self::Grid => {
                let side = (agents - 1).isqrt() + 1;
                [(agent % side) as f64, -((agent / side) as f64)]
            }
            Self::Pyramid => {
                let row = ((8 * agent + 1).isqrt() - 1) / 2;
                let column = agent - row * (row + 1) / 2;
                [
                    column as f64 - row as f64 / 2.0,
                    -(row as f64) * 0.75_f64.sqrt(),
                ]
            }
        }
    }
}
