//! Writes MCAP files for the tests, byte by byte from the specifications of MCAP and CDR.

use std::io::Write;

pub const POSE: &str = "geometry_msgs/msg/PoseStamped";
pub const COVARIANCE: &str = "geometry_msgs/msg/PoseWithCovarianceStamped";
pub const ODOMETRY: &str = "nav_msgs/msg/Odometry";
pub const TRANSFORM: &str = "geometry_msgs/msg/TransformStamped";
pub const TREE: &str = "tf2_msgs/msg/TFMessage";
/// The poses of each stream are a second apart, from this stamp on.
pub const START: i32 = 100;
pub const SAMPLES: i32 = 4;
const MAGIC: &[u8] = b"\x89MCAP0\r\n";

#[derive(Default)]
pub struct Bag {
    records: Vec<u8>,
    channels: u16,
    /// Seconds added to the stamps of further streams.
    pub delay: i32,
    /// Whether each further message is compressed.
    pub packs_messages: bool,
}

/// Two robots that drive along x, at y = 1 and y = 2.
pub fn two_robots() -> Bag {
    Bag::default()
        .stream(POSE, "/r1/pose", "map", |t| [t, 1.0, 0.0])
        .stream(TREE, "/tf", "map>r2/odom", |_| [0.0, 2.0, 0.0])
        .stream(ODOMETRY, "/r2/odom", "r2/odom>r2/base_link", |t| {
            [t, 0.0, 0.0]
        })
}

impl Bag {
    /// Adds a stream in `frames`, which is `parent` or `parent>child`. `pose` gives x, y and yaw.
    pub fn stream(
        mut self,
        kind: &str,
        topic: &str,
        frames: &str,
        pose: impl Fn(f64) -> [f64; 3],
    ) -> Self {
        self.channels += 1;
        let id = &self.channels.to_le_bytes()[..];
        self.records
            .extend(record(3, &[id, &text(kind), &text("ros2msg"), &text("")]));
        self.records
            .extend(record(4, &[id, id, &text(topic), &text("cdr"), &text("")]));
        for sample in 0..if topic.ends_with("static") {
            1
        } else {
            SAMPLES
        } {
            let sample = sample + self.delay;
            let message = cdr(kind, START + sample, frames, pose(sample.into()));
            let message = if self.packs_messages {
                zstd(&message)
            } else {
                message
            };
            // The sequence number and the recorder's own times, which must not be used.
            self.records.extend(record(5, &[id, &[7; 20], &message]));
        }
        self
    }

    /// Puts the records so far into one chunk.
    pub fn chunked(mut self, compression: &str) -> Self {
        let plain = &self.records[..];
        let packed = match compression {
            "zstd" => zstd(plain),
            "lz4" => {
                let mut encoder = lz4_flex::frame::FrameEncoder::new(Vec::new());
                encoder.write_all(plain).unwrap();
                encoder.finish().unwrap()
            }
            _ => plain.to_vec(),
        };
        let checksum = crc32fast::hash(plain).to_le_bytes();
        self.records = record(
            6,
            &[
                &[0; 16],
                &length(plain),
                &checksum,
                &text(compression),
                &length(&packed),
                &packed,
            ],
        );
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let header = record(1, &[&text("ros2"), &text("")]);
        let (data_end, footer) = (record(15, &[&[0; 4]]), record(2, &[&[0; 20]]));
        [MAGIC, &header, &self.records, &data_end, &footer, MAGIC].concat()
    }
}

pub fn zstd(plain: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(plain, ruzstd::encoding::CompressionLevel::Fastest)
}

fn length(bytes: &[u8]) -> [u8; 8] {
    (bytes.len() as u64).to_le_bytes()
}

fn text(text: &str) -> Vec<u8> {
    [&length(text.as_bytes())[..4], text.as_bytes()].concat()
}

fn record(opcode: u8, fields: &[&[u8]]) -> Vec<u8> {
    let body = fields.concat();
    [&[opcode][..], &length(&body), &body].concat()
}

fn cdr(kind: &str, stamp: i32, frames: &str, [x, y, yaw]: [f64; 3]) -> Vec<u8> {
    let mut body = Vec::new();
    let mut put = |alignment: usize, bytes: &[u8]| {
        body.resize(body.len().next_multiple_of(alignment), 0);
        body.extend(bytes);
    };
    if kind == TREE {
        put(4, &1_u32.to_le_bytes());
    }
    put(4, &stamp.to_le_bytes());
    put(4, &0_u32.to_le_bytes());
    for frame in frames.split('>') {
        put(4, &text(&format!("{frame}\0")));
    }
    let (sin, cos) = (yaw / 2.0).sin_cos();
    for value in [x, y, 0.0, 0.0, 0.0, sin, cos] {
        put(8, &value.to_le_bytes());
    }
    let further_values = match kind {
        COVARIANCE => 36,
        ODOMETRY => 36 + 6 + 36,
        _ => 0,
    };
    put(8, &vec![0; 8 * further_values]);
    // Little-endian CDR.
    [&[0, 1, 0, 0], &body[..]].concat()
}
