use std::fs::{self, File};
use std::process::Stdio;

use swarmscope::Analysis;

use crate::Folder;

#[test]
fn the_demo_shows_the_truth_beside_the_answer() {
    let printed = Folder::new().answer("demo");
    let traitor = printed.lines().find(|line| line.contains("r3 deviates"));
    assert!(traitor.is_some_and(|line| line.contains("50.0 s") && line.ends_with('✓')));
    assert!(
        printed.contains("truth") && !printed.contains('✗'),
        "{printed}"
    );
}

#[test]
fn the_summary_starts_with_what_was_read_and_is_plain_in_a_pipe() {
    let folder = Folder::new();
    folder.answer("simulate freeze");
    let run = |variables: &[&str]| {
        let mut command = folder.command("analyze freeze.csv");
        let command = command
            .env_clear()
            .envs(variables.iter().map(|it| (it, "1")));
        let output = command.output().unwrap();
        assert!(output.stderr.is_empty());
        String::from_utf8(output.stdout).unwrap()
    };
    let plain = run(&[]);
    assert!(plain.starts_with("Read 8 agents") && !plain.contains('\u{1b}'));
    assert!(run(&["CLICOLOR_FORCE"]).contains('\u{1b}'));
    assert_eq!(run(&["CLICOLOR_FORCE", "NO_COLOR"]), plain);
}

#[test]
fn a_contradiction_gives_status_3_even_into_a_closed_pipe() {
    let folder = Folder::new();
    folder.answer("simulate pentagram");
    let passed = folder.answer("analyze pentagram.csv --json --expect pentagram.truth.json");
    let passed: Analysis = serde_json::from_str(&passed).unwrap();
    assert!(!passed.expect.unwrap().contradicted);

    fs::write(folder.path("links.csv"), "follower,follows\nr0,r1").unwrap();
    let mut command = folder.command("analyze pentagram.csv --expect links.csv --report out.html");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(3));
    let page = fs::read_to_string(folder.path("out.html")).unwrap();
    assert!(page.contains("Missing: r0 should follow r1"));

    fs::write(folder.path("links.csv"), "follower,follows\ncar2,car1").unwrap();
    folder.assert_refuses(
        "analyze pentagram.csv --expect links.csv",
        1,
        "links.csv: no link",
    );
    folder.assert_refuses(
        "analyze pentagram.csv --false-alarm-rate 2",
        2,
        "between 0 and 1",
    );
}

#[test]
fn no_output_destroys_a_recording() {
    let folder = Folder::new();
    folder.answer("simulate pentagram --out run.dot");
    folder.answer("simulate pentagram --out other.csv");
    for (options, status, cause) in [
        ("--dot ./run.dot", 2, "is an input"),
        (
            "--report run.truth.json --expect run.truth.json",
            2,
            "is an input",
        ),
        ("--report other.csv", 2, "holds something else"),
        ("--report out --dot ./out", 2, "different files"),
        ("--dot - --json", 2, "only one"),
        ("--report absent/out.html", 1, "folder"),
    ] {
        folder.assert_refuses(&format!("analyze run.dot {options}"), status, cause);
    }
    let mut piped = folder.command("analyze - --dot run.dot");
    piped.stdin(File::open(folder.path("run.dot")).unwrap());
    assert_eq!(piped.output().unwrap().status.code(), Some(2));
    let [run, other] = ["run.dot", "other.csv"].map(|it| fs::read(folder.path(it)).unwrap());
    assert!(run == other && run.starts_with(b"time,"));

    for _again in 0..2 {
        folder.answer("analyze run.dot --report page --dot graph");
    }
    let graph = fs::read_to_string(folder.path("graph")).unwrap();
    assert_eq!(folder.answer("analyze run.dot --dot -"), graph);
}
