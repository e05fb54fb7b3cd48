//! Frequency bands of the DCT-II that widen with frequency.

use std::f64::consts::PI;
use std::ops::Range;

/// Each band starts this much higher than the one before, so a power law is nearly flat across it.
const GROWTH: f64 = 1.35;
/// One coefficient alone says too little about a band's level.
const LEAST_WIDTH: usize = 2;

#[derive(Debug, Clone)]
pub(super) struct Band {
    pub coefficients: Range<usize>,
    /// The number of coefficients over all axes.
    pub count: f64,
    /// The mean of `u = |1 − L|² = 4 sin²(ω/2)`, where `L` delays by one sample.
    pub u: f64,
    /// The mean of `u²`.
    pub u_squared: f64,
    /// The step in `ln ω` from the band before.
    pub rise: f64,
}

/// The bands of a signal of `length` samples. The first is the mean alone.
pub(super) fn bands(length: usize, axes: usize) -> Vec<Band> {
    let mut bands: Vec<Band> = Vec::new();
    let (mut start, mut last_centre) = (0, 1.0);
    while start < length {
        let end = if start == 0 {
            1
        } else {
            ((start as f64 * GROWTH) as usize).max(start + LEAST_WIDTH)
        };
        let end = if start > 0 && end + LEAST_WIDTH > length {
            length
        } else {
            end
        };
        let width = (end - start) as f64;
        // The mean of cos(multiple · ω) in closed form would cancel in the low bands.
        let stride = (end - start).div_ceil(16) as f64;
        let nodes = (width / stride).round();
        let u = |node: usize| {
            (2.0 * (PI * (start as f64 - 0.5 + (node as f64 + 0.5) * width / nodes)
                / (2.0 * length as f64))
                .sin())
            .powi(2)
        };
        let (sum, squares) = (0..nodes as usize)
            .map(u)
            .fold((0.0, 0.0), |(sum, squares), u| (sum + u, squares + u * u));
        let centre = f64::max(0.5, (start + end - 1) as f64 / 2.0);
        bands.push(Band {
            coefficients: start..end,
            count: width * axes as f64,
            u: sum / nodes,
            u_squared: squares / nodes,
            rise: (centre / last_centre).ln(),
        });
        (start, last_centre) = (end, centre);
    }
    bands
}
