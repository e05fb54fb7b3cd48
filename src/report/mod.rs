//! The HTML report. Each module prepares one part of the page, and `templates/` lays them out.

mod camera;
mod film;
mod findings;
mod links;
mod page;
mod replay;
mod roster;
mod timeline;
mod verdicts;

use askama::Template;
use formation_sim::Trajectory;
use thiserror::Error;

use crate::analysis::Analysis;
use page::Page;

/// An analysis and a replay of its recording, as one HTML file that works offline.
///
/// ```
/// let run = swarmscope::Scenario::DEMO.simulate(0)?;
/// let analysis = swarmscope::analyze(&run.trajectory)?;
/// let html = swarmscope::Report::new(&analysis, &run.trajectory)?.title("Trial 7").html();
/// assert!(html.contains("Trial 7") && html.len() < swarmscope::Report::LIMIT);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Report<'a> {
    analysis: &'a Analysis,
    trajectory: &'a Trajectory,
    title: String,
}

/// Why no report can be made.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum ReportError {
    /// The analysis has other agents or samples than the trajectory, or no segment.
    #[error("the analysis is not of this trajectory: give the trajectory that was analysed")]
    Mismatch,
}

/// The most of each thing that a page shows. It says what it leaves out.
#[derive(Debug, Clone, Copy)]
struct Detail {
    agents: usize,
    /// Agents times frames of the replay.
    positions: usize,
    segments: usize,
    /// Links, counted again whenever their figures change.
    links: usize,
    verdicts: usize,
}

impl Detail {
    /// Beyond these a browser no longer plays the replay smoothly.
    const FULL: Self = Self {
        agents: 500,
        positions: 120_000,
        segments: 500,
        links: 12_000,
        verdicts: 4_000,
    };

    fn reduced(self) -> Self {
        let less = |most: usize| (most * 3 / 4).max(1);
        Self {
            agents: less(self.agents),
            positions: less(self.positions),
            segments: less(self.segments),
            links: less(self.links),
            verdicts: less(self.verdicts),
        }
    }
}

impl<'a> Report<'a> {
    /// Every report has fewer bytes than this.
    pub const LIMIT: usize = 5_000_000;

    /// The report of an `analysis` of this `trajectory`.
    ///
    /// # Errors
    /// [`ReportError::Mismatch`] if it is the analysis of another.
    pub fn new(analysis: &'a Analysis, trajectory: &'a Trajectory) -> Result<Self, ReportError> {
        let names = analysis.agents.iter().map(|agent| &agent.name);
        let matches = names.eq(trajectory.names())
            && analysis.input.samples == trajectory.samples()
            && !analysis.segments.is_empty();
        let report = Self {
            analysis,
            trajectory,
            title: "Who follows whom".to_owned(),
        };
        matches.then_some(report).ok_or(ReportError::Mismatch)
    }

    /// Sets the heading, such as the recording's name.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = title.into();
        self
    }

    /// The page.
    pub fn html(&self) -> String {
        let mut detail = Detail::FULL;
        // Every text on the page is clipped, so with little enough detail it fits.
        loop {
            let page = Page::new(self, detail).render();
            let page = page.expect("the page holds only text and numbers");
            if page.len() < Self::LIMIT {
                return page;
            }
            detail = detail.reduced();
        }
    }
}

/// `text`, cut to `most` characters. The end stays, since that is where names tend to differ.
fn clipped(text: &str, most: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= most {
        return text.to_owned();
    }
    let (head, tail) = (
        &letters[..most / 2],
        &letters[letters.len() + 1 - most / 2..],
    );
    head.iter().chain(&['…']).chain(tail).collect()
}

/// The longest name, and the longest sentence, that a page shows in full.
const NAME: usize = 40;
const SENTENCE: usize = 800;

/// 1, 2 or 5 times a power of ten, and at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|step| step * power);
    steps.find(|&step| step >= least).unwrap_or(10.0 * power)
}
