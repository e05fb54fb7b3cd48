use std::sync::LazyLock;

use approx::assert_abs_diff_eq;
use formation_sim::{Attack, Chong, Formation, Labelled};
use malicious_detect::{Classifier, Model};

use crate::{altered, balanced_accuracy, seed};

static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let set = Chong::default().runs(480).data_set(seed()).unwrap();
    let classifier = Classifier::default().epochs(30).seed(seed());
    classifier.fit(&set.training, &set.validation).unwrap()
});

#[test]
fn it_takes_teams_and_lengths_that_it_never_saw() {
    assert_eq!(MODEL.card().min_samples, 200);
    for (agents, samples) in [(6, 500), (15, 500), (10, 310), (10, 1500)] {
        let chong = Chong::default().agents(agents).samples(samples).runs(96);
        let set = chong.data_set(seed().wrapping_add(1)).unwrap();
        let accuracy = balanced_accuracy(&MODEL, &set.training);
        assert!(accuracy > 0.96, "{agents} agents, {samples}: {accuracy}");
    }
}

#[test]
fn order_origin_and_heading_do_not_matter() {
    let run = Chong::default().run(3, seed()).unwrap();
    let order = [3, 9, 0, 1, 8, 2, 7, 5, 6, 4];
    let moved = altered(&run.observed().select(&order).unwrap(), |positions| {
        for mut point in positions.rows_mut() {
            let (x, y) = (point[0], point[1]);
            (point[0], point[1]) = (-0.6 * x - 0.8 * y + 4e5, 0.8 * x - 0.6 * y + 5e6);
        }
    });
    let before = MODEL.predict(run.observed()).unwrap();
    for (after, agent) in MODEL.predict(&moved).unwrap().into_iter().zip(order) {
        assert_abs_diff_eq!(after, before[agent], epsilon = 1e-4);
    }
}

#[test]
fn wild_readings_change_no_verdict() {
    let run = Chong::default().run(4, seed()).unwrap();
    let wild = altered(run.observed(), |positions| {
        for agent in 0..10 {
            for (sample, error) in [(0, 2.0), (31 * agent + 9, -6.0), (400, 0.3), (499, 1.0)] {
                positions[[sample, agent, agent % 2]] += error;
            }
        }
    });
    let (before, after) = (MODEL.predict(run.observed()), MODEL.predict(&wild));
    assert_abs_diff_eq!(after.unwrap()[..], before.unwrap()[..], epsilon = 0.2);
}

#[test]
fn a_team_that_has_already_formed_is_refused() {
    let run = Chong::default().samples(9000).run(2, seed()).unwrap();
    let refusal = MODEL.predict(&run.observed().slice(8500..).unwrap());
    assert!(refusal.unwrap_err().to_string().contains("change of shape"));
}

#[test]
fn it_learns_a_late_attack_from_recordings_of_mixed_shapes() {
    let recording = |index: usize| {
        let (agents, steps) = (4 + index % 3, 200 + 50 * (index % 4));
        let shake = Attack::Jitter { deviation: 0.3 };
        let formation = Formation::ring(agents, 3.0).noise(0.02);
        let formation = formation.attack(1 + index % 3, steps * 3 / 4, shake);
        let run = formation.simulate(steps, seed().wrapping_add(index as u64));
        Labelled::try_from(run.unwrap()).unwrap()
    };
    let recordings = Vec::from_iter((0..72).map(recording));
    let (training, test) = recordings.split_at(48);
    let model = Classifier::default().fit(training, &[]).unwrap();
    assert!(balanced_accuracy(&model, test) > 0.9);
}
