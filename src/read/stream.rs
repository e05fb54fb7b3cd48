//! A table that is still being written, fed to a monitor row by row.

use std::io::Read;
use std::ops::ControlFlow;

use malicious_detect::{Event, Monitor};

use super::header::Header;
use super::lines::Lines;
use super::part::Naming;
use super::rows::{Row, Splitter, comment};
use super::table::Table;
use super::{ReadCause, ReadError, Reader, geodetic};

/// What [`Reader::watch`] has to say while the input lasts.
#[derive(Debug)]
pub enum Notice {
    /// A finding.
    Event(Event),
    /// A line that was passed over.
    BadLine(ReadError),
    /// The stream cannot be analysed at present, for this reason.
    Obstacle(topo_infer::Error),
    /// This declared leader is out of sight.
    AbsentLeader(String),
}

impl Reader {
    /// Feeds the table on `input` to `monitor`, each row as soon as it comes, and hands what there
    /// is to say to `notify`. It stops at the end of the input, or when `notify` breaks.
    ///
    /// The rows are in order of time, one to a line.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use swarmscope::{Monitor, Notice, Reader, Scenario};
    ///
    /// let mut table = Vec::new();
    /// let run = Scenario::named("pentagram").unwrap().simulate(0)?;
    /// swarmscope::write_table(&run.trajectory, &mut table)?;
    /// let mut events = Vec::new();
    /// Reader::default().watch(&table[..], Monitor::default(), |notice| {
    ///     if let Notice::Event(event) = notice {
    ///         events.push(event);
    ///     }
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert!(matches!(events[0], swarmscope::Event::Graph { .. }));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A [`ReadError`] if the input cannot be read, has no usable header, or ends before any of it
    /// could be analysed.
    pub fn watch(
        &self,
        mut input: impl Read,
        monitor: Monitor,
        mut notify: impl FnMut(Notice) -> ControlFlow<()>,
    ) -> Result<(), ReadError> {
        self.checked()?.follow(&mut input, monitor, &mut notify)
    }

    fn follow(
        &self,
        input: &mut dyn Read,
        monitor: Monitor,
        notify: &mut dyn FnMut(Notice) -> ControlFlow<()>,
    ) -> Result<(), ReadError> {
        let mut lines = Lines::new(input);
        lines.blocks.is_live = true;
        let header = Header::find(&mut lines, self)?;
        let mut splitter = Splitter::new(header.separator);
        let mut feed = Feed::new(&header, self, monitor).map_err(|cause| cause.at(header.line))?;
        let mut next = Ok(true);
        loop {
            let notices = match next {
                Ok(false) => break,
                Ok(true) if comment(lines.current()).is_some() => Vec::new(),
                Ok(true) => feed.take(splitter.split(lines.current()), lines.number),
                Err(
                    error @ ReadError {
                        cause: ReadCause::Io(_),
                        ..
                    },
                ) => return Err(error),
                Err(error) => vec![Notice::BadLine(error)],
            };
            if notices.into_iter().try_for_each(&mut *notify).is_break() {
                return Ok(());
            }
            next = lines.advance();
        }
        let events = feed.monitor.finish().map_err(ReadCause::Stream)?;
        let _ = events.into_iter().map(Notice::Event).try_for_each(notify);
        Ok(())
    }
}

struct Feed<'a> {
    header: &'a Header,
    table: Table<'a>,
    monitor: Monitor,
    /// The latitude and longitude of the first fix, if positions are in degrees.
    origin: Option<[f64; 2]>,
    /// What has been said already, and still holds.
    is_obstructed: bool,
    absent_leaders: Vec<String>,
}

impl<'a> Feed<'a> {
    fn new(header: &'a Header, settings: &Reader, monitor: Monitor) -> Result<Self, ReadCause> {
        let (agent, file) = ("agent", None);
        Ok(Self {
            header,
            table: Table::new(header, settings, Naming { agent, file })?,
            monitor,
            origin: None,
            is_obstructed: false,
            absent_leaders: Vec::new(),
        })
    }

    fn take(&mut self, row: Row, line: u64) -> Vec<Notice> {
        let mut notices = match self.push(row) {
            Ok(events) => events.into_iter().map(Notice::Event).collect(),
            Err(_) if row.filled_len() == 0 || self.header.is_repeated_in(row) => Vec::new(),
            Err(cause) => {
                self.table.forget_marks();
                vec![Notice::BadLine(cause.at(line))]
            }
        };
        let (obstacle, absent) = (self.monitor.obstacle(), self.monitor.absent_leaders());
        if !std::mem::replace(&mut self.is_obstructed, obstacle.is_some()) {
            notices.extend(obstacle.cloned().map(Notice::Obstacle));
        }
        if absent != self.absent_leaders {
            let newly = absent.iter().filter(|it| !self.absent_leaders.contains(it));
            notices.extend(newly.cloned().map(Notice::AbsentLeader));
            self.absent_leaders = absent.to_vec();
        }
        notices
    }

    /// Hands on all readings of `row`, or none.
    fn push(&mut self, row: Row) -> Result<Vec<Event>, ReadCause> {
        let (mut readings, mut when) = (Vec::new(), None);
        self.table.parse(row, |_, agent, time, position| {
            readings.push((agent.to_owned(), position.to_vec()));
            when = Some(time);
            Ok(())
        })?;
        if std::mem::take(&mut self.table.source.untimed) > 0 {
            let column = self.table.source.time_column.clone().unwrap_or_default();
            let text = String::new();
            return Err(ReadCause::InvalidTime { column, text });
        }
        if self.header.layout.is_geodetic {
            for (_, position) in &mut readings {
                let fix =
                    Some([position[1], position[0]]).filter(|fix| !(fix[0] + fix[1]).is_nan());
                self.origin = self.origin.or(fix);
                geodetic::place(position, self.origin.unwrap_or([f64::NAN; 2]));
            }
        }
        when.map_or(Ok(Vec::new()), |time| self.monitor.push(time, &readings))
            .map_err(ReadCause::Stream)
    }
}
