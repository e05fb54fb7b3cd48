use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};

use crate::error::{Error, same_count};

/// The confusion matrix of a two-way decision. Add matrices to pool runs.
///
/// Each ratio is `None` when it has nothing to count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Confusion {
    /// Positive cases called positive.
    pub true_positives: usize,
    /// Negative cases called positive.
    pub false_positives: usize,
    /// Positive cases called negative.
    pub false_negatives: usize,
    /// Negative cases called negative.
    pub true_negatives: usize,
}

impl Confusion {
    /// Counts predictions against the truth. Every label other than `positive` is negative.
    ///
    /// # Errors
    /// If the two lists differ in length.
    pub fn new<T: PartialEq>(truth: &[T], predicted: &[T], positive: T) -> Result<Self, Error> {
        same_count("predictions", predicted.len(), truth.len())?;
        let cases = truth.iter().zip(predicted);
        Ok(Self::count(cases.map(|(truth, predicted)| {
            (*truth == positive, *predicted == positive)
        })))
    }

    /// Counts pairs of (is positive, is called positive).
    pub(crate) fn count(cases: impl Iterator<Item = (bool, bool)>) -> Self {
        let mut counts = Self::default();
        for case in cases {
            *match case {
                (true, true) => &mut counts.true_positives,
                (false, true) => &mut counts.false_positives,
                (true, false) => &mut counts.false_negatives,
                (false, false) => &mut counts.true_negatives,
            } += 1;
        }
        counts
    }

    /// The same decisions, with the other class as the positive one.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self {
            true_positives: self.true_negatives,
            false_positives: self.false_negatives,
            false_negatives: self.false_positives,
            true_negatives: self.true_positives,
        }
    }

    /// The share of the cases called positive that are: `TP / (TP + FP)`.
    pub fn precision(self) -> Option<f64> {
        let [tp, fp, _, _] = self.cells();
        share(tp, fp)
    }

    /// The share of the positive cases that are found: `TP / (TP + FN)`.
    pub fn recall(self) -> Option<f64> {
        let [tp, _, missed, _] = self.cells();
        share(tp, missed)
    }

    /// The share of the negative cases that are cleared: `TN / (TN + FP)`.
    pub fn specificity(self) -> Option<f64> {
        self.swapped().recall()
    }

    /// The harmonic mean of precision and recall: `2 TP / (2 TP + FP + FN)`.
    pub fn f1(self) -> Option<f64> {
        let [tp, fp, missed, _] = self.cells();
        share(2.0 * tp, fp + missed)
    }

    /// The share of all cases that are called rightly.
    pub fn accuracy(self) -> Option<f64> {
        let [tp, fp, missed, tn] = self.cells();
        share(tp + tn, fp + missed)
    }

    /// The mean of recall and specificity or, if the truth has one class only, that class's rate.
    pub fn balanced_accuracy(self) -> Option<f64> {
        let rates = self.recall().into_iter().chain(self.specificity());
        rates.reduce(f64::midpoint)
    }

    /// Average precision with the hard decisions as scores: `P R + prevalence × (1 − R)`.
    ///
    /// Chong's table agrees with this figure. It differs from the
    /// [`average_precision`](crate::average_precision) of the scores behind the decisions, so
    /// compare like with like.
    pub fn hard_average_precision(self) -> Option<f64> {
        let [tp, fp, missed, tn] = self.cells();
        let (recall, prevalence) = (self.recall()?, share(tp + missed, fp + tn)?);
        Some(self.precision().unwrap_or(0.0) * recall + prevalence * (1.0 - recall))
    }

    fn cells(self) -> [f64; 4] {
        [
            self.true_positives,
            self.false_positives,
            self.false_negatives,
            self.true_negatives,
        ]
        .map(|count| count as f64)
    }
}

fn share(part: f64, rest: f64) -> Option<f64> {
    (part + rest > 0.0).then(|| part / (part + rest))
}

impl Add for Confusion {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            true_positives: self.true_positives + other.true_positives,
            false_positives: self.false_positives + other.false_positives,
            false_negatives: self.false_negatives + other.false_negatives,
            true_negatives: self.true_negatives + other.true_negatives,
        }
    }
}

impl Sum for Confusion {
    fn sum<I: Iterator<Item = Self>>(matrices: I) -> Self {
        matrices.fold(Self::default(), Add::add)
    }
}
