//! Whole commands, with the start of the process and its files.

use std::path::Path;
use std::process::Command;

use criterion::{Criterion, SamplingMode};

fn swarmscope(folder: &Path, line: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_swarmscope"));
    let output = command
        .args(line.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{line}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (agents, steps) in [(5, 400), (50, 2000)] {
        let folder = tempfile::tempdir().unwrap();
        let simulate = format!("simulate swarm --agents {agents} --steps {steps} -o run.csv");
        swarmscope(folder.path(), &simulate);
        let mut group = criterion.benchmark_group(format!("command/{agents}x{steps}"));
        group.sampling_mode(SamplingMode::Flat);
        for (name, line) in [
            ("simulate", &*simulate),
            ("analyze", "analyze run.csv"),
            ("analyze-json", "analyze run.csv --json"),
            ("analyze-report", "analyze run.csv --report run.html"),
            ("analyze-l2ls", "analyze run.csv --method l2ls"),
        ] {
            group.bench_function(name, |bencher| {
                bencher.iter(|| swarmscope(folder.path(), line))
            });
        }
    }
    criterion.final_summary();
}
