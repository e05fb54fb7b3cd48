//! How far a pass's innovations are from white noise.

use glam::DVec3;

use super::Pass;

/// The fewest blocks from which a variance is estimated.
const LEAST_BLOCKS: usize = 4;
/// Errors in the neighbours' paths leave up to this correlation between one block and the next.
const SLIGHT: f64 = 0.1;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Misfit {
    /// The log likelihood ratio of the oddest stretch or time scale, less what looking at so many costs.
    pub surprise: f64,
    /// The most by which sums of innovations vary more than they should, as a ratio.
    pub colour: f64,
}

#[derive(Clone, Copy, Default)]
struct Block {
    sum: DVec3,
    energy: f64,
    equations: f64,
}

impl Block {
    fn joined(blocks: &[Self]) -> Self {
        blocks.iter().fold(Self::default(), |a, b| Self {
            sum: a.sum + b.sum,
            energy: a.energy + b.energy,
            equations: a.equations + b.equations,
        })
    }

    /// The energy of the block's mean, which for white noise has one degree of freedom per axis.
    fn drift(&self) -> f64 {
        self.sum.length_squared() / self.equations.max(1.0)
    }
}

/// The log likelihood ratio of a variance `ratio` times too high, seen in `count` values.
fn excess(ratio: f64, count: f64) -> f64 {
    if ratio > 1.0 {
        0.5 * count * (ratio - 1.0 - ratio.ln())
    } else {
        0.0
    }
}

impl Misfit {
    /// `variance` is that of the scaled innovations.
    pub fn of(pass: &Pass, axes: usize, variance: f64) -> Self {
        let axes = axes as f64;
        let single = |(at, innovation): (usize, &DVec3)| Block {
            sum: *innovation,
            energy: innovation.length_squared(),
            equations: f64::from(pass.has_equation(at)),
        };
        let mut blocks: Vec<Block> = pass.innovations.iter().enumerate().map(single).collect();
        let mut misfit = Self {
            surprise: 0.0,
            colour: 1.0,
        };
        while blocks.len() >= 2 {
            let (mut drift, mut burst) = (0.0f64, (0.0, 1.0, 0.0));
            for window in blocks.windows(2).map(Block::joined) {
                drift = drift.max(window.drift());
                let count = axes * window.equations;
                let score = (window.energy - variance * count).max(0.0).powi(2);
                if score > burst.0 * count {
                    burst = (score / count, window.energy / (variance * count), count);
                }
            }
            let oddest = excess(drift / (variance * axes), axes).max(excess(burst.1, burst.2));
            misfit.surprise = misfit.surprise.max(oddest - (blocks.len() as f64).ln());
            blocks = blocks.chunks(2).map(Block::joined).collect();
            let filled = blocks.iter().filter(|block| block.equations > 0.0).count();
            if filled >= LEAST_BLOCKS {
                let count = axes * filled as f64;
                let ratio = blocks.iter().map(Block::drift).sum::<f64>() / (variance * count);
                misfit.surprise = misfit.surprise.max(excess(ratio, count));
                // A rhythm adds at one time scale what a filter bent to it takes away at the rest.
                let energy: f64 = blocks.iter().map(|block| block.sum.length_squared()).sum();
                // Rounding errors, far below the least noise that is believed, have any rhythm.
                let energy = energy.max(0.25 * variance * pass.count);
                let echo: f64 = blocks
                    .windows(2)
                    .map(|pair| pair[0].sum.dot(pair[1].sum))
                    .sum();
                let correlation = ((echo / energy).abs() - SLIGHT).max(0.0);
                misfit.surprise = misfit.surprise.max(0.5 * count * correlation * correlation);
                // Two standard errors below the estimate, so that white noise scores 1.
                misfit.colour = misfit
                    .colour
                    .max(ratio / (1.0 + 2.0 * (2.0 / count).sqrt()));
            }
        }
        misfit
    }
}
