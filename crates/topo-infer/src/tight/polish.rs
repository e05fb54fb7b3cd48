//! Improves a model's numbers while its set stays fixed.

use super::model::GAINS;
use super::{Digest, Model, Pass, Row, Tight};
use crate::rivals::{Likelihood, Rival};

/// Polishing stops once a pass promises less than this many nats, or than so many per equation.
const CONVERGED: f64 = 1.0;
const CONVERGED_EACH: f64 = 1e-3;
const MOST_PASSES: usize = 6;

impl Tight<'_> {
    /// Gauss-Newton on the weights, offset and noises, with the set fixed. Returns the last pass
    /// and the set's score.
    pub fn polish(&self, model: &mut Model) -> Option<(Pass, f64)> {
        self.polished(model)
            .map(|(pass, rival)| (pass, self.prior.score(&rival)))
    }

    pub(super) fn polished(&self, model: &mut Model) -> Option<(Pass, Rival)> {
        for passes in 1.. {
            let pass = Pass::new(self.scene, self.agent, model, self.range.clone());
            let digest = Digest::new(self.scene, model, &pass, model.set.to_vec());
            let row = self.row(&digest, model, &pass)?;
            let (rival, _) = row.fit((0..model.set.len()).collect(), &model.weights, &1.0)?;
            let weights = self.prior.weights(&rival);
            let variance = row.variance(&rival.set, &weights);
            let (change, by_gain) = row.gain_change(&rival.set, &weights);
            let gain = model.steady_state(self.scene).0;
            let allowed =
                (gain + change).clamp((gain / 4.0).clamp(GAINS.0, GAINS.1), GAINS.1) - gain;
            let by_gain = if change == 0.0 {
                0.0
            } else {
                by_gain * (allowed / change).abs()
            };
            let by_weights = 0.5
                * (pass.energy / variance - pass.count + (model.set.len() + digest.axes) as f64);
            // The noise level decides which readings count as wild, so it has to be about right too.
            let enough = CONVERGED.max(CONVERGED_EACH * pass.count);
            let settled = by_gain + by_weights < enough && (0.7..1.4).contains(&variance);
            if settled || passes == MOST_PASSES {
                return Some((pass, rival));
            }
            self.adopt(model, &digest, &row, &rival, allowed);
        }
        None
    }

    /// Moves `model` to `rival`, and its filter's gain by `gain_change`.
    pub(super) fn adopt(
        &self,
        model: &mut Model,
        digest: &Digest,
        row: &Row,
        rival: &Rival,
        gain_change: f64,
    ) {
        let (gain, variance) = model.steady_state(self.scene);
        model.weights = self.prior.weights(rival);
        model.set = rival
            .set
            .iter()
            .map(|&place| digest.candidates[place])
            .collect();
        model.offset = row.offsets.of(&rival.set, &model.weights);
        model.set_noises(
            self.scene,
            gain + gain_change,
            variance * row.variance(&rival.set, &model.weights),
        );
    }
}
