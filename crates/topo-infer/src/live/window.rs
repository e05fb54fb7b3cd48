//! The frames that are kept of a stream.
//!
//! They are the latest ones, and the first ones since the team last changed. A team shows most of
//! its links while it forms, and a slow drift shows only against a past that does not slide along.

use std::collections::VecDeque;

use crate::numeric::median;

/// How many frames are kept from the start of the team's present state.
const REFERENCE: usize = 200;
/// How many of the latest frames are kept.
pub(super) const RECENT: usize = 400;

#[derive(Debug, Clone, Copy)]
pub(super) struct Reading {
    pub agent: u64,
    pub time: f64,
    /// NaN on the axes that the stream lacks.
    pub position: [f64; 3],
}

impl Reading {
    pub fn new(agent: u64, time: f64, position: &[f64]) -> Self {
        Self {
            agent,
            time,
            position: std::array::from_fn(|axis| position.get(axis).copied().unwrap_or(f64::NAN)),
        }
    }

    pub fn is_at(&self, position: &[f64]) -> bool {
        let same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
        self.position.iter().zip(position).all(same)
    }
}

/// Successive readings, of which no two are of one agent.
#[derive(Debug, Clone)]
pub(super) struct Frame {
    /// The number of frames before it.
    pub number: u64,
    /// The median of its readings' times, so that one wrong stamp does not move it.
    pub time: f64,
    pub readings: Vec<Reading>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Window {
    frames: VecDeque<Frame>,
    open: Vec<Reading>,
    now: u64,
    anchor: u64,
}

impl Window {
    /// The number of the open frame.
    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn add(&mut self, reading: Reading) {
        self.open.push(reading);
    }

    pub fn end_frame(&mut self) {
        if self.open.is_empty() {
            return;
        }
        let mut times: Vec<f64> = self.open.iter().map(|reading| reading.time).collect();
        self.frames.push_back(Frame {
            number: self.now,
            time: median(&mut times),
            readings: std::mem::replace(&mut self.open, Vec::with_capacity(times.len())),
        });
        self.now += 1;
        if self.frames.len() > REFERENCE + RECENT {
            let outdated = self.frames[0].number < self.anchor;
            self.frames.remove(if outdated { 0 } else { REFERENCE });
        }
    }

    pub fn anchor(&mut self, frame: u64) {
        self.anchor = self.anchor.max(frame);
    }

    /// Up to `count` of the latest frames, oldest first.
    pub fn latest(&self, count: usize) -> Vec<&Frame> {
        let first = self.frames.len().saturating_sub(count);
        self.frames.range(first..).collect()
    }
}
