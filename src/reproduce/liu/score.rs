//! How close one answer is to its run.

use formation_sim::{Run, Topology};

use crate::reproduce::error::ReproduceError;

/// A graph, and the seconds for which it is said to hold.
#[derive(Clone)]
pub(super) struct Stretch {
    pub start: f64,
    pub end: f64,
    pub topology: Topology,
}

pub(super) struct Answer {
    /// Stretches that cover the run.
    pub segments: Vec<Stretch>,
    /// The method's own stretches, which may have gaps.
    pub slices: Vec<Stretch>,
}

impl Answer {
    pub fn without_gaps(segments: Vec<Stretch>) -> Self {
        Self {
            slices: segments.clone(),
            segments,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Score {
    /// The mean over time.
    pub eaa: f64,
    /// The mean over time.
    pub f1: f64,
    /// The mean over slices, as the paper takes it, or 0 if there is none.
    pub slice_eaa: f64,
    pub slices: usize,
}

impl Score {
    pub fn new(run: &Run, answer: &Answer) -> Result<Self, ReproduceError> {
        let (mut eaa, mut f1, mut duration) = (0.0, 0.0, 0.0);
        for truth in run.segments() {
            for found in &answer.segments {
                let overlap = (truth.end.min(found.end) - truth.start.max(found.start)).max(0.0);
                eaa += overlap * metrics::eaa(&truth.topology, &found.topology)?;
                f1 += overlap * metrics::edge_f1(&truth.topology, &found.topology)?;
                duration += overlap;
            }
        }
        let slices = answer
            .slices
            .iter()
            .map(|slice| metrics::eaa(truth_between(run, slice.start, slice.end), &slice.topology));
        Ok(Self {
            eaa: eaa / duration,
            f1: f1 / duration,
            slice_eaa: slices.sum::<Result<f64, _>>()? / answer.slices.len().max(1) as f64,
            slices: answer.slices.len(),
        })
    }
}

/// The graph in force half-way between two times.
pub(super) fn truth_between(run: &Run, start: f64, end: f64) -> &Topology {
    let mut begun = run
        .segments()
        .iter()
        .filter(|segment| segment.start <= start.midpoint(end));
    begun
        .next_back()
        .map_or(run.topology(), |segment| &segment.topology)
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use formation_sim::{Change, Edge, Formation};

    use super::*;

    #[test]
    fn a_missed_switch_costs_over_time_and_not_over_slices() {
        let star = Topology::from_edges(5, (1..5).map(|i| Edge::new(i, 0))).unwrap();
        let chain = Topology::from_edges(5, (1..5).map(|i| Edge::new(i, i - 1))).unwrap();
        let formation = Formation::pentagram()
            .topology(star.clone())
            .switch(300, Change::To(chain));
        let answer = Answer::without_gaps(vec![Stretch {
            start: 0.0,
            end: 80.0,
            topology: star,
        }]);
        let score = Score::new(&formation.simulate(400, 0).unwrap(), &answer).unwrap();
        // The graphs share one of their four edges, so they differ on 6 of 20 pairs.
        assert_abs_diff_eq!(score.eaa, 0.75 + 0.25 * 0.7, epsilon = 1e-12);
        assert_abs_diff_eq!(score.f1, 0.75 + 0.25 * 0.25, epsilon = 1e-12);
        assert_eq!((score.slice_eaa, score.slices), (1.0, 1));
    }
}
