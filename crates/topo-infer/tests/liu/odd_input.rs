//! One set of odd recordings, for every method. A `Trajectory` is never empty or infinite.

use ndarray::{Array3, Axis, s};
use topo_infer::{Dwls, Error, Extraction, L2Ls, L2LsFit};

use crate::{edited, pentagram, seed};

type Edit = fn(&mut Array3<f64>);

/// What each method makes of the paper's experiment after an edit.
fn answers(edit: Edit) -> Vec<Result<Vec<L2LsFit>, Error>> {
    let seen = edited(&pentagram(seed(0)), edit);
    let extractions = [
        Extraction::TwoMeans,
        Extraction::KMeans { seed: seed(0) },
        Extraction::Threshold(0.1),
    ];
    let fixed = extractions.map(|one| Ok(vec![L2Ls::default().extraction(one).fit(&seen)?]));
    let sliding = [Dwls::default(), Dwls::as_printed()].map(|method| {
        let fit = method.fit(&seen)?;
        assert!(fit.curve().iter().all(|(_, distance)| distance.is_finite()));
        Ok(fit.slices().iter().map(|one| one.fit.clone()).collect())
    });
    fixed.into_iter().chain(sliding).collect()
}

#[test]
fn unusable_recordings_are_refused_with_their_cause() {
    let cases: [(Edit, &str); 7] = [
        (|z| z.fill(f64::NAN), "only 0 steps"),
        (|z| z.slice_mut(s![.., 3, 1]).fill(f64::NAN), "only 0 steps"),
        (|z| *z = z.select(Axis(0), &[0]), "1 samples cannot"),
        (|z| *z = z.select(Axis(0), &[0, 1]), "2 samples cannot"),
        (|z| *z = z.select(Axis(1), &[0]), "only one agent"),
        (|z| *z *= 1e300, "too large"),
        (|z| z[[200, 1, 0]] = f64::MAX, "too large"),
    ];
    for (edit, cause) in cases {
        for answer in answers(edit) {
            let refusal = answer.unwrap_err().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}

#[test]
fn degenerate_recordings_give_finite_answers() {
    let edits: [Edit; 7] = [
        |z| z.fill(0.0),
        |z| z.fill(7.0),
        |z| *z *= 1e-300,
        |z| *z *= 1e-100,
        |z| *z *= 1e100,
        |z| *z = z.select(Axis(1), &[0, 0]),
        |z| z.slice_mut(s![.., .., 1]).fill(0.0),
    ];
    for edit in edits {
        for fit in answers(edit).into_iter().flat_map(Result::unwrap) {
            let (perron, bias) = (fit.perron(), fit.bias());
            assert!(perron.iter().chain(bias).all(|x| x.is_finite()));
        }
    }
}
