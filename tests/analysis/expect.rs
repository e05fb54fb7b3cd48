//! The configured links: reading them, and the verdict on each.

use serde_json::json;
use swarmscope::{
    Analysis, Comparison, Doubt, ExpectError, Expected, LinkVerdict, Scenario, analyze,
};

use crate::{edited, simulated};

fn read(text: &str) -> Result<Expected, ExpectError> {
    Expected::read(text.as_bytes())
}

fn against(truth: &Analysis, answer: &Analysis) -> Comparison {
    let expected = read(&serde_json::to_string(truth).unwrap()).unwrap();
    expected.compare(answer).unwrap()
}

fn verdicts(comparison: &Comparison) -> Vec<String> {
    let open = comparison
        .links()
        .filter(|it| it.verdict != LinkVerdict::Confirmed);
    open.map(|it| format!("{} {} {}", it.verdict, it.follower, it.follows))
        .collect()
}

/// The truth of four robots: r1 and r2 follow r0, and r3 follows r1 and, from 30 s, r2.
fn four() -> Analysis {
    Scenario::DEMO.agents(4).simulate(0).unwrap().truth
}

#[test]
fn each_link_is_judged_in_each_segment_with_both_gains() {
    let links = read("follower,follows,weight\nr1,r0,1.5\nr2,r0,\nr3,r1,1").unwrap();
    let comparison = links.compare(&four()).unwrap();
    assert!(comparison.contradicted);
    assert_eq!(verdicts(&comparison), ["missing r3 r1", "unexpected r3 r2"]);
    let mut answer = four();
    answer.expect = Some(comparison.clone());
    let summary = answer.summary().to_string();
    assert!(summary.contains("with another gain: r1 follows r0") && !summary.contains("gain: r3"));
    let [before, after] = &comparison.segments[..] else {
        panic!("{comparison:?}")
    };
    assert_eq!((before.links.len(), after.start), (3, 30.0));
    let first = &before.links[0];
    assert_eq!(
        (first.weight, first.configured_weight),
        (Some(1.0), Some(1.5))
    );
}

#[test]
fn doubt_is_no_contradiction() {
    let links = read("follower,follows\nr1,r0\nr2,r0\nr3,r1").unwrap();
    let unsure = edited(&four(), |json| {
        let segment = &mut json["segments"][1];
        segment["edges"][2]["probability"] = json!(0.9);
        segment["possible"] =
            json!([{"follower": "r3", "follows": "r1", "weight": 1, "probability": 0.1}]);
    });
    let untested = edited(&four(), |json| {
        json["segments"][1]["untested"] = json!(["r3"])
    });
    for (answer, doubt) in [(unsure, Doubt::Evidence), (untested, Doubt::Untested)] {
        let comparison = links.compare(&answer).unwrap();
        assert!(!comparison.contradicted);
        assert!(comparison.links().filter_map(|it| it.doubt).eq([doubt; 2]));
    }
}

#[test]
fn the_follower_of_an_unseen_agent_is_not_blamed() {
    let links = read("follower,follows\nr1,relay\nrelay,r0\nr2,r0\nr3,relay").unwrap();
    let comparison = links.compare(&four()).unwrap();
    assert_eq!(
        (comparison.contradicted, &comparison.absent[..]),
        (false, &["relay".to_owned()][..])
    );
}

#[test]
fn a_switch_may_be_a_few_samples_off_and_no_more() {
    let moved_to = |time: f64| {
        let truth = edited(&four(), |json| {
            json["agents"] = json!([]);
            json["segments"][0]["end"] = json!(time);
            json["segments"][1]["start"] = json!(time);
        });
        against(&truth, &four())
    };
    let near = moved_to(30.6);
    assert_eq!((near.contradicted, near.segments.len()), (false, 2));
    let far = moved_to(40.0);
    assert_eq!(verdicts(&far), ["missing r3 r1", "unexpected r3 r2"]);
    assert_eq!((far.segments[1].start, far.segments[1].end), (30.0, 40.0));
}

#[test]
fn an_answer_passes_its_own_truth_and_fails_another() {
    for name in ["pentagram", "weighted", "freeze", "speed-limit"] {
        let run = simulated(name);
        let answer = analyze(&run.trajectory).unwrap();
        let own = against(&run.truth, &answer);
        assert!(!own.contradicted, "{name}: {:?}", verdicts(&own));
        let other = Scenario::named(name).unwrap().simulate(2).unwrap().truth;
        assert!(against(&other, &answer).contradicted, "{name}");
    }
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let plain = Expected::links([("b", "a", Some(0.5)), ("é", "b", None)]).unwrap();
    let utf16 = "\u{feff}follower\tfollows\tweight\r\nb\ta\t0.5\r\né\tb\t\r\n";
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Expected::read(&utf16[..]).unwrap(), plain);
    for text in [
        "\u{feff}follower,follows,weight\nb,a,0.5\né,b",
        "Links, as flown;;\n\nFollower;Follows;Weight (1/s)\nb;a;0,5\n;;\né;b;\n",
        "note,follows,follower,weight\r, a , b ,\"0,5\"\rspare,b,é,\r,,a,\r,b,a,0",
        "follower  follows  weight\nb         a        0.5\né         b",
    ] {
        assert_eq!(read(text).unwrap(), plain, "{text}");
    }
}

#[test]
fn refusals_name_the_line_and_the_cause() {
    for (text, cause) in [
        ("", "no header"),
        ("from,to\nr1,r0", "follower,follows"),
        (
            "follower,follows,weight\r\n\r\nr1,r0,big",
            "line 3: the weight \"big\"",
        ),
        ("follower,follows,weight\nr1,r0,nan", "0 or more"),
        ("follower,follows,weight\nr1,r0,1\nr1,r0,2", "line 3"),
        ("follower,follows\nr1,r1", "itself"),
        ("follower,follows\n,r1", "lacks a name"),
        (r#"{"segments": []}"#, "at least one segment"),
        (r#"{"format": 2}"#, "format 2"),
        ("follower,follows\nR1,r0", "\"r1\" is"),
        ("follower,follows\n1,0", "use the names \"r0\""),
    ] {
        let refusal = read(text).and_then(|it| it.compare(&four())).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{text}: {refusal}");
    }
}
