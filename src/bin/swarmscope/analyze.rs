//! `swarmscope analyze`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use swarmscope::{Analysis, AnalysisError, Analyzer};

use crate::failure::{Failure, Outcome};
use crate::input::{ReadOptions, load_model, shown};
use crate::method::MethodOptions;
use crate::output::{json, print, tell};

#[derive(clap::Args)]
pub struct Arguments {
    /// The recording, one file for each agent, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    /// An agent known to lead, which is never suspected; repeat it for several
    #[arg(long, value_name = "NAME")]
    leader: Vec<String>,
    /// A classifier from `swarmscope train`, to add its own probability for each agent
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    method: MethodOptions,
    #[command(flatten)]
    reading: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let analyzer = self
            .leader
            .iter()
            .fold(Analyzer::default(), Analyzer::leader)
            .method(self.method.method()?);
        let model = self.model.as_deref().map(load_model).transpose()?;
        let analyzer = model.into_iter().fold(analyzer, Analyzer::model);
        let recording = self.reading.read(&self.files)?;
        tell(&recording.account);
        let analysis = analyzer
            .analyze_recording(&recording)
            .map_err(|error| match error {
                AnalysisError::Inference(topo_infer::Error::Setting { .. }) => {
                    Failure::usage(error)
                }
                _ if self.files.len() > 1 => Failure::unusable(error),
                _ => Failure::in_file(shown(&self.files[0]), error),
            })?;
        if let Some(steps @ 1..) = analysis.input.rows_left_out {
            tell(format_args!(
                "Steps left out for a missing reading: {steps}."
            ));
        }
        if analysis.slices.as_ref().is_some_and(Vec::is_empty) {
            tell("No slice lasts for a whole window: raise --beta or shorten --window.");
        }
        print(|output| {
            if self.json {
                json(&analysis, output)
            } else {
                list_edges(&analysis, output)
            }
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

fn list_edges(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    for segment in &analysis.segments {
        writeln!(
            output,
            "From {:.2} s to {:.2} s:",
            segment.start, segment.end
        )?;
        for edge in &segment.edges {
            writeln!(
                output,
                "  {} follows {}",
                edge.follower.escape_debug(),
                edge.follows.escape_debug()
            )?;
        }
    }
    for agent in &analysis.agents {
        if let Some(probability) = agent.model_probability {
            let name = agent.name.escape_debug();
            writeln!(
                output,
                "By the model, {name} is malicious with probability {probability:.3}"
            )?;
        }
    }
    Ok(())
}
