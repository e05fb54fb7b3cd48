/// Why a score could not be computed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two sizes that must agree do not.
    #[error("{what}: {found} given where {expected} are needed")]
    Mismatch {
        /// What was counted.
        what: &'static str,
        /// The count given.
        found: usize,
        /// The count needed.
        expected: usize,
    },
    /// An input that must be finite is not.
    #[error("{what} hold {value}: give finite numbers")]
    NotFinite {
        /// The input.
        what: &'static str,
        /// Its first such value.
        value: f64,
    },
    /// A score is NaN, so it cannot be ranked.
    #[error("score {0} is NaN: leave that case out, or give it a number")]
    NanScore(usize),
    /// The leader's index names no agent.
    #[error("there is no agent {agent} in a team of {agents}: agents are numbered from 0")]
    NoSuchAgent {
        /// The index given.
        agent: usize,
        /// The size of the team.
        agents: usize,
    },
}

pub(crate) fn same_count(what: &'static str, found: usize, expected: usize) -> Result<(), Error> {
    if found != expected {
        return Err(Error::Mismatch {
            what,
            found,
            expected,
        });
    }
    Ok(())
}

/// Refuses a matrix of the wrong shape, or with an entry that is not finite.
pub(crate) fn check_matrix(
    [entries, rows, columns]: [&'static str; 3],
    matrix: ndarray::ArrayView2<f64>,
    shape: (usize, usize),
) -> Result<(), Error> {
    same_count(rows, matrix.nrows(), shape.0)?;
    same_count(columns, matrix.ncols(), shape.1)?;
    // A sum is far quicker than a search, and is finite only if every entry is.
    if matrix.sum().is_finite() {
        return Ok(());
    }
    match matrix.iter().find(|value| !value.is_finite()) {
        Some(&value) => Err(Error::NotFinite {
            what: entries,
            value,
        }),
        None => Ok(()),
    }
}
