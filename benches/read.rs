//! Reading speed for long and wide tables.

use std::fmt::Write;

use criterion::{Criterion, Throughput};
use swarmscope::Reader;

const AGENTS: usize = 20;

fn table(samples: usize, wide: bool) -> String {
    let mut table = if wide {
        (0..AGENTS).fold("time".to_owned(), |header, a| format!("{header},x{a},y{a}"))
    } else {
        "time,agent,x,y".to_owned()
    };
    for sample in 0..samples {
        let time = sample as f64 / 25.0;
        for agent in 0..AGENTS {
            let (x, y) = (time / 10.0 + agent as f64).sin_cos();
            match (wide, agent) {
                (true, 0) => write!(table, "\n{time:.2},{x:.6},{y:.6}"),
                (true, _) => write!(table, ",{x:.6},{y:.6}"),
                (false, _) => write!(table, "\n{time:.2},r{agent},{x:.6},{y:.6}"),
            }
            .unwrap();
        }
    }
    table
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut group = criterion.benchmark_group("read");
    for (shape, wide) in [("long", false), ("wide", true)] {
        for samples in [400, 40_000] {
            let table = table(samples, wide);
            group.throughput(Throughput::Bytes(table.len() as u64));
            group.bench_function(format!("{shape}/{samples}"), |bencher| {
                bencher.iter(|| Reader::default().read_from(table.as_bytes()).unwrap());
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
