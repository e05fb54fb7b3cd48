//! How often the default analysis is right, on seeded simulations. It prints the tables of
//! `docs/accuracy.md`. Arguments choose among them, and `SWARMSCOPE_SEED` draws other runs.

mod attacks;
mod laws;
mod reliability;

use formation_sim::{Formation, Run};
use rayon::prelude::*;

fn main() {
    let tables: [(_, fn()); 5] = [
        ("reliability", reliability::table),
        ("attacks", attacks::by_strength),
        ("unseen", attacks::unseen),
        ("laws", laws::alone),
        ("pairs", laws::in_pairs),
    ];
    let arguments = std::env::args().skip(1);
    let chosen = Vec::from_iter(arguments.filter(|word| !word.starts_with('-')));
    for (name, print) in tables {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            print();
        }
    }
}

/// What `judge` makes of each of `count` runs, given its number.
fn trials<T: Send>(
    team: &Formation,
    steps: usize,
    count: usize,
    judge: impl Fn(&Run, usize) -> T + Sync,
) -> Vec<T> {
    let base: u64 = std::env::var("SWARMSCOPE_SEED").map_or(0, |seed| seed.parse().unwrap());
    let trial = |index| {
        let seed = base.wrapping_mul(1000).wrapping_add(index as u64);
        judge(&team.simulate(steps, seed).unwrap(), index)
    };
    (0..count).into_par_iter().map(trial).collect()
}

fn header<'a>(names: impl IntoIterator<Item = &'a str>) {
    let names = Vec::from_iter(names);
    println!("| {} |\n{}|", names.join(" | "), "|---".repeat(names.len()));
}

fn row(name: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

fn percent(outcomes: impl IntoIterator<Item = bool>) -> String {
    format!("{:.0}%", 100.0 * mean(outcomes.into_iter().map(f64::from)))
}
