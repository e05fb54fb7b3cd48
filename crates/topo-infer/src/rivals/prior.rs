//! What the agents of one team tell about each other: their gain, their number of neighbours, and
//! how many follow nobody.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Rival;
use super::gain::{Gain, MAVERICKS, SPREADS, hypotheses};
use crate::dense::Vector;
use crate::numeric::either;

/// Agents are a team only if that gains this many nats per follower. Unrelated random walks gain
/// one or two, since any path looks a little drawn towards its own mean.
const TEAM_EVIDENCE: f64 = 3.0;
/// How many rivals of each agent have a say on the gain.
const VOTERS: usize = 6;
/// The same under a keen prior, for sets that only the right gain tells apart.
const KEEN_VOTERS: usize = 24;
/// The most hypotheses on the gain that are kept, and how far behind the best they may be.
const KEPT: (usize, f64) = (8, 5.0);

#[derive(Debug, Clone)]
pub(crate) struct Prior {
    /// The cost of one particular set, by its size.
    set_costs: Vec<f64>,
    /// Hypotheses with their probabilities, likeliest first.
    gains: Vec<(Gain, f64)>,
    /// The probability that the agents are no team at all.
    strangers: f64,
    /// The nats that the agents it was learned from gain by sharing a gain.
    pub kinship: f64,
    /// Whether it learns from rivals of an exact likelihood, which bear a closer look.
    pub keen: bool,
}

impl Prior {
    /// The prior before any of `agents` has been fitted.
    pub fn vague(agents: usize) -> Self {
        Self {
            set_costs: set_costs(agents, 0.25, 0.4),
            gains: vec![(Gain::Unrelated, 1.0)],
            strangers: 0.0,
            kinship: 0.0,
            keen: false,
        }
    }

    /// Whether the links have one gain to within a few percent, which no wrong law would give them.
    pub fn is_uniform(&self) -> bool {
        matches!(self.gains[0].0, Gain::Shared { spread, .. } if spread <= SPREADS[1])
    }

    /// The mean and the standard deviation of the weight of each of `size` links, under the
    /// likeliest hypothesis that they share a gain.
    pub fn link(&self, size: usize) -> Option<(f64, f64)> {
        self.gains.iter().find_map(|(gain, _)| gain.link(size))
    }

    /// One prior for each way of sharing the likeliest shared gain. Without any, this prior.
    pub fn under_each_sharing(&self) -> Vec<Self> {
        let mut gains = self.gains.iter().map(|(gain, _)| gain.under_each_sharing());
        let under = |gain: Gain| Self {
            gains: vec![(gain, 1.0)],
            ..self.clone()
        };
        match gains.find(|gains| !gains.is_empty()) {
            Some(gains) => gains.into_iter().map(under).collect(),
            None => vec![self.clone()],
        }
    }

    pub fn set_cost(&self, size: usize) -> f64 {
        self.set_costs.get(size).copied().unwrap_or(f64::INFINITY)
    }

    /// The cost of `rival` under the likeliest gain, for ranking.
    pub fn score(&self, rival: &Rival) -> f64 {
        self.cost(self.gains[0].0, rival)
    }

    /// Puts the best first.
    pub fn rank(&self, rivals: &mut [Rival]) {
        rivals.sort_by(|a, b| self.score(a).total_cmp(&self.score(b)));
    }

    fn cost(&self, gain: Gain, rival: &Rival) -> f64 {
        self.set_cost(rival.set.len()) + gain.cost(rival)
    }

    /// Whether the team shares a gain that `rival` does not.
    pub fn is_maverick(&self, rival: &Rival) -> bool {
        self.gains[0]
            .0
            .applied(rival, |_| ())
            .is_some_and(|cost| cost > rival.vague_cost)
    }

    /// The likeliest weights of `rival`.
    pub fn weights(&self, rival: &Rival) -> Vector {
        let mut weights = Vector::new();
        let keep = |shared: &[f64]| weights.extend(shared);
        match self.gains[0].0.applied(rival, keep) {
            Some(cost) if cost < rival.vague_cost - MAVERICKS.ln() => weights,
            _ => rival.weights.clone(),
        }
    }

    /// The probability of each of one agent's rivals.
    pub fn probabilities(&self, rivals: &[Rival]) -> Vec<f64> {
        let mut probabilities = vec![0.0; rivals.len()];
        for &(gain, chance) in &self.gains {
            let costs: Vec<f64> = rivals.iter().map(|rival| self.cost(gain, rival)).collect();
            let total = either(costs.iter().copied());
            for (probability, cost) in probabilities.iter_mut().zip(costs) {
                *probability += chance * (total - cost).exp();
            }
        }
        for (probability, rival) in probabilities.iter_mut().zip(rivals) {
            *probability += self.strangers * (f64::from(rival.set.is_empty()) - *probability);
        }
        probabilities
    }

    /// The cost of one agent's readings, whichever of its rivals is right.
    pub fn evidence(&self, rivals: &[Rival]) -> f64 {
        either(self.gains.iter().flat_map(|&(gain, chance)| {
            let price = -chance.ln();
            rivals
                .iter()
                .map(move |rival| self.cost(gain, rival) + price)
        }))
    }

    /// The agents in any of `rivals` that has a real chance.
    pub fn contenders(&self, rivals: &[Rival]) -> BTreeSet<usize> {
        const CHANCE: f64 = 0.02;
        let likely = rivals
            .iter()
            .zip(self.probabilities(rivals))
            .filter(|(_, probability)| *probability > CHANCE);
        likely
            .flat_map(|(rival, _)| rival.set.iter().copied())
            .collect()
    }

    /// The prior that the rivals of all agents, each best first, suggest.
    pub fn learned(&self, rows: &[&[Rival]], agents: usize, slow_log: bool) -> Self {
        let most = if self.keen { KEEN_VOTERS } else { VOTERS };
        let voters: Vec<&[Rival]> = rows
            .iter()
            .map(|rivals| &rivals[..rivals.len().min(most)])
            .filter(|rivals| !rivals.is_empty())
            .collect();
        let weigh = |(gain, cost): (Gain, f64)| {
            let of_agent =
                |rivals: &&[Rival]| either(rivals.iter().map(|rival| self.cost(gain, rival)));
            (gain, cost + voters.iter().map(of_agent).sum::<f64>())
        };
        let mut gains: Vec<(Gain, f64)> = hypotheses(&voters, slow_log, self.keen)
            .into_par_iter()
            .with_min_len(1 + 256 / (1 + voters.len()))
            .map(weigh)
            .collect();
        let kinship = gains[0].1 - either(gains.iter().map(|each| each.1));
        gains.sort_by(|a, b| a.1.total_cmp(&b.1));
        let least = gains[0].1;
        gains.truncate(KEPT.0);
        gains.retain(|each| each.1 <= least + KEPT.1);
        let total = either(gains.iter().map(|each| each.1));
        gains
            .iter_mut()
            .for_each(|each| each.1 = (total - each.1).exp());
        let learned = Self {
            set_costs: self.set_costs.clone(),
            gains,
            strangers: 0.0,
            kinship,
            keen: self.keen,
        };

        let (mut loners, mut followers, mut links, mut evidence) = (0.0, 0.0, 0.0, 0.0);
        for rivals in rows {
            for (rival, probability) in rivals.iter().zip(learned.probabilities(rivals)) {
                links += probability * rival.set.len() as f64;
                if rival.set.is_empty() {
                    (loners, followers) = (loners + probability, followers + 1.0 - probability);
                    evidence -= probability.max(f64::MIN_POSITIVE).ln();
                }
            }
        }
        let strangers = 1.0 / (1.0 + (evidence - TEAM_EVIDENCE * (followers + 1.0)).exp());
        // The counts start from those of a team with the vague prior's habits. It is the larger for
        // links, so that a few agents whose links the data leave open do not set each other's odds.
        let alone = (loners + 1.0) / (loners + followers + 4.0);
        let another = 1.0 - (followers + 12.0) / (links + 20.0);
        Self {
            set_costs: set_costs(agents, alone, another),
            strangers,
            ..learned
        }
    }
}

/// A share `loners` follows nobody, and a follower takes one more neighbour with chance `another`.
fn set_costs(agents: usize, loners: f64, another: f64) -> Vec<f64> {
    let others = agents.saturating_sub(1);
    let mut costs = vec![-loners.ln()];
    let mut cost = -((1.0 - loners) * (1.0 - another) / (1.0 - another.powi(others as i32))).ln();
    for size in 1..=others.min(super::moves::MOST_NEIGHBOURS) {
        cost += ((others + 1 - size) as f64 / size as f64).ln();
        costs.push(cost);
        cost -= another.ln();
    }
    costs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sets_share_all_the_probability() {
        let sets_by_size = [1.0, 4.0, 6.0, 4.0, 1.0];
        let total: f64 = set_costs(5, 0.2, 0.7)
            .iter()
            .zip(sets_by_size)
            .map(|(cost, sets)| sets * (-cost).exp())
            .sum();
        approx::assert_abs_diff_eq!(total, 1.0, epsilon = 1e-12);
    }
}
