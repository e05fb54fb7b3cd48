//! Tables read the same however they were saved, and bad ones say what is wrong.

use ndarray::{Array3, array};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use swarmscope::{ReadCause, ReadError, Reader, Recording, write_table};

use formation_sim::Trajectory;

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

#[test]
fn resaving_changes_nothing() {
    for clean in [LONG.to_owned(), format!("time,x1,y1,x2,y2\n{WIDE_ROWS}")] {
        let header = clean.lines().next().unwrap();
        let semicolons = clean.replace(',', ";");
        let resaved = [
            clean.clone(),
            clean.to_uppercase(),
            clean.trim_end().to_owned(),
            clean.replace(',', "\t"),
            clean.replace(',', " , "),
            clean.replace(",,", ",nan,nan").replace(',', "   "),
            clean.replace(",,", ",NA,#N/A"),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', ",\n"),
            clean.replace('\n', "\n\n,,,\n# a comment, with \"a quote\n"),
            clean.replace('\n', ",\"a, \"\"b\"\"\nc\"\n").replacen(
                "\"a, \"\"b\"\"\nc\"",
                "note",
                1,
            ),
            clean.replace("1234.5", "\"1,234.5\"").replace('-', "−"),
            semicolons.replace('.', ","),
            semicolons.replace('.', ",").replace("1234", "1.234"),
            format!("\u{feff}{clean}"),
            format!("Plot of x and y over time\nDate,8,10,2019\n\n{clean}End of log\n"),
            format!("# {clean}"),
            format!("{clean}{header}\n"),
            format!(
                "\"{}\"",
                clean
                    .trim_end()
                    .replace(',', "\",\"")
                    .replace('\n', "\"\n\"")
            ),
        ];
        for table in resaved {
            assert_eq!(trajectory(&table), expected(), "{table:?}");
        }
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let utf16: Vec<u8> = format!("\u{feff}{clean}")
                .encode_utf16()
                .flat_map(to_bytes)
                .collect();
            assert_eq!(read(utf16).unwrap().trajectory, expected());
        }
    }
}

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
fn the_account_says_what_was_dropped() {
    let recording = read(format!("{LONG}1.5,2,7,8\n,1,0,0\n9e8,1,0,0\n2,1,4")).unwrap();
    assert_eq!(recording.trajectory, expected());
    assert_eq!(
        recording.account.to_string(),
        "Read 2 agents and 3 samples at 2 Hz, from 0.5 s to 1.5 s (columns time, agent, x, y).\n\
         Gaps and repairs: 1 of 6 positions missing; 1 reading dropped without a time; \
         1 reading dropped as repeated; 1 reading dropped far in time from the rest; \
         line 11 dropped as cut short."
    );
    let json = serde_json::to_string(&recording.account).unwrap();
    assert_eq!(recording.account, serde_json::from_str(&json).unwrap());
}

#[test]
fn bad_tables_name_line_cause_and_remedy() {
    for (table, message) in [
        ("", "the input is empty"),
        ("PK\u{3}\u{4}\0\0", "this is not UTF-8 text"),
        ("1,2,3\n4,5,6\n", "no header was found"),
        ("title\ntime,agent,x\n", "line 2: no data follows"),
        (
            "time,agent,lat\n0,a,1\n",
            "line 1: the header has no position columns",
        ),
        (
            "agent,x,y\na,1,1\n",
            "line 1: the header has no time column; name it with --time",
        ),
        (
            "time,x1,y1,x2\n0,1,1,1\n",
            "line 1: the header has no y column for agent \"2\"",
        ),
        (
            "time,x,y,x.1,y.1\n0,1,1,1,1\n",
            "line 1: columns \"x\" and \"x.1\" could mean the same",
        ),
        ("time,x_m,x_n\n0,1,1\n", "could mean the same"),
        ("id,name,time,x\n1,a,0,1\n", "choose with --agent"),
        (
            "frame,x\n0,1\n",
            "line 1: column \"frame\" counts frames; give the frames per second with --rate",
        ),
        (
            "time,x\r\n\r\n0,1\r\n1,1.5x",
            "line 4: \"1.5x\" in column \"x\" is not a finite number",
        ),
        ("time,x\n0,inf\n", "line 2: \"inf\" in column \"x\""),
        (
            "time,x\nsoon,1\n",
            "line 2: \"soon\" in column \"time\" is not a time",
        ),
        (
            "time,x\n01/02/24 10:00:00,1\n",
            "line 2: \"01/02/24 10:00:00\"",
        ),
        (
            "time,x\n0,1,5\n",
            "line 2: the header has 2 cells and this row has 3",
        ),
        (
            "time,x,y\n0,1\n1,1,1\n",
            "line 2: the header has 3 cells and this row has 2",
        ),
        (
            "time,agent,x\n0,,1\n",
            "line 2: the row has a position, but column \"agent\" is empty",
        ),
        (
            "time,agent,x\n0,\"a,1\n1,a,1\n",
            "line 2: a quotation mark is never closed",
        ),
        ("time;x\n0;1,234\n1;2.5\n", "line 3: \"1,234\" leaves open"),
        (
            "time;x\n0;1,234\n1;1,234,567\n",
            "line 3: \"1,234\" leaves open",
        ),
        ("time;x\n0,5;1.234\n1;987\n", "\"1.234\" leaves open"),
        ("time,x\n0,\"1,234\"\n1,987\n", "\"1,234\" leaves open"),
        (
            "time,who,x\n0,a,1\n0,b,2\n1,a,1\n1,b,2\n",
            "(choose the columns with --agent",
        ),
    ] {
        let error = read(table).expect_err(table).to_string();
        assert!(error.contains(message), "{table:?} gave {error}");
    }
}

#[test]
fn errors_name_the_file() {
    let error = swarmscope::read("no-such-table.csv").unwrap_err();
    assert!(matches!(error.cause, ReadCause::Io(_)));
    assert!(error.to_string().starts_with("no-such-table.csv: "));
}

#[test]
fn an_endless_line_is_refused() {
    let error = Reader::default()
        .read_from(std::io::repeat(b'x'))
        .unwrap_err();
    assert!(matches!(error.cause, ReadCause::LineTooLong));
}

#[test]
fn lines_are_counted_across_blocks() {
    let rows: String = (0..100_000).map(|k| format!("{k},1\r\n")).collect();
    assert_eq!(
        read(format!("time,x\r\n{rows}0,?\r\n")).unwrap_err().line,
        Some(100_002)
    );
}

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
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_written_table_reads_back_exactly(original in trajectories()) {
        prop_assert_eq!(trajectory(&written(&original)), original);
    }

    #[test]
    fn a_damaged_table_is_read_or_refused(
        wide in any::<bool>(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3_usize, "[-,;.:\"\n\r\t #xyeé0-9(/\\x00]{0,3}"), 1..6),
    ) {
        let mut table = if wide { format!("time,x1,y1,x2,y2\n{WIDE_ROWS}") } else { LONG.to_owned() }.into_bytes();
        for (at, removed, inserted) in edits {
            let at = at.index(table.len());
            table.splice(at..(at + removed).min(table.len()), inserted.bytes());
        }
        match read(&table) {
            Ok(found) => prop_assert_eq!(found.account.samples, found.trajectory.samples()),
            Err(error) => prop_assert!(error.line.is_none_or(|line| line <= table.len() as u64)),
        }
    }
}
