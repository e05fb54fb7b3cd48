//! The exports of particular programs.

use ndarray::{Array3, array};

use crate::{assert_refused, read, trajectory};

pub const MOTIVE: &str = "\
Format Version,1.23,Take Name,Take 1,Export Frame Rate,100.0,Length Units,Millimeters

,Type,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Marker,Marker,Marker
,Name,cf1,cf1,cf1,cf1,cf1,cf1,cf2,cf2,cf2,Unlabeled 7,Unlabeled 7,Unlabeled 7
,ID,1,1,1,1,1,1,2,2,2,7,7,7
,,Rotation,Rotation,Rotation,Position,Position,Position,Position,Position,Position,Position,Position,Position
Frame,Time (Seconds),X,Y,Z,X,Y,Z,X,Y,Z,X,Y,Z
0,0.00,9,9,9,1000,2000,3000,4000,5000,6000,9,9,9
1,0.01,9,9,9,1500,2000,3000,4500,5000,6000,,,
";

pub const VICON: &str = "\
Objects
100
,,Global Angle cf1:cf1,,,,,,Global Angle cf2:cf2,,,,,
Frame,Sub Frame,RX,RY,RZ,TX,TY,TZ,RX,RY,RZ,TX,TY,TZ
,,rad,rad,rad,mm,mm,mm,rad,rad,rad,mm,mm,mm
1,0,9,9,9,1000,2000,3000,9,9,9,4000,5000,6000
2,0,9,9,9,1500,2000,3000,9,9,9,4500,5000,6000
";

pub const PETRACK: &str = "\
# PeTrack project: oval.pet
# framerate: 25 fps
# z: can be 3d position or height of person (alternating or not)
# id frame x/cm y/cm z/cm
1 0 100 200 300
1 1 150 200 300
2 0 400 500 600
2 1 450 500 600
";

/// What `rostopic echo -p` prints for odometry, on a simulator's clock.
pub fn rostopic(frame: &str) -> String {
    format!(
        "%time,field.header.seq,field.header.stamp,field.header.frame_id,field.child_frame_id,\
         field.pose.pose.position.x,field.pose.pose.position.y,field.pose.pose.position.z,\
         field.pose.pose.orientation.x,field.twist.twist.linear.x,field.twist.twist.linear.y\n\
         2007000000,0,2000000000,{frame},base_link,1,2,3,9,9,9\n\
         2731000000,1,2500000000,{frame},base_link,1.5,2,3,9,9,9\n"
    )
}

fn positions() -> Array3<f64> {
    array![
        [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]],
        [[1.5, 2.0, 3.0], [4.5, 5.0, 6.0]]
    ]
}

#[test]
fn bodies_are_agents_in_metres_at_the_stated_rate() {
    for (export, names, period) in [
        (MOTIVE, ["cf1", "cf2"], 0.01),
        (VICON, ["cf1", "cf2"], 0.01),
        (PETRACK, ["1", "2"], 0.04),
    ] {
        let found = trajectory(export);
        assert_eq!(found.names(), names);
        assert_eq!(found.period(), period);
        assert_eq!(found.positions(), positions());
    }
}

#[test]
fn a_spreadsheet_in_another_language_changes_no_export() {
    for export in [MOTIVE, VICON] {
        let resaved = export.replace(',', ";").replace('.', ",");
        assert_eq!(trajectory(&resaved), trajectory(export));
    }
}

#[test]
fn markers_alone_are_refused() {
    assert_refused(
        read(MOTIVE.replace("Rigid Body", "Marker")),
        "markers are not agents",
    );
}

#[test]
fn ros_messages_are_on_their_header_stamps() {
    let recording = read(rostopic("map")).unwrap();
    let found = recording.trajectory;
    assert_eq!((found.start(), found.period()), (2.0, 0.5));
    assert_eq!(
        found.positions(),
        positions().select(ndarray::Axis(1), &[0])
    );
    assert_eq!(recording.account.frame.as_deref(), Some("map"));
}

#[test]
fn a_tum_trajectory_needs_no_header() {
    let found = trajectory("2.0 1 2 3 0 0 0.6 0.8\n2.5 1.5 2 3 0 0 0 1\n");
    assert_eq!(found, trajectory(&rostopic("map")));
    assert_refused(read("2.0 1 2 3 4 5 6 7\n2.5 1 2 3 4 5 6 7\n"), "no header");
}
