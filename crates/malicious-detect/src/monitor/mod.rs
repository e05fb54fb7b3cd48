//! The detector on a stream: it turns a tracker's overlapping looks into events, each told once.

mod deviations;
mod event;
mod graph;
mod switches;

use topo_infer::{Estimator, Look, Tracker};

pub use event::{Event, Link};

use crate::detector::Detector;
use crate::error::Error;
use deviations::Deviations;
use graph::Graph;
use switches::Switches;

/// A change is judged once this many frames have followed it. Any sooner, a new set of links and a
/// departure from the law are too much alike.
const MATURE: u64 = 24;
/// A law that held for fewer samples than this at the start of a look was never known.
const FIRST_LAW: usize = 48;
/// The first graph waits for a sound look for up to this many frames.
const PATIENCE: u64 = 400;
/// The default for [`Monitor::false_alarm_rate`].
const FALSE_ALARM_RATE: f64 = 0.005;

/// Whether a finding can wait for the next look.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Haste {
    MoreToCome,
    LastLook,
}

/// Watches a stream of positions, and reports its graph, its switches and the agents that deviate.
///
/// It holds 600 frames at most, and most frames cost next to nothing. Now and then one costs an
/// analysis of all that it holds.
///
/// ```
/// use formation_sim::{Attack, Formation};
/// use malicious_detect::{Event, Monitor};
///
/// let run = Formation::ring(8, 3.0).noise(0.05).attack(3, 200, Attack::Freeze).simulate(400, 1)?;
/// let (seen, mut monitor) = (run.observed(), Monitor::default().leader("r0"));
/// let mut named = Vec::new();
/// for (sample, frame) in seen.positions().outer_iter().enumerate() {
///     let positions = frame.outer_iter().map(|position| position.to_vec());
///     let readings: Vec<_> = seen.names().iter().zip(positions).collect();
///     for event in monitor.push(seen.time(sample), &readings)? {
///         if let Event::Deviation { agent, .. } = event {
///             named.push(agent);
///         }
///     }
/// }
/// assert_eq!(named, ["r3"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Monitor {
    tracker: Tracker,
    findings: Findings,
}

#[derive(Debug, Clone, Default)]
struct Findings {
    detector: Detector,
    leaders: Vec<String>,
    /// Those of them that the latest look lacked.
    absent_leaders: Vec<String>,
    graph: Graph,
    switches: Switches,
    deviations: Deviations,
    has_graph: bool,
}

impl Default for Monitor {
    fn default() -> Self {
        Self::with_false_alarm_rate(FALSE_ALARM_RATE).expect("the default rate is a probability")
    }
}

impl Monitor {
    /// A monitor that expects to raise at most `rate` false switches and deviations together in
    /// 1,000 frames of a steady, honest team. The default is 0.005.
    ///
    /// # Errors
    /// [`Error::FalseAlarmRate`] unless the rate is between 0 and 1.
    pub fn with_false_alarm_rate(rate: f64) -> Result<Self, Error> {
        /// About how many looks in 1,000 frames have frames of their own to be misled by.
        const LOOKS: f64 = 5.0;
        Detector::default().false_alarm_rate(rate).check(0)?;
        let rate = rate / LOOKS;
        Ok(Self {
            tracker: Tracker::new(Estimator::default().false_alarm_rate(rate))?,
            findings: Findings {
                detector: Detector::default().false_alarm_rate(rate),
                ..Findings::default()
            },
        })
    }

    /// Declares a leader, which is never suspected. While all declared leaders are in sight, any
    /// other agent that follows nobody is.
    pub fn leader(mut self, name: impl Into<String>) -> Self {
        self.findings.leaders.push(name.into());
        self
    }

    /// Takes the positions of some agents at `time` seconds, and returns what has become clear.
    ///
    /// Each reading is a name and 1 to 3 coordinates, NaN if they were not seen. Agents may come
    /// and go. A frame may come in several calls, each with its own time: it ends when one of its
    /// agents is given again.
    ///
    /// # Errors
    /// [`Error::Stream`] if [`Tracker::push`] refuses the readings. The stream may go on.
    pub fn push(
        &mut self,
        time: f64,
        readings: &[(impl AsRef<str>, impl AsRef<[f64]>)],
    ) -> Result<Vec<Event>, Error> {
        let Some(look) = self.tracker.push(time, readings)? else {
            return Ok(Vec::new());
        };
        let events = self.findings.review(&look, Haste::MoreToCome)?;
        let Findings {
            switches,
            deviations,
            ..
        } = &self.findings;
        if switches.is_pending() || deviations.is_pending() {
            self.tracker.look_again();
        }
        for moment in switches.latest().into_iter().chain(deviations.recovery) {
            self.tracker.anchor(moment);
        }
        Ok(events)
    }

    /// Ends the stream, and returns what its last frames show.
    ///
    /// # Errors
    /// [`Error::Stream`] if no part of the stream could be analysed, as with too few frames.
    pub fn finish(mut self) -> Result<Vec<Event>, Error> {
        match self.tracker.finish() {
            Ok(look) => self.findings.review(&look, Haste::LastLook),
            Err(_) if self.findings.has_graph => Ok(Vec::new()),
            Err(error) => Err(error.into()),
        }
    }

    /// Why the stream cannot be analysed at present, such as that only one agent is in sight.
    pub fn obstacle(&self) -> Option<&topo_infer::Error> {
        self.tracker.obstacle()
    }

    /// The declared leaders that were not in sight when the stream was last analysed.
    pub fn absent_leaders(&self) -> &[String] {
        &self.findings.absent_leaders
    }
}

impl Findings {
    fn review(&mut self, look: &Look, haste: Haste) -> Result<Vec<Event>, Error> {
        let place = |name: &String| look.names.iter().position(|other| other == name);
        let present = self.leaders.iter().filter_map(place);
        let detector = self.detector.clone().leaders(present);
        let absent = self.leaders.iter().filter(|name| place(name).is_none());
        self.absent_leaders = absent.cloned().collect();
        let (mut events, time) = (Vec::new(), look.now().time);
        let is_overdue = haste == Haste::LastLook || look.now().frame >= PATIENCE;
        if !self.has_graph && (look.is_sound() || is_overdue) {
            self.graph.revise(look, |_| false);
            self.has_graph = true;
            let edges = self.graph.edges();
            events.push(Event::Graph { time, edges });
        }
        if !look.is_sound() {
            return Ok(events);
        }

        let mut verdicts = detector.assess(&look.inference)?;
        // An agent that seems to follow nobody may follow a leader that is out of sight.
        for verdict in &mut verdicts {
            verdict.suspect &= verdict.since.is_some() || self.absent_leaders.is_empty();
        }
        let deviations = self.deviations.review(look, &verdicts, haste);
        let suspects = look.names.iter();
        let suspects: Vec<bool> = suspects.map(|it| self.deviations.is_suspect(it)).collect();
        events.extend((self.switches).review(look, &suspects, haste, &mut self.graph));
        events.extend(deviations);
        if !self.switches.is_pending() && self.graph.revise(look, |agent| suspects[agent]) {
            let edges = self.graph.edges();
            events.push(Event::Graph { time, edges });
        }
        Ok(events)
    }
}
