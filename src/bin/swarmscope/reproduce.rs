//! `swarmscope reproduce`

use std::fmt::Display;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::ProgressBar;
use swarmscope::{Figure, LiuExperiment};

use crate::failure::{Failure, Outcome};
use crate::output::{json, print, save, tell};

#[derive(clap::Subcommand)]
pub enum Paper {
    /// Liu et al.: l2-LS and DWLS on a fixed and a switching graph
    Liu(LiuArguments),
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

impl Paper {
    pub fn run(self) -> Outcome {
        match self {
            Self::Liu(arguments) => arguments.run(),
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
