use std::fs;
use std::process::Stdio;

use formation_sim::Change;
use swarmscope::{Analysis, Scenario};

use crate::Folder;

#[test]
fn the_files_hold_the_run_of_the_library() {
    let folder = Folder::new();
    folder.answer("simulate drift --seed 4 --agents 6 --steps 90 --noise 0.1 --out run.csv");
    let scenario = Scenario::named("drift").unwrap();
    let run = scenario.agents(6).steps(90).noise(0.1).simulate(4).unwrap();
    assert_eq!(
        swarmscope::read(folder.path("run.csv")).unwrap().trajectory,
        run.trajectory
    );
    let truth = fs::read(folder.path("run.truth.json")).unwrap();
    assert_eq!(
        serde_json::from_slice::<Analysis>(&truth).unwrap(),
        run.truth
    );

    fs::write(folder.path("ordinary"), "").unwrap();
    let permissions = |name| fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(permissions("run.csv"), permissions("ordinary"));
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn the_truth_is_never_written_over_its_recording() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("run.csv", folder.path("run.truth.json")).unwrap();
    folder.assert_refuses("simulate pentagram --out run.csv", 2, "is an input");
    assert!(swarmscope::read(folder.path("run.csv")).is_ok());
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new();
    let mut command = folder.command("simulate swarm --out -");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn refusals_name_their_cause() {
    let folder = Folder::new();
    folder.assert_refuses("simulate pentagon", 2, "pentagram");
    folder.assert_refuses("simulate pentagram --noise -1", 2, "noise");
    folder.assert_refuses(
        "simulate pentagram --out absent/run.csv",
        1,
        "cannot be written",
    );
}

#[test]
fn laws_and_attacks_combine() {
    let folder = Folder::new();
    folder.answer(
        "simulate drift --strength 0.3 --onset 90 --epsilon 0.1 --inertia 0.2 --delay 1 \
         --link-delay 1 --speed-limit 4 --feed-forward 0.5 --turning --process-noise 0.01 \
         --switch 50 --log-every 2 --dropouts 0.02 --outliers 0.01",
    );
    let drift = Scenario::named("drift").unwrap().strength(0.3).onset(90);
    let run = drift.simulate_with(0, |team| {
        let team = team.epsilon(0.1).inertia(0.2).delay(1).link_delay(1);
        let team = team.speed_limit(4.0).feed_forward(0.5).turning();
        let team = team.process_noise(0.01).switch(50, Change::FlipLink);
        team.log_every(2).dropouts(0.02).outliers(0.01, 3.0)
    });
    let (run, written) = (run.unwrap(), swarmscope::read(folder.path("drift.csv")));
    assert_eq!(written.unwrap().trajectory, run.trajectory);
    assert_eq!(run.truth.agents[3].since, Some(18.0));
    folder.assert_refuses("simulate freeze --strength 1", 2, "an attack that has one");
    folder.assert_refuses("simulate pentagram --onset 9", 2, "scenario of an attack");
}
