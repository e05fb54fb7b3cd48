//! The default estimator on a stream.
//!
//! A `window` keeps a bounded number of frames, which `layout` turns into a trajectory for the
//! batch estimator. Such a look is dear, so the `schedule` grants few. In between, the `sentinel`
//! runs the models of the last look over the newest frames, and asks for another if one fails.

mod layout;
mod look;
mod roster;
mod schedule;
mod sentinel;
mod window;

pub use look::{Look, Moment};

use crate::error::Error;
use crate::estimator::Estimator;
use crate::inference::Inference;
use layout::Layout;
use roster::Roster;
use schedule::Schedule;
use sentinel::Sentinel;
use window::Window;

/// Follows a stream of frames with bounded memory, and fits its latest stretch now and then.
///
/// Each [`Look`] stands alone, and successive ones overlap. `malicious_detect::Monitor` turns them
/// into events.
///
/// ```
/// let run = formation_sim::Formation::pentagram().noise(0.05).simulate(200, 1)?;
/// let (seen, mut tracker) = (run.observed(), topo_infer::Tracker::default());
/// for (sample, frame) in seen.positions().outer_iter().enumerate() {
///     let positions = frame.outer_iter().map(|position| position.to_vec());
///     let readings: Vec<_> = seen.names().iter().zip(positions).collect();
///     tracker.push(seen.time(sample), &readings)?;
/// }
/// let look = tracker.finish()?;
/// assert_eq!(metrics::eaa(run.topology(), look.inference.topology())?, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Tracker {
    estimator: Estimator,
    roster: Roster,
    window: Window,
    schedule: Schedule,
    sentinel: Option<Sentinel>,
    obstacle: Option<Error>,
}

impl Tracker {
    /// A tracker that looks with `estimator`.
    ///
    /// # Errors
    /// [`Error::Setting`] if the estimator's false-alarm rate is not between 0 and 1.
    pub fn new(estimator: Estimator) -> Result<Self, Error> {
        estimator.check()?;
        Ok(Self {
            estimator,
            ..Self::default()
        })
    }

    /// Takes the positions of some agents at `time` seconds. NaN marks what was not seen.
    ///
    /// A frame may come in several calls, each with its own time. It ends when one of its agents
    /// is given again, and that call returns a look if one is due.
    ///
    /// # Errors
    /// The readings are refused together, and the stream may go on.
    /// - [`Error::Readings`] for a time or coordinate that is not finite, a position of another
    ///   length than the first, or more than 10,000 agents at once.
    /// - [`Error::TwoPlaces`] if an agent already has another position at this time.
    pub fn push(
        &mut self,
        time: f64,
        readings: &[(impl AsRef<str>, impl AsRef<[f64]>)],
    ) -> Result<Option<Look>, Error> {
        let look = match self.roster.check(time, self.window.now(), readings)? {
            true => self.end_frame(),
            false => None,
        };
        for (name, position) in readings {
            let (name, position) = (name.as_ref(), position.as_ref());
            let now = self.window.now();
            if let Some((reading, is_new)) = self.roster.enter(name, time, position, now) {
                self.window.add(reading);
                if is_new {
                    self.schedule.welcome(now, now);
                }
            }
        }
        Ok(look)
    }

    /// A last look, at the end of the stream.
    ///
    /// # Errors
    /// Those of [`infer`](crate::infer), and [`Error::Readings`] if the frames keep to no clock.
    pub fn finish(mut self) -> Result<Look, Error> {
        self.window.end_frame();
        self.look()
    }

    /// Asks for another look as soon as there is more to see, to confirm what the last one showed.
    pub fn look_again(&mut self) {
        self.schedule.hurry(self.window.now());
    }

    /// Says that a new state of the team began at `moment`. Its first frames are kept for later
    /// ones to be compared with, and those before it are the first to go.
    pub fn anchor(&mut self, moment: Moment) {
        self.window.anchor(moment.frame);
    }

    /// Why the latest look gave no answer, if it did not.
    pub fn obstacle(&self) -> Option<&Error> {
        self.obstacle.as_ref()
    }

    fn end_frame(&mut self) -> Option<Look> {
        self.window.end_frame();
        let now = self.window.now();
        if self.schedule.is_due(now) {
            self.schedule.looked(now);
            let look = self.look();
            self.obstacle = look.as_ref().err().cloned();
            return look.ok();
        }
        let is_surprised = |sentinel: &Sentinel| sentinel.is_surprised(&self.window);
        if self.schedule.wants_check(now)
            && (self.roster.misses_somebody(now)
                || self.sentinel.as_ref().is_some_and(is_surprised))
        {
            self.schedule.hurry(now);
        }
        None
    }

    fn look(&mut self) -> Result<Look, Error> {
        self.sentinel = None;
        self.roster.forget_absent(self.window.now());
        let team = self.roster.team();
        let Layout {
            trajectory,
            moments,
        } = Layout::of(&self.window.latest(usize::MAX), &team)?;
        let (inference, sentinel) = self.estimator.fit_then(&trajectory, |fitted| {
            let sentinel = Sentinel::new(fitted, &team, &trajectory, &moments);
            Ok((Inference::of(fitted, &trajectory)?, sentinel))
        })?;
        let look = Look::new(inference, &team, moments);
        if look.is_sound() {
            self.sentinel = Some(sentinel);
            self.roster.note_links(&team, &look);
        }
        let newest = self.roster.team().iter().map(|it| it.known_since).max();
        self.schedule
            .welcome(self.window.now(), newest.unwrap_or(0));
        Ok(look)
    }
}
