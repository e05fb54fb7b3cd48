//! The monitor's time per frame, beside a batch analysis of 1,000 such frames.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use formation_sim::{Attack, Change, Formation, Trajectory};
use swarmscope::{Analyzer, Monitor};

const AGENTS: usize = 50;
/// Enough for the window to fill and slide several times.
const FRAMES: usize = 3000;

fn recording(formation: &Formation) -> Trajectory {
    let run = formation.simulate(FRAMES - 1, 0).unwrap();
    run.observed().clone()
}

fn watch(seen: &Trajectory) {
    let mut monitor = Monitor::default().leader("r0");
    for (sample, frame) in seen.positions().outer_iter().enumerate() {
        let positions = frame.as_slice().unwrap().chunks(seen.axes());
        let readings: Vec<_> = seen.names().iter().zip(positions).collect();
        black_box(monitor.push(seen.time(sample), &readings).unwrap());
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let steady = Formation::ring(AGENTS, 3.0).process_noise(0.05).noise(0.05);
    let eventful = steady.clone().switch(500, Change::Redraw);
    let eventful = eventful.attack(7, 800, Attack::Drift { speed: 1.0 });
    for (name, formation) in [("steady", steady), ("eventful", eventful)] {
        let seen = recording(&formation);
        let (first, analyzer) = (seen.slice(..1000).unwrap(), Analyzer::default());
        let analyzer = analyzer.leader("r0");
        let mut group = criterion.benchmark_group(name);
        group.bench_function(format!("analyze/{AGENTS}x1000"), |bencher| {
            bencher.iter(|| analyzer.analyze(&first).unwrap());
        });
        group.throughput(Throughput::Elements(FRAMES as u64));
        group.bench_function(format!("watch/{AGENTS}x{FRAMES}"), |bencher| {
            bencher.iter(|| watch(&seen));
        });
        group.finish();
    }
    criterion.final_summary();
}
