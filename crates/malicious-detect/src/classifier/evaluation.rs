use formation_sim::Labelled;
use metrics::Confusion;
use serde::{Deserialize, Serialize};

/// A model's answers on labelled recordings, beside the truth.
///
/// An agent is accused above a probability of a half, and the *malicious* class is positive. For
/// Chong's figures, in which the good one is, take [`Confusion::swapped`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// For every agent of every recording, whether it is malicious.
    pub malicious: Vec<bool>,
    /// The probability that the model gave to that.
    pub probabilities: Vec<f64>,
    /// The decisions in the recordings with 0 malicious agents, with 1, and so on.
    pub by_malicious_count: Vec<Confusion>,
}

impl Evaluation {
    pub(super) fn new(recordings: &[Labelled], answers: Vec<Vec<f64>>) -> Self {
        let mut all = Self::default();
        for (recording, probabilities) in recordings.iter().zip(answers) {
            let (count, bins) = (recording.malicious_count(), &mut all.by_malicious_count);
            bins.resize(bins.len().max(count + 1), Confusion::default());
            bins[count] = bins[count] + decisions(recording.malicious(), &probabilities, 0.5);
            all.malicious.extend(recording.malicious());
            all.probabilities.extend(probabilities);
        }
        all
    }

    /// All the decisions together.
    pub fn confusion(&self) -> Confusion {
        self.by_malicious_count.iter().copied().sum()
    }
}

fn decisions(malicious: &[bool], scores: &[f64], threshold: f64) -> Confusion {
    let accused: Vec<_> = scores.iter().map(|&score| score > threshold).collect();
    Confusion::new(malicious, &accused, true).expect("there is one score for each label")
}

/// Chong's loss and the balanced accuracy, from log odds of being malicious, if there are any.
pub(super) fn judge(malicious: &[bool], logits: &[f64], good_weight: f64) -> Option<(f64, f64)> {
    let softplus = |x: f64| x.max(0.0) + (-x.abs()).exp().ln_1p();
    let loss = |(&malicious, &logit): (&bool, &f64)| match malicious {
        true => softplus(-logit),
        false => good_weight * softplus(logit),
    };
    let total: f64 = malicious.iter().zip(logits).map(loss).sum();
    let accuracy = decisions(malicious, logits, 0.0).balanced_accuracy()?;
    Some((total / logits.len() as f64, accuracy))
}
