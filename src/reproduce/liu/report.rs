//! The tables.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::methods::contenders;
use super::score::Score;
use super::{CASES, Case, NOISE};
use crate::plot::{Chart, Figure, PlotError, Series};
use crate::reproduce::spread::Spread;
use crate::reproduce::table::table;

/// Lets a mean that equals the paper's figure reach it, whichever way it was rounded.
const ROUNDING: f64 = 1e-9;

/// The results of a [`LiuExperiment`](crate::LiuExperiment). It displays as a Markdown page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LiuReport {
    /// The number of runs behind each row.
    pub runs: usize,
    /// The first run's seed.
    pub seed: u64,
    /// One row for each experiment, noise and method.
    pub rows: Vec<LiuRow>,
    /// The eight panels of the paper's Figure 3, and the sweep of μ. They are left out when it is
    /// serialised.
    #[serde(skip)]
    pub figures: Vec<Figure>,
}

/// One method's scores on one experiment at one noise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LiuRow {
    /// `fixed` or `switching`.
    pub experiment: String,
    /// The sensor noise μ.
    pub noise: f64,
    /// The method's name.
    pub method: String,
    /// EAA, averaged over the time of a run.
    pub eaa: Spread,
    /// Edge F1, averaged over the time of a run.
    pub f1: Spread,
    /// EAA averaged over the slices found, as in the paper, each against the graph at its middle.
    pub slice_eaa: Spread,
    /// The share of runs whose `slice_eaa` reaches the paper's: 0.95 if fixed, 0.90 if switching.
    pub reaching_paper: f64,
    /// The mean number of slices.
    pub slices: f64,
    /// The share of runs with as many slices as graphs.
    pub right_count: f64,
}

impl LiuRow {
    pub(super) fn new(case: &Case, noise: f64, method: &str, scores: &[Score]) -> Self {
        let spread = |value: &dyn Fn(&Score) -> f64| Spread::of(scores.iter().map(value));
        Self {
            experiment: case.name.to_owned(),
            noise,
            method: method.to_owned(),
            eaa: spread(&|score| score.eaa),
            f1: spread(&|score| score.f1),
            slice_eaa: spread(&|score| score.slice_eaa),
            reaching_paper: spread(&|score| f64::from(score.slice_eaa + ROUNDING >= case.claimed))
                .mean,
            slices: spread(&|score| score.slices as f64).mean,
            right_count: spread(&|score| f64::from(score.slices == case.switches.len() + 1)).mean,
        }
    }

    fn cells(&self) -> Vec<String> {
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        vec![
            self.noise.to_string(),
            self.method.clone(),
            self.eaa.to_string(),
            self.f1.to_string(),
            self.slice_eaa.to_string(),
            percent(self.reaching_paper),
            format!("{:.2}", self.slices),
            percent(self.right_count),
        ]
    }
}

impl fmt::Display for LiuReport {
    fn fmt(&self, page: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { runs, seed, .. } = self;
        writeln!(page, "# Liu et al., reproduced\n")?;
        writeln!(
            page,
            "From `swarmscope reproduce liu --runs {runs} --seed {seed}`. The paper's μ is {NOISE}.\n"
        )?;
        writeln!(
            page,
            "Scores are the mean ± the standard deviation among runs. EAA and F1 are averaged over time. The paper averages over the slices found, so the share of runs that reach its figure does too."
        )?;
        for case in &CASES {
            let (claimed, graphs) = (100.0 * case.claimed, case.switches.len() + 1);
            writeln!(page, "\n## The {} graph\n", case.name)?;
            let header = format!(
                "μ | method | EAA | edge F1 | EAA of slices | reach {claimed:.0}% | slices | exactly {graphs}"
            );
            let rows = self.rows.iter().filter(|row| row.experiment == case.name);
            table(page, &header, rows.map(LiuRow::cells))?;
        }
        Ok(())
    }
}

/// Mean EAA and F1 against μ, for both experiments.
pub(super) fn sweep_figure(rows: &[LiuRow]) -> Result<Figure, PlotError> {
    let chart = |case: &Case, label: &str, score: fn(&LiuRow) -> Spread| {
        let chart = Chart::new(&format!("The {} graph", case.name), "sensor noise μ", label);
        contenders(case).fold(chart.rules([NOISE]), |chart, contender| {
            let own = rows
                .iter()
                .filter(|row| row.experiment == case.name && row.method == contender.name);
            chart.with(Series::line(
                contender.name,
                own.map(|row| (row.noise, score(row).mean)),
            ))
        })
    };
    let charts = CASES.iter().flat_map(|case| {
        [
            chart(case, "mean EAA", |row| row.eaa),
            chart(case, "mean edge F1", |row| row.f1),
        ]
    });
    Figure::new("noise-sweep", &charts.collect::<Vec<_>>(), 2)
}
