//! The tables.

use std::fmt;

use malicious_detect::Epoch;
use metrics::Confusion;
use serde::{Deserialize, Serialize};

use crate::plot::Figure;
use crate::reproduce::table::table;

/// The balanced accuracy of the paper's best network, to two places.
const MILESTONE: f64 = 0.93;

/// The results of a [`ChongExperiment`](crate::ChongExperiment). It displays as a Markdown page.
///
/// As in the paper, the *good* agent is the positive class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChongReport {
    /// The seed of the set and of the training.
    pub seed: u64,
    /// The runs in the training, validation and test splits.
    pub splits: [usize; 3],
    /// The paper's eleven rows in its order, then the CNN-LSTM's and ours.
    pub rows: Vec<ChongRow>,
    /// Scores on teams and lengths that were not trained on.
    pub transfers: Vec<ChongTransfer>,
    /// The paper's plots. They are left out when it is serialised.
    #[serde(skip)]
    pub figures: Vec<Figure>,
}

/// One classifier's training, and its scores on the test split.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChongRow {
    /// The network and its features.
    pub name: String,
    /// Its decisions.
    pub confusion: Confusion,
    /// The average precision of its probabilities.
    pub average_precision: Option<f64>,
    /// What the paper gives for [`columns`](Self::columns), if it has this row.
    pub paper: Option<[f64; 6]>,
    /// The epoch that was kept, counted from 1.
    pub epoch: usize,
    /// The CPU seconds used by the end of each epoch, features and validation included.
    pub seconds: Vec<f64>,
    /// How each epoch went.
    pub history: Vec<Epoch>,
}

/// A classifier's score on runs of another shape than it was trained on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChongTransfer {
    /// The name of its row.
    pub name: String,
    /// The size of the team.
    pub agents: usize,
    /// The length of a run.
    pub samples: usize,
    /// The number of runs.
    pub runs: usize,
    /// Those that it refused, as too unlike its training set.
    pub refused: usize,
    /// Its decisions on the others.
    pub confusion: Confusion,
}

impl ChongRow {
    /// The paper's six columns: precision, recall, specificity, balanced accuracy, accuracy, and
    /// the average precision of the hard decisions.
    pub fn columns(&self) -> [Option<f64>; 6] {
        [
            Confusion::precision,
            Confusion::recall,
            Confusion::specificity,
            Confusion::balanced_accuracy,
            Confusion::accuracy,
            Confusion::hard_average_precision,
        ]
        .map(|score| score(self.confusion))
    }

    fn seconds_to(&self, accuracy: f64) -> Option<f64> {
        let mut epochs = self.history.iter().zip(&self.seconds);
        let first = epochs.find(|(epoch, _)| epoch.validation_balanced_accuracy >= Some(accuracy));
        first.map(|(_, &seconds)| seconds)
    }
}

fn shown(value: Option<f64>, places: usize) -> String {
    value.map_or("–".to_owned(), |value| format!("{value:.places$}"))
}

impl fmt::Display for ChongReport {
    fn fmt(&self, page: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (seed, [training, validation, test]) = (self.seed, self.splits);
        writeln!(page, "# Chong, reproduced\n")?;
        writeln!(
            page,
            "From `swarmscope reproduce chong`, with seed {seed}: trained on {training} runs, the epoch chosen on {validation}, and scored on {test} others.\n"
        )?;
        writeln!(page, "## Scores\n")?;
        writeln!(
            page,
            "The paper's figures are in brackets, and the good agent is the positive class. The paper's average precision (AP) is that of hard decisions; the last column is that of the probabilities.\n"
        )?;
        let scores = self.rows.iter().map(|row| {
            let cells = row
                .columns()
                .into_iter()
                .enumerate()
                .map(|(column, value)| match row.paper {
                    Some(paper) => format!("{} ({:.3})", shown(value, 3), paper[column]),
                    None => shown(value, 4),
                });
            let ends = (row.name.clone(), shown(row.average_precision, 4));
            [ends.0].into_iter().chain(cells).chain([ends.1]).collect()
        });
        table(
            page,
            "network, features | precision | recall | specificity | balanced accuracy | accuracy | AP, decisions | AP, probabilities",
            scores,
        )?;

        writeln!(page, "\n## Training time\n")?;
        writeln!(
            page,
            "Seconds of process CPU time, summed over threads, with features and validation included. The last column is the time to the first epoch with a balanced accuracy of {MILESTONE} on the validation split.\n"
        )?;
        let times = self.rows.iter().map(|row| {
            vec![
                row.name.clone(),
                format!("{} of {}", row.epoch, row.seconds.len()),
                shown(row.seconds.last().copied(), 2),
                shown(row.seconds.get(row.epoch.wrapping_sub(1)).copied(), 2),
                shown(row.seconds_to(MILESTONE), 2),
            ]
        });
        table(
            page,
            &format!(
                "network, features | epoch kept | all epochs | to that epoch | to {MILESTONE}"
            ),
            times,
        )?;

        writeln!(page, "\n## Teams and lengths never trained on\n")?;
        writeln!(
            page,
            "Up to half of each team is malicious. The paper's networks take none of these.\n"
        )?;
        let transfers = self.transfers.iter().map(|row| {
            let sizes =
                [row.agents, row.samples, row.runs, row.refused].map(|size| size.to_string());
            let accuracy = shown(row.confusion.balanced_accuracy(), 4);
            [row.name.clone()]
                .into_iter()
                .chain(sizes)
                .chain([accuracy])
                .collect()
        });
        table(
            page,
            "classifier | agents | samples | runs | refused | balanced accuracy",
            transfers,
        )
    }
}
