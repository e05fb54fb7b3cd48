use ndarray::{ArrayView2, Axis, Zip};
use serde::{Deserialize, Serialize};

use crate::error::{Error, check_matrix};

/// The entries of two matrices that [`distance`] compares.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pairs {
    /// All those off the diagonal.
    #[default]
    All,
    /// Those above the diagonal, as equation 18 is printed. That misses every link from an agent
    /// to one with a lower index.
    Upper,
}

/// The mean absolute difference between two Perron matrices over the chosen `pairs` (Liu et al.,
/// equation 18). It is 0 where there is no pair.
///
/// ```
/// use metrics::{Pairs, distance};
/// use ndarray::{Array2, array};
///
/// let (linked, apart) = (array![[1.0, 0.0], [0.2, 0.8]], Array2::eye(2));
/// assert_eq!(distance(linked.view(), apart.view(), Pairs::All)?, 0.1);
/// assert_eq!(distance(linked.view(), apart.view(), Pairs::Upper)?, 0.0);
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// # Errors
/// Unless both matrices are square, finite and of one size.
pub fn distance(
    truth: ArrayView2<f64>,
    found: ArrayView2<f64>,
    pairs: Pairs,
) -> Result<f64, Error> {
    let shape = (truth.nrows(), truth.nrows());
    let parts = [
        "the Perron matrices",
        "rows of a Perron matrix",
        "columns of a Perron matrix",
    ];
    check_matrix(parts, truth, shape)?;
    check_matrix(parts, found, shape)?;
    let mut gaps = Zip::from(truth)
        .and(found)
        .map_collect(|a, b| (a - b).abs());
    gaps.diag_mut().fill(0.0);
    let ordered = gaps.len() - gaps.nrows();
    let (sum, count) = match pairs {
        Pairs::All => (gaps.sum(), ordered),
        Pairs::Upper => {
            let rows = gaps.outer_iter().enumerate();
            let above = rows.map(|(i, row)| row.split_at(Axis(0), i).1.sum());
            (above.fold(0.0, |sum, row| sum + row), ordered / 2)
        }
    };
    Ok(sum / count.max(1) as f64)
}
