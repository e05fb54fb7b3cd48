//! `swarmscope reproduce`

use std::fmt::Display;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::ProgressBar;
use swarmscope::{ChongExperiment, Figure, LiuExperiment};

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
    /// The number of runs behind each row
    #[arg(long, value_name = "N", default_value_t = LiuExperiment::RUNS)]
    runs: NonZeroUsize,
    /// The first run's seed, which is the run in the figures
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the rows as JSON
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
        let experiment = LiuExperiment::default().runs(self.runs).seed(self.seed);
        let bar = ProgressBar::new(experiment.total_runs() as u64);
        let report = experiment.run(|| bar.inc(1))?;
        bar.finish_and_clear();
        save_results(&self.out, &report, &report.figures)?;
        print(|output| {
            if self.json {
                json(&report.rows, output)
            } else {
                write!(output, "{report}")
            }
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl ChongArguments {
    fn run(self) -> Outcome {
        make_folder(&self.out)?;
        let full = ChongExperiment::default().seed(self.seed);
        let experiment = if self.quick { full.quick() } else { full };
        let bar = progress::bar("Simulating");
        let report = experiment.run(|name, step| {
            bar.set_message(name);
            progress::show(&bar, step);
        })?;
        bar.finish_and_clear();
        save_results(&self.out, &report, &report.figures)?;
        print(|output| match self.json {
            true => json(&report, output),
            false => write!(output, "{report}"),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Called first, so that a wrong folder is refused before the long work.
fn make_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder)
        .map_err(|error| Failure::in_file(folder, format_args!("cannot be made a folder: {error}")))
}

fn save_results(folder: &Path, tables: &impl Display, figures: &[Figure]) -> Result<(), Failure> {
    save(&folder.join("results.md"), &[], |file| {
        write!(file, "{tables}")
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
    Ok(())
}
