//! What it costs to need the offset of a law, which is free or else tied to the team's shape.

use glam::DVec3;
use smallvec::SmallVec;

use crate::dense::Square;
use crate::numeric::either;
use crate::rivals::{Bowl, Rival};

/// How far off a known shape may be, in variances of an innovation, and the nats that each costs.
/// It is the larger when the graph that it was read from is wrong.
const SHAPE_DOUBTS: [(f64, f64); 2] = [(0.25, 0.3), (25.0, 2.0)];
/// The nats that it costs for the shape to change with the links.
const NEW_SHAPE: f64 = 2.0;

pub(crate) struct Offsets {
    pub axes: usize,
    /// The offset that best explains the agent's own steps.
    pub own: DVec3,
    /// The offset that best explains the gap to each candidate.
    pub gaps: Vec<DVec3>,
    /// The rms distance to each candidate.
    pub distances: Vec<f64>,
    /// The agent's place in the team's shape less each candidate's. Empty if that is not known.
    pub places: Vec<DVec3>,
    /// The variance of the drift of an agent that follows nobody.
    pub drift: f64,
}

impl Offsets {
    /// The offset that these links need.
    pub fn of(&self, set: &[usize], weights: &[f64]) -> DVec3 {
        let pulls = set.iter().zip(weights);
        self.own
            - pulls
                .map(|(&at, &weight)| weight * self.gaps[at])
                .sum::<DVec3>()
    }

    /// `rival` charged for its offset, which is measured with the variance `error`. `noise` is the
    /// variance of an innovation.
    pub fn priced(&self, rival: Rival, error: f64, noise: f64) -> Rival {
        let cost = self.free_cost(&rival, error);
        if self.places.is_empty() || rival.set.is_empty() {
            return rival.charged(cost);
        }
        let tie = |&(doubt, price): &(f64, f64)| {
            Some(Rival {
                keeps_place: doubt == SHAPE_DOUBTS[0].0,
                ..self.tied(&rival, error, doubt * noise)?.charged(price)
            })
        };
        let tied = SHAPE_DOUBTS
            .iter()
            .filter_map(tie)
            .min_by(|a, b| a.vague_cost.total_cmp(&b.vague_cost));
        let free = rival.charged(cost + NEW_SHAPE);
        tied.filter(|tied| tied.vague_cost < free.vague_cost)
            .unwrap_or(free)
    }

    /// What an offset costs that is `energy` in the square from where it is expected, to within the
    /// variance `doubt`; and the variance of that distance. `error` is the offset's own variance.
    fn price(&self, energy: f64, doubt: f64, error: f64) -> (f64, f64) {
        let spread = error + doubt;
        let volume = 0.5 * self.axes as f64 * (spread / error).ln();
        (volume + 0.5 * energy / spread, spread)
    }

    /// `free` with its offset tied to the team's shape, which is known to within `doubt`.
    ///
    /// The offset is then no longer a way out: each set implies its own, and most imply a wrong one.
    fn tied(&self, free: &Rival, error: f64, doubt: f64) -> Option<Rival> {
        let slopes: SmallVec<DVec3, 4> = free
            .set
            .iter()
            .map(|&place| -self.gaps[place] - self.places[place])
            .collect();
        let miss = self.own
            + slopes
                .iter()
                .zip(&free.bowl.anchor)
                .map(|(slope, weight)| *slope * *weight)
                .sum::<DVec3>();
        let (price, spread) = self.price(
            miss.length_squared(),
            doubt * free.weights.iter().sum::<f64>().powi(2),
            error,
        );
        let bowl = Bowl {
            anchor: free.bowl.anchor.clone(),
            cost: free.bowl.cost + price,
            slope: slopes
                .iter()
                .zip(&free.bowl.slope)
                .map(|(slope, before)| before + slope.dot(miss) / spread)
                .collect(),
            curvature: Square::symmetric(slopes.len(), |row, column| {
                free.bowl.curvature.row(row)[column] + slopes[row].dot(slopes[column]) / spread
            }),
        };
        Some(Rival {
            keeps_shape: true,
            ..Rival::new(free.set.clone(), bowl, &free.weights)?
        })
    }

    /// A follower's offset is about as large as the pull it balances. If any size were as likely,
    /// strangers on similar courses would pass as a team.
    fn free_cost(&self, rival: &Rival, error: f64) -> f64 {
        let pull: f64 = rival
            .set
            .iter()
            .zip(&rival.weights)
            .map(|(&place, weight)| weight * self.distances[place])
            .sum();
        let energy = self.of(&rival.set, &rival.weights).length_squared();
        let cost = |expected: f64| self.price(energy, expected / self.axes as f64, error).0;
        if !rival.set.is_empty() {
            return cost(pull * pull);
        }
        // An agent on its own may drift at full speed, a little, or not at all.
        let drifts = [1.0, 0.1, 0.0].map(|share| cost(share * self.drift));
        either(drifts.into_iter()) + (drifts.len() as f64).ln()
    }
}
