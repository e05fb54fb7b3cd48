//! The methods that are compared.

use formation_sim::{Edge, Run, Topology, Trajectory};
use topo_infer::{Dwls, L2Ls};

use super::Case;
use super::score::{Answer, Stretch};
use crate::analysis::{Analyzer, Method, Segment};
use crate::reproduce::error::ReproduceError;

pub(super) struct Contender {
    pub name: &'static str,
    pub answer: fn(&Run) -> Result<Answer, ReproduceError>,
}

const TOLD: &str = "l2-LS told the switches";

/// The methods for one experiment. With no switch to be told of, that one is plain l2-LS.
pub(super) fn contenders(case: &Case) -> impl Iterator<Item = &'static Contender> {
    CONTENDERS
        .iter()
        .filter(|contender| contender.name != TOLD || !case.switches.is_empty())
}

const CONTENDERS: &[Contender] = &[
    Contender {
        name: "empty graph",
        answer: empty,
    },
    Contender {
        name: "l2-LS",
        answer: |run| analysed(run, Method::L2Ls(L2Ls::default())),
    },
    Contender {
        name: "DWLS",
        answer: |run| analysed(run, Method::Dwls(Dwls::default())),
    },
    Contender {
        name: "DWLS as printed",
        answer: |run| analysed(run, Method::Dwls(Dwls::as_printed())),
    },
    Contender {
        name: "Swarmscope",
        answer: ours,
    },
    Contender {
        name: TOLD,
        answer: told_the_switches,
    },
];

fn ours(run: &Run) -> Result<Answer, ReproduceError> {
    let inference = topo_infer::infer(run.observed())?;
    let stretches = inference.segments().iter().map(|segment| Stretch {
        start: segment.start,
        end: segment.end,
        topology: segment.topology.clone(),
    });
    Ok(Answer::without_gaps(stretches.collect()))
}

fn empty(run: &Run) -> Result<Answer, ReproduceError> {
    let seen = run.observed();
    let (start, end) = (seen.start(), seen.time(seen.samples() - 1));
    let topology = Topology::empty(seen.agents());
    Ok(Answer::without_gaps(vec![Stretch {
        start,
        end,
        topology,
    }]))
}

/// What DWLS would find if its slicing were perfect.
fn told_the_switches(run: &Run) -> Result<Answer, ReproduceError> {
    let seen = run.observed();
    let fitted = run.segments().iter().map(|segment| {
        let last = segment.samples.end.min(seen.samples() - 1);
        let fit = L2Ls::default().fit(&seen.slice(segment.samples.start..=last)?)?;
        Ok(Stretch {
            start: segment.start,
            end: segment.end,
            topology: fit.topology().clone(),
        })
    });
    Ok(Answer::without_gaps(
        fitted.collect::<Result<_, ReproduceError>>()?,
    ))
}

/// The answer of `analyze`.
fn analysed(run: &Run, method: Method) -> Result<Answer, ReproduceError> {
    let analysis = Analyzer::default().method(method).analyze(run.observed())?;
    let stretches = |segments: &[Segment]| {
        segments
            .iter()
            .map(|segment| stretch(segment, run.observed()))
            .collect::<Result<_, _>>()
    };
    Ok(Answer {
        segments: stretches(&analysis.segments)?,
        slices: stretches(analysis.slices.as_ref().unwrap_or(&analysis.segments))?,
    })
}

fn stretch(segment: &Segment, team: &Trajectory) -> Result<Stretch, formation_sim::Error> {
    let edges = segment.edges.iter().filter_map(|edge| {
        Some(Edge::new(
            team.index_of(&edge.follower)?,
            team.index_of(&edge.follows)?,
        ))
    });
    Ok(Stretch {
        start: segment.start,
        end: segment.end,
        topology: Topology::from_edges(team.agents(), edges)?,
    })
}
