//! `swarmscope watch`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;

use swarmscope::{Event, Monitor, Notice};

use crate::failure::Outcome;
use crate::input::{ReadOptions, refusal, shown};
use crate::output::{tell, written};

#[derive(clap::Args)]
#[command(mut_arg("topic", |it| it.hide(true)), mut_arg("frame", |it| it.hide(true)))]
pub struct Arguments {
    /// An agent known to lead, which is never suspected; repeat it for several
    #[arg(long, value_name = "NAME")]
    leader: Vec<String>,
    #[command(flatten)]
    reading: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let monitor = self.leader.iter().fold(Monitor::default(), Monitor::leader);
        let mut printing = Ok(());
        let notify = |notice| {
            match notice {
                Notice::Event(event) => printing = print_line(&event),
                Notice::BadLine(error) => tell(format_args!("skipped {error}")),
                Notice::Obstacle(error) => tell(format_args!("waiting: {error}")),
                Notice::AbsentLeader(name) => tell(format_args!(
                    "the leader {name:?} is not in sight: until it is, following nobody is no offence"
                )),
            }
            match printing {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        };
        let reader = self.reading.reader();
        let watching = reader.watch(io::stdin().lock(), monitor, notify);
        watching.map_err(|mut error| {
            error.file = Some(shown(Path::new("-")).to_owned());
            refusal(error)
        })?;
        written(printing)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn print_line(event: &Event) -> io::Result<()> {
    let mut output = io::stdout().lock();
    writeln!(output, "{}", serde_json::to_string(event)?)?;
    output.flush()
}
