//! Moves one agent's cuts to their likeliest samples, and takes up those that others offer.

use std::collections::BTreeSet;
use std::ops::Range;

use super::moment::{Change, Moment, locate};
use super::partition::{Partition, SHORTEST};
use crate::spell::Spell;

/// Cuts within this many samples may be one and the same.
const NEAR: usize = 4 * SHORTEST;

impl Partition<'_> {
    /// The change from the law of the first of `spells` to that of the last.
    pub fn change<'s>(&self, spells: &'s [Spell]) -> Option<Change<'s>> {
        let (first, last) = (spells.first()?, spells.last()?);
        let (before, after) = (&first.tight.as_ref()?.model, &last.tight.as_ref()?.model);
        let range = first.range.start..last.range.end;
        Some(Change {
            agent: self.agent,
            before,
            after,
            temperature: self.tight(range.clone()).temperature(before).sqrt(),
            range,
        })
    }

    /// Takes up a cut at `sample`, alone or in place of those near it, if that costs less in all.
    pub fn offer(&self, spells: &mut Vec<Spell>, sample: usize, price_at: impl Fn(usize) -> f64) {
        let total = |spells: &[Spell]| {
            spells.iter().map(|spell| self.cost(spell)).sum::<f64>()
                + spells[1..]
                    .iter()
                    .map(|spell| price_at(spell.range.start))
                    .sum::<f64>()
        };
        let touched = |radius: usize| {
            let near = |spell: &Spell| {
                spell.range.start <= sample + radius && spell.range.end + radius > sample
            };
            Some((
                spells.iter().position(near)?,
                spells.iter().rposition(near)?,
            ))
        };
        let Some((first, last)) = touched(SHORTEST - 1) else {
            return;
        };
        let mut best: Option<(f64, (usize, usize), [Spell; 2])> = None;
        // A change may long stay invisible, so the cut on either side may move here from afar.
        let wider = [
            (first.saturating_sub(1), last),
            (first, (last + 1).min(spells.len() - 1)),
        ];
        let options = [touched(2 * SHORTEST), touched(NEAR)].into_iter().flatten();
        let options: BTreeSet<_> = options.chain(wider).chain([(first, last)]).collect();
        let has_it = spells.iter().any(|spell| spell.range.start == sample);
        let brief = |spell: &Spell| spell.range.len() <= NEAR;
        for (first, last) in options {
            if has_it && !spells[first..=last].iter().any(brief) {
                continue;
            }
            let (old, range) = (
                &spells[first..=last],
                spells[first].range.start..spells[last].range.end,
            );
            let present = last == first + 1 && old[1].range.start == sample;
            if present || sample < range.start + SHORTEST || sample + SHORTEST >= range.end {
                continue;
            }
            let mut new = [
                self.spell(range.start..sample + 1, &spells[first]),
                self.spell(sample..range.end, &spells[last]),
            ];
            (new[0].spread, new[0].gain) = (old[0].spread, old[0].gain);
            let saving = total(old) - total(&new);
            if saving > best.as_ref().map_or(0.0, |best| best.0) && new.iter().any(Spell::is_lawful)
            {
                best = Some((saving, (first, last), new));
            }
        }
        if let Some((_, (first, last), new)) = best {
            spells.splice(first..=last, new);
        }
    }

    /// Moves each cut beside an exact spell to its likeliest sample. A brief spell may only be the
    /// blur of one change, so a single cut is offered in its place.
    pub fn sharpen(&self, spells: &mut Vec<Spell>, price: f64) {
        let blurred = |three: &[Spell]| {
            let change = self
                .change(three)
                .filter(|_| three[1].range.len() <= NEAR)?;
            Some(locate(self.scene, &[change], three[1].range.clone()))
        };
        for moment in spells
            .windows(3)
            .filter_map(blurred)
            .collect::<Vec<Moment>>()
        {
            self.offer(spells, moment.sample, |_| price);
        }
        for at in 1..spells.len() {
            let pair = &spells[at - 1..=at];
            let Some(change) = self
                .change(pair)
                .filter(|_| pair.iter().any(|spell| spell.exact().is_some()))
            else {
                continue;
            };
            let moment = locate(self.scene, &[change], reach(pair));
            self.shift(spells, at, moment);
            self.nudge(&mut spells[at - 1..=at]);
        }
    }

    /// A law that was fitted to one step of the other is bent to it, and then dates the cut wrongly.
    /// So beside an odd law the cut is also tried a sample either way, with both laws fitted anew.
    fn nudge(&self, pair: &mut [Spell]) {
        let is_bent = |spell: &Spell| spell.is_lawful() && spell.is_odd(self.prior);
        if !pair.iter().any(is_bent) {
            return;
        }
        let (cut, spread, room) = (pair[1].range.start, pair[1].spread, reach(pair));
        let cost = |pair: &[Spell]| pair.iter().map(|spell| self.cost(spell)).sum::<f64>();
        for sample in [cut - 1, cut + 1]
            .into_iter()
            .filter(|at| room.contains(at))
        {
            let mut moved = pair.to_vec();
            self.shift(&mut moved, 1, Moment { sample, spread });
            if cost(&moved) < cost(pair) {
                pair.swap_with_slice(&mut moved);
            }
        }
    }

    /// Makes the spell at place `at` begin at `moment`.
    pub fn shift(&self, spells: &mut [Spell], at: usize, Moment { sample, spread }: Moment) {
        spells[at].spread = spread;
        if sample != spells[at].range.start {
            for (at, range) in [
                (at - 1, spells[at - 1].range.start..sample + 1),
                (at, sample..spells[at].range.end),
            ] {
                spells[at] = Spell {
                    spread: spells[at].spread,
                    gain: spells[at].gain,
                    ..self.spell(range, &spells[at])
                };
            }
        }
    }
}

/// The samples to which the cut between two spells may move.
pub(super) fn reach(pair: &[Spell]) -> Range<usize> {
    let cut = pair[1].range.start;
    let room = |spell: &Spell| {
        spell
            .range
            .len()
            .saturating_sub(SHORTEST + 1)
            .min(spell.range.len() / 2)
    };
    cut - room(&pair[0])..cut + room(&pair[1]) + 1
}
