//! The plain table reads back exactly.

use ndarray::Array3;
use proptest::prelude::*;
use swarmscope::{Trajectory, write_table};

use crate::{expected, seeded, trajectory};

fn written(trajectory: &Trajectory) -> String {
    let mut table = Vec::new();
    write_table(trajectory, &mut table).unwrap();
    String::from_utf8(table).unwrap()
}

#[test]
fn names_are_written_as_text() {
    let named = expected().with_names(["=1+1", "'@a"]).unwrap();
    assert!(written(&named).starts_with("time,agent,x,y\n0.5,'=1+1,1.5,-2.0\n0.5,''@a,"));
    assert_eq!(trajectory(&written(&named)), named);
    assert!(write_table(&expected().with_names(["a", "a "]).unwrap(), Vec::new()).is_err());
}

fn trajectories() -> impl Strategy<Value = Trajectory> {
    let clock = prop_oneof![
        (Just(0.0), 1e-3..10.0),
        (
            -1e4..1e4,
            prop::sample::select(vec![0.2, 0.01, 0.033, 1.0 / 30.0, 1.0 / 29.97, 2.0])
        ),
    ];
    let names = prop::collection::btree_set("[a-zé#=',;\"]([ -~\n]{0,3}[a-z0-9])?", 1..4);
    (2..40_usize, names, 1..=3_usize, clock).prop_flat_map(
        |(samples, names, axes, (start, period))| {
            let point =
                prop::option::weighted(0.8, [prop::num::f64::NORMAL | prop::num::f64::ZERO; 3]);
            prop::collection::vec(point, samples * names.len()).prop_map(move |mut points| {
                points[0].get_or_insert([0.0; 3]);
                let positions =
                    Array3::from_shape_fn((samples, names.len(), axes), |(k, agent, axis)| {
                        points[k * names.len() + agent].map_or(f64::NAN, |point| point[axis])
                    });
                let trajectory = Trajectory::new(positions, period).unwrap();
                trajectory
                    .with_start(start)
                    .unwrap()
                    .with_names(&names)
                    .unwrap()
            })
        },
    )
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_written_table_reads_back_exactly(original in trajectories()) {
        prop_assert_eq!(trajectory(&written(&original)), original);
    }
}
