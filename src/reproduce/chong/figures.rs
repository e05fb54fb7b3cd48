//! The paper's Figures 1, 2 and 5 to 8, with our classifier beside its best two.

use formation_sim::Labelled;
use malicious_detect::{Epoch, amplitude_spectrum};
use ndarray::Axis;

use super::paper::{BEST_CNN, BEST_LSTM, OURS};
use super::{Trained, good_scores};
use crate::plot::{Chart, Figure, Matrix, Series};
use crate::reproduce::ReproduceError;

/// The names and the palette's colours of the two classes, the good one first.
const CLASSES: [(&str, usize); 2] = [("good", 3), ("malicious", 2)];
/// The most malicious agents in the runs that are drawn.
const SHOWN_MALICIOUS: usize = 3;
const SHOWN_BINS: usize = 16;
/// The most points in a curve, about one for each pixel.
const CURVE_POINTS: usize = 500;

pub(super) fn all(test: &[Labelled], trained: &[Trained]) -> Result<Vec<Figure>, ReproduceError> {
    let with = |count| test.iter().find(|run| run.malicious_count() == count);
    let runs = Vec::from_iter([0, SHOWN_MALICIOUS].into_iter().filter_map(with));
    let best = trained.iter();
    let best =
        Vec::from_iter(best.filter(|one| [BEST_CNN, BEST_LSTM, OURS].contains(&&*one.row.name)));
    let spectra = with(SHOWN_MALICIOUS).map(spectra).transpose()?;
    Ok(vec![
        Figure::new(
            "trajectories",
            &Vec::from_iter(runs.into_iter().map(paths)),
            2,
        )?,
        Figure::new("spectra", spectra.as_slice().as_flattened(), 2)?,
        Figure::new("loss", &Vec::from_iter(best.iter().copied().map(losses)), 3)?,
        Figure::matrices(
            "confusion",
            &Vec::from_iter(best.iter().copied().map(confusion)),
        )?,
        Figure::new("accuracy-by-count", &[accuracy_by_count(&best)], 1)?,
        Figure::new("precision-recall", &[precision_recall(&best)?], 1)?,
    ])
}

fn paths(run: &Labelled) -> Chart {
    let title = format!("{} malicious: from dot to ring", run.malicious_count());
    let mut chart = Chart::new(&title, "x", "y").equal_scales();
    let positions = run.trajectory().positions();
    for (track, (label, colour)) in positions.axis_iter(Axis(1)).zip(styles(run)) {
        let points = Vec::from_iter(track.outer_iter().map(|point| (point[0], point[1])));
        chart = chart
            .with(Series::dots("", points.first().copied()).colour(colour))
            .with(Series::rings("", points.last().copied()).colour(colour))
            .with(Series::line(label, points).colour(colour));
    }
    chart
}

/// Every agent, on each axis. The mean is left out: it only says where the origin is.
fn spectra(run: &Labelled) -> Result<[Chart; 2], ReproduceError> {
    let spectrum = amplitude_spectrum(run.trajectory())?;
    let duration = run.trajectory().samples() as f64 * run.trajectory().period();
    Ok(
        [(0, "Spectra of x"), (1, "Spectra of y")].map(|(axis, title)| {
            let curves = styles(run).enumerate().map(|(agent, (label, colour))| {
                let point = |bin| (bin as f64 / duration, spectrum[[agent, axis, bin]]);
                Series::line(label, (1..SHOWN_BINS).map(point)).colour(colour)
            });
            curves.fold(Chart::new(title, "frequency, Hz", "amplitude"), Chart::with)
        }),
    )
}

/// Each agent's label and colour. Only the first of a class is labelled.
fn styles(run: &Labelled) -> impl Iterator<Item = (&'static str, usize)> {
    let mut classes = CLASSES;
    run.malicious().iter().map(move |&malicious| {
        let (label, colour) = &mut classes[usize::from(malicious)];
        (std::mem::take(label), *colour)
    })
}

fn losses(Trained { row, .. }: &Trained) -> Chart {
    let curve = |label, loss: fn(&Epoch) -> Option<f64>| {
        let epochs = row.history.iter().zip(1..);
        Series::line(
            label,
            epochs.filter_map(|(epoch, number)| Some((f64::from(number), loss(epoch)?))),
        )
    };
    Chart::new(&row.name, "epoch (the line marks the one kept)", "loss")
        .with(curve("training", |epoch| Some(epoch.training_loss)))
        .with(curve("validation", |epoch| epoch.validation_loss))
        .rules([row.epoch as f64])
}

fn confusion(Trained { row, .. }: &Trained) -> Matrix {
    let counts = row.confusion;
    Matrix {
        title: row.name.clone(),
        classes: CLASSES.map(|(name, _)| name),
        counts: [
            [counts.true_positives, counts.false_positives],
            [counts.false_negatives, counts.true_negatives],
        ],
    }
}

fn accuracy_by_count(best: &[&Trained]) -> Chart {
    let curves = best.iter().map(|Trained { row, tested, .. }| {
        let bins = tested.by_malicious_count.iter().enumerate();
        Series::line(
            &row.name,
            bins.filter_map(|(count, bin)| Some((count as f64, bin.accuracy()?))),
        )
    });
    curves.fold(
        Chart::new("Accuracy on the test split", "malicious agents", "accuracy"),
        Chart::with,
    )
}

fn precision_recall(best: &[&Trained]) -> Result<Chart, ReproduceError> {
    let mut chart = Chart::new("Finding the good agents", "recall", "precision");
    for Trained { row, tested, .. } in best {
        let curve =
            metrics::precision_recall_curve(&tested.malicious, &good_scores(tested), false)?;
        let thinned = curve
            .iter()
            .step_by(curve.len() / CURVE_POINTS + 1)
            .chain(curve.last());
        chart = chart.with(Series::line(
            &row.name,
            thinned.map(|point| (point.recall, point.precision)),
        ));
    }
    Ok(chart)
}
