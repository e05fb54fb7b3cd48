//! Reads one agent's spells in order, and keeps the changes that mean something.

use std::collections::BTreeMap;

use super::departure::{Breach, Judge};
use super::partition::SHORTEST;
use crate::spell::Spell;

/// What is known of the changes at one sample.
#[derive(Debug, Clone, Copy)]
pub(super) struct Occasion {
    /// The nats by which they beat their price together.
    pub margin: f64,
    /// Most of the team changed, so nobody stands out.
    pub team_wide: bool,
}

/// The agent's spells with departures marked, and the cuts that mean nothing removed.
pub(super) fn tell(
    judge: &Judge,
    spells: Vec<Spell>,
    occasions: &BTreeMap<usize, Occasion>,
) -> Vec<Spell> {
    let Some(first) = spells.iter().position(Spell::is_lawful) else {
        return spells;
    };
    let mut spells = spells.into_iter();
    let lawless: Vec<Spell> = spells.by_ref().take(first).collect();
    let mut told: Vec<Spell> = spells.by_ref().take(1).collect();
    if let Some(longest) = lawless.iter().max_by_key(|spell| spell.range.len()) {
        let range = 0..told[0].range.start + 1;
        let mut early = if first == 1 {
            longest.clone()
        } else {
            judge.partition.spell(range, longest)
        };
        if judge.began_otherwise(&mut early, &told[0]) {
            told.insert(0, early);
        } else {
            told[0].extend_over(&early);
        }
    }
    let mut base = told.len() - 1;
    for mut spell in spells {
        let occasion = occasions.get(&spell.range.start);
        let team_wide = occasion.is_some_and(|occasion| occasion.team_wide);
        let last = told.len() - 1;
        let departed = told[last].breach.is_some();
        spell.breach = judge
            .breach(&told[base], &spell)
            .filter(|_| !team_wide || departed);
        // The way back from a departure, like a brief link, has to be beyond doubt.
        let in_place = spell
            .exact()
            .is_some_and(|fit| fit.rivals[0].keeps_shape || spell.set() == told[base].set());
        let unconvincing = spell.breach.is_none()
            && !(spell.is_lawful()
                && (!departed || (in_place && spell.range.len() >= 3 * SHORTEST)));
        let brief_misfit = spell.breach == Some(Breach::Erratic)
            && spell.range.len() < 2 * SHORTEST
            && spell.range.end < judge.team.recording.samples;
        if unconvincing || brief_misfit || (departed && spell.breach.is_some()) {
            told[last].extend_over(&spell);
            continue;
        }
        spell.margin = occasion.map_or(spell.gain, |occasion| occasion.margin);
        if spell.breach.is_none() {
            base = told.len();
        } else if base == last
            && base > 0
            && !told[base].keeps_shape()
            && told[base - 1].is_lawful()
        {
            // A change of links that lost the shape and then gave way was the departure's beginning.
            (told[base].breach, base) = (spell.breach, base - 1);
            told[last].extend_over(&spell);
            continue;
        }
        told.push(spell);
    }
    told
}
