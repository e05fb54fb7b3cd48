//! The joint model against what is known of a simulated team.

use approx::assert_relative_eq;
use formation_sim::{Edge, Formation, LeaderPath, Topology};

use super::*;
use crate::law::Terms;
use crate::recording::Recording;

const SAMPLES: usize = 4000;
const SENSOR: f64 = 0.05;
const PROCESS: f64 = 0.02;
/// Whom agents 1 to 3 follow. There is a cycle.
const SETS: [&[usize]; 3] = [&[0, 3], &[1], &[0, 2]];

/// Calls `check` with a joint model that began with wrong noises, and its unit in metres.
fn with_joint(check: impl Fn(&Joint, f64)) {
    let links = (1..).zip(SETS);
    let edges =
        links.flat_map(|(agent, set)| set.iter().map(move |&other| Edge::new(agent, other)));
    let team = Formation::ring(4, 3.0)
        .topology(Topology::from_edges(4, edges).unwrap())
        .leader_path(LeaderPath::slalom(1.5, 1.2, 25.0))
        .noise(SENSOR)
        .process_noise(PROCESS);
    let recording = Recording::new(team.simulate(SAMPLES, 0).unwrap().observed());
    let law = |(agent, set): (usize, &[usize])| {
        let sensor = recording.agents[agent].noise;
        let law = Law {
            set: set.into(),
            weights: set.iter().map(|_| 0.2).collect(),
            sensor,
            process: 0.3 * sensor,
            seam: DVec3::ZERO,
        };
        (agent, law)
    };
    let (scene, prior) = (
        Scene::new(&recording, &[], Terms::default()),
        Prior::vague(4),
    );
    let laws = (1..).zip(SETS).map(law).collect();
    let joint = Joint::new(&scene, &prior, 0..SAMPLES, 0, laws);
    check(&joint, recording.frame.unit);
}

#[test]
fn measures_the_weights_and_both_noises() {
    with_joint(|joint, unit| {
        for law in joint.laws.values() {
            assert_relative_eq!(law.sensor.sqrt() * unit, SENSOR, max_relative = 0.04);
            assert_relative_eq!(law.process.sqrt() * unit, PROCESS, max_relative = 0.15);
            for weight in &law.weights {
                assert_relative_eq!(*weight, 0.2, max_relative = 0.05);
            }
        }
    });
}

#[test]
fn the_other_laws_take_noise_out_of_the_residuals() {
    with_joint(|joint, _| {
        let (contest, law) = joint.contest(1, &[0, 1, 2, 3]).unwrap();
        let alone = joint.contest(1, &[0, 1, 3]).unwrap();
        let cost = |contest: &Contest, law: &Law| contest.row.bowl(&mut law.clone(), &law.set).cost;
        // Without agent 2, neither its law nor that of agent 3 can be used.
        assert!(cost(&contest, &law) + 30.0 < cost(&alone.0, &alone.1));
    });
}

#[test]
fn the_slope_is_that_of_the_cost() {
    with_joint(|joint, _| {
        let (contest, mut law) = joint.contest(1, &[0, 1, 2, 3]).unwrap();
        law.weights[0] *= 1.03;
        let settled = |shift: f64| {
            let (mut law, set) = (law.clone(), &law.set);
            law.weights[1] += shift;
            (0..30)
                .map(|_| contest.row.bowl(&mut law, set))
                .fold(None, |_, bowl| Some(bowl))
                .unwrap()
        };
        let rise = (settled(1e-5).cost - settled(-1e-5).cost) / 2e-5;
        assert!(rise.abs() > 10.0);
        assert_relative_eq!(settled(0.0).slope[1], rise, max_relative = 1e-3);
    });
}
