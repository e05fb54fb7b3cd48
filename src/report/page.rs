//! Everything that the templates are filled with.

use std::collections::HashMap;

use askama::Template;

use super::film::PICTURE;
use super::findings::{self, Doubt, folded};
use super::links::{self, Kind, Link};
use super::replay::{Poster, Replay};
use super::roster::{self, Member};
use super::timeline::Timeline;
use super::{Detail, NAME, Report, SENTENCE, clipped, verdicts};
use crate::analysis::Analysis;
use crate::summary::{Section, Topic};

/// The most labels along a side of the matrix.
const MATRIX_LABELS: usize = 25;
/// The longest of them.
const MATRIX_LABEL: usize = 18;

#[derive(Template)]
#[template(path = "report.html")]
pub(super) struct Page<'a> {
    analysis: &'a Analysis,
    title: String,
    input: String,
    findings: Vec<Section>,
    members: Vec<Member>,
    links: Vec<Link>,
    doubts: Vec<Doubt>,
    timeline: Timeline,
    verdicts: Vec<verdicts::Row>,
    /// What was left out to keep the page small.
    omissions: Vec<String>,
    poster: Poster,
    replay: Replay,
}

impl<'a> Page<'a> {
    pub fn new(report: &Report<'a>, detail: Detail) -> Self {
        let (analysis, trajectory) = (report.analysis, report.trajectory);
        let members = roster::members(analysis, detail.agents);
        let agents: Vec<_> = members.iter().map(|member| member.index).collect();
        let names = agents.iter().map(|&agent| &*analysis.agents[agent].name);
        let places: HashMap<_, _> = names.zip(0..).collect();
        let mut links = links::all(analysis, &places, detail.segments);
        let mut omissions = omissions(analysis, detail);
        omissions.extend(links::thin(&mut links, detail.links, analysis));
        let replay = Replay::new(analysis, trajectory, &agents, detail);
        let summary = analysis.summary();
        Self {
            analysis,
            title: clipped(&report.title, SENTENCE),
            input: clipped(&summary.input, SENTENCE),
            findings: findings::cards(summary.sections),
            doubts: findings::doubts(analysis, detail.segments),
            timeline: Timeline::new(analysis, detail.segments, &agents),
            verdicts: verdicts::rows(analysis, detail.verdicts),
            poster: Poster::new(analysis, &replay, &members, &links),
            members,
            links,
            omissions,
            replay,
        }
    }

    /// Places in the roster, in the order of the table.
    fn gravest_first(&self) -> Vec<(usize, &Member)> {
        let mut members: Vec<_> = self.members.iter().enumerate().collect();
        members.sort_by_key(|(_, member)| roster::rank(member.role, member.suspect));
        members
    }

    fn edges_of(&self, follower: &usize) -> impl Iterator<Item = &Link> {
        let follower = *follower;
        (self.links.iter()).filter(move |link| link.follower == follower && link.is_edge())
    }

    fn matrix_labels(&self) -> Vec<(usize, String)> {
        let every = self.members.len().div_ceil(MATRIX_LABELS);
        let labelled = self.members.iter().enumerate().step_by(every);
        (labelled.map(|(place, it)| (place, clipped(&it.name, MATRIX_LABEL)))).collect()
    }

    /// The room that the labels of the matrix need, in characters.
    fn matrix_margin(&self) -> usize {
        let lengths = self.members.iter().map(|it| it.name.chars().count());
        lengths.max().unwrap_or(0).min(MATRIX_LABEL)
    }

    fn has(&self, class: &str) -> bool {
        self.links.iter().any(|link| link.class().contains(class))
    }

    fn has_symbol(&self, symbol: &str) -> bool {
        self.members.iter().any(|it| it.symbol() == symbol)
    }

    fn has_model(&self) -> bool {
        (self.members.iter()).any(|it| it.model_probability.is_some())
    }

    fn method(&self) -> &'static str {
        match self.analysis.method.as_deref() {
            Some("auto") => "auto, the default estimator",
            Some("l2ls") => "l2-LS, Algorithm 1 of Liu et al., which gives no probabilities",
            Some("dwls") => "DWLS, Algorithm 2 of Liu et al., which gives no probabilities",
            _ => "none: this is the truth of a simulation",
        }
    }

    fn version(&self) -> String {
        clipped(self.analysis.version.as_deref().unwrap_or_default(), NAME)
    }
}

fn omissions(analysis: &Analysis, detail: Detail) -> Vec<String> {
    let verdicts = analysis.expect.as_ref().map_or(0, |it| it.links().count());
    let counts = [
        ("agents", analysis.agents.len(), detail.agents),
        ("segments", analysis.segments.len(), detail.segments),
        ("verdicts", verdicts, detail.verdicts),
    ];
    let exceeded = counts.into_iter().filter(|(_, count, most)| count > most);
    (exceeded.map(|(what, count, most)| format!("{} of the {count} {what}", count - most)))
        .collect()
}
