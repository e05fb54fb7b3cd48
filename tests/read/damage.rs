//! No damage to a file of any format causes a panic.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::programs::{MOTIVE, PETRACK, VICON, rostopic};
use crate::{LONG, WIDE_ROWS, read, seeded};

fn tables() -> Vec<String> {
    let dated = "date;time;lat;lon\n1.3.2024;7:00:00,5;1,5;2\n1.3.2024;7:00:01 PM+01:00;1,6;2\n";
    let wide = format!("time,x1,y1,x2,y2\n{WIDE_ROWS}");
    [LONG, &wide, dated, MOTIVE, PETRACK, VICON, &rostopic("map")]
        .map(str::to_owned)
        .into()
}

/// Where to edit, how many bytes to remove, and what to put in their place.
type Edit = (Index, usize, Vec<u8>);

fn check(mut file: Vec<u8>, edits: Vec<Edit>) -> Result<(), TestCaseError> {
    for (at, removed, inserted) in edits {
        let at = at.index(file.len());
        file.splice(at..(at + removed).min(file.len()), inserted);
    }
    match read(&file) {
        Ok(found) => {
            let seen = found.trajectory.positions().iter().any(|x| x.is_finite());
            prop_assert!(seen, "{}", found.account);
        }
        Err(error) => prop_assert!(error.line.is_none_or(|line| line <= file.len() as u64)),
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_damaged_table_is_read_or_refused(
        table in select(tables()),
        edits in prop::collection::vec(
            (any::<Index>(), 0..3_usize, "[-,;.:\"\n\r\t #xyeé0-9(/\\x00]{0,3}".prop_map(String::into_bytes)),
            1..6,
        ),
    ) {
        check(table.into_bytes(), edits)?;
    }

    #[cfg(feature = "ros")]
    #[test]
    fn a_damaged_bag_is_read_or_refused(
        edits in prop::collection::vec((any::<Index>(), Just(1), prop::collection::vec(any::<u8>(), 1)), 1..6),
    ) {
        check(crate::bag::two_robots().bytes(), edits)?;
    }
}
