//! Which columns are read, and as what.

use approx::assert_abs_diff_eq;
use ndarray::{array, s};

use crate::{WIDE_ROWS, assert_refused, expected, read, trajectory};

#[test]
fn wide_headers_name_their_agents() {
    for (header, names) in [
        ("Time,E1,N1,E2,N2", ["1", "2"]),
        ("seconds,px_2,py_2,px_10,py_10", ["2", "10"]),
        ("t (s),r1.x [m],r1.y [m],r2.x [m],r2.y [m]", ["r1", "r2"]),
        (
            "__time,/r1/pose/position/x,/r1/pose/position/y,/r2/pose/position/x,/r2/pose/position/y",
            ["r1", "r2"],
        ),
        (
            "time_s,x_Left_wing,y_Left_wing,TailX,TailY",
            ["Left_wing", "Tail"],
        ),
        ("time,x_d,y_d,x_e,y_e", ["d", "e"]),
    ] {
        let found = trajectory(&format!("{header}\n{WIDE_ROWS}"));
        assert_eq!(found, expected().with_names(names).unwrap(), "{header}");
    }
}

#[test]
fn other_columns_are_ignored() {
    let wide =
        "Time,Speed2,E2,N2,Lat2,E1,N1,Speed3,vel_x1,vel_y1\n0,9,3,4,9,1,2,9,9,9\n1,?,3,4,,1,2,,,\n";
    let long = "id,Robot ID,vx,goal_x,goal_y,Y,X,t\n1,1,9,9,9,2,1,0\n2,2,9,9,9,4,3,0\n3,1,9,9,9,2,1,1\n4,2,9,9,9,4,3,1\n";
    for table in [wide, long] {
        assert_eq!(
            trajectory(table).positions(),
            array![[[1.0, 2.0], [3.0, 4.0]], [[1.0, 2.0], [3.0, 4.0]]]
        );
    }
}

#[test]
fn stated_units_become_seconds_and_metres() {
    for header in ["time_ms,x (mm),y/cm", "time,x,y\n[ms],[mm],[cm]"] {
        let found = trajectory(&format!("{header}\n0,1500,20\n40,2500,30\n"));
        assert_eq!(found.period(), 0.04);
        assert_eq!(found.positions(), array![[[1.5, 0.2]], [[2.5, 0.3]]]);
    }
}

#[test]
fn an_agents_other_vectors_are_not_agents() {
    for header in [
        "r1_x,r1_y,r2_x,r2_y,r1_goal_x,r1_goal_y",
        "r1_x,r1_y,r2_x,r2_y,goal_r2_x,goal_r2_y",
        "r1.x,r1.y,r2.x,r2.y,r1.vel.x,r1.vel.y",
    ] {
        let found = trajectory(&format!("t,{header}\n0,1,2,3,4,9,9\n1,1,2,3,4,9,9\n"));
        assert_eq!(found.names(), ["r1", "r2"], "{header}");
    }
    assert_refused(read("t,p_x,p_y,v_x,v_y\n0,1,2,3,4\n"), "--position");
}

#[test]
fn an_id_that_counts_the_rows_is_no_agent() {
    let rows: String = (0..12).map(|k| format!("{k},{k}.5,1\n")).collect();
    assert_eq!(trajectory(&format!("id,time,x\n{rows}")).agents(), 1);
}

#[test]
fn degrees_become_metres_east_and_north() {
    let table = "time,name,Latitude,Longitude\n\
                 0,a,60,10\n0,b,60.001,10.002\n1,a,60,10\n1,b,0,0\n";
    let recording = read(table).unwrap();
    assert_eq!(recording.account.origin, Some([60.0, 10.0]));
    // A degree at 60° north is 55,800 m along the parallel and 111,412 m along the meridian.
    assert_abs_diff_eq!(
        recording.trajectory.positions().slice(s![0, .., ..]),
        array![[0.0, 0.0], [111.600, 111.412]],
        epsilon = 0.005
    );
    assert!(!recording.trajectory.is_seen(1, 1));
    assert_refused(read("t,lat,lon\n0,4807.038,1131.0\n"), "line 2: latitude");
}

#[test]
fn the_date_line_is_no_jump() {
    let found = trajectory("t,lon,lat\n0,179.9999,0\n1,-179.9999,0\n");
    let step = found.positions()[[1, 0, 0]] - found.positions()[[0, 0, 0]];
    assert_abs_diff_eq!(step, 22.264, epsilon = 0.001);
}
