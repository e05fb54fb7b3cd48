//! Loose `(agent, time, position)` readings, and how they become a [`Trajectory`].

mod align;
mod alignment;
mod clock;
mod pace;
mod place;
mod track;

use std::collections::HashMap;

use crate::Error;
#[cfg(doc)]
use crate::Trajectory;
use crate::error::{at_most, require, same_count};
pub use alignment::Alignment;
use track::{Track, all};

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
    /// - [`Error::OutOfMemory`] if the system has no room for the reading.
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
        let track = self.admit(agent, self.dimensions)?;
        if !position.iter().all(|x| x.is_nan()) {
            track.reserve(1)?;
            track.push(time, position);
        } else if self.blank_times.last() != Some(&time) {
            self.blank_times.push(time);
        }
        Ok(())
    }

    /// Adds many readings of one agent, faster than [`Self::push`] would.
    ///
    /// `positions` holds one position after another, one for each of `times`.
    ///
    /// # Errors
    /// As for [`Self::push`].
    pub fn extend(&mut self, agent: &str, times: &[f64], positions: &[f64]) -> Result<(), Error> {
        same_count(
            "coordinates",
            positions.len(),
            times.len() * self.dimensions,
        )?;
        if all(times, |time| time.abs() <= Self::MAX_TIME) && all(positions, f64::is_finite) {
            return self.admit(agent, positions.len())?.extend(times, positions);
        }
        times
            .iter()
            .zip(positions.chunks_exact(self.dimensions))
            .try_for_each(|(&time, position)| self.push(agent, time, position))
    }

    /// Adds the readings of `other`. Agents of the same name are the same agent.
    ///
    /// Positions in a plane and in space join in the plane.
    ///
    /// # Errors
    /// [`Error::Mismatch`] if only one of the two has a single axis; else as for [`Self::push`].
    pub fn append(&mut self, mut other: Self) -> Result<(), Error> {
        match (self.dimensions, other.dimensions) {
            (3, 2) => self.flatten(),
            (2, 3) => other.flatten(),
            (own, given) => same_count("coordinates", given, own)?,
        }
        self.blank_times.append(&mut other.blank_times);
        for (name, track) in other.names.iter().zip(other.tracks) {
            self.admit(name, track.coordinates.len())?
                .extend(&track.times, &track.coordinates)?;
        }
        Ok(())
    }

    /// The names of the agents, in the order in which they were first named.
    pub fn agents(&self) -> &[String] {
        &self.names
    }

    /// The times at which `agent` was seen, as they were given; none if there is no such agent.
    pub fn times(&self, agent: &str) -> &[f64] {
        self.by_name
            .get(agent)
            .map_or(&[], |&index| &self.tracks[index].times)
    }

    /// Every position that has a value, to be changed in place, as by a map projection.
    pub fn positions_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        let dimensions = self.dimensions;
        self.tracks
            .iter_mut()
            .flat_map(move |track| track.coordinates.chunks_exact_mut(dimensions))
    }

    /// The axes that the trajectory will have: those with a value in any reading.
    ///
    /// The third is also left out if it would cost an agent all its readings, as where drones
    /// have a height and the rovers among them have none.
    pub fn axes_seen(&self) -> Vec<usize> {
        /// An agent with fewer readings can lack a height by accident.
        const TELLING: usize = 3;
        let is_flat = |track: &Track| track.len() >= TELLING && !track.has_axis(2);
        (0..self.dimensions)
            .filter(|&axis| self.tracks.iter().any(|track| track.has_axis(axis)))
            .filter(|&axis| axis < 2 || !self.tracks.iter().any(is_flat))
            .collect()
    }

    fn flatten(&mut self) {
        self.tracks
            .iter_mut()
            .for_each(|track| track.truncate_axes(2));
        self.values = self.values / self.dimensions * 2;
        self.dimensions = 2;
    }

    /// The track of `agent`, if the limits allow it and this many more values.
    #[inline]
    fn admit(&mut self, agent: &str, values: usize) -> Result<&mut Track, Error> {
        at_most("coordinates", self.values + values, Self::MAX_VALUES)?;
        self.latest_agent = self.index_of(agent)?;
        self.values += values;
        Ok(&mut self.tracks[self.latest_agent])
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
