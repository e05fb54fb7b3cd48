//! An analysis in plain sentences. Each module words one section, for the terminal and the report.

mod agents;
mod changes;
mod expect;
mod law;
mod links;

use std::fmt;

use anstyle::{AnsiColor, Style};

pub(crate) use links::doubts;

use crate::analysis::Analysis;
use crate::words::{brief, counted};

/// An [`Analysis`] in plain sentences, as `analyze` prints it. It stays short for any team.
///
/// ```
/// let run = swarmscope::Scenario::DEMO.simulate(0)?;
/// let summary = swarmscope::analyze(&run.trajectory)?.summary().to_string();
/// assert!(summary.contains("r1 follows r0"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Summary {
    pub(crate) input: String,
    pub(crate) sections: Vec<Section>,
    coloured: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Section {
    pub topic: Topic,
    pub title: String,
    /// The gist in a few words, for the report.
    pub headline: String,
    pub tone: Tone,
    pub lines: Vec<Line>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Links,
    Changes,
    Agents,
    Law,
    Expect,
}

/// One finding.
#[derive(Debug, Clone, Default)]
pub(crate) struct Line {
    pub text: String,
    /// Figures that belong beside it.
    pub figures: String,
    /// A sentence that belongs below it.
    pub advice: String,
    pub tone: Tone,
    /// The moment that it is about.
    pub time: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Tone {
    #[default]
    Plain,
    Doubt,
    Alarm,
}

impl Analysis {
    /// The findings in plain sentences.
    pub fn summary(&self) -> Summary {
        let mut input = match &self.input.account {
            Some(account) => account.to_string(),
            None => format!(
                "Analysed {} and {}, {} s apart.",
                counted(self.agents.len(), "agent"),
                counted(self.input.samples, "sample"),
                brief(self.input.period),
            ),
        };
        input.extend(self.clock().note().map(|note| format!("\n{note}")));
        let sections = [
            links::section(self),
            changes::section(self),
            agents::section(self),
            law::section(self),
        ];
        let compared = (self.expect.iter()).map(|comparison| expect::section(self, comparison));
        let spoken = |section: &Section| !section.lines.is_empty();
        Summary {
            input,
            sections: sections
                .into_iter()
                .chain(compared)
                .filter(spoken)
                .collect(),
            coloured: false,
        }
    }
}

impl Summary {
    /// Adds ANSI colours, for a terminal.
    pub fn coloured(mut self) -> Self {
        self.coloured = true;
        self
    }

    fn paint(&self, style: Style, text: &str) -> String {
        let style = if self.coloured { style } else { Style::new() };
        format!("{style}{}{style:#}", printable(text))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Figures line up after texts of up to this many characters.
        const ALIGNED: usize = 44;
        let faint = Style::new().dimmed();
        for line in self.input.lines() {
            writeln!(f, "{}", printable(line))?;
        }
        for section in &self.sections {
            writeln!(f, "\n{}", self.paint(Style::new().bold(), &section.title))?;
            let width = |line: &Line| line.text.chars().count();
            let with_figures = section.lines.iter().filter(|line| !line.figures.is_empty());
            let column = with_figures.map(width).filter(|&it| it <= ALIGNED).max();
            for line in &section.lines {
                write!(f, "  {}", self.paint(line.tone.style(), &line.text))?;
                if !line.figures.is_empty() {
                    let gap = column.unwrap_or(0).saturating_sub(width(line));
                    write!(f, "{:gap$}   {}", "", self.paint(faint, &line.figures))?;
                }
                if !line.advice.is_empty() {
                    write!(f, "\n    {}", self.paint(faint, &line.advice))?;
                }
                writeln!(f)?;
            }
        }
        Ok(())
    }
}

impl Line {
    fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            tone,
            ..Self::default()
        }
    }

    fn plain(text: impl Into<String>) -> Self {
        Self::new(Tone::Plain, text)
    }

    fn figures(mut self, figures: impl Into<String>) -> Self {
        self.figures = figures.into();
        self
    }

    fn advice(mut self, advice: impl Into<String>) -> Self {
        self.advice = advice.into();
        self
    }

    fn at(self, time: Option<f64>) -> Self {
        Self { time, ..self }
    }
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Doubt => "doubt",
            Self::Alarm => "alarm",
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Doubt => AnsiColor::Yellow.on_default(),
            Self::Alarm => AnsiColor::Red.on_default().bold(),
        }
    }
}

/// The first `most` lines, and then how many of `noun` are left.
fn at_most(most: usize, noun: &str, lines: impl IntoIterator<Item = Line>) -> Vec<Line> {
    let mut lines: Vec<_> = lines.into_iter().collect();
    if lines.len() > most + 1 {
        let rest = lines.drain(most..).count();
        lines.push(Line::plain(format!("… and {rest} more {noun}")));
    }
    lines
}

/// Spells out the characters by which a name could break a line or command the terminal.
fn printable(text: &str) -> String {
    let mut spelled = String::new();
    for letter in text.chars() {
        if letter.is_control() {
            spelled.extend(letter.escape_default());
        } else {
            spelled.push(letter);
        }
    }
    spelled
}
