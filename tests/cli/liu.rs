use std::fs;

use metrics::Pairs;
use swarmscope::{Analysis, Analyzer, Dwls, Extraction, L2Ls, LiuReport, Method, Role};

use crate::Folder;

fn analysed(folder: &Folder, options: &str) -> Analysis {
    serde_json::from_str(&folder.answer(&format!("analyze run.csv --json {options}"))).unwrap()
}

#[test]
fn every_parameter_reaches_the_library() {
    let folder = Folder::new();
    folder.answer("simulate switching --out run.csv");
    let recording = swarmscope::read(folder.path("run.csv")).unwrap();
    let (l2ls, dwls) = (L2Ls::default(), Dwls::default());
    let tuned = l2ls
        .lambda(0.5)
        .alpha(0.2)
        .extraction(Extraction::Threshold(0.07));
    for (options, method) in [
        ("l2ls", Method::L2Ls(l2ls)),
        (
            "l2ls --lambda 0.5 --alpha 0.2 --tau 0.07",
            Method::L2Ls(tuned),
        ),
        (
            "l2ls --kmeans-seed 3",
            Method::L2Ls(l2ls.extraction(Extraction::KMeans { seed: 3 })),
        ),
        (
            "dwls --lambda 1",
            Method::Dwls(dwls.regression(l2ls.lambda(1.0))),
        ),
        ("dwls --as-printed", Method::Dwls(Dwls::as_printed())),
        (
            "dwls --window 20 --beta 0.08 --upper-pairs",
            Method::Dwls(dwls.window(20).beta(0.08).pairs(Pairs::Upper)),
        ),
    ] {
        let expected = Analyzer::default()
            .method(method)
            .analyze_recording(&recording);
        assert_eq!(
            analysed(&folder, &format!("--method {options}")),
            expected.unwrap()
        );
    }
    folder.assert_refuses("analyze run.csv --method l2ls --beta 1", 2, "--method dwls");
    folder.assert_refuses("analyze run.csv --method l2ls --lambda -1", 2, "at least 0");
    folder.assert_refuses(
        "analyze run.csv --method dwls --window 5",
        2,
        "number of agents",
    );
    folder.assert_refuses(
        "analyze run.csv --method dwls --window 300",
        1,
        "602 are needed",
    );
}

#[test]
fn segments_meet_in_the_middle_of_the_gaps_and_equal_ones_merge() {
    let folder = Folder::new();
    folder.answer("simulate switching --noise 0.01 --out run.csv");
    let Analysis {
        segments, slices, ..
    } = analysed(&folder, "--method dwls");
    let slices = slices.unwrap();
    assert_eq!((segments.len(), slices.len()), (4, 4));
    assert_eq!((segments[0].start, segments[3].end), (0.0, 80.0));
    for (segments, slices) in segments.windows(2).zip(slices.windows(2)) {
        let middle = slices[0].end.midpoint(slices[1].start);
        assert!(slices[0].end < middle);
        assert_eq!((segments[0].end, segments[1].start), (middle, middle));
    }

    let edgeless = analysed(&folder, "--method dwls --tau 100");
    assert_eq!(
        (edgeless.segments.len(), edgeless.slices.unwrap().len()),
        (1, 4)
    );
    let sliceless = analysed(&folder, "--method dwls --beta 0");
    assert_eq!(
        (sliceless.segments.len(), sliceless.agents[1].role),
        (1, Role::Undetermined)
    );
}

#[test]
fn reproduce_writes_the_tables_and_all_eight_panels() {
    let folder = Folder::new();
    let printed = folder.answer("reproduce liu --runs 3 --json");
    let LiuReport { rows, .. } = serde_json::from_str(&printed).unwrap();
    let page = fs::read_to_string(folder.path("liu/results.md")).unwrap();
    assert!(rows.len() >= 40 && rows.iter().all(|row| page.contains(&row.f1.to_string())));
    for letter in 'a'..='h' {
        let svg = fs::read_to_string(folder.path(&format!("liu/figure-3{letter}.svg"))).unwrap();
        assert!(svg.contains(&format!("({letter}) ")));
    }
    folder.assert_refuses("reproduce liu --runs 0", 2, "--runs");
    folder.assert_refuses("reproduce liu --out liu/results.md", 1, "folder");
}
