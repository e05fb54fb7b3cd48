//! ROS 2 recordings in MCAP files.
//!
//! `container` yields the records, `message` decodes the poses in them, and `bag` sorts those into
//! streams. `tree` connects their frames, `robots` says which streams are of one robot, going by
//! `names`, and `choice` picks a frame and one stream for each robot.

mod bag;
mod choice;
mod container;
mod message;
mod names;
mod robots;
mod tree;

pub(super) use bag::Bag;
