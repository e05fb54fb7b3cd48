//! The words that headers use, in lower case.

/// Names of a time column, without separators. An earlier one wins.
pub(super) const TIME: &[&str] = &[
    "headerstamp",
    "fieldheaderstamp",
    "time",
    "timestamp",
    "t",
    "stamp",
    "seconds",
    "secs",
    "sec",
    "datetime",
    "elapsed",
    "elapsedtime",
    "simtime",
    "unixtime",
    "epoch",
    "utc",
    "utctime",
    "timeutc",
    "gpstime",
    "localtime",
    "ts",
    "date",
];
pub(super) const FRAME: &[&str] = &[
    "frame",
    "framenumber",
    "frameindex",
    "frameno",
    "frameid",
    "fr",
    "step",
    "timestep",
    "sample",
    "tick",
];
/// Things that move. Each names an agent column, alone or before one of [`IDENTITY`].
pub(super) const MOVER: &[&str] = &[
    "agent",
    "robot",
    "vehicle",
    "drone",
    "uav",
    "car",
    "track",
    "person",
    "pedestrian",
    "animal",
    "individual",
    "object",
    "body",
    "particle",
];
pub(super) const IDENTITY: &[&str] = &["id", "name"];

/// The family in [`AXES`] of `x`, `y` and `z`.
pub(super) const CARTESIAN: usize = 0;
/// The family in [`AXES`] whose coordinates are degrees.
pub(super) const GEODETIC: usize = 2;
/// Families of names for the three axes. An earlier family wins.
pub(super) const AXES: [[&[&str]; 3]; 3] = [
    [
        &["x", "px", "tx", "posx", "xpos", "positionx"],
        &["y", "py", "ty", "posy", "ypos", "positiony"],
        &["z", "pz", "tz", "posz", "zpos", "positionz"],
    ],
    [
        &["e", "east", "easting"],
        &["n", "north", "northing"],
        &["u", "up"],
    ],
    // A receiver's altitude is several times noisier than its position, so it is left out.
    [
        &["lon", "long", "lng", "longitude"],
        &["lat", "latitude"],
        &[],
    ],
];
/// Words that say "position", and are no part of an agent's name.
pub(super) const POSITION: &[&str] = &[
    "pos",
    "position",
    "pose",
    "translation",
    "transform",
    "field",
    "coord",
    "coordinate",
    "location",
    "utm",
    "gps",
    "gnss",
    "local",
    "global",
    "world",
];
/// Words for other vectors than a position.
pub(super) const NOT_POSITION: &[&str] = &[
    "vel",
    "velocity",
    "speed",
    "acc",
    "accel",
    "acceleration",
    "orientation",
    "rot",
    "rotation",
    "quat",
    "quaternion",
    "twist",
    "linear",
    "angular",
    "gyro",
    "gyr",
    "gyroscope",
    "accelerometer",
    "mag",
    "magnetometer",
    "gravity",
    "wind",
    "accuracy",
    "force",
    "std",
    "sigma",
    "var",
    "cov",
    "covariance",
    "err",
    "error",
    "vx",
    "vy",
    "vz",
];

/// Units, with how many of each make a second, a metre or a degree.
pub(super) const TIME_UNITS: &[(&str, f64)] = &[
    ("s", 1.0),
    ("sec", 1.0),
    ("secs", 1.0),
    ("seconds", 1.0),
    ("ms", 1e3),
    ("msec", 1e3),
    ("millis", 1e3),
    ("milliseconds", 1e3),
    ("us", 1e6),
    ("µs", 1e6),
    ("μs", 1e6),
    ("usec", 1e6),
    ("microseconds", 1e6),
    ("ns", 1e9),
    ("nanosec", 1e9),
    ("nsecs", 1e9),
    ("nsec", 1e9),
    ("nanoseconds", 1e9),
    ("min", 1.0 / 60.0),
    ("minutes", 1.0 / 60.0),
    ("h", 1.0 / 3600.0),
    ("hours", 1.0 / 3600.0),
    ("days", 1.0 / 86_400.0),
];
pub(super) const LENGTH_UNITS: &[(&str, f64)] = &[
    ("m", 1.0),
    ("meters", 1.0),
    ("metres", 1.0),
    ("cm", 1e2),
    ("centimeters", 1e2),
    ("centimetres", 1e2),
    ("mm", 1e3),
    ("millimeters", 1e3),
    ("millimetres", 1e3),
    ("km", 1e-3),
    ("ft", 1.0 / 0.3048),
    ("px", 1.0),
    ("pixels", 1.0),
    ("deg", 1.0),
    ("degrees", 1.0),
    ("rad", std::f64::consts::PI / 180.0),
];

/// Whether a ROS frame is where a robot's odometry starts.
pub(super) fn is_odometry(frame: &str) -> bool {
    let frame = frame.to_lowercase();
    let mut words = frame.split(['/', '_']);
    words.any(|word| ["odom", "odometry"].contains(&word.trim_end_matches(char::is_numeric)))
}
