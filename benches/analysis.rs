//! The simulator, the default estimator, and what is made of its answer.

use criterion::{Criterion, SamplingMode};
use swarmscope::{Expected, Report, Scenario, Simulation, analyze};

fn scenario(name: &str, agents: usize, steps: usize) -> Scenario {
    Scenario::named(name).unwrap().agents(agents).steps(steps)
}

/// The estimator on each scenario, at each size.
fn fits(criterion: &mut Criterion, group: &str, names: &[&str], sizes: &[(usize, usize)]) {
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(SamplingMode::Flat);
    for name in names {
        for &(agents, steps) in sizes {
            let seen = scenario(name, agents, steps)
                .simulate(0)
                .unwrap()
                .trajectory;
            group.bench_function(format!("{name}/{agents}x{steps}"), |bencher| {
                bencher.iter(|| topo_infer::infer(&seen).unwrap());
            });
        }
    }
}

/// Each stage of the demo, which has a switch and a traitor.
fn stages(criterion: &mut Criterion, agents: usize, steps: usize) {
    let demo = scenario("demo", agents, steps);
    let Simulation { trajectory, truth } = demo.simulate(0).unwrap();
    let answer = analyze(&trajectory).unwrap();
    let expected = Expected::read(&*serde_json::to_vec(&truth).unwrap()).unwrap();

    let mut group = criterion.benchmark_group(format!("demo/{agents}x{steps}"));
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("simulate", |bencher| {
        bencher.iter(|| demo.simulate(0).unwrap())
    });
    group.bench_function("analyze", |bencher| {
        bencher.iter(|| analyze(&trajectory).unwrap())
    });
    group.bench_function("summary", |bencher| {
        bencher.iter(|| answer.summary().to_string())
    });
    group.bench_function("expect", |bencher| {
        bencher.iter(|| expected.compare(&answer).unwrap())
    });
    group.bench_function("dot", |bencher| bencher.iter(|| answer.dot()));
    group.bench_function("report", |bencher| {
        bencher.iter(|| Report::new(&answer, &trajectory).unwrap().html());
    });
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let sizes = [(5, 400), (20, 400), (50, 400), (50, 2000)];
    fits(&mut criterion, "fixed", &["swarm", "messy"], &sizes);
    let sizes = [(8, 800), (20, 2000)];
    fits(
        &mut criterion,
        "switches",
        &["switching", "one-link"],
        &sizes,
    );
    let laws = [
        "inertia",
        "delay",
        "speed-limit",
        "feed-forward",
        "turning",
        "slow-camera",
    ];
    fits(&mut criterion, "laws", &laws, &[(6, 400), (20, 1200)]);
    stages(&mut criterion, 10, 400);
    stages(&mut criterion, 50, 2000);
    criterion.final_summary();
}
