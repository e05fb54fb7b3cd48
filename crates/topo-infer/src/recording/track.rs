//! One agent's path, and how far each of its points can be trusted.

use std::ops::Range;

use glam::DVec3;

use super::smoother;
use crate::numeric::median;

/// The longest run of missing readings that is interpolated.
const LONGEST_BRIDGE: usize = 4;
/// Over a longer gap than this, a curve is no better a guess than a straight line.
const LONGEST_CURVE: usize = 200;
/// Stiff enough not to amplify noise in a bridge, and soft enough to follow a start-up transient.
const BRIDGE_STIFFNESS: f64 = 0.3;

/// Where a point of a track comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// A reading.
    Seen,
    /// Interpolated across a few missing readings.
    Bridged,
    /// A finite placeholder. No equation may rest on it.
    Unknown,
}

#[derive(Debug, Clone)]
pub(crate) struct Track {
    pub points: Vec<DVec3>,
    pub sources: Vec<Source>,
}

/// The maximal runs of indices below `count` that satisfy `holds`.
pub(crate) fn runs(count: usize, holds: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for index in (0..count).filter(|&index| holds(index)) {
        match found.last_mut() {
            Some(run) if run.end == index => run.end += 1,
            _ => found.push(index..index + 1),
        }
    }
    found
}

impl Track {
    /// Points that are not finite count as missing.
    pub fn new(mut points: Vec<DVec3>) -> Self {
        let source = |point: &mut DVec3| {
            if point.is_finite() {
                return Source::Seen;
            }
            *point = DVec3::ZERO;
            Source::Bridged
        };
        let sources = points.iter_mut().map(source).collect();
        let mut track = Self { points, sources };
        track.mark_long_gaps();
        track
    }

    #[inline]
    pub fn is_seen(&self, sample: usize) -> bool {
        self.sources[sample] == Source::Seen
    }

    #[inline]
    pub fn is_known(&self, sample: usize) -> bool {
        self.sources[sample] != Source::Unknown
    }

    /// The number of samples in long gaps.
    pub fn unknown(&self) -> usize {
        self.sources
            .iter()
            .filter(|&&source| source == Source::Unknown)
            .count()
    }

    /// The stretches between long gaps.
    pub fn pieces(&self) -> Vec<Range<usize>> {
        runs(self.points.len(), |sample| self.is_known(sample))
    }

    /// 1 for each reading in `range`, and 0 for the rest.
    pub fn weights(&self, range: Range<usize>) -> Vec<f64> {
        range
            .map(|sample| f64::from(self.is_seen(sample)))
            .collect()
    }

    /// Gives up on gaps that are long, or that lack a reading on one side.
    pub fn mark_long_gaps(&mut self) {
        let count = self.points.len();
        for gap in runs(count, |sample| !self.is_seen(sample)) {
            let open = gap.start == 0 || gap.end == count;
            if open
                || gap.len() > LONGEST_BRIDGE
                || gap.clone().any(|sample| !self.is_known(sample))
            {
                self.sources[gap].fill(Source::Unknown);
            }
        }
    }

    /// Interpolates the bridges, and draws placeholders through the long gaps.
    pub fn fill(&mut self) {
        let count = self.points.len();
        for piece in self.pieces() {
            let weights = self.weights(piece.clone());
            if weights.contains(&0.0) {
                let curve =
                    smoother::smooth(&self.points[piece.clone()], &weights, BRIDGE_STIFFNESS);
                for (sample, point) in piece.zip(curve) {
                    if !self.is_seen(sample) {
                        self.points[sample] = point;
                    }
                }
            }
        }
        for gap in runs(count, |sample| !self.is_known(sample)) {
            let before = gap.start.checked_sub(1).map(|sample| self.points[sample]);
            let after = self.points.get(gap.end).copied();
            let (from, to) = (
                before.or(after).unwrap_or_default(),
                after.or(before).unwrap_or_default(),
            );
            for sample in gap.clone() {
                self.points[sample] =
                    from.lerp(to, (sample + 1 - gap.start) as f64 / (gap.len() + 1) as f64);
            }
            if before.and(after).is_some() && gap.len() <= LONGEST_CURVE {
                self.bend(gap);
            }
        }
    }

    /// Makes the placeholders in `gap` continue the course on either side. A candidate neighbour is
    /// screened on them, and a chord would count against the true one.
    fn bend(&mut self, gap: Range<usize>) {
        let around =
            gap.start.saturating_sub(gap.len())..self.points.len().min(gap.end + gap.len());
        let weights = self.weights(around.clone());
        let stiffness = (0.15 * gap.len() as f64).powi(4);
        let curve = smoother::smooth(&self.points[around.clone()], &weights, stiffness);
        self.points[gap.clone()].copy_from_slice(&curve[gap.start - around.start..][..gap.len()]);
    }

    /// The steps between neighbouring known points.
    pub fn steps(&self) -> impl Iterator<Item = DVec3> + '_ {
        let known = (1..self.points.len()).filter(|&to| self.is_known(to - 1) && self.is_known(to));
        known.map(|to| self.points[to] - self.points[to - 1])
    }

    /// The variance of the sensor's noise, all axes together.
    ///
    /// A fourth divided difference cancels any cubic, and so leaves little of the motion.
    pub fn noise(&self) -> f64 {
        /// Energies above this many medians come from manoeuvres. Noise in the plane rarely does.
        const TRIM: f64 = 12.0;
        let mut energies = Vec::with_capacity(self.points.len());
        for piece in self.pieces() {
            let seen: Vec<usize> = piece.filter(|&sample| self.is_seen(sample)).collect();
            energies.extend(seen.windows(5).map(|samples| {
                let factors: [f64; 5] = if samples[4] - samples[0] == 4 {
                    [1.0, -4.0, 6.0, -4.0, 1.0]
                } else {
                    std::array::from_fn(|own| {
                        let others = samples.iter().filter(|&&other| other != samples[own]);
                        others
                            .map(|&other| samples[own] as f64 - other as f64)
                            .product::<f64>()
                            .recip()
                    })
                };
                let terms = factors
                    .iter()
                    .zip(samples)
                    .map(|(factor, &sample)| *factor * self.points[sample]);
                terms.sum::<DVec3>().length_squared()
                    / factors.iter().map(|factor| factor * factor).sum::<f64>()
            }));
        }
        let limit = TRIM * median(&mut energies);
        energies.retain(|&energy| energy <= limit);
        energies.iter().sum::<f64>() / energies.len().max(1) as f64
    }

    /// The points of `range` with as much of `noise` removed as smoothness alone allows.
    pub fn denoised(&self, range: Range<usize>, noise: f64) -> Vec<DVec3> {
        let mut points = self.points[range.clone()].to_vec();
        for piece in runs(range.len(), |offset| self.is_known(range.start + offset)) {
            let weights = self.weights(range.start + piece.start..range.start + piece.end);
            let (curve, _) = smoother::denoise(&points[piece.clone()], &weights, noise);
            points[piece].copy_from_slice(&curve);
        }
        points
    }
}
