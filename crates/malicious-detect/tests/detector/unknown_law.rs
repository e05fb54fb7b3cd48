//! A team that obeys a law which is not modelled: it holds distances only.

use std::sync::LazyLock;

use glam::DVec2;
use ndarray::{Array3, Axis};
use topo_infer::{Inference, LawFit};

use super::*;

/// Whom each agent keeps at `DISTANCE`.
const NEIGHBOURS: [&[usize]; 6] = [&[], &[0], &[0, 1], &[1, 2], &[2, 3], &[3, 4]];
const DISTANCE: f64 = 4.0;

fn holding_distances(seed: u64) -> Inference {
    // The simulator supplies the start, the leader's path and the sensors' noise.
    let run = team().simulate(300, seed).unwrap();
    let states = run.states().positions();
    let at = |sample, agent| DVec2::new(states[[sample, agent, 0]], states[[sample, agent, 1]]);
    let mut places: Vec<DVec2> = (0..6).map(|agent| at(0, agent)).collect();
    let mut seen: Array3<f64> = &run.observed().positions() - &states;
    for (sample, mut frame) in seen.axis_iter_mut(Axis(0)).enumerate() {
        places[0] = at(sample, 0);
        frame.indexed_iter_mut().for_each(|((agent, axis), noise)| {
            *noise += places[agent][axis];
        });
        for agent in (1..6).rev() {
            let gaps = NEIGHBOURS[agent].iter().map(|&j| places[j] - places[agent]);
            let pull: DVec2 = gaps.map(|gap| gap - DISTANCE * gap.normalize()).sum();
            places[agent] += 0.3 * pull;
        }
    }
    topo_infer::infer(&Trajectory::new(seen, 0.2).unwrap()).unwrap()
}

/// How many of twelve runs `holds` is true of. About one in six passes for a rough consensus.
fn count(holds: impl Fn(&Inference) -> bool) -> usize {
    static RUNS: LazyLock<[Inference; 12]> =
        LazyLock::new(|| std::array::from_fn(|index| holding_distances(trials::seed(index))));
    RUNS.iter().filter(|found| holds(found)).count()
}

#[test]
fn the_law_is_called_unknown() {
    let unknown = count(|found| found.law().fit == LawFit::Unknown);
    assert!(unknown >= 6, "{unknown} of 12");
}

#[test]
fn nobody_is_accused() {
    let detector = Detector::default().leaders([0]);
    let accusing = count(|found| !suspects(&detector.assess(found).unwrap()).is_empty());
    assert!(accusing <= 3, "{accusing} of 12");
}

#[test]
fn wrong_links_are_seldom_called_sure() {
    let misleading = count(|found| {
        let segments = found.segments().iter();
        let cells = segments.flat_map(|segment| segment.probabilities.indexed_iter());
        let mut sure = cells.filter(|&(_, &probability)| probability >= 0.95);
        sure.any(|((follower, follows), _)| !NEIGHBOURS[follower].contains(&follows))
    });
    assert!(misleading <= 5, "{misleading} of 12");
}
