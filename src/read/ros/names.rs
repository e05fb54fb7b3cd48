//! What the names of topics and frames say, by the conventions of ROS (REP 105 for frames).

use crate::read::vocabulary::is_odometry;

/// Words that say what is published or by what program, and not of which robot.
const GENERIC: &[&str] = &[
    "amcl",
    "base",
    "camera",
    "chassis",
    "client",
    "combined",
    "controller",
    "cov",
    "covariance",
    "current",
    "diff",
    "drive",
    "ekf",
    "estimate",
    "estimated",
    "filtered",
    "footprint",
    "frame",
    "fused",
    "gazebo",
    "global",
    "gps",
    "ground",
    "gt",
    "lidar",
    "link",
    "local",
    "localization",
    "mavros",
    "mocap",
    "model",
    "natnet",
    "node",
    "odom",
    "odometry",
    "optitrack",
    "out",
    "pose",
    "position",
    "qualisys",
    "raw",
    "ros",
    "slam",
    "stamped",
    "t265",
    "tf",
    "transform",
    "truth",
    "velocity",
    "vicon",
    "vio",
    "vision",
    "visual",
    "vrpn",
    "wheel",
    "with",
    "zed",
];
/// Words for where a robot should be.
const GOALS: &[&str] = &[
    "goal",
    "setpoint",
    "waypoint",
    "initialpose",
    "initial",
    "cmd",
    "command",
    "desired",
];
/// The same after a robot's name; alone, they may be the robot that others chase.
const GOALS_OF_ROBOT: &[&str] = &["target", "reference", "ref"];
/// Frames that are fixed to the ground.
const GROUND: &[&str] = &["map", "world", "earth", "utm"];

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['/', '_']).filter(|word| !word.is_empty())
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub(super) fn is_ground(frame: &str) -> bool {
    is_odometry(frame)
        || words(frame)
            .last()
            .is_some_and(|word| is_among(word, GROUND))
}

/// Whether the frame is the body of a robot.
pub(super) fn is_base(frame: &str) -> bool {
    ["base_link", "base_footprint"]
        .iter()
        .any(|base| frame.contains(base))
}

pub(super) fn is_goal(name: &str) -> bool {
    words(name).any(|word| is_among(word, GOALS))
        || words(&robot_in(name))
            .skip(1)
            .any(|word| is_among(word, GOALS_OF_ROBOT))
}

/// The robot's part of a name: `r1` in `/r1/amcl_pose`, `/vicon/r1/r1` or `r1_base_link`.
pub(super) fn robot_in(name: &str) -> String {
    let segments = name.split('/').map(|segment| {
        let own = words(segment).filter(|word| !is_among(word, GENERIC));
        let own = own.collect::<Vec<_>>().join("_");
        // In `model_3`, the number alone would be a poor name.
        let is_bare_number = own.chars().all(char::is_numeric) && !own.is_empty();
        match segment.find(&own).filter(|_| is_bare_number) {
            Some(at) => segment[..at + own.len()].to_owned(),
            None => own,
        }
    });
    let mut segments: Vec<_> = segments.filter(|segment| !segment.is_empty()).collect();
    segments.dedup();
    segments.join("/")
}

/// The namespace of a robot's own tree, as `r1` in `/r1/tf`.
pub(super) fn tree_namespace(topic: &str) -> Option<&str> {
    let namespace = topic
        .strip_suffix("/tf")
        .or(topic.strip_suffix("/tf_static"))?;
    Some(namespace.trim_start_matches('/')).filter(|namespace| !namespace.is_empty())
}

/// Whether the frame's name starts with the namespace, as `r1/odom` and `r1_odom` do with `r1`.
pub(super) fn is_within(frame: &str, namespace: &str) -> bool {
    let rest = frame.strip_prefix(namespace);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '_']))
}

/// Whether `topic` fits `pattern`, in which `*` stands for any text. A leading slash is optional.
pub(super) fn fits(topic: &str, pattern: &str) -> bool {
    let pattern = pattern.trim_start_matches('/');
    let topic = topic.trim_start_matches('/');
    let Some((start, rest)) = pattern.split_once('*') else {
        return topic == pattern;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = topic
        .strip_prefix(start)
        .and_then(|topic| topic.strip_suffix(end));
    between
        .and_then(|text| {
            middle
                .split('*')
                .try_fold(text, |text, part| Some(text.split_once(part)?.1))
        })
        .is_some()
}
