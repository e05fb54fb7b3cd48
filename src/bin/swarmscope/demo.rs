//! `swarmscope demo`

use std::process::ExitCode;

use swarmscope::Scenario;

use crate::answer::AnswerOptions;
use crate::failure::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// The same seed gives the same run
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    answer: AnswerOptions,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        self.answer.check(&[])?;
        let run = Scenario::DEMO.simulate(self.seed)?;
        let analysis = swarmscope::analyze(&run.trajectory)?;
        let truth = format!(
            "\nThis was a simulation: {}.\nThe analysis saw only noisy positions.\n\n{}",
            Scenario::DEMO.about(),
            run.scorecard(&analysis)
        );
        (self.answer).give(
            &analysis,
            &run.trajectory,
            "Demo: ten simulated robots",
            &truth,
        )?;
        Ok(ExitCode::SUCCESS)
    }
}
