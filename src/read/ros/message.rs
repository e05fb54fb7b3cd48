//! The poses within ROS 2 messages.

use byteorder::{BigEndian, LittleEndian};
use glam::{DQuat, DVec3};
use serde::Deserialize;

use super::container::damaged;
use crate::read::ReadCause;

/// How a message starts. What follows the pose, such as a covariance or a twist, is not needed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A header and a pose.
    Pose,
    /// A header, the name of the frame that moves, and a pose.
    Transform,
    /// Any number of transforms.
    Tree,
}

/// Where something was, and how it was turned, at one time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Sample {
    pub time: f64,
    pub position: DVec3,
    pub rotation: DQuat,
}

/// One pose, with the frame that it is in and the frame that it is of, which may be empty.
pub(super) struct Placed {
    pub parent: String,
    pub child: String,
    pub sample: Sample,
}

#[derive(Deserialize)]
struct Header {
    seconds: i32,
    nanoseconds: u32,
    frame: String,
}

type Pose = ([f64; 3], [f64; 4]);
type Transform = (Header, String, Pose);

impl Kind {
    pub fn of(schema: &str) -> Option<Self> {
        match &schema.replace("/msg/", "/")[..] {
            "geometry_msgs/PoseStamped" | "geometry_msgs/PoseWithCovarianceStamped" => {
                Some(Self::Pose)
            }
            "geometry_msgs/TransformStamped" | "nav_msgs/Odometry" => Some(Self::Transform),
            "tf2_msgs/TFMessage" => Some(Self::Tree),
            _ => None,
        }
    }

    pub fn decode(self, data: &[u8]) -> Result<impl Iterator<Item = Placed> + use<>, ReadCause> {
        let transforms = match self {
            Self::Pose => decode(data).map(|(header, pose)| vec![(header, String::new(), pose)]),
            Self::Transform => decode(data).map(|transform| vec![transform]),
            Self::Tree => decode(data),
        };
        Ok(transforms?
            .into_iter()
            .map(|(header, child, (position, rotation)): Transform| Placed {
                parent: header.frame,
                child,
                sample: Sample {
                    time: f64::from(header.seconds) + f64::from(header.nanoseconds) / 1e9,
                    position: position.into(),
                    rotation: DQuat::from_array(rotation).normalize(),
                },
            }))
    }
}

/// CDR, whose first four bytes give the byte order.
fn decode<'a, T: Deserialize<'a>>(data: &'a [u8]) -> Result<T, ReadCause> {
    let decoded = match data {
        [0, 0, _, _, body @ ..] => cdr_encoding::from_bytes::<T, BigEndian>(body),
        [0, 1, _, _, body @ ..] => cdr_encoding::from_bytes::<T, LittleEndian>(body),
        _ => return Err(damaged("a message is not in plain CDR")),
    };
    decoded
        .map(|(value, _)| value)
        .map_err(|error| damaged(format_args!("a message does not fit its type ({error})")))
}
