//! The readings of one agent.

use std::ops::RangeInclusive;

use super::Alignment;
use crate::Error;

/// Whether every value passes. It never stops early, which lets it take several at a time.
#[inline]
pub(super) fn all(values: &[f64], passes: impl Fn(f64) -> bool) -> bool {
    values.iter().fold(true, |all, &value| all & passes(value))
}

/// Whether the agent was looked for and not seen.
#[inline]
pub(super) fn is_blank(position: &[f64]) -> bool {
    position.iter().all(|value| value.is_nan())
}

/// Makes room for more values, without aborting where memory is capped.
#[inline]
pub(super) fn reserve(values: &mut Vec<f64>, more: usize) -> Result<(), Error> {
    if values.capacity() - values.len() >= more {
        return Ok(());
    }
    values.try_reserve(more).map_err(|_| Error::OutOfMemory)
}

#[derive(Debug, Clone)]
pub(super) struct Track {
    pub times: Vec<f64>,
    pub coordinates: Vec<f64>,
    dimensions: usize,
}

impl Track {
    pub fn new(dimensions: usize) -> Self {
        Self {
            times: Vec::new(),
            coordinates: Vec::new(),
            dimensions,
        }
    }

    #[inline]
    pub fn reserve(&mut self, readings: usize) -> Result<(), Error> {
        reserve(&mut self.times, readings)?;
        reserve(&mut self.coordinates, readings * self.dimensions)
    }

    /// Adds many readings. `coordinates` holds their positions one after another.
    pub fn extend(&mut self, times: &[f64], coordinates: &[f64]) -> Result<(), Error> {
        self.reserve(times.len())?;
        self.times.extend_from_slice(times);
        self.coordinates.extend_from_slice(coordinates);
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, time: f64, position: &[f64]) {
        self.times.push(time);
        // One by one, which is faster than a copy of unknown length for so few.
        for &value in position {
            self.coordinates.push(value);
        }
    }

    pub fn pop(&mut self) {
        self.times.pop();
        self.coordinates.truncate(self.len() * self.dimensions);
    }

    /// A track of the same axes, without readings.
    pub fn emptied(&self) -> Self {
        Self::new(self.dimensions)
    }

    pub fn len(&self) -> usize {
        self.times.len()
    }

    pub fn position(&self, reading: usize) -> &[f64] {
        &self.coordinates[reading * self.dimensions..][..self.dimensions]
    }

    pub fn readings(&self) -> impl Iterator<Item = (f64, &[f64])> {
        self.times
            .iter()
            .copied()
            .zip(self.coordinates.chunks_exact(self.dimensions))
    }

    /// Forgets every axis after the first `dimensions`.
    pub fn truncate_axes(&mut self, dimensions: usize) {
        let mut axes = (0..self.dimensions).cycle();
        self.coordinates.retain(|_| axes.next() < Some(dimensions));
        self.dimensions = dimensions;
    }

    /// Leaves complete readings of `axes`, in strictly increasing time.
    ///
    /// Returns the first time at which the agent was in two places.
    pub fn tidy(&mut self, axes: &[usize], counts: &mut Alignment) -> Option<f64> {
        counts.readings += self.len();
        if self.times.is_sorted_by(|a, b| a < b)
            && axes.len() == self.dimensions
            && all(&self.coordinates, f64::is_finite)
        {
            return None;
        }
        let on_axes = |reading| {
            let position = self.position(reading);
            axes.iter().map(move |&axis| position[axis])
        };
        let mut order: Vec<usize> = (0..self.len())
            .filter(|&reading| !on_axes(reading).any(f64::is_nan))
            .collect();
        counts.incomplete += self.len() - order.len();
        order.sort_by(|&a, &b| self.times[a].total_cmp(&self.times[b]));

        let mut tidied = Self::new(axes.len());
        let mut first_conflict = None;
        for simultaneous in order.chunk_by(|&a, &b| self.times[a] == self.times[b]) {
            let (first, others) = (simultaneous[0], &simultaneous[1..]);
            if others
                .iter()
                .all(|&other| on_axes(other).eq(on_axes(first)))
            {
                counts.repeated += others.len();
                tidied.times.push(self.times[first]);
                tidied.coordinates.extend(on_axes(first));
            } else {
                // Nothing says which of them is right.
                counts.conflicting += simultaneous.len();
                first_conflict.get_or_insert(self.times[first]);
            }
        }
        *self = tidied;
        first_conflict
    }

    /// Drops the readings outside `span`, and returns how many they were.
    pub fn crop(&mut self, span: &RangeInclusive<f64>) -> usize {
        let before = self.len();
        let from = self.times.partition_point(|time| time < span.start());
        let to = self.times.partition_point(|time| time <= span.end());
        self.times.truncate(to);
        self.times.drain(..from);
        self.coordinates.truncate(to * self.dimensions);
        self.coordinates.drain(..from * self.dimensions);
        before - self.len()
    }
}
