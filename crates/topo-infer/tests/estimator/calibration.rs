//! The probabilities mean what they say.

use super::*;

#[test]
fn twins_share_the_probability_of_being_followed() {
    // Agents 1 and 2 start in place and obey the same law, so they move alike.
    let links = [(1, 0), (2, 0), (3, 1)];
    let team = Formation::ring(4, 3.0).topology(graph(4, &links));
    let trials = trials(&team.scatter(0.0).noise(0.05), 300, 9);
    let spells = trials.iter().map(|run| &run.1.agents()[3].spells[0]);
    let either = spells
        .clone()
        .map(|spell| spell.follows(1) + spell.follows(2));
    assert!(median(either) > 0.8);
    let lesser = median(spells.map(|spell| spell.follows(1).min(spell.follows(2))));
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
