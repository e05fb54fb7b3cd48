use serde::{Deserialize, Serialize};

use crate::error::{Error, same_count};

/// The outcome of calling positive every case whose score is at least a threshold.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    /// The lowest score that is called positive.
    pub threshold: f64,
    /// The share of the cases called positive that are.
    pub precision: f64,
    /// The share of the positive cases that are called so.
    pub recall: f64,
}

/// The precision-recall curve: one point for each distinct score, from the highest down.
///
/// A higher score must speak for the `positive` label. Every point has a threshold, so the point
/// (precision 1, recall 0) that scikit-learn appends is not there. With no positive case, recall
/// is undefined and the curve is empty.
///
/// # Errors
/// If the lists differ in length, or a score is NaN.
pub fn precision_recall_curve<T: PartialEq>(
    truth: &[T],
    scores: &[f64],
    positive: T,
) -> Result<Vec<CurvePoint>, Error> {
    same_count("scores", scores.len(), truth.len())?;
    if let Some(index) = scores.iter().position(|score| score.is_nan()) {
        return Err(Error::NanScore(index));
    }
    let mut cases: Vec<_> = scores
        .iter()
        .zip(truth)
        .map(|(&score, label)| (score, *label == positive))
        .collect();
    let positives_in =
        |cases: &[(f64, bool)]| cases.iter().filter(|(_, positive)| *positive).count();
    let positives = positives_in(&cases);
    if positives == 0 {
        return Ok(Vec::new());
    }
    cases.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));

    let (mut called, mut found) = (0, 0);
    let curve = cases.chunk_by(|a, b| a.0 == b.0).map(|tied| {
        called += tied.len();
        found += positives_in(tied);
        CurvePoint {
            threshold: tied[0].0,
            precision: found as f64 / called as f64,
            recall: found as f64 / positives as f64,
        }
    });
    Ok(curve.collect())
}

/// The area under the [`precision_recall_curve`], in steps: `Σ (Rₙ − Rₙ₋₁) Pₙ`. It is `None` with
/// no positive case, and the share of positive cases if all scores are equal.
///
/// ```
/// let malicious = [true, false, true, false];
/// let suspicion = [0.9, 0.6, 0.6, 0.1];
/// let score = metrics::average_precision(&malicious, &suspicion, true)?;
/// assert_eq!(score, Some(0.5 * 1.0 + 0.5 * (2.0 / 3.0)));
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// # Errors
/// If the lists differ in length, or a score is NaN.
pub fn average_precision<T: PartialEq>(
    truth: &[T],
    scores: &[f64],
    positive: T,
) -> Result<Option<f64>, Error> {
    let mut recall = 0.0;
    let strips = precision_recall_curve(truth, scores, positive)?
        .into_iter()
        .map(|point| {
            (point.recall - std::mem::replace(&mut recall, point.recall)) * point.precision
        });
    Ok(strips.reduce(|area, strip| area + strip))
}
