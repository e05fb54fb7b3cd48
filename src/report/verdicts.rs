//! The table of verdicts on the configured links.

use super::{NAME, clipped};
use crate::analysis::Analysis;
use crate::expect::{ComparedLink, ComparedSegment, LinkVerdict};
use crate::words::{brief, percent};

pub(super) struct Row {
    pub verdict: LinkVerdict,
    pub follower: String,
    pub follows: String,
    pub when: String,
    /// Where a click on `when` moves the replay.
    pub sample: usize,
    pub configured: String,
    pub gain: String,
    pub probability: String,
    pub doubt: String,
}

/// The `most` gravest verdicts, gravest first.
pub(super) fn rows(analysis: &Analysis, most: usize) -> Vec<Row> {
    let mut links: Vec<_> = (analysis.expect.iter().flat_map(|it| &it.segments))
        .flat_map(|segment| segment.links.iter().map(move |link| (segment, link)))
        .collect();
    links.sort_by_key(|(_, link)| link.verdict);
    let rows = links.into_iter().take(most);
    rows.map(|(segment, link)| row(analysis, segment, link))
        .collect()
}

fn row(analysis: &Analysis, segment: &ComparedSegment, link: &ComparedLink) -> Row {
    let gain = |weight: Option<f64>, otherwise: &str| {
        weight.map_or(otherwise.to_owned(), |it| format!("{}/s", brief(it)))
    };
    let is_ruled_out = link.verdict == LinkVerdict::Missing && analysis.law.is_some();
    let probability = link.probability.or(is_ruled_out.then_some(0.0));
    Row {
        verdict: link.verdict,
        follower: clipped(&link.follower, NAME),
        follows: clipped(&link.follows, NAME),
        when: analysis.clock().span(segment.start, segment.end),
        sample: analysis.sample_at(segment.start),
        configured: gain(
            link.configured_weight,
            if link.configured { "yes" } else { "no" },
        ),
        gain: gain(link.weight, "–"),
        probability: probability.map_or("–".to_owned(), percent),
        doubt: link.doubt.map(|it| it.to_string()).unwrap_or_default(),
    }
}
