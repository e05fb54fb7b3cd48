//! Links from a truth file, of which only the fields below are read.

use serde::Deserialize;

use super::{ExpectError, Expected, Graph, gathered};
use crate::analysis::known_format;

#[derive(Deserialize)]
struct Truth {
    #[serde(default, rename = "format", deserialize_with = "known_format")]
    _format: u32,
    #[serde(default)]
    agents: Vec<Agent>,
    segments: Vec<Segment>,
}

#[derive(Deserialize)]
struct Agent {
    name: String,
    since: Option<f64>,
}

#[derive(Deserialize)]
struct Segment {
    start: f64,
    end: f64,
    edges: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    follower: String,
    follows: String,
    weight: Option<f64>,
}

pub(super) fn read(text: &[u8]) -> Result<Expected, ExpectError> {
    let Truth {
        agents, segments, ..
    } = serde_json::from_slice(text).map_err(|cause| ExpectError::Json(cause.to_string()))?;
    if segments.is_empty() || !segments.is_sorted_by(|a, b| a.start < b.start) {
        let cause = "it needs at least one segment, and each must start after the one before";
        return Err(ExpectError::Json(cause.to_owned()));
    }
    let graph = |Segment { start, end, edges }| {
        let edges = edges.iter();
        let links = gathered(edges.map(|edge| (&*edge.follower, &*edge.follows, edge.weight)))?;
        Ok(Graph { start, end, links })
    };
    let deserter = |agent: Agent| Some((agent.name, agent.since?));
    Ok(Expected {
        graphs: segments.into_iter().map(graph).collect::<Result<_, _>>()?,
        deserters: agents.into_iter().filter_map(deserter).collect(),
    })
}
