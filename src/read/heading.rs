//! What the name of one column says about it.

use std::ops::Range;

use super::vocabulary::{
    AXES, FRAME, IDENTITY, LENGTH_UNITS, MOVER, NOT_POSITION, POSITION, TIME, TIME_UNITS,
};

/// A column that holds one coordinate.
pub(super) struct Coordinate {
    /// The rest of the name: the agent in a wide table, and else empty.
    pub label: String,
    pub axis: usize,
    /// Its place in [`AXES`].
    pub family: usize,
}

/// The name of a column, split into words.
pub(super) struct Heading {
    pub text: String,
    /// In lower case, with their place in `text`; none from within brackets.
    words: Vec<(String, Range<usize>)>,
    bracketed: Option<String>,
    /// Whose position this is, where rows above the header say so: empty for nobody's.
    owner: Option<String>,
}

impl Heading {
    pub fn new(cell: &[u8]) -> Self {
        let text = String::from_utf8_lossy(cell)
            .trim()
            .trim_matches('"')
            .to_owned();
        let in_brackets = text
            .strip_suffix([')', ']'])
            .and_then(|open| open.rsplit_once(['(', '[']));
        // A number in brackets is an agent's, as in `x[2]`.
        let (name, bracketed) = match in_brackets {
            Some((name, unit)) if !unit.contains(|c: char| c.is_ascii_digit()) => {
                (name, Some(unit.trim().to_lowercase()))
            }
            _ => (&text[..], None),
        };
        let words = words(name)
            .into_iter()
            .map(|at| (name[at.clone()].to_lowercase(), at))
            .collect();
        Self {
            text,
            words,
            bracketed,
            owner: None,
        }
    }

    /// Takes the unit from `cell`, if it holds one: some tables give units a row of their own.
    pub fn take_unit(&mut self, cell: &[u8]) {
        let unit = String::from_utf8_lossy(cell)
            .trim_matches(['(', ')', '[', ']'])
            .to_lowercase();
        if TIME_UNITS
            .iter()
            .chain(LENGTH_UNITS)
            .any(|known| known.0 == unit)
        {
            self.bracketed = Some(unit);
        }
    }

    /// Makes this a column of the position of `agent`, or of no position if that is empty.
    pub fn assign(&mut self, agent: &str) {
        self.owner = Some(agent.to_owned());
    }

    pub fn is_assigned(&self) -> bool {
        self.owner.is_some()
    }

    /// The name for a message.
    pub fn shown(&self) -> String {
        match &self.owner {
            Some(owner) if !owner.is_empty() => format!("{owner} {}", self.text),
            _ => self.text.clone(),
        }
    }

    /// Whether this holds the nanoseconds that go with the whole seconds in `seconds`.
    pub fn completes(&self, seconds: &Self) -> bool {
        let stem = |heading: &Self, counts| {
            let ((unit, _), stem) = heading.words.split_last()?;
            TIME_UNITS.contains(&(unit, counts)).then(|| joined(stem))
        };
        stem(self, 1e9).is_some_and(|own| Some(own) == stem(seconds, 1.0))
    }

    pub fn is_named(&self, name: &str) -> bool {
        // The mark of a header within a comment is no part of its first name.
        let bare = |name: &str| name.trim_start_matches(['%', '#']).trim().to_lowercase();
        bare(&self.text) == bare(name)
    }

    /// How good a name for a time column this is; lower is better.
    pub fn time_rank(&self) -> Option<usize> {
        rank(TIME, self.without_unit(TIME_UNITS).0)
    }

    pub fn frame_rank(&self) -> Option<usize> {
        let in_frames = self
            .bracketed
            .as_ref()
            .is_some_and(|unit| unit.starts_with("frame"));
        rank(FRAME, &self.words).or(in_frames.then_some(FRAME.len()))
    }

    pub fn agent_rank(&self) -> Option<usize> {
        let name = joined(&self.words);
        let is_mover = |mover: &&str| {
            name.strip_prefix(mover)
                .is_some_and(|rest| rest.is_empty() || IDENTITY.contains(&rest))
        };
        MOVER
            .iter()
            .position(is_mover)
            .or_else(|| self.is_bare_identity().then_some(MOVER.len()))
    }

    /// Whether this could as well identify the row as the agent.
    pub fn is_bare_identity(&self) -> bool {
        rank(IDENTITY, &self.words).is_some()
    }

    /// Counts per second, if the name gives a unit of time.
    pub fn per_second(&self) -> Option<f64> {
        self.without_unit(TIME_UNITS).1
    }

    /// Counts per metre, or per degree; 1 unless the name gives a unit.
    pub fn per_unit(&self) -> f64 {
        self.without_unit(LENGTH_UNITS).1.unwrap_or(1.0)
    }

    pub fn coordinate(&self) -> Option<Coordinate> {
        let is_rate = self
            .bracketed
            .as_ref()
            .is_some_and(|unit| unit.contains('/'));
        if is_rate
            || self.owner.as_deref() == Some("")
            || self
                .words
                .iter()
                .any(|(word, _)| NOT_POSITION.contains(&&word[..]))
        {
            return None;
        }
        let find = |words: &[Word]| {
            let words: Vec<_> = words
                .iter()
                .filter(|(word, _)| !POSITION.contains(&&word[..]))
                .collect();
            let splits = [words.split_last()?, words.split_first()?];
            AXES.iter().enumerate().find_map(|(family, axes)| {
                splits.iter().find_map(|((word, _), label)| {
                    let axis = axes.iter().position(|names| names.contains(&&word[..]))?;
                    let label = match (label.first(), label.last()) {
                        (Some(first), Some(last)) => &self.text[first.1.start..last.1.end],
                        _ => "",
                    };
                    Some(Coordinate {
                        label: self.owner.as_deref().unwrap_or(label).to_owned(),
                        axis,
                        family,
                    })
                })
            })
        };
        // `px` is a unit in `x_px`, and an axis in `r1_px`.
        find(self.without_unit(LENGTH_UNITS).0).or_else(|| find(&self.words))
    }

    fn without_unit(&self, units: &[(&str, f64)]) -> (&[Word], Option<f64>) {
        let size = |name: &str| units.iter().find(|unit| unit.0 == name).map(|unit| unit.1);
        match (&self.bracketed, &self.words[..]) {
            (Some(unit), words) => (words, size(unit)),
            (None, [name @ .., (last, _)]) if !name.is_empty() && size(last).is_some() => {
                (name, size(last))
            }
            (None, words) => (words, None),
        }
    }
}

type Word = (String, Range<usize>);

fn joined(words: &[Word]) -> String {
    words.iter().map(|(word, _)| &word[..]).collect()
}

fn rank(names: &[&str], words: &[Word]) -> Option<usize> {
    let name = joined(words);
    names.iter().position(|known| *known == name)
}

/// Runs of letters or of digits. A capital after a small letter starts a new one.
fn words(name: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (at, letter) in name.char_indices() {
        let continues = previous.is_alphanumeric()
            && previous.is_numeric() == letter.is_numeric()
            && !(previous.is_lowercase() && letter.is_uppercase());
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if continues => word.end = at + letter.len_utf8(),
            _ => words.push(at..at + letter.len_utf8()),
        }
        previous = letter;
    }
    words
}
