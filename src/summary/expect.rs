//! How the finding compares with the configured links.

use super::{Line, Section, Tone, Topic, at_most};
use crate::analysis::Analysis;
use crate::expect::{ComparedLink, Comparison, LinkVerdict};
use crate::words::{brief, counted, listed};

/// The most links that get a line. Those that are just as configured do only if all fit.
const LINKS: usize = 16;
/// A gain that is further than this factor from the configured one is pointed out.
const OTHER_GAIN: f64 = 1.25;

pub(super) fn section(analysis: &Analysis, comparison: &Comparison) -> Section {
    let mut lines = Vec::new();
    if !comparison.absent.is_empty() {
        let text = format!("Not in the recording: {}.", listed(&comparison.absent));
        lines.push(Line::new(Tone::Doubt, text));
    }
    let all_fit = comparison.links().count() <= LINKS;
    let mut links: Vec<_> = (comparison.segments.iter())
        .flat_map(|segment| segment.links.iter().map(move |link| (segment, link)))
        .filter(|(_, link)| {
            all_fit || link.verdict != LinkVerdict::Confirmed || has_other_gain(link)
        })
        .collect();
    links.sort_by_key(|(_, link)| {
        (
            !link.verdict.contradicts(),
            !has_other_gain(link),
            link.doubt.is_none(),
        )
    });
    let links = links.into_iter().map(|(segment, link)| {
        let span = analysis.clock().span(segment.start, segment.end);
        let when = (comparison.segments.len() > 1).then(|| format!(", from {span}"));
        line(link, &when.unwrap_or_default()).at(when_apart(comparison, segment.start))
    });
    lines.extend(at_most(LINKS, "links", links));
    let lead = match comparison.contradicted {
        true => Line::new(
            Tone::Alarm,
            format!("They are contradicted: {}.", tally(comparison)),
        ),
        false => Line::plain(format!("They are not contradicted: {}.", tally(comparison))),
    };
    let tone = lead.tone;
    lines.insert(0, lead);
    let contradictions = comparison.links().filter(|link| link.verdict.contradicts());
    Section {
        headline: match contradictions.count() {
            0 => "No contradiction".to_owned(),
            count => counted(count, "contradiction"),
        },
        tone,
        topic: Topic::Expect,
        title: "Against the configured links".to_owned(),
        lines,
    }
}

fn has_other_gain(link: &ComparedLink) -> bool {
    let gains = link.weight.zip(link.configured_weight);
    link.verdict == LinkVerdict::Confirmed
        && gains.is_some_and(|(a, b)| a.max(b) > OTHER_GAIN * a.min(b))
}

fn when_apart(comparison: &Comparison, start: f64) -> Option<f64> {
    (comparison.segments.len() > 1).then_some(start)
}

/// "1 missing and 7 confirmed"
fn tally(comparison: &Comparison) -> String {
    use LinkVerdict::*;
    let counts = [Missing, Unexpected, Undecidable, Confirmed].map(|verdict| {
        let count = comparison.links().filter(|link| link.verdict == verdict);
        (count.count(), verdict)
    });
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let counts = listed(counts.map(|(count, verdict)| format!("{count} {verdict}")));
    match comparison.segments.len() {
        _ if counts.is_empty() => "no link was configured or found".to_owned(),
        1 => counts,
        segments => format!("{counts}, over {segments} segments"),
    }
}

fn line(link: &ComparedLink, when: &str) -> Line {
    let (follower, follows) = (&link.follower, &link.follows);
    let (tone, text) = match link.verdict {
        LinkVerdict::Missing => (
            Tone::Alarm,
            format!("Missing: {follower} should follow {follows}"),
        ),
        LinkVerdict::Unexpected => (
            Tone::Alarm,
            format!("Unexpected: {follower} follows {follows}"),
        ),
        LinkVerdict::Undecidable => (
            Tone::Doubt,
            format!("Undecidable: whether {follower} follows {follows}"),
        ),
        LinkVerdict::Confirmed if has_other_gain(link) => (
            Tone::Doubt,
            format!("Confirmed, with another gain: {follower} follows {follows}"),
        ),
        LinkVerdict::Confirmed => (
            Tone::Plain,
            format!("Confirmed: {follower} follows {follows}"),
        ),
    };
    let gains = [
        ("gain", link.weight),
        ("configured", link.configured_weight),
    ];
    let gains =
        (gains.into_iter()).filter_map(|(what, it)| Some(format!("{what} {}/s", brief(it?))));
    let why = link.doubt.map(|doubt| format!("Here {doubt}."));
    Line::new(tone, text + when)
        .figures(gains.collect::<Vec<_>>().join(", "))
        .advice(why.unwrap_or_default())
}
