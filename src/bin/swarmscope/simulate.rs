//! `swarmscope simulate`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use swarmscope::{Scenario, write_table};

use crate::effects::Effects;
use crate::failure::{Failure, Outcome};
use crate::output::{json, print, save, tell};
use crate::progress;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to simulate
    #[arg(value_parser = scenarios())]
    scenario: Scenario,
    /// The recording, by default SCENARIO.csv; its truth goes beside it as NAME.truth.json. With -,
    /// the recording alone goes to standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The same seed gives the same run
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The size of the team, in place of the scenario's own
    #[arg(long, value_name = "N")]
    agents: Option<usize>,
    /// The number of control steps [default: 400]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// The deviation of the sensor noise, in metres [default: 0.05]
    #[arg(long, value_name = "MU", allow_negative_numbers = true)]
    noise: Option<f64>,
    /// The strength of an attack: its speed, acceleration, deviation or loss of gain
    #[arg(long, allow_negative_numbers = true)]
    strength: Option<f64>,
    /// The step at which an attack begins [default: half-way]
    #[arg(long, value_name = "STEP")]
    onset: Option<usize>,
    #[command(flatten)]
    effects: Effects,
}

fn scenarios() -> impl TypedValueParser<Value = Scenario> {
    let described =
        |scenario: &Scenario| PossibleValue::new(scenario.name()).help(scenario.about());
    PossibleValuesParser::new(Scenario::all().iter().map(described))
        .try_map(|name| Scenario::named(&name).ok_or("no such scenario"))
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let scenario = self.scenario;
        let scenario = self.agents.into_iter().fold(scenario, Scenario::agents);
        let scenario = self.steps.into_iter().fold(scenario, Scenario::steps);
        let scenario = self.noise.into_iter().fold(scenario, Scenario::noise);
        let scenario = self.strength.into_iter().fold(scenario, Scenario::strength);
        let scenario = self.onset.into_iter().fold(scenario, Scenario::onset);
        let working = progress::working("Simulating");
        let run = scenario.simulate_with(self.seed, |team| self.effects.apply(team));
        let run = run.map_err(Failure::usage)?;
        drop(working);

        let recording = self
            .out
            .unwrap_or_else(|| format!("{}.csv", scenario.name()).into());
        if recording.as_os_str() == "-" {
            print(|output| write_table(&run.trajectory, output))?;
        } else {
            save(&recording, &[], |file| write_table(&run.trajectory, file))?;
            // A pipe has no place beside it.
            if recording.is_file() {
                let truth = recording.with_extension("truth.json");
                save(&truth, &[&recording], |file| json(&run.truth, file))?;
                tell(format_args!(
                    "Wrote {} and {}.",
                    recording.display(),
                    truth.display()
                ));
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
