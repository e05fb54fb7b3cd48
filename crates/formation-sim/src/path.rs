use std::f64::consts::TAU;
use std::fmt;
use std::sync::Arc;

use ndarray::Array2;

use crate::error::{Error, finite, not_negative, positive, same_count};

/// Where the leader goes.
///
/// The circle and the slalom lie in the plane of the first two axes. In one dimension only their
/// first coordinate is used.
///
/// ```
/// use formation_sim::{Formation, LeaderPath};
///
/// let helix = LeaderPath::from_fn(|time| [time.cos(), time.sin(), 0.5 * time]);
/// let run = Formation::ring(6, 3.0).axes(3).leader_path(helix).simulate(50, 0)?;
/// assert_eq!(run.states().positions()[[50, 0, 2]], 5.0);
/// # Ok::<(), formation_sim::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct LeaderPath(Kind);

#[derive(Debug, Clone)]
enum Kind {
    Still,
    Circle { radius: f64, lap: f64 },
    Slalom { speed: f64, swing: f64, cycle: f64 },
    Function { axes: usize, place: Function },
    Array(Array2<f64>),
}

/// Writes the position at a time.
type Place = dyn Fn(f64, &mut [f64]) + Send + Sync;

#[derive(Clone)]
struct Function(Arc<Place>);

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("<closure>")
    }
}

impl LeaderPath {
    /// At rest at the origin.
    pub fn still() -> Self {
        Self(Kind::Still)
    }

    /// Anticlockwise round the origin from `(radius, 0)`, once every `lap` seconds.
    pub fn circle(radius: f64, lap: f64) -> Self {
        Self(Kind::Circle { radius, lap })
    }

    /// From the origin along the first axis at a steady `speed`, with the heading swinging by
    /// `swing` radians to each side once every `cycle` seconds.
    pub fn slalom(speed: f64, swing: f64, cycle: f64) -> Self {
        Self(Kind::Slalom {
            speed,
            swing,
            cycle,
        })
    }

    /// The position as a function of the time in seconds, with one coordinate for each axis.
    pub fn from_fn<const AXES: usize>(
        position: impl Fn(f64) -> [f64; AXES] + Send + Sync + 'static,
    ) -> Self {
        let place = move |time, point: &mut [f64]| point.copy_from_slice(&position(time));
        Self(Kind::Function {
            axes: AXES,
            place: Function(Arc::new(place)),
        })
    }

    /// One position for each state, `[step, axis]`. A run of `n` steps uses the first `n + 1`.
    pub fn from_array(positions: Array2<f64>) -> Self {
        Self(Kind::Array(positions))
    }

    /// The first `count` positions, `period` seconds apart, one after another.
    pub(crate) fn sample(&self, count: usize, axes: usize, period: f64) -> Result<Vec<f64>, Error> {
        let mut path = vec![0.0; count * axes];
        let points = path.chunks_exact_mut(axes).enumerate();
        let points = points.map(|(step, point)| (step as f64 * period, point));
        let put = |point: &mut [f64], planar: [f64; 2]| {
            point
                .iter_mut()
                .zip(planar)
                .for_each(|(to, from)| *to = from);
        };
        match &self.0 {
            Kind::Still => {}
            &Kind::Circle { radius, lap } => {
                not_negative("the circle's radius", radius)?;
                positive("the circle's lap time", lap)?;
                for (time, point) in points {
                    let (sin, cos) = (TAU * time / lap).sin_cos();
                    put(point, [radius * cos, radius * sin]);
                }
            }
            &Kind::Slalom {
                speed,
                swing,
                cycle,
            } => {
                not_negative("the slalom's speed", speed)?;
                finite("the slalom's swing", swing)?;
                positive("the slalom's cycle time", cycle)?;
                let (mut x, mut y) = (0.0, 0.0);
                for (time, point) in points {
                    put(point, [x, y]);
                    let (sin, cos) = (swing * (TAU * time / cycle).sin()).sin_cos();
                    x += speed * period * cos;
                    y += speed * period * sin;
                }
            }
            Kind::Function { axes: given, place } => {
                same_count("axes of the leader's path", *given, axes)?;
                points.for_each(|(time, point)| place.0(time, point));
            }
            Kind::Array(given) => {
                same_count("axes of the leader's path", given.ncols(), axes)?;
                same_count(
                    "points of the leader's path",
                    given.nrows().min(count),
                    count,
                )?;
                path.iter_mut()
                    .zip(given)
                    .for_each(|(to, from)| *to = *from);
            }
        }
        path.iter()
            .try_for_each(|&x| finite("a coordinate of the leader's path", x))?;
        Ok(path)
    }
}
