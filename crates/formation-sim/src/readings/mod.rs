//! Loose `(agent, time, position)` readings, and how they become a [`Trajectory`].

mod align;
mod clock;
mod pace;
mod place;
mod track;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::Error;
#[cfg(doc)]
use crate::Trajectory;
use crate::error::{at_most, require, same_count};
use track::Track;

/// Positions as a logger gives them: in any order, and each with its own time.
///
/// [`Trajectory::from_readings`] puts them on one regular clock.
///
/// ```
/// use formation_sim::{Readings, Trajectory};
///
/// let mut readings = Readings::new(2)?;
/// for time in [0.3, 0.0, 0.1, 0.1] {
///     readings.push("rover", time, &[time, 1.0])?;
/// }
/// let (trajectory, alignment) = Trajectory::from_readings(readings)?;
/// assert_eq!(trajectory.period(), 0.1);
/// assert_eq!((alignment.repeated, alignment.missing), (1, 1));
/// # Ok::<(), formation_sim::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Readings {
    dimensions: usize,
    names: Vec<String>,
    tracks: Vec<Track>,
    by_name: HashMap<String, usize>,
    latest_agent: usize,
    /// Times at which an agent was looked for and not seen. They belong to the recording too.
    blank_times: Vec<f64>,
    values: usize,
}

/// What [`Trajectory::from_readings`] did to the readings. Every field is a count.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Alignment {
    /// Readings given with at least one coordinate.
    pub readings: usize,
    /// Readings dropped because they lack some of their coordinates.
    pub incomplete: usize,
    /// Readings dropped as exact copies of another.
    pub repeated: usize,
    /// Readings dropped because they put one agent in two places at once.
    pub conflicting: usize,
    /// Readings dropped because their time is far from the rest of the recording.
    pub stray: usize,
    /// Readings that fall between samples and contribute to none.
    pub unused: usize,
    /// Positions in the trajectory that were interpolated between two successive readings.
    pub interpolated: usize,
    /// Positions in the trajectory that are NaN.
    pub missing: usize,
}

impl Readings {
    /// The most agents that one recording may have.
    pub const MAX_AGENTS: usize = 10_000;
    /// The most coordinates (samples × agents × axes) that one recording may have: 2 GB of them.
    pub const MAX_VALUES: usize = 250_000_000;
    /// The largest magnitude of a time, in seconds. Beyond it an `f64` cannot count seconds.
    pub const MAX_TIME: f64 = 1e15;

    /// No readings yet, of positions with this many coordinates.
    ///
    /// # Errors
    /// [`Error::Axes`] unless `dimensions` is 1, 2 or 3.
    pub fn new(dimensions: usize) -> Result<Self, Error> {
        if !(1..=3).contains(&dimensions) {
            return Err(Error::Axes(dimensions));
        }
        Ok(Self {
            dimensions,
            names: Vec::new(),
            tracks: Vec::new(),
            by_name: HashMap::new(),
            latest_agent: 0,
            blank_times: Vec::new(),
            values: 0,
        })
    }

    /// Adds the position of `agent` at `time` seconds. NaN marks a coordinate that was not seen.
    ///
    /// Agents keep the order in which they are first named.
    ///
    /// # Errors
    /// - [`Error::Mismatch`] if `position` has another length than [`Self::new`] was given.
    /// - [`Error::Parameter`] if a coordinate is infinite, or `time` is NaN or past
    ///   [`Self::MAX_TIME`].
    /// - [`Error::TooLarge`] past [`Self::MAX_AGENTS`] or [`Self::MAX_VALUES`].
    #[inline]
    pub fn push(&mut self, agent: &str, time: f64, position: &[f64]) -> Result<(), Error> {
        same_count("coordinates", position.len(), self.dimensions)?;
        require(
            "the time",
            time,
            time.abs() <= Self::MAX_TIME,
            "within 1e15 s of zero",
        )?;
        if let Some(&value) = position.iter().find(|value| value.is_infinite()) {
            return Err(Error::Parameter {
                name: "a coordinate",
                value,
                expected: "finite, or NaN if it was not seen",
            });
        }
        at_most(
            "coordinates",
            self.values + self.dimensions,
            Self::MAX_VALUES,
        )?;
        self.latest_agent = self.index_of(agent)?;
        self.values += self.dimensions;
        if !position.iter().all(|x| x.is_nan()) {
            self.tracks[self.latest_agent].push(time, position);
        } else if self.blank_times.last() != Some(&time) {
            self.blank_times.push(time);
        }
        Ok(())
    }

    /// Which axes have a value in any reading. The trajectory leaves the others out.
    pub fn axes_seen(&self) -> Vec<usize> {
        (0..self.dimensions)
            .filter(|&axis| self.tracks.iter().any(|track| track.has_axis(axis)))
            .collect()
    }

    #[inline]
    fn index_of(&mut self, agent: &str) -> Result<usize, Error> {
        // Logs cycle through the agents or stay with one, so hashing is rarely needed.
        for guess in [self.latest_agent + 1, self.latest_agent, 0] {
            if self.names.get(guess).is_some_and(|name| name == agent) {
                return Ok(guess);
            }
        }
        if let Some(&index) = self.by_name.get(agent) {
            return Ok(index);
        }
        let index = self.names.len();
        at_most("agents", index + 1, Self::MAX_AGENTS)?;
        self.by_name.insert(agent.to_owned(), index);
        self.names.push(agent.to_owned());
        self.tracks.push(Track::new(self.dimensions));
        Ok(index)
    }
}
