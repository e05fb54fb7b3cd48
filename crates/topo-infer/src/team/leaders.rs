//! Keeps a leader from passing as a follower of those who follow it.

use super::Team;
use crate::rivals::Rival;
use crate::tight::{Fit, free_cost};

/// In nats, per so many samples. A follower that is merely disturbed has more evidence for its links.
const HANDICAP: f64 = 10.0;
const HANDICAP_SAMPLES: f64 = 400.0;

impl Team<'_> {
    /// Agents that move as one would each explain the other perfectly, under a law made to fit.
    /// With `spare_followers`, those keep their links that also follow an agent that moves otherwise,
    /// since two followers of one agent move as one too.
    pub(super) fn free_twins(&mut self, spare_followers: bool) {
        // One link that overshoots its whole gap predicts a twin's smooth path without being a law.
        let overshoots = |fit: &Fit| matches!(fit.model.weights[..], [weight] if weight > 1.0);
        let lawless: Vec<usize> = (0..self.spells.len())
            .filter(|&agent| self.spells[agent][0].exact().is_none_or(overshoots))
            .collect();
        let recording = self.recording;
        for &agent in lawless
            .iter()
            .filter(|&&agent| recording.is_rigid(agent, &lawless))
        {
            let spell = &mut self.spells[agent][0];
            let differs = |&other: &usize| !recording.is_rigid(agent, &[other]);
            if !(spare_followers && spell.set().iter().any(differs)) {
                spell.follow_nobody();
            }
        }
    }

    /// In a team that obeys its law exactly, an agent that is better predicted by smoothness than
    /// by any neighbour probably leads. So does one that the law itself names as the leader.
    pub fn free_leaders(&mut self) {
        if !self.is_mostly_exact() {
            return;
        }
        let mut followers = vec![Vec::new(); self.spells.len()];
        for (agent, spells) in self
            .spells
            .iter()
            .enumerate()
            .filter(|(_, spells)| spells[0].is_lawful())
        {
            spells[0]
                .set()
                .iter()
                .for_each(|&follows| followers[follows].push(agent));
        }
        self.visit(|tight, spell| {
            let smooth = |fit: &Fit| {
                !fit.is_exact()
                    && !tight.prior.contenders(spell.rivals()).is_empty()
                    && free_cost(tight.scene.recording, tight.agent, spell.range.clone())
                        < fit.rivals[0].vague_cost
            };
            // Whatever predicts an agent that all others obey, it has only come back from them.
            let drives_all = |fit: &Fit| {
                let echoes = || descendants(&followers, tight.agent).into_iter().enumerate();
                fit.is_hopeless()
                    && followers.len() > 2
                    && echoes().all(|(agent, echo)| echo || agent == tight.agent)
            };
            if tight.scene.terms.leader() == Some(tight.agent) {
                spell.follow_nobody();
            } else if spell
                .tight
                .as_ref()
                .is_some_and(|fit| smooth(fit) || drives_all(fit))
            {
                let echoes = descendants(&followers, tight.agent);
                let handicap = HANDICAP * (spell.range.len() as f64 / HANDICAP_SAMPLES).max(1.0);
                let handicapped = |rival: Rival| match &rival.set[..] {
                    [] => Some(rival),
                    // That they all obey the agent exactly explains the likeness.
                    set if set.iter().all(|&member| echoes[member]) => None,
                    _ => Some(rival.charged(handicap)),
                };
                let rivals = &mut spell.screened.rivals;
                *rivals = rivals.drain(..).filter_map(handicapped).collect();
                tight.prior.rank(rivals);
            }
        });
        self.learn();
    }
}

/// Whether each agent follows `root`, directly or through others.
fn descendants(followers: &[Vec<usize>], root: usize) -> Vec<bool> {
    let (mut reached, mut open) = (vec![false; followers.len()], vec![root]);
    while let Some(agent) = open.pop() {
        let fresh = |follower: &&usize| !std::mem::replace(&mut reached[**follower], true);
        open.extend(followers[agent].iter().filter(fresh));
    }
    reached
}
