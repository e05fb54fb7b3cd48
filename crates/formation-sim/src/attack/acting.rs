use std::f64::consts::TAU;

use super::{Attack, Plan};
use crate::dynamics::{History, Knowledge};
use crate::error::Error;
use crate::formation::Formation;
use crate::random::{Random, Stream, add_noise, normal};
use crate::topology::Edge;

/// The attacks of one run, each with its direction.
pub(crate) struct Attacks {
    plans: Vec<(Plan, Vec<f64>)>,
    axes: usize,
    period: f64,
    epsilon: f64,
    random: Random,
}

impl Attacks {
    pub(crate) fn new(formation: &Formation, steps: usize, seed: u64) -> Result<Self, Error> {
        let mut random = Stream::AttackDirections.seeded(seed);
        let mut plans = Vec::new();
        for &plan in &formation.attacks {
            plan.check(formation, steps)?;
            let direction: Vec<_> = (0..formation.axes).map(|_| normal(&mut random)).collect();
            let length = direction.iter().map(|x| x * x).sum::<f64>().sqrt();
            plans.push((plan, direction.iter().map(|x| x / length).collect()));
        }
        Ok(Self {
            plans,
            axes: formation.axes,
            period: formation.period,
            epsilon: formation.gain.mean(),
            random: Stream::AttackJitter.seeded(seed),
        })
    }

    /// The attacks that change whom an agent heeds, and how much.
    pub(crate) fn subvert_commands(
        &self,
        step: usize,
        knowledge: &Knowledge,
        commands: &mut [f64],
    ) {
        let weaken = |commands: &mut [f64], agent: usize, loss: f64| {
            commands[agent * self.axes..][..self.axes]
                .iter_mut()
                .for_each(|x| *x *= 1.0 - loss);
        };
        for (plan, _) in self.plans.iter().filter(|(plan, _)| plan.onset <= step) {
            match plan.attack {
                Attack::WeakenedGain { loss } => weaken(commands, plan.agent, loss),
                Attack::Collusion {
                    partner, loyalty, ..
                } => {
                    let weight = loyalty * self.epsilon;
                    for (follower, follows) in [(plan.agent, partner), (partner, plan.agent)] {
                        weaken(commands, follower, loyalty);
                        let link = Edge {
                            follower,
                            follows,
                            weight,
                        };
                        knowledge.pull(&[link], commands);
                    }
                }
                _ => {}
            }
        }
    }

    /// The attacks that add to an agent's move, or replace it.
    pub(crate) fn subvert_moves(&mut self, step: usize, history: History, moves: &mut [f64]) {
        for (plan, direction) in self.plans.iter().filter(|(plan, _)| plan.onset <= step) {
            // A push acts for a whole step, so it takes its value from the middle of it.
            let elapsed = ((step - plan.onset) as f64 + 0.5) * self.period;
            for agent in plan.agents() {
                let own = &mut moves[agent * self.axes..][..self.axes];
                let mut push = |speed: f64| {
                    own.iter_mut()
                        .zip(direction)
                        .for_each(|(x, along)| *x += speed * self.period * along);
                };
                match plan.attack {
                    Attack::Drift { speed } | Attack::Collusion { speed, .. } => push(speed),
                    Attack::Oscillation { speed, cycle } => {
                        push(speed * (TAU * elapsed / cycle).sin())
                    }
                    Attack::Ramp { acceleration } => push(acceleration * elapsed),
                    Attack::Freeze => own.fill(0.0),
                    Attack::Wander { velocity } => own.fill(velocity * self.period),
                    Attack::Jitter { deviation } => add_noise(&mut self.random, deviation, own),
                    Attack::Replay { steps } => {
                        let earlier = plan.onset - steps + (step - plan.onset) % steps;
                        own.iter_mut()
                            .zip(history.movement(agent, earlier))
                            .for_each(|(x, then)| *x = then);
                    }
                    Attack::WeakenedGain { .. } => {}
                }
            }
        }
    }
}
