//! `swarmscope analyze`

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use swarmscope::{AnalysisError, Analyzer, Expected};

use crate::answer::AnswerOptions;
use crate::failure::{Failure, Outcome};
use crate::input::{ReadOptions, load_model, shown};
use crate::method::MethodOptions;
use crate::output::tell;
use crate::progress;

/// The exit status when the answer contradicts `--expect`.
const CONTRADICTED: u8 = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// The recording, one file for each agent, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// An agent known to lead, which is never suspected; repeat it for several
    #[arg(long, value_name = "NAME")]
    leader: Vec<String>,
    /// The links as configured: a truth file, or a CSV with the header follower,follows and perhaps
    /// weight. A contradiction gives exit status 3
    #[arg(long, value_name = "LINKS")]
    expect: Option<PathBuf>,
    /// A classifier from `swarmscope train`, to add its own probability for each agent
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    answer: AnswerOptions,
    #[command(flatten)]
    method: MethodOptions,
    #[command(flatten)]
    reading: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let inputs = self.files.iter().chain(&self.expect).chain(&self.model);
        (self.answer).check(&Vec::from_iter(inputs.map(PathBuf::as_path)))?;
        let analyzer = self.analyzer()?;

        let working = progress::working("Reading");
        let recording = self.reading.read(&self.files)?;
        let (samples, agents, _) = recording.trajectory.positions().dim();
        working.rename(format!("Analysing {agents} agents over {samples} samples"));
        let analysis = analyzer.analyze_recording(&recording);
        drop(working);
        let analysis = analysis.map_err(|error| {
            tell(&recording.account);
            self.blame(error)
        })?;

        (self.answer).give(&analysis, &recording.trajectory, &self.title(), "")?;
        Ok(match analysis.expect {
            Some(comparison) if comparison.contradicted => ExitCode::from(CONTRADICTED),
            _ => ExitCode::SUCCESS,
        })
    }

    fn analyzer(&self) -> Result<Analyzer, Failure> {
        let analyzer = (self.leader.iter()).fold(self.method.analyzer()?, Analyzer::leader);
        let model = self.model.as_deref().map(load_model).transpose()?;
        let analyzer = model.into_iter().fold(analyzer, Analyzer::model);
        let links = self.expect.as_deref().map(load_links).transpose()?;
        Ok(links.into_iter().fold(analyzer, Analyzer::expect))
    }

    fn blame(&self, error: AnalysisError) -> Failure {
        match (&error, &self.expect, &self.files[..]) {
            (AnalysisError::Inference(topo_infer::Error::Setting { .. }), ..) => {
                Failure::usage(error)
            }
            (AnalysisError::Expect(_), Some(links), _) => Failure::in_file(links, error),
            (_, _, [file]) => Failure::in_file(shown(file), error),
            _ => Failure::unusable(error),
        }
    }

    /// Without the folders, since a report is made to be sent on.
    fn title(&self) -> String {
        let first = shown(&self.files[0]).file_name().unwrap_or_default();
        match self.files.len() - 1 {
            0 => first.display().to_string(),
            others => format!("{} and {others} more", first.display()),
        }
    }
}

fn load_links(path: &Path) -> Result<Expected, Failure> {
    let file = File::open(path).map_err(|cause| Failure::in_file(path, cause))?;
    Expected::read(file).map_err(|cause| Failure::in_file(path, cause))
}
