//! What the estimator and the detector find reaches the answer, its summary and its graph.

use formation_sim::petgraph::Graph;
use serde_json::json;
use swarmscope::{Analysis, Analyzer, LawFit, Role, Scenario, analyze};

use crate::{edited, simulated};

#[test]
fn the_demo_finds_its_switch_and_its_traitor() {
    let run = Scenario::DEMO.simulate(0).unwrap();
    let answer = analyze(&run.trajectory).unwrap();
    let card = run.scorecard(&answer);
    assert_eq!(card.mistakes(), 0, "{card}");

    let [switch] = &answer.switches[..] else {
        panic!("{:?}", answer.switches)
    };
    assert!(switch.uncertainty.is_some_and(|error| error < 1.0));
    assert_eq!(
        (&*switch.added[0].follows, &*switch.removed[0].follows),
        ("r8", "r5")
    );
    let (head, traitor) = (&answer.agents[0], &answer.agents[3]);
    assert_eq!(
        (head.role, head.followers, head.suspect),
        (Role::Independent, 2, false)
    );
    assert!(traitor.reason.as_ref().unwrap().contains("r1"));
    let summary = answer.summary().to_string();
    for finding in [
        "r9 follows r8 instead of r5",
        "9 agents follow it (2 directly)",
        "no accusation",
    ] {
        assert!(summary.contains(finding), "{summary}");
    }
    let json = serde_json::to_string(&answer).unwrap();
    assert_eq!(serde_json::from_str::<Analysis>(&json).unwrap(), answer);
}

#[test]
fn the_scorecard_counts_each_kind_of_mistake() {
    let run = Scenario::DEMO.simulate(0).unwrap();
    let mistakes = |edit: fn(&mut Analysis)| {
        let mut answer = run.truth.clone();
        edit(&mut answer);
        run.scorecard(&answer).mistakes()
    };
    assert_eq!(mistakes(|_| ()), 0);
    assert_eq!(mistakes(|it| drop(it.segments[1].edges.remove(0))), 1);
    assert_eq!(mistakes(|it| it.agents[3].since = Some(70.0)), 1);
    assert_eq!(mistakes(|it| it.agents[4].suspect = true), 1);
    assert_eq!(mistakes(|it| it.switches[0].time += 9.0), 2);
}

#[test]
fn the_law_is_named_with_its_values() {
    let answer = analyze(&simulated("delay").trajectory).unwrap();
    assert!((answer.law.unwrap().delay.unwrap() - 0.4).abs() < 0.1);
    assert!(answer.summary().to_string().contains("delay 0.4 s"));

    let mut lawless = answer;
    lawless.law.as_mut().unwrap().fit = LawFit::Unknown;
    assert!(
        lawless
            .summary()
            .to_string()
            .contains("No known control law")
    );
}

#[test]
fn rivals_are_named_where_the_recording_starts_settled() {
    let pentagram = Scenario::named("pentagram").unwrap().noise(0.3);
    let rivals = (0..10).find_map(|seed| {
        let run = pentagram.simulate(seed).unwrap();
        let answer = analyze(&run.trajectory.slice(200..).unwrap()).unwrap();
        let rivals = answer.segments[0].rivals.first()?.clone();
        Some((rivals, answer.summary().to_string()))
    });
    let (rivals, summary) = rivals.expect("a settled team leaves doubt");
    assert!(summary.contains(&rivals.to_string()) && summary.contains(&rivals.settled_by));
}

#[test]
fn the_false_alarm_rate_reaches_the_tests() {
    let faint = Scenario::named("drift").unwrap().strength(0.12);
    let suspects = |rate| {
        let analyzer = Analyzer::default().false_alarm_rate(rate);
        let answers =
            (0..4).map(|seed| analyzer.analyze(&faint.simulate(seed).unwrap().trajectory));
        answers
            .filter(|it| it.as_ref().unwrap().agents[3].suspect)
            .count()
    };
    assert!(suspects(1e-200) < suspects(0.05));
}

#[test]
fn the_summary_of_200_agents_is_short_and_cannot_command_a_terminal() {
    let switching = Scenario::named("switching").unwrap();
    let truth = switching.agents(200).simulate(0).unwrap().truth;
    let answer = edited(&truth, |json| {
        for agent in json["agents"].as_array_mut().unwrap().iter_mut().skip(100) {
            agent["suspect"] = json!(true);
            agent["name"] = json!("\u{1b}[2J\n");
        }
    });
    let summary = answer.summary().to_string();
    assert!(summary.lines().count() < 40, "{summary}");
    assert!(summary.contains("more suspects") && !summary.contains('\u{1b}'));
}

#[test]
fn the_graph_converts_to_dot_and_petgraph() {
    let truth = Scenario::DEMO.simulate(0).unwrap().truth;
    let dot = truth.dot();
    assert_eq!(dot.matches("->").count(), truth.segments[0].edges.len() + 1);
    assert!(
        dot.contains(r#""r9" -> "r5" [label=" 1/s, until 30.0 s""#),
        "{dot}"
    );
    assert!(
        dot.contains(r#""r9" -> "r8" [label=" 1/s, from 30.0 s""#),
        "{dot}"
    );

    let graph = Graph::from(&truth.topology(&truth.segments[1]).unwrap());
    assert!(graph.neighbors(9.into()).map(|node| graph[node]).eq([8]));
}
