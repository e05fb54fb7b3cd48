//! The cost of an agent's path if it obeys no law but moves smoothly, on the tight model's scale.

use std::ops::Range;

use super::{Model, Pass, Scene};
use crate::law::Terms;
use crate::recording::{NOISE_FLOOR, Recording};

/// Ratios of the variance of the acceleration to that of the sensor.
const AGILITIES: [f64; 9] = [1e6, 1e3, 10.0, 1.0, 0.1, 1e-2, 1e-3, 1e-5, 1e-7];

/// Takes the agent's velocity to be a random walk.
pub(crate) fn free_cost(recording: &Recording, agent: usize, range: Range<usize>) -> f64 {
    let scene = Scene::new(
        recording,
        &[],
        Terms {
            lag: f64::from(u32::MAX),
            ..Terms::default()
        },
    );
    let sensor = recording.agents[agent].noise;
    let cost = |agility: f64| {
        let model = Model {
            sensor,
            force: agility * sensor,
            ..Model::default()
        };
        let pass = Pass::new(&scene, agent, &model, range.clone());
        let variance = (pass.energy / pass.count).max(NOISE_FLOOR / sensor);
        pass.volume + 0.5 * (pass.count * variance.ln() + pass.energy / variance)
    };
    // The cost has one valley, which is entered from the middle.
    let (livelier, calmer) = AGILITIES.split_at(AGILITIES.len() / 2);
    let descend = |mut least: f64, agilities: &mut dyn Iterator<Item = &f64>| {
        while let Some(lower) = agilities
            .next()
            .map(|&agility| cost(agility))
            .filter(|&cost| cost < least)
        {
            least = lower;
        }
        least
    };
    descend(
        descend(f64::INFINITY, &mut calmer.iter()),
        &mut livelier.iter().rev(),
    )
}
