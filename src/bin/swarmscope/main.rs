//! The command line: one module to a command, each a thin layer over the library.

mod analyze;
mod answer;
mod demo;
mod effects;
mod failure;
mod input;
mod method;
mod output;
mod progress;
mod reproduce;
mod simulate;
mod train;
mod watch;

use std::process::ExitCode;

use clap::Parser;

/// Who follows whom in a group of robots or vehicles, from observed positions alone.
#[derive(Parser)]
#[command(name = "swarmscope", version)]
enum Command {
    /// Simulate a team with a switch and a traitor, and show the truth beside the answer
    Demo(demo::Arguments),
    /// Say who follows whom in a recording
    Analyze(analyze::Arguments),
    /// Follow a table on standard input, and print an event for each finding
    Watch(watch::Arguments),
    /// Write a seeded recording, and its truth beside it
    Simulate(simulate::Arguments),
    /// Repeat a paper's experiments, and write its tables and figures
    #[command(subcommand)]
    Reproduce(reproduce::Paper),
    /// Train a classifier of malicious agents, for `analyze --model`
    Train(train::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Demo(arguments) => arguments.run(),
        Command::Analyze(arguments) => arguments.run(),
        Command::Watch(arguments) => arguments.run(),
        Command::Simulate(arguments) => arguments.run(),
        Command::Reproduce(paper) => paper.run(),
        Command::Train(arguments) => arguments.run(),
    };
    outcome.unwrap_or_else(failure::Failure::report)
}
