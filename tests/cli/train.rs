use std::fs;

use swarmscope::{Analysis, Architecture, Model};

use crate::Folder;

fn analysis(json: &str) -> Analysis {
    serde_json::from_str(json).unwrap()
}

#[test]
fn a_trained_model_adds_its_probabilities_and_nothing_else() {
    let folder = Folder::new();
    let summary = folder.answer("train --out team.model --runs 240 --epochs 30");
    assert!(summary.contains("on 120 recordings") && summary.contains("balanced accuracy 0.9"));
    let model = Model::load(folder.path("team.model")).unwrap();
    assert_eq!(model.card().architecture, Architecture::default());
    assert!(model.card().source.contains("240 runs of 10 robots"));

    folder.answer("simulate chong --agents 7");
    let mut answer = analysis(&folder.answer("analyze chong.csv --json --model team.model"));
    let truth = analysis(&fs::read_to_string(folder.path("chong.truth.json")).unwrap());
    for (agent, known) in answer.agents.iter_mut().zip(&truth.agents) {
        let accused = agent.model_probability.take().unwrap() > 0.5;
        assert_eq!(accused, known.since.is_some(), "{}", agent.name);
    }
    assert_eq!(answer, analysis(&folder.answer("analyze chong.csv --json")));
    assert!(
        folder
            .answer("analyze chong.csv --model team.model")
            .contains("model")
    );

    folder.answer("simulate pentagram");
    folder.assert_refuses(
        "analyze pentagram.csv --model team.model",
        1,
        "at 5.0000 Hz",
    );
    folder.assert_refuses(
        "analyze chong.csv --model chong.csv",
        1,
        "not a Swarmscope model",
    );
    folder.assert_refuses("analyze chong.csv --model absent", 1, "cannot read absent");
    fs::write(folder.path("cut.model"), &model.to_bytes()[..600]).unwrap();
    folder.assert_refuses(
        "analyze chong.csv --model cut.model",
        1,
        "cut.model: the model is damaged",
    );
}

#[test]
fn own_recordings_are_labelled_by_their_truth_files() {
    let folder = Folder::new();
    let mut files = String::new();
    for seed in 0..8 {
        folder.answer(&format!(
            "simulate chong --steps 99 --seed {seed} --out {seed}.csv"
        ));
        files += &format!(" {seed}.csv {seed}.truth.json");
    }
    let train = format!("train {files} --epochs 2 --out");
    folder.answer(&format!("{train} own.model"));
    let model = Model::load(folder.path("own.model")).unwrap();
    assert_eq!((model.card().good, model.card().malicious), (28, 12));
    folder.assert_refuses(&format!("{train} 3.truth.json"), 2, "is an input");

    let train = format!("{train} own.model");
    let truth = fs::read_to_string(folder.path("5.truth.json")).unwrap();
    for (text, cause) in [
        (
            truth.replace("\"r4\"", "\"r44\""),
            "5.truth.json: agent \"r4\" has no known role",
        ),
        (truth.replace("\"r4\"", "\"r5\""), "\"r5\" is listed twice"),
        ("[]".to_owned(), "a truth file holds"),
    ] {
        fs::write(folder.path("5.truth.json"), text).unwrap();
        folder.assert_refuses(&train, 1, cause);
    }
    fs::remove_file(folder.path("5.truth.json")).unwrap();
    folder.assert_refuses(&train, 1, "needs its truth file");
    fs::write(folder.path("5.truth.json"), format!("\u{feff}{truth}")).unwrap();
    folder.answer(&train);

    folder.answer("simulate drift --out 5.csv");
    folder.answer("simulate drift --out 6.csv");
    folder.assert_refuses(&train, 1, "5.csv: the recording is sampled at 5.0000 Hz");
}

#[test]
fn wrong_settings_are_refused_before_training() {
    let folder = Folder::new();
    folder.assert_refuses("train --out m --epochs 0", 2, "at least 1");
    folder.assert_refuses("train --out m --features pos", 2, "its own features");
    folder.assert_refuses("train --out m --agents 1", 2, "at least 2");
    folder.assert_refuses("train --out m --runs 9 a.csv", 2, "cannot be used with");
    folder.assert_refuses("train --out absent/m", 1, "cannot be written");
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 0);
}
