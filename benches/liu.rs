//! The speed of l2-LS and DWLS.

use criterion::Criterion;
use formation_sim::{Formation, Trajectory};
use topo_infer::{Dwls, Extraction, L2Ls};

fn recording(agents: usize, steps: usize) -> Trajectory {
    let formation = Formation::ring(agents, 3.0).process_noise(0.05).noise(0.05);
    formation.simulate(steps, 0).unwrap().observed().clone()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let seeded = L2Ls::default().extraction(Extraction::KMeans { seed: 0 });
    for (name, method, agents, steps) in [
        ("l2ls", L2Ls::default(), 5, 400),
        ("l2ls", L2Ls::default(), 20, 400),
        ("l2ls", L2Ls::default(), 50, 400),
        ("l2ls", L2Ls::default(), 50, 2000),
        ("l2ls", L2Ls::default(), 500, 2000),
        ("l2ls-linfa", seeded, 5, 400),
        ("l2ls-linfa", seeded, 50, 400),
    ] {
        let seen = recording(agents, steps);
        criterion.bench_function(&format!("{name}/{agents}x{steps}"), |bencher| {
            bencher.iter(|| method.fit(&seen).unwrap());
        });
    }
    // The two long runs of five show that the window's length costs nothing.
    for (agents, steps, window) in [
        (5, 400, 30),
        (5, 40_000, 30),
        (5, 40_000, 3000),
        (50, 2000, 300),
    ] {
        let (seen, method) = (recording(agents, steps), Dwls::default().window(window));
        criterion.bench_function(
            &format!("dwls/{agents}x{steps}/window-{window}"),
            |bencher| {
                bencher.iter(|| method.fit(&seen).unwrap());
            },
        );
    }
    criterion.final_summary();
}
