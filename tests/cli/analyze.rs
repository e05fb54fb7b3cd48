use std::fs::{self, File};

use swarmscope::{Analysis, Analyzer};

use crate::Folder;

#[test]
fn a_file_and_standard_input_give_the_answer_of_the_library() {
    let folder = Folder::new();
    folder.answer("simulate pentagram");
    let printed = folder.answer("analyze pentagram.csv --json --leader r0");
    let recording = swarmscope::read(folder.path("pentagram.csv")).unwrap();
    let expected = Analyzer::default()
        .leader("r0")
        .analyze_recording(&recording);
    assert_eq!(
        serde_json::from_str::<Analysis>(&printed).unwrap(),
        expected.unwrap()
    );

    let mut piped = folder.command("analyze - --json --leader r0");
    piped.stdin(File::open(folder.path("pentagram.csv")).unwrap());
    assert_eq!(piped.output().unwrap().stdout, printed.as_bytes());
}

#[test]
fn each_agent_may_have_a_file_of_its_own() {
    let folder = Folder::new();
    let table = folder.answer("simulate pentagram --out -");
    fs::write(folder.path("all.csv"), &table).unwrap();
    for name in ["r0", "r1", "r2", "r3", "r4"] {
        let rows = table
            .lines()
            .filter_map(|row| row.split_once(&format!(",{name},")));
        let rows: String = rows
            .map(|(time, position)| format!("{time},{position}\n"))
            .collect();
        fs::write(
            folder.path(&format!("{name}.csv")),
            format!("t,x,y\n{rows}"),
        )
        .unwrap();
    }
    let [apart, together] = ["r0.csv r1.csv r2.csv r3.csv r4.csv", "all.csv"].map(|files| {
        serde_json::from_str::<Analysis>(&folder.answer(&format!("analyze --json {files}")))
            .unwrap()
    });
    assert_eq!(apart.segments, together.segments);
    folder.assert_refuses("analyze r0.csv", 1, "only one agent");
}

#[test]
fn columns_can_be_named() {
    let folder = Folder::new();
    let table = folder.answer("simulate pentagram --out -");
    fs::write(
        folder.path("odd.csv"),
        table.replace("time,agent,x,y", "when,who,u,v"),
    )
    .unwrap();
    let printed = folder.answer("analyze odd.csv --json --time when --agent who --position u,v");
    assert_eq!(
        serde_json::from_str::<Analysis>(&printed)
            .unwrap()
            .input
            .samples,
        401
    );
}

#[test]
fn unusable_input_and_wrong_usage_have_their_own_statuses() {
    let folder = Folder::new();
    folder.answer("simulate pentagram");
    fs::write(folder.path("bad.csv"), "time,agent,x\n0,a,1\n1,a,oops\n").unwrap();
    folder.assert_refuses("analyze absent.csv", 1, "absent.csv");
    folder.assert_refuses("analyze bad.csv", 1, "line 3");
    folder.assert_refuses("analyze -", 1, "standard input");
    folder.assert_refuses("analyze pentagram.csv --leader boss", 1, "\"boss\"");
    folder.assert_refuses("analyze pentagram.csv --rate -1", 2, "rate");
    folder.assert_refuses("analyze", 2, "Usage");
}
