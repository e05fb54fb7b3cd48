//! Files read the same however they were saved, and bad ones say what is wrong.

#[cfg(feature = "ros")]
mod bag;
mod clocks;
mod columns;
mod damage;
mod files;
mod programs;
mod refusals;
#[cfg(feature = "ros")]
mod ros;
mod saving;
mod times;
mod writing;

use ndarray::array;
use proptest::test_runner::{Config, RngSeed};
use swarmscope::{ReadError, Reader, Recording, Trajectory};

const LONG: &str =
    "time,agent,x,y\n0.5,1,1.5,-2\n0.5,2,1234.5,4\n1,1,,\n1,2,3.25,5\n1.5,1,0.125,6\n1.5,2,7,8\n";
const WIDE_ROWS: &str = "0.5,1.5,-2,1234.5,4\n1,,,3.25,5\n1.5,0.125,6,7,8\n";

fn expected() -> Trajectory {
    let positions = array![
        [[1.5, -2.0], [1234.5, 4.0]],
        [[f64::NAN, f64::NAN], [3.25, 5.0]],
        [[0.125, 6.0], [7.0, 8.0]]
    ];
    let trajectory = Trajectory::new(positions, 0.5).unwrap();
    trajectory
        .with_start(0.5)
        .unwrap()
        .with_names(["1", "2"])
        .unwrap()
}

fn read(table: impl AsRef<[u8]>) -> Result<Recording, ReadError> {
    Reader::default().read_from(table.as_ref())
}

#[track_caller]
fn trajectory(table: &str) -> Trajectory {
    read(table)
        .unwrap_or_else(|error| panic!("{error} in {table:?}"))
        .trajectory
}

#[track_caller]
fn assert_refused(result: Result<Recording, ReadError>, message: &str) {
    let error = result.expect_err(message).to_string();
    assert!(error.contains(message), "{error}");
}

/// The tests pass for any value of `SWARMSCOPE_SEED`.
fn seed() -> u64 {
    std::env::var("SWARMSCOPE_SEED").map_or(0, |seed| seed.parse().unwrap())
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(seed()),
        failure_persistence: None,
        ..Config::default()
    }
}
