//! Gives a fair trial to agents that were out of sight for long.
//!
//! A candidate is screened on placeholders where it was not seen. If it was really followed there,
//! other links are bent to explain those steps, and it is never tried.

use super::Team;
use crate::tight::{Fit, Model, Tight};

/// The most absentees that are tried on one agent.
const MOST_TRIED: usize = 8;
/// The nats by which a set with an absentee must win, as it is spared the steps that it cannot see.
const LEAD: f64 = 5.0;
/// Residuals as coloured as this are a leader's or a driver's, and no gap explains them.
const HOPELESS: f64 = 10.0;

impl Team<'_> {
    pub(super) fn consult_absentees(&mut self) {
        let unknown = |agent: usize| self.recording.agents[agent].track.unknown();
        let absentees: Vec<usize> = (0..self.spells.len())
            .filter(|&agent| (1..self.recording.samples).contains(&unknown(agent)))
            .collect();
        if absentees.is_empty() {
            return;
        }
        self.visit(|tight, spell| {
            let doubtful = |fit: &Fit| {
                (!fit.is_exact()
                    || spell.is_strained(tight.prior)
                    || tight.prior.is_maverick(&fit.rivals[0]))
                    && fit.misfit.colour < HOPELESS
            };
            let Some(mut best) = spell.tight.clone().filter(doubtful) else {
                return;
            };
            let mut tried: Vec<usize> = absentees
                .iter()
                .copied()
                .filter(|&other| other != tight.agent && !best.model.set.contains(&other))
                .collect();
            let restlessness =
                |other: usize| tight.scene.recording.restlessness(tight.agent, other);
            tried.sort_by(|&a, &b| restlessness(a).total_cmp(&restlessness(b)));
            for absentee in tried.into_iter().take(MOST_TRIED) {
                let score = |fit: &Fit| tight.score(fit);
                let wins = |fit: &Fit| {
                    fit.is_exact()
                        && fit.model.set.contains(&absentee)
                        && score(fit) + LEAD < score(&best)
                };
                if let Some(fit) =
                    with_absentee(tight, &best.model, absentee, &spell.screened.shortlist)
                        .filter(wins)
                {
                    spell.screened.shortlist.extend(&fit.model.set);
                    spell.tight = Some(fit.clone());
                    best = fit;
                }
            }
        });
        self.learn();
    }
}

/// A fit that starts with `absentee` among the neighbours, and so leaves out its gaps.
fn with_absentee(
    tight: &Tight,
    model: &Model,
    absentee: usize,
    shortlist: &[usize],
) -> Option<Fit> {
    let set = model.candidates(&[absentee]);
    let weights = vec![model.total().clamp(0.01, 1.0) / set.len() as f64; set.len()];
    let model = Model::rough(
        tight.scene,
        tight.agent,
        tight.range.clone(),
        set.into(),
        weights.into(),
    );
    let mut shortlist = shortlist.to_vec();
    shortlist.extend(tight.shortlist(&model));
    tight.fit(model, &shortlist)
}
