//! Times as seconds, epoch counts, frame numbers, times of day and dates.

use super::ReadCause;
use super::date::{DateOrder, Dates};
use super::error::excerpt;
use super::number::Numbers;

const DAY: f64 = 86_400.0;

/// What a bare number in the time column counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum TimeUnit {
    /// Seconds, unless it is so large that it must be a finer count since 1970.
    Unstated,
    /// This many make a second.
    PerSecond(f64),
    /// Whole frames, of which this many make a second.
    Frames(f64),
}

impl TimeUnit {
    /// `count` in seconds; `None` for a fraction of a frame.
    #[inline]
    pub fn seconds(self, count: f64) -> Option<f64> {
        match self {
            Self::Unstated if count < 1e11 => Some(count),
            Self::Unstated => Some(count / epoch_counts_per_second(count)),
            Self::Frames(_) if count.fract().abs() > 0.0 => None,
            Self::PerSecond(rate) | Self::Frames(rate) => Some(count / rate),
        }
    }
}

/// Parses the cells of one time column.
pub(super) struct Times {
    column: String,
    unit: TimeUnit,
    pub numbers: Numbers,
    /// The latest cell that held a bare number, which a long table repeats for each agent.
    latest_cell: Vec<u8>,
    latest_number: f64,
    latest_time_of_day: Option<f64>,
    dates: Dates,
    rewritten: String,
}

impl Times {
    pub fn new(column: String, unit: TimeUnit, order: Option<DateOrder>) -> Self {
        Self {
            column,
            unit,
            numbers: Numbers::default(),
            latest_cell: Vec::new(),
            latest_number: f64::NAN,
            latest_time_of_day: None,
            dates: Dates::new(order),
            rewritten: String::new(),
        }
    }

    /// Seconds, or NaN for a cell without a value. `date` is the row's date cell, or empty.
    #[inline]
    pub fn parse(&mut self, cell: &[u8], date: &[u8]) -> Result<f64, ReadCause> {
        if cell == self.latest_cell {
            return Ok(self.latest_number);
        }
        let Some(count) = self.numbers.parse(cell) else {
            return self.parse_text(cell, date);
        };
        self.numbers.check_marks()?;
        self.latest_number = self
            .unit
            .seconds(count)
            .ok_or_else(|| self.not_a_frame(cell))?;
        cell.clone_into(&mut self.latest_cell);
        Ok(self.latest_number)
    }

    fn not_a_frame(&self, cell: &[u8]) -> ReadCause {
        ReadCause::InvalidFrame {
            column: self.column.clone(),
            text: excerpt(cell),
        }
    }

    fn parse_text(&mut self, cell: &[u8], date: &[u8]) -> Result<f64, ReadCause> {
        if matches!(self.unit, TimeUnit::Frames(_)) {
            return Err(self.not_a_frame(cell));
        }
        self.rewritten.clear();
        // The cell may hold the date as well.
        let has_date = cell.iter().take_while(|&&byte| byte != b':').count() > 6;
        let date = if has_date { &[] } else { date };
        let bytes = date.iter().chain(b" ").chain(cell);
        self.rewritten
            .extend(bytes.map(|byte| char::from(byte.to_ascii_uppercase())));
        let seconds = match split_at_clock(&self.rewritten) {
            Some(("", clock)) => time_alone(clock).map(|(seconds, cycle)| {
                // The day that brings it closest to the previous row, so that midnight is no jump.
                let cycles = self
                    .latest_time_of_day
                    .map_or(0.0, |latest| ((latest - seconds) / cycle).round());
                *self.latest_time_of_day.insert(seconds + cycles * cycle)
            }),
            Some((day, clock)) => self
                .dates
                .parse(day)?
                .zip(time_of_day(clock))
                .map(|(day, time)| day + time),
            None => self.dates.parse(self.rewritten.trim())?,
        };
        seconds.ok_or_else(|| ReadCause::InvalidTime {
            column: self.column.clone(),
            text: excerpt([date, cell].join(&b' ').trim_ascii()),
        })
    }
}

/// 10¹¹ seconds since 1970 is the year 5138, and 10¹¹ milliseconds is 1973.
fn epoch_counts_per_second(count: f64) -> f64 {
    match count {
        ..1e14 => 1e3,
        ..1e17 => 1e6,
        _ => 1e9,
    }
}

/// The date, perhaps empty, and the clock time after it.
fn split_at_clock(text: &str) -> Option<(&str, &str)> {
    let day = text[..text.find(':')?].trim_end_matches(|c: char| c.is_ascii_digit());
    Some((
        day.trim_matches([' ', ',', 'T', '_']),
        text[day.len()..].trim_end(),
    ))
}

/// The seconds of a clock time without a date, and after how many it starts again.
fn time_alone(clock: &str) -> Option<(f64, f64)> {
    match clock.split_once(':')? {
        // A spreadsheet shows a time with a fraction as `30:05.2`.
        (minutes, seconds) if !seconds.contains(':') && seconds.contains(['.', ',']) => Some((
            60.0 * f64::from(minutes.parse::<u16>().ok()?) + seconds_in(seconds)?,
            3600.0,
        )),
        // `30:05` could be hours or minutes.
        (_, seconds) if !seconds.contains(':') => None,
        _ => Some((time_of_day(clock)?, DAY)),
    }
}

/// Seconds since midnight in UTC of `7:05:09.25`, perhaps with `AM` or `PM` and an offset.
fn time_of_day(text: &str) -> Option<f64> {
    let (text, offset) = match text.find(['+', '-']) {
        Some(at) => (&text[..at], offset(&text[at..])?),
        None => (text, 0.0),
    };
    let text = ["Z", "UTC", "GMT"]
        .iter()
        .fold(text.trim_end(), |text, zone| text.trim_end_matches(zone))
        .trim_end();
    let half_day = [("AM", 0), ("PM", 12)]
        .into_iter()
        .find_map(|(mark, hours)| Some((text.strip_suffix(mark)?.trim_end(), hours)));
    let mut parts = half_day.map_or(text, |(clock, _)| clock).splitn(3, ':');
    let hours: u16 = parts.next()?.parse().ok()?;
    let hours = half_day.map_or(hours, |(_, added)| hours % 12 + added);
    let minutes: u8 = parts.next()?.parse().ok()?;
    let seconds = parts.next().map_or(Some(0.0), seconds_in)?;
    (minutes < 60).then(|| f64::from(hours) * 3600.0 + f64::from(minutes) * 60.0 + seconds - offset)
}

fn seconds_in(text: &str) -> Option<f64> {
    let seconds = text.parse().or_else(|_| text.replace(',', ".").parse());
    seconds.ok().filter(|seconds| (0.0..61.0).contains(seconds))
}

/// The seconds of `+01`, `+0100` or `-01:00`.
fn offset(text: &str) -> Option<f64> {
    let (hours, minutes) = text[1..].split_at_checked(2)?;
    let minutes: u8 = match minutes.trim_start_matches(':') {
        "" => 0,
        minutes => minutes.parse().ok()?,
    };
    let seconds = 3600.0 * f64::from(hours.parse::<u8>().ok()?) + 60.0 * f64::from(minutes);
    Some(if text.starts_with('-') {
        -seconds
    } else {
        seconds
    })
}

/// The frames per second that a title row states, as in `framerate: 25 fps`.
pub(super) fn stated_rate(line: &str) -> Option<f64> {
    let line = line.to_ascii_lowercase();
    ["framerate", "frame rate", "frame_rate", "fps"]
        .iter()
        .find_map(|key| {
            let value = line
                .split_once(key)?
                .1
                .trim_start_matches([':', '=', ',', ';', '"', ' ', '\t']);
            let number = value
                .split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',')
                .next()?;
            Numbers::default()
                .parse(number.trim_end_matches(',').as_bytes())
                .filter(|&rate| rate > 0.0)
        })
}
