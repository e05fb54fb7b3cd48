//! Edge F1 under each term of the control law, and under each pair of terms.

use formation_sim::{Formation, LeaderPath, Run, Topology};
use swarmscope::{Analyzer, L2Ls, Law};

use crate::{header, mean, percent, row, trials};

const SAMPLES: usize = 400;
const RUNS_ALONE: usize = 20;
const RUNS_IN_PAIRS: usize = 8;

struct Term {
    name: &'static str,
    add: fn(Formation) -> Formation,
    is_named: fn(&Law) -> bool,
    steps_per_sample: usize,
}

const fn term(
    name: &'static str,
    add: fn(Formation) -> Formation,
    is_named: fn(&Law) -> bool,
) -> Term {
    Term {
        name,
        add,
        is_named,
        steps_per_sample: 1,
    }
}

/// The constants are not those of the named scenarios.
#[rustfmt::skip]
const TERMS: [Term; 7] = [
    term("inertia 0.5", |team| team.inertia(0.5), |law| law.inertia.is_some()),
    term("delay 0.2 s", |team| team.delay(1), |law| law.delay.is_some() && law.own_delay),
    term("link delay 0.6 s", |team| team.link_delay(3), |law| law.delay.is_some() && !law.own_delay),
    term("speed limit 2.4 m/s", |team| team.speed_limit(2.4), |law| law.speed_limit.is_some()),
    term("feed-forward 0.7", |team| team.feed_forward(0.7), |law| law.feed_forward.is_some()),
    term("turning", Formation::turning, |law| law.turning),
    Term { steps_per_sample: 2, ..term("log of every second step", |team| team.log_every(2), |law| law.steps_per_sample.is_some()) },
];

struct Outcome {
    f1: f64,
    l2ls_f1: f64,
    law: Law,
    switched: bool,
    accused: bool,
}

fn judge(run: &Run, _: usize) -> Outcome {
    let answer = Analyzer::default()
        .leader("r0")
        .analyze(run.observed())
        .unwrap();
    let f1 = |found: &Topology| metrics::edge_f1(run.topology(), found).unwrap();
    let parts = answer.segments.iter();
    let over_time = parts.map(|part| (part.end - part.start) * f1(&answer.topology(part).unwrap()));
    Outcome {
        f1: over_time.sum::<f64>() / run.segments()[0].end,
        l2ls_f1: f1(L2Ls::default().fit(run.observed()).unwrap().topology()),
        law: answer.law.unwrap(),
        switched: !answer.switches.is_empty(),
        accused: answer.agents.iter().any(|agent| agent.suspect),
    }
}

fn outcomes(terms: &[&Term], runs: usize) -> Vec<Outcome> {
    let plain = Formation::ring(7, 3.0)
        .epsilon(0.15)
        .leader_path(LeaderPath::slalom(1.8, 1.0, 30.0))
        .process_noise(0.02)
        .noise(0.05);
    let team = terms.iter().fold(plain, |team, term| (term.add)(team));
    let steps_per_sample: usize = terms.iter().map(|term| term.steps_per_sample).product();
    trials(&team, SAMPLES * steps_per_sample, runs, judge)
}

pub fn alone() {
    header([
        "term",
        "edge F1",
        "l2-LS",
        "it alone is named",
        "a false switch",
        "a false accusation",
    ]);
    for term in [None].into_iter().chain(TERMS.iter().map(Some)) {
        let name = term.map_or("none", |term| term.name);
        let is_right = |law| {
            TERMS
                .iter()
                .all(|other| (other.is_named)(law) == (other.name == name))
        };
        let outcomes = outcomes(term.as_slice(), RUNS_ALONE);
        let cells = [
            format!("{:.3}", mean(outcomes.iter().map(|run| run.f1))),
            format!("{:.3}", mean(outcomes.iter().map(|run| run.l2ls_f1))),
            percent(outcomes.iter().map(|run| is_right(&run.law))),
            percent(outcomes.iter().map(|run| run.switched)),
            percent(outcomes.iter().map(|run| run.accused)),
        ];
        row(name, cells);
    }
}

pub fn in_pairs() {
    header(
        [""].into_iter()
            .chain(TERMS[1..].iter().map(|term| term.name)),
    );
    let mut all = Vec::new();
    for (rank, first) in TERMS[..TERMS.len() - 1].iter().enumerate() {
        let mut cells = vec![String::new(); rank];
        for second in &TERMS[rank + 1..] {
            let outcomes = outcomes(&[first, second], RUNS_IN_PAIRS);
            cells.push(format!("{:.2}", mean(outcomes.iter().map(|run| run.f1))));
            all.extend(outcomes);
        }
        row(first.name, cells);
    }
    println!(
        "\nOver all pairs edge F1 is {:.3}, against {:.3} for l2-LS. {} of the runs show a false switch, and {} a false accusation.",
        mean(all.iter().map(|run| run.f1)),
        mean(all.iter().map(|run| run.l2ls_f1)),
        percent(all.iter().map(|run| run.switched)),
        percent(all.iter().map(|run| run.accused)),
    );
}
