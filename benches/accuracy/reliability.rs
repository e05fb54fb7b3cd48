//! The stated probability of an edge against how often it exists.

use formation_sim::{Change, Formation, Run};

use crate::{header, mean, row, trials};

const STEPS: usize = 400;
const RUNS: usize = 200;
const BOUNDS: [f64; 10] = [0.0, 0.01, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 0.99, 1.0];

/// For each ordered pair at one moment: the probability stated, and whether the edge exists.
fn claims(run: &Run, index: usize) -> Vec<(f64, bool)> {
    let sample = index * STEPS / RUNS;
    let found = topo_infer::infer(run.observed()).unwrap();
    let stated = found
        .segments()
        .iter()
        .find(|part| part.samples.contains(&sample))
        .unwrap();
    let truth = run
        .segments()
        .iter()
        .find(|part| part.samples.contains(&sample))
        .unwrap();
    let pairs = stated
        .probabilities
        .indexed_iter()
        .filter(|((i, j), _)| i != j);
    pairs
        .map(|((i, j), &probability)| (probability, truth.topology.follows(i, j)))
        .collect()
}

pub fn table() {
    let star = Formation::pentagram().noise(0.05);
    let switching = [100, 200, 300].into_iter();
    let teams = [
        ("forming", star.clone()),
        ("noisy", star.clone().noise(0.2)),
        ("settled", star.clone().scatter(0.0)),
        (
            "switching",
            switching.fold(star, |team, step| team.switch(step, Change::Redraw)),
        ),
    ];
    header(
        ["stated"]
            .into_iter()
            .chain(teams.iter().map(|team| team.0)),
    );
    let columns = teams.map(|(_, team)| trials(&team, STEPS, RUNS, claims).concat());
    for &[low, high] in BOUNDS.array_windows() {
        let is_inside = |claim: &&(f64, bool)| claim.0 >= low && (claim.0 < high || high == 1.0);
        let cells = columns.iter().map(|claims| {
            let inside = || claims.iter().filter(is_inside);
            let stated = mean(inside().map(|claim| claim.0));
            let observed = mean(inside().map(|claim| claim.1.into()));
            match inside().count() {
                0 => String::new(),
                count => format!("{stated:.3} / {observed:.3} ({count})"),
            }
        });
        row(&format!("{low} to {high}"), cells);
    }
}
