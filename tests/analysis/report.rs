//! The report's size and refusals. `tests/browser` checks what a browser makes of it.

use ndarray::Array3;
use serde_json::json;
use swarmscope::{Report, ReportError, Scenario, Simulation, Trajectory, analyze};

use crate::{edited, simulated};

fn html(run: &Simulation) -> String {
    Report::new(&run.truth, &run.trajectory).unwrap().html()
}

#[test]
fn a_long_recording_of_200_agents_is_shown_whole() {
    let switching = Scenario::named("switching").unwrap();
    let page = html(&switching.agents(200).steps(5000).simulate(0).unwrap());
    assert!(page.len() < Report::LIMIT && !page.contains("To stay small"));
    assert_eq!(page.matches("<tr data-agent").count(), 200);
}

#[test]
fn the_limit_holds_for_any_names_links_and_switches() {
    let (agents, samples) = (700, 400);
    let names = Vec::from_iter((0..agents).map(|agent| format!("{}{agent}", "<&".repeat(30))));
    let positions =
        Array3::from_shape_fn((samples, agents, 2), |(t, a, x)| ((t * a + x) as f64).sin());
    let trajectory = Trajectory::new(positions, 1.0)
        .unwrap()
        .with_names(&names)
        .unwrap();
    let segment = |start: usize| {
        let edge = |at: usize| json!({"follower": names[at], "follows": names[at + start + 1], "weight": 1});
        json!({"start": start, "end": start + 1, "edges": Vec::from_iter((0..100).map(edge))})
    };
    let truth = edited(&simulated("pentagram").truth, |json| {
        let agent =
            |name| json!({"name": name, "role": "deviating", "suspect": true, "reason": name});
        json["input"] = json!({"samples": samples, "period": 1});
        json["agents"] = names.iter().map(agent).collect();
        json["segments"] = (0..samples - 1).map(segment).collect();
    });
    let page = html(&Simulation { trajectory, truth });
    assert!(page.len() < Report::LIMIT && page.contains("To stay small"));
    assert!(!page.contains("<&"));
}

#[test]
fn a_team_that_is_still_unseen_or_vast_gives_a_page_of_finite_numbers() {
    for axes in 1..=3 {
        for value in [0.0, f64::NAN, 1e30] {
            let mut positions = Array3::from_elem((20, 3, axes), value);
            positions[[7, 1, 0]] = -value;
            let trajectory = Trajectory::new(positions, 0.1).unwrap();
            let truth = analyze(&trajectory).unwrap();
            let page = html(&Simulation { trajectory, truth });
            assert!(
                !page.contains("NaN") && !page.contains("[null,null]"),
                "{axes} {value}"
            );
        }
    }
}

#[test]
fn the_analysis_of_another_recording_is_refused() {
    let (run, other) = (simulated("pentagram"), simulated("drift"));
    let refusal = Report::new(&other.truth, &run.trajectory).unwrap_err();
    assert_eq!(refusal, ReportError::Mismatch);
}
