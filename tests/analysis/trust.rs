//! One set of checks for every estimator and classifier.

use std::error::Error;
use std::sync::LazyLock;

use approx::assert_abs_diff_eq;
use ndarray::{Array3, Axis, s};
use swarmscope::{
    Analysis, Analyzer, Architecture, Chong, Classifier, Dwls, Event, L2Ls, Labelled, Method,
    Model, Monitor, Report, Scenario, Trajectory,
};

type Edit = fn(&mut Array3<f64>);

/// The tests pass for any value of `SWARMSCOPE_SEED`.
fn seed() -> u64 {
    std::env::var("SWARMSCOPE_SEED").map_or(0, |seed| seed.parse().unwrap())
}

static TRAINING: LazyLock<Vec<Labelled>> = LazyLock::new(|| {
    let chong = Chong::default().agents(4).samples(64).runs(48);
    chong.data_set(seed()).unwrap().training
});

static MODELS: LazyLock<Vec<Model>> = LazyLock::new(|| {
    let available = Architecture::ALL.iter().filter(|one| one.is_available());
    let fit = |&architecture| Classifier::new(architecture).epochs(1).fit(&TRAINING, &[]);
    available.map(fit).collect::<Result<_, _>>().unwrap()
});

/// A recording that every method and model takes.
fn ordinary() -> &'static Trajectory {
    TRAINING[0].trajectory()
}

fn edited(recording: &Trajectory, edit: impl FnOnce(&mut Array3<f64>)) -> Trajectory {
    let mut positions = recording.positions().to_owned();
    edit(&mut positions);
    Trajectory::new(positions, recording.period()).unwrap()
}

/// Checks that a method's answer can be stored and shown, and counts its links and suspects.
fn analysed(method: Method, recording: &Trajectory) -> Result<usize, Box<dyn Error>> {
    let analysis = Analyzer::default().method(method).analyze(recording)?;
    // JSON has no NaN or infinity, so an answer that holds one does not come back the same.
    let json = serde_json::to_string(&analysis).unwrap();
    assert_eq!(serde_json::from_str::<Analysis>(&json).unwrap(), analysis);
    let page = Report::new(&analysis, recording).unwrap().html();
    for text in [analysis.summary().to_string(), analysis.dot(), page] {
        assert_eq!(text.lines().find(|line| line.contains("NaN")), None);
    }
    let links = analysis.segments.iter().flat_map(|segment| &segment.edges);
    Ok(links.count() + analysis.agents.iter().filter(|it| it.suspect).count())
}

fn events(recording: &Trajectory) -> Result<Vec<Event>, Box<dyn Error>> {
    let (mut monitor, mut events) = (Monitor::default(), Vec::new());
    for (sample, frame) in recording.positions().outer_iter().enumerate() {
        let positions = frame.outer_iter().map(|position| position.to_vec());
        let readings = Vec::from_iter(recording.names().iter().zip(positions));
        events.extend(monitor.push(recording.time(sample), &readings)?);
    }
    events.extend(monitor.finish()?);
    Ok(events)
}

fn watched(recording: &Trajectory) -> Result<usize, Box<dyn Error>> {
    let events = events(recording)?;
    let json = serde_json::to_string(&events).unwrap();
    assert_eq!(serde_json::from_str::<Vec<Event>>(&json).unwrap(), events);
    let findings = events.iter().map(|event| match event {
        Event::Graph { edges, .. } => edges.len(),
        _ => 1,
    });
    Ok(findings.sum())
}

fn classified(model: &Model, recording: &Trajectory) -> Result<usize, Box<dyn Error>> {
    let probabilities = model.predict(recording)?;
    assert_eq!(probabilities.len(), recording.agents());
    assert!(probabilities.iter().all(|p| (0.0..=1.0).contains(p)));
    Ok(probabilities.iter().filter(|&&p| p > 0.5).count())
}

/// By name, how many findings each estimator and classifier has, or `None` if it refuses.
fn findings(recording: &Trajectory) -> Vec<(&'static str, Option<usize>)> {
    let methods = [
        Method::Auto,
        Method::L2Ls(L2Ls::default()),
        Method::Dwls(Dwls::default()),
    ];
    let methods = methods.map(|method| (method.name(), analysed(method, recording)));
    let models = MODELS.iter();
    let models = models.map(|it| (it.card().architecture.name(), classified(it, recording)));
    let all = methods.into_iter().chain(models);
    let all = all.chain([("monitor", watched(recording))]);
    all.map(|(name, answer)| (name, answer.ok())).collect()
}

#[test]
fn empty_and_infinite_input_reaches_none_of_them() {
    for shape in [(0, 4, 2), (64, 0, 2), (64, 4, 0)] {
        assert!(Trajectory::new(Array3::zeros(shape), 0.01).is_err());
    }
    for value in [f64::INFINITY, f64::NEG_INFINITY] {
        assert!(Trajectory::new(Array3::from_elem((64, 4, 2), value), 0.01).is_err());
        assert!(Monitor::default().push(0.0, &[("r0", [value])]).is_err());
    }
    assert!(Monitor::default().finish().is_err());
}

#[test]
fn all_refuse_a_tiny_recording() {
    let edits: [Edit; 4] = [
        |all| *all = all.select(Axis(0), &[0]),
        |all| *all = all.select(Axis(0), &[0, 1]),
        |all| *all = all.select(Axis(0), &[0, 1, 2]),
        |all| *all = all.select(Axis(1), &[0]),
    ];
    for (case, edit) in edits.into_iter().enumerate() {
        for (name, found) in findings(&edited(ordinary(), edit)) {
            assert_eq!(found, None, "{name}, case {case}");
        }
    }
}

#[test]
fn none_finds_anything_in_a_team_that_was_not_seen_to_move() {
    let edits: [Edit; 4] = [
        |all| all.fill(f64::NAN),
        |all| all.slice_mut(s![1.., .., ..]).fill(f64::NAN),
        |all| all.slice_mut(s![.., 1.., ..]).fill(f64::NAN),
        |all| all.fill(0.0),
    ];
    for (case, edit) in edits.into_iter().enumerate() {
        for (name, found) in findings(&edited(ordinary(), edit)) {
            assert_eq!(found.unwrap_or(0), 0, "{name}, case {case}");
        }
    }
}

#[test]
fn all_take_a_few_missing_readings() {
    let edits: [Edit; 3] = [
        |_| {},
        |all| all.slice_mut(s![20, .., ..]).fill(f64::NAN),
        |all| all[[40, 2, 1]] = f64::NAN,
    ];
    for (case, edit) in edits.into_iter().enumerate() {
        for (name, found) in findings(&edited(ordinary(), edit)) {
            assert!(found.is_some(), "{name}, case {case}");
        }
    }
}

/// [`findings`] checks each answer that is given.
#[test]
fn extreme_numbers_give_a_sound_answer_or_a_refusal() {
    let edits: [Edit; 10] = [
        |all| *all *= 1e300,
        |all| *all *= 1e100,
        |all| *all *= 1e-100,
        |all| *all *= 1e-310,
        |all| *all += 1e15,
        |all| all[[30, 1, 0]] = f64::MAX,
        |all| all.fill(f64::MIN),
        |all| *all = all.select(Axis(1), &[0, 0, 0, 0]),
        |all| all.slice_mut(s![..;2, .., ..]).fill(f64::NAN),
        |all| all.slice_mut(s![.., 2, ..]).fill(f64::NAN),
    ];
    for edit in edits {
        findings(&edited(ordinary(), edit));
    }
}

/// The agents in reverse order under their own names, turned, and moved to UTM-sized coordinates.
fn moved(recording: &Trajectory) -> Trajectory {
    let reversed = Vec::from_iter((0..recording.agents()).rev());
    let reversed = recording.select(&reversed).unwrap();
    let turned = edited(&reversed, |positions| {
        for mut point in positions.rows_mut() {
            let (x, y) = (point[0], point[1]);
            (point[0], point[1]) = (-0.6 * x - 0.8 * y + 4e5, 0.8 * x - 0.6 * y + 5e6);
        }
    });
    turned.with_names(reversed.names()).unwrap()
}

#[test]
fn order_origin_and_heading_change_no_prediction_but_those_of_chongs_networks() {
    for model in MODELS.iter().filter(|it| it.card().features.is_none()) {
        let mut after = model.predict(&moved(ordinary())).unwrap();
        after.reverse();
        let before = model.predict(ordinary()).unwrap();
        assert_abs_diff_eq!(after[..], before[..], epsilon = 1e-3);
    }
}

#[test]
fn order_origin_and_heading_change_no_role_and_no_alarm() {
    let verdicts = |recording: &Trajectory| {
        let agents = swarmscope::analyze(recording).unwrap().agents.into_iter();
        let mut roles = Vec::from_iter(agents.map(|agent| (agent.name, agent.role)));
        roles.sort_by(|a, b| a.0.cmp(&b.0));
        let named = |event| match event {
            Event::Deviation { agent, .. } => Some(agent),
            _ => None,
        };
        let alarms = events(recording).unwrap().into_iter().filter_map(named);
        (roles, std::collections::BTreeSet::from_iter(alarms))
    };
    let run = Scenario::named("freeze").unwrap().simulate(seed()).unwrap();
    assert_eq!(verdicts(&moved(&run.trajectory)), verdicts(&run.trajectory));
}
