//! ROS 2 recordings: one agent to a robot, all in one frame.

use std::f64::consts::FRAC_PI_2;

use approx::assert_abs_diff_eq;
use ndarray::Array3;
use swarmscope::{ReadError, Reader, Recording};

use crate::bag::{
    Bag, COVARIANCE, ODOMETRY, POSE, SAMPLES, START, TRANSFORM, TREE, two_robots, zstd,
};
use crate::files::read_all;
use crate::{assert_refused, read};

/// Asserts that the robots are those named, and that the n-th drives along x at y = n.
#[track_caller]
fn assert_lanes(result: Result<Recording, ReadError>, names: &[&str]) {
    let found = result.unwrap().trajectory;
    assert_eq!(found.names(), names);
    assert_eq!((found.start(), found.period()), (START.into(), 1.0));
    let shape = (found.samples().max(SAMPLES as usize), names.len(), 3);
    let lanes = Array3::from_shape_fn(shape, |(t, robot, axis)| [t, robot + 1, 0][axis] as f64);
    assert_abs_diff_eq!(found.positions(), lanes, epsilon = 1e-12);
}

fn lane(y: f64) -> impl Fn(f64) -> [f64; 3] {
    move |t| [t, y, 0.0]
}

#[test]
fn every_type_is_read_under_every_compression() {
    let bag = || {
        two_robots()
            .stream(COVARIANCE, "/r3/amcl_pose", "map", lane(3.0))
            .stream(TRANSFORM, "/vicon/r4/r4", "map>r4", lane(4.0))
            .stream(TREE, "/tf", "map>r5/base_link", lane(5.0))
    };
    for bag in [
        bag(),
        bag().chunked(""),
        bag().chunked("lz4"),
        bag().chunked("zstd"),
    ] {
        assert_lanes(read(bag.bytes()), &["r1", "r2", "r3", "r4", "r5"]);
    }
}

#[test]
fn the_recorder_may_compress_each_file_or_each_message() {
    assert_lanes(read(zstd(&two_robots().bytes())), &["r1", "r2"]);
    let mut bag = Bag::default();
    bag.packs_messages = true;
    assert_lanes(
        read(bag.stream(POSE, "/r1/pose", "map", lane(1.0)).bytes()),
        &["r1"],
    );
}

#[test]
fn a_robot_is_one_agent_whatever_its_links_and_topics() {
    let bag = two_robots()
        .stream(TREE, "/tf", "r2/odom>r2/base_link", lane(0.0))
        .stream(TREE, "/tf", "r2/base_link>r2/left_wheel", |t| [0.0, 0.2, t])
        .stream(TREE, "/tf_static", "r2/base_link>r2/laser", |_| {
            [0.1, 0.0, 0.0]
        })
        .stream(TREE, "/tf_static", "map>dock", |_| [9.0; 3])
        .stream(COVARIANCE, "/r2/amcl_pose", "map", lane(2.0))
        .stream(POSE, "/r1/goal_pose", "map", lane(9.0));
    assert_lanes(read(bag.bytes()), &["r1", "r2"]);
}

#[test]
fn transforms_are_composed_up_and_down_the_tree() {
    let bag = Bag::default()
        .stream(TREE, "/tf_static", "world>map", |_| [0.0, 1.0, FRAC_PI_2])
        .stream(TREE, "/tf", "map>r1/odom", |t| [0.0, -t, FRAC_PI_2])
        .stream(TREE, "/tf", "r1/odom>r1/base_link", |_| [0.0; 3])
        .stream(POSE, "/r2/pose", "world", lane(2.0))
        .bytes();
    assert_lanes(read(&bag), &["r1", "r2"]);
    let in_map = Reader::default().frame("map").read_from(&bag[..]).unwrap();
    assert_abs_diff_eq!(
        in_map.trajectory.positions()[[3, 1, 0]],
        1.0,
        epsilon = 1e-12
    );
    assert_abs_diff_eq!(
        in_map.trajectory.positions()[[3, 1, 1]],
        -3.0,
        epsilon = 1e-12
    );
}

#[test]
fn robots_may_each_have_a_tree_of_their_own() {
    let bag =
        [("/a/tf", 1.0), ("/b/tf", 2.0)]
            .into_iter()
            .fold(Bag::default(), |bag, (topic, y)| {
                bag.stream(TREE, topic, "map>odom", |_| [0.0, y, 0.0])
                    .stream(TREE, topic, "odom>base_link", lane(0.0))
            });
    assert_lanes(read(bag.bytes()), &["a", "b"]);
}

#[test]
fn odometry_alone_is_refused_unless_its_frame_is_said_to_be_shared() {
    let bag = |first, second| {
        Bag::default()
            .stream(ODOMETRY, "/r1/odom", first, lane(1.0))
            .stream(ODOMETRY, "/r2/odom", second, lane(2.0))
            .bytes()
    };
    assert_refused(
        read(bag("r1/odom>r1/base", "r2/odom>r2/base")),
        "nothing connects the frames",
    );
    let alike = bag("odom>base_link", "odom>base_link");
    assert_refused(read(&alike), "--frame odom");
    assert_lanes(
        Reader::default().frame("odom").read_from(&alike[..]),
        &["r1", "r2"],
    );
}

#[test]
fn topics_choose_the_robots() {
    let bag = two_robots()
        .stream(POSE, "/ball/pose", "elsewhere", lane(9.0))
        .bytes();
    let with = |reader: Reader| reader.read_from(&bag[..]);
    assert_refused(read(&bag), "--topic");
    assert_lanes(with(Reader::default().topics(["/r*"])), &["r1", "r2"]);
    assert_lanes(with(Reader::default().topics(["r1/pose"])), &["r1"]);
    assert_refused(
        with(Reader::default().topics(["/r3"])),
        "has /ball/pose, /r1/pose",
    );
    assert_refused(with(Reader::default().frame("earth")), "no frame \"earth\"");
}

#[test]
fn a_bag_may_be_split_by_time_or_by_robot() {
    let part = |delay, topic, y| {
        let mut bag = Bag::default();
        bag.delay = delay;
        bag.stream(POSE, topic, "map", lane(y)).bytes()
    };
    let reader = Reader::default();
    let by_robot = [
        ("a.mcap", part(0, "/pose", 1.0)),
        ("b.mcap", part(0, "/pose", 2.0)),
    ];
    assert_lanes(read_all(&reader, &by_robot), &["a", "b"]);

    let folder = tempfile::TempDir::new().unwrap();
    assert_refused(reader.read(&folder), "holds no MCAP file");
    for (name, delay) in [("run_0.mcap", 0), ("run_1.mcap", SAMPLES)] {
        std::fs::write(folder.path().join(name), part(delay, "/r1/pose", 1.0)).unwrap();
    }
    assert_eq!(reader.read(&folder).unwrap().account.samples, 8);
    assert_lanes(reader.read(&folder), &["r1"]);
}

#[test]
fn a_killed_recorder_loses_its_last_record_and_damage_is_refused() {
    let bag = two_robots().bytes();
    let account = read(&bag[..bag.len() - 100]).unwrap().account;
    assert_eq!(account.cut_short, ["the last record"]);
    assert_eq!(account.alignment.missing, 1);

    let mut bag = two_robots().chunked("").bytes();
    bag[300] ^= 1;
    assert_refused(read(bag), "fails its checksum");
    assert_refused(read(Bag::default().bytes()), "no robot's position");
}
