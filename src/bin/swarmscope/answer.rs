//! The forms in which `analyze` and `demo` give their answer.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use swarmscope::{Analysis, Report, Trajectory};

use crate::failure::Failure;
use crate::output::{check_target, json, print, resolved, save, tell};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct AnswerOptions {
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    /// Write a report with a replay, as one HTML file that works offline; - prints it
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Write the graph for Graphviz; - prints it
    #[arg(long, value_name = "OUT.dot")]
    dot: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Format {
    Html,
    Dot,
}

impl AnswerOptions {
    fn documents(&self) -> impl Iterator<Item = (Format, &Path)> {
        [(Format::Html, &self.report), (Format::Dot, &self.dot)]
            .into_iter()
            .filter_map(|(format, path)| Some((format, path.as_deref()?)))
    }

    fn printed_documents(&self) -> usize {
        self.documents().filter(|it| is_printed(it.1)).count()
    }

    /// Refuses, before the long work, outputs that would destroy something or cannot be written.
    pub fn check(&self, inputs: &[&Path]) -> Result<(), Failure> {
        if self.printed_documents() + usize::from(self.json) > 1 {
            return Err(Failure::usage(
                "only one of --json, --report - and --dot - can go to standard output",
            ));
        }
        if let (Some(report), Some(dot)) = (&self.report, &self.dot)
            && resolved(report) == resolved(dot)
        {
            return Err(Failure::usage("--report and --dot need different files"));
        }
        for (format, path) in self.documents().filter(|it| !is_printed(it.1)) {
            check_target(path, inputs)?;
            if !format.may_replace(path) {
                return Err(Failure::usage(format_args!(
                    "{} holds something else: give a new name, or one that ends in .{}",
                    path.display(),
                    format.extensions()[0],
                )));
            }
        }
        Ok(())
    }

    /// Prints the answer, and writes the files that [`check`](Self::check) has passed. The
    /// `epilogue` follows the summary.
    pub fn give(
        &self,
        analysis: &Analysis,
        trajectory: &Trajectory,
        title: &str,
        epilogue: &str,
    ) -> Result<(), Failure> {
        if !self.json && self.printed_documents() == 0 {
            let summary = match AutoStream::choice(&io::stdout()) {
                ColorChoice::Never => analysis.summary(),
                _ => analysis.summary().coloured(),
            };
            print(|output| write!(output, "{summary}{epilogue}"))?;
        } else {
            analysis.input.account.iter().for_each(tell);
        }
        if self.json {
            print(|output| json(analysis, output))?;
        }
        for (format, path) in self.documents() {
            let text = match format {
                Format::Html => Report::new(analysis, trajectory)?.title(title).html(),
                Format::Dot => analysis.dot(),
            };
            let write = |output: &mut dyn Write| output.write_all(text.as_bytes());
            if is_printed(path) {
                print(write)?;
            } else {
                save(path, &[], write)?;
                tell(format_args!("Wrote {}.", path.display()));
            }
        }
        Ok(())
    }
}

fn is_printed(path: &Path) -> bool {
    path == Path::new("-")
}

impl Format {
    fn extensions(self) -> [&'static str; 2] {
        match self {
            Self::Html => ["html", "htm"],
            Self::Dot => ["dot", "gv"],
        }
    }

    /// `--report *.csv` would take the first recording for its output. So a file is replaced only
    /// if it is empty, or its name or its beginning shows it to be of this format.
    fn may_replace(self, path: &Path) -> bool {
        let opening: &[u8] = match self {
            Self::Html => b"<!doctype html",
            Self::Dot => b"digraph",
        };
        let extension = path.extension().unwrap_or_default();
        let mut extensions = self.extensions().into_iter();
        if !path.is_file() || extensions.any(|it| extension.eq_ignore_ascii_case(it)) {
            return true;
        }
        let mut start = Vec::new();
        File::open(path)
            .and_then(|file| file.take(opening.len() as u64).read_to_end(&mut start))
            .is_ok_and(|length| length == 0 || start == opening)
    }
}
