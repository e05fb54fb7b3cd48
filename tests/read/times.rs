//! The spellings of a time.

use swarmscope::{DateOrder, Reader};

use crate::{assert_refused, read, trajectory};

#[test]
fn times_in_any_spelling() {
    let epoch = 1_709_337_599.5;
    for (header, times, start) in [
        ("time", ["1709337599.5", "1709337600"], epoch),
        ("time", ["1709337599500", "1709337600000"], epoch),
        (
            "stamp",
            ["1709337599500000000", "1709337600000000000"],
            epoch,
        ),
        (
            "time",
            ["2024-03-01T23:59:59.5Z", "2024-03-02T01:00:00+01:00"],
            epoch,
        ),
        (
            "datetime",
            ["2024/3/1 11:59:59.5 PM", "2024/3/2 12:00:00 am"],
            epoch,
        ),
        (
            "date,time",
            ["2024-03-01,23:59:59.5", "2024-03-02,0:00:00"],
            epoch,
        ),
        ("time", ["23:59:59.5", "00:00:00"], 86_399.5),
        ("# framerate: 2 fps\nframe", ["3", "4"], 1.5),
    ] {
        let found = trajectory(&format!("{header},x\n{},1\n{},2\n", times[0], times[1]));
        assert_eq!((found.start(), found.period()), (start, 0.5), "{times:?}");
    }
    let counted = Reader::default()
        .rate(4.0)
        .read_from(&b"x1,x2\n1,2\n,\n\n5,6\n"[..])
        .unwrap();
    assert_eq!((counted.account.samples, counted.account.end), (3, 0.5));
}

#[test]
fn a_date_with_one_meaning_is_read() {
    for date in [
        "25/03/2024",
        "3/25/2024",
        "25.03.24",
        "25-Mar-2024",
        "Monday 25 March 2024",
        "20240325",
    ] {
        let found = trajectory(&format!("time,x\n{date} 0:00:00,1\n{date} 0:00:01,2\n"));
        assert_eq!(found.start(), 1_711_324_800.0, "{date}");
    }
}

#[test]
fn a_date_with_two_meanings_needs_its_order() {
    let table = "time,x\n01/02/1970 0:00:00,1\n01/02/1970 0:00:01,2\n";
    assert_refused(read(table), "--date-order");
    for (order, days) in [(DateOrder::DayFirst, 31.0), (DateOrder::MonthFirst, 1.0)] {
        let found = Reader::default()
            .date_order(order)
            .read_from(table.as_bytes());
        assert_eq!(found.unwrap().account.start, days * 86_400.0);
    }
}

#[test]
fn a_stamp_may_be_split_into_seconds_and_nanoseconds() {
    let found = trajectory("sec,nanosec,x\n7,750000000,1\n8,0,2\n");
    assert_eq!((found.start(), found.period()), (7.75, 0.25));
}
