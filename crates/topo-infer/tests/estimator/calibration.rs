//! The probabilities mean what they say.

use super::*;

/// Each possible edge's stated probability, and whether it is there, in recordings that start after
/// the `team` has settled, so that the data leave many edges open.
fn forecasts(team: &Formation, runs: usize) -> Vec<(f64, bool)> {
    let of_run = |index| {
        let run = team.simulate(550, seed(index)).unwrap();
        let found = infer(&run.observed().slice(300..).unwrap()).unwrap();
        let cells = found.probabilities().into_iter().copied();
        let truth = run.topology().weights().into_iter();
        cells.zip(truth.map(|&gain| gain > 0.0)).collect::<Vec<_>>()
    };
    (0..runs).into_par_iter().flat_map(of_run).collect()
}

/// How many edges are stated at over 0.95, and how many of those are not there.
fn sure_and_wrong(forecasts: &[(f64, bool)]) -> (usize, usize) {
    let sure = || forecasts.iter().filter(|forecast| forecast.0 > 0.95);
    (
        sure().count(),
        sure().filter(|forecast| !forecast.1).count(),
    )
}

#[test]
fn stated_probabilities_match_observed_frequencies() {
    let forecasts = forecasts(&Formation::pentagram().noise(0.05), 300);
    let bins = [(0.0, 0.05, 0.03), (0.05, 0.5, 0.12), (0.5, 0.95, 0.22)];
    for (low, high, tolerance) in bins.into_iter().chain([(0.95, 1.01, 0.08)]) {
        let within = |forecast: &&(f64, bool)| (low..high).contains(&forecast.0);
        let bin: Vec<_> = forecasts.iter().filter(within).collect();
        assert!(bin.len() >= 30, "{} from {low} to {high}", bin.len());
        let count = bin.len() as f64;
        let stated = bin.iter().map(|forecast| forecast.0).sum::<f64>() / count;
        let observed = bin.iter().filter(|forecast| forecast.1).count() as f64 / count;
        assert!(
            (stated - observed).abs() < tolerance,
            "stated {stated}, observed {observed}, of {count}"
        );
    }
}

#[test]
fn sure_edges_are_right_in_a_settled_swarm() {
    let team = lively(20).process_noise(0.005).noise(0.05);
    let (sure, wrong) = sure_and_wrong(&forecasts(&team, 5));
    assert!(sure >= 30 && 10 * wrong <= sure, "{wrong} of {sure}");
}

#[test]
fn a_settled_swarm_that_cannot_be_searched_in_full_has_few_sure_edges() {
    let team = lively(20).process_noise(0.002).noise(0.05).dropouts(0.15);
    let forecasts = forecasts(&team, 3);
    let likely = forecasts.iter().filter(|forecast| forecast.0 > 0.5).count();
    let (sure, _) = sure_and_wrong(&forecasts);
    assert!(likely >= 15 && 3 * sure <= likely, "{sure} of {likely}");
}

#[test]
fn the_shape_is_right_whichever_twin_is_named() {
    let team = Formation::pentagram().scatter(0.0).noise(0.05);
    let is_off = |(run, found): &&(Run, Inference)| {
        let errors = &found.segments()[0].offsets - &run.offsets();
        errors.iter().any(|error| error.abs() > 1.0)
    };
    let off = trials(&team, 300, 30).iter().filter(is_off).count();
    assert!(off <= 3, "{off} of 30");
}

#[test]
fn twins_share_the_probability_of_being_followed() {
    // Agents 1 and 2 start in place and obey the same law, so they move alike.
    let links = [(1, 0), (2, 0), (3, 1)];
    let team = Formation::ring(4, 3.0).topology(graph(4, &links));
    let trials = trials(&team.scatter(0.0).noise(0.05), 300, 9);
    let spells = trials.iter().map(|run| &run.1.agents()[3].spells[0]);
    let either = spells
        .clone()
        .map(|spell| spell.probability_of_following(1) + spell.probability_of_following(2));
    assert!(median(either) > 0.8);
    let lesser = median(spells.map(|spell| {
        spell
            .probability_of_following(1)
            .min(spell.probability_of_following(2))
    }));
    assert!(lesser > 0.05, "{lesser}");
}

#[test]
fn an_agents_rivals_are_ranked_and_add_up_to_one() {
    let (_, found) = &trials(&Formation::pentagram().scatter(0.0).noise(0.1), 200, 1)[0];
    for spell in found.agents().iter().flat_map(|fit| &fit.spells) {
        let probabilities = spell.rivals.iter().map(|rival| rival.probability);
        assert!(probabilities.clone().rev().is_sorted());
        assert!((probabilities.sum::<f64>() - 1.0).abs() < 0.01);
    }
    let likely = found.probabilities().mapv(|probability| probability > 0.5);
    assert_eq!(likely, found.topology().weights().mapv(|gain| gain > 0.0));
}
