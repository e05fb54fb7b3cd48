//! `swarmscope reproduce`

use std::fmt::Display;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;
use swarmscope::{ChongExperiment, Figure, LiuExperiment, Stage};

use crate::failure::{Failure, Outcome};
use crate::output::{json, print, save, tell};
use crate::progress;

#[derive(clap::Subcommand)]
pub enum Paper {
    /// Liu et al.: l2-LS and DWLS on a fixed and a switching graph
    Liu(LiuArguments),
    /// Chong: eleven networks that spot malicious agents, with our classifiers beside them
    Chong(ChongArguments),
}

#[derive(clap::Args)]
pub struct LiuArguments {
    /// The folder for the tables and figures
    #[arg(long, short, value_name = "FOLDER", default_value = "liu")]
    out: PathBuf,
    /// The number of runs behind each row [default: 200]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// The first run's seed, which is the run in the figures
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct ChongArguments {
    /// The folder for the tables and figures
    #[arg(long, short, value_name = "FOLDER", default_value = "chong")]
    out: PathBuf,
    /// Use 240 runs in place of 6000, and 10 epochs: seconds in place of minutes
    #[arg(long)]
    quick: bool,
    /// Passes over the training set, for every network [default: enough for its size]
    #[arg(long, value_name = "N")]
    epochs: Option<NonZeroUsize>,
    /// The seed of the data set and of the training
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Paper {
    pub fn run(self) -> Outcome {
        match self {
            Self::Liu(arguments) => arguments.run(),
            Self::Chong(arguments) => arguments.run(),
        }
    }
}

impl LiuArguments {
    fn run(self) -> Outcome {
        make_folder(&self.out)?;
        let usual = LiuExperiment::default().seed(self.seed);
        let experiment = self.runs.map_or(usual, |runs| usual.runs(runs.get()));
        let report = experiment.run_with_progress(show_stages())?;
        deliver(&report, &report.figures, &self.out, self.json)
    }
}

impl ChongArguments {
    fn run(self) -> Outcome {
        make_folder(&self.out)?;
        let full = ChongExperiment::default().seed(self.seed);
        let sized = if self.quick { full.quick() } else { full };
        let experiment = self.epochs.map_or(sized, |count| sized.epochs(count.get()));
        let report = experiment.run_with_progress(show_stages())?;
        deliver(&report, &report.figures, &self.out, self.json)
    }
}

/// Called first, so that a wrong folder is refused before the long work.
fn make_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder)
        .map_err(|error| Failure::in_file(folder, format_args!("cannot be made a folder: {error}")))
}

fn show_stages() -> impl FnMut(Stage) + Send {
    let bar = progress::bar("Simulating");
    move |stage| {
        bar.set_message(stage.name);
        progress::show(&bar, stage.done, stage.total);
    }
}

fn deliver(
    report: &(impl Display + Serialize),
    figures: &[Figure],
    folder: &Path,
    as_json: bool,
) -> Outcome {
    save(&folder.join("results.md"), &[], |file| {
        write!(file, "{report}")
    })?;
    for Figure { name, svg } in figures {
        save(&folder.join(format!("{name}.svg")), &[], |file| {
            file.write_all(svg.as_bytes())
        })?;
    }
    tell(format_args!(
        "Wrote results.md and {} figures to {}.",
        figures.len(),
        folder.display()
    ));
    print(|output| match as_json {
        true => json(report, output),
        false => write!(output, "{report}"),
    })?;
    Ok(ExitCode::SUCCESS)
}
