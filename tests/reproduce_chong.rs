//! Chong's experiment, at a size that only shows that every part is there.

use swarmscope::{ChongExperiment, ReproduceError};

#[test]
fn every_row_and_figure_is_reported() {
    let mut heard = Vec::new();
    let report = ChongExperiment::default()
        .runs(24)
        .epochs(1)
        .run_with_progress(|stage| heard.push(stage.name));
    if !cfg!(feature = "neural") {
        assert!(matches!(report, Err(ReproduceError::Classifier(_))) && heard.is_empty());
        return;
    }
    let report = report.unwrap();
    assert_eq!((report.splits, report.rows.len()), ([12, 6, 6], 15));
    assert!(report.rows.iter().map(|row| &row.name).eq(heard));
    let page = report.to_string();
    for row in &report.rows {
        let counts = row.confusion;
        assert_eq!(
            counts.true_positives + counts.false_negatives,
            45,
            "the good agents"
        );
        let line = page.lines().find(|line| line.contains(&row.name)).unwrap();
        assert_eq!(line.split('|').count(), 10);
    }

    // The paper's own columns agree with each other, which checks how they were copied.
    let printed = Vec::from_iter(report.rows.iter().filter_map(|row| row.paper));
    assert_eq!(printed.len(), 11);
    for [precision, recall, specificity, balanced, _, average] in printed {
        assert!((recall.midpoint(specificity) - balanced).abs() < 0.0011);
        assert!((precision * recall + 0.75 * (1.0 - recall) - average).abs() < 0.003);
    }

    let teams = report.transfers.iter().map(|row| row.agents);
    assert!(teams.eq([6, 6, 15, 15, 10, 10]));
    assert_eq!(report.figures.len(), 6);
    for figure in &report.figures {
        assert!(figure.svg.contains("<polyline") || figure.svg.contains("truly good"));
    }
}
