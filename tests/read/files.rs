//! Several files as one recording.

use std::fs;

use swarmscope::{ReadError, Reader, Recording};
use tempfile::TempDir;

use crate::programs::rostopic;
use crate::{LONG, assert_refused, expected};

const FIRST: &str = "time,x,y\n0.5,1.5,-2\n1.5,0.125,6\n";
const SECOND: &str = "t;X;Y;Z\n0,5;1234,5;4;0\n1;3,25;5;0\n1,5;7;8;0\n";

/// Saves each file under its name, and reads them together.
pub fn read_all(
    reader: &Reader,
    files: &[(&str, impl AsRef<[u8]>)],
) -> Result<Recording, ReadError> {
    let folder = TempDir::new().unwrap();
    reader.read_all(files.iter().map(|(name, content)| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }))
}

fn read(files: &[(&str, &str)]) -> Result<Recording, ReadError> {
    read_all(&Reader::default(), files)
}

#[test]
fn an_agent_is_named_after_its_file_or_folder() {
    for [first, second] in [["1.csv", "2.txt"], ["1/pose.csv", "2/pose.csv"]] {
        let recording = read(&[(first, FIRST), (second, SECOND)]).unwrap();
        assert_eq!(recording.trajectory, expected());
        assert_eq!(recording.account.files, 2);
    }
}

#[test]
fn a_recording_may_come_in_parts() {
    let (early, late) = LONG.split_once("1,2,3.25").unwrap();
    let late = format!("time,agent,x,y\n1,2,3.25{late}");
    let recording = read(&[("b.csv", &late), ("a.csv", early)]).unwrap();
    assert_eq!(recording.trajectory.select(&[1, 0]).unwrap(), expected());
}

#[test]
fn a_fault_names_its_own_file() {
    let cut = format!("{FIRST}2,1");
    let account = read(&[("1.csv", &cut), ("2.csv", SECOND)]).unwrap().account;
    assert!(
        account.cut_short[0].starts_with("line 4 of ") && account.cut_short[0].ends_with("1.csv")
    );
    assert_refused(
        read(&[("1.csv", FIRST), ("2.csv", "t,x\n0,1\n1,?\n")]),
        "2.csv, line 3",
    );
}

#[test]
fn files_that_do_not_belong_together_are_refused() {
    let degrees = FIRST.replace("x,y", "lat,lon");
    assert_refused(
        read(&[("1.csv", FIRST), ("2.csv", &degrees)]),
        "some files give metres",
    );
    let track = |phase: f64| {
        let rows = (0..20).map(|k| format!("{},rover,{phase}\n", f64::from(k) + phase));
        format!("time,agent,x\n{}", rows.collect::<String>())
    };
    assert_refused(
        read(&[("1.csv", &track(0.0)), ("2.csv", &track(0.5))]),
        "another track for agent \"rover\"",
    );
}

#[test]
fn ros_tables_must_share_a_frame() {
    let pair = |first, second| [("1.csv", rostopic(first)), ("2.csv", rostopic(second))];
    let reader = Reader::default();
    assert_eq!(
        read_all(&reader, &pair("map", "/map"))
            .unwrap()
            .account
            .agents,
        2
    );
    assert_refused(
        read_all(&reader, &pair("r1/odom", "r2/odom")),
        "nothing connects",
    );
    assert_refused(read_all(&reader, &pair("odom", "odom")), "--frame odom");
    let shared = read_all(&reader.frame("odom"), &pair("odom", "odom"));
    assert_eq!(shared.unwrap().account.agents, 2);
}
