//! The summary's sentences, fitted to the page.

use super::{SENTENCE, clipped};
use crate::analysis::Analysis;
use crate::summary::{self, Line, Section};

/// The characters across a card of findings, and the rows down it, that leave room for the replay.
const CARD: [usize; 2] = [48, 11];

/// Rival accounts of one follower, beside the matrix of their segment.
pub(super) struct Doubt {
    pub segment: usize,
    pub line: Line,
}

pub(super) fn cards(mut sections: Vec<Section>) -> Vec<Section> {
    let lines = sections.iter_mut().flat_map(|it| &mut it.lines);
    lines.for_each(clip);
    sections
}

/// A section's lines: those that its card has room for, and those that are folded away.
pub(super) fn folded(section: &Section) -> [&[Line]; 2] {
    let rows = |text: &String| text.chars().count().div_ceil(CARD[0]);
    let mut filled = 0;
    let fitting = section.lines.iter().take_while(|line| {
        filled += rows(&line.text) + rows(&line.advice);
        filled <= CARD[1]
    });
    let shown = match fitting.count().max(1) {
        count if count + 1 >= section.lines.len() => section.lines.len(),
        count => count,
    };
    section.lines.split_at(shown).into()
}

pub(super) fn doubts(analysis: &Analysis, segments: usize) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for (segment, found) in analysis.segments.iter().enumerate().take(segments) {
        for mut line in summary::doubts(found) {
            clip(&mut line);
            doubts.push(Doubt { segment, line });
        }
    }
    doubts
}

fn clip(line: &mut Line) {
    for text in [&mut line.text, &mut line.advice] {
        *text = clipped(text, SENTENCE);
    }
}
