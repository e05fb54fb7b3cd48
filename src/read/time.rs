//! Times as seconds, epoch counts, frame numbers, times of day and dates.

use jiff::civil::{Date, DateTime};
use jiff::{Timestamp, tz::Offset};

use super::ReadCause;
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

/// Parses the cells of one time column.
pub(super) struct Times {
    column: String,
    unit: TimeUnit,
    pub numbers: Numbers,
    /// The latest cell that held a bare number, which a long table repeats for each agent.
    latest_cell: Vec<u8>,
    latest_number: f64,
    latest_time_of_day: Option<f64>,
    rewritten: String,
}

impl Times {
    pub fn new(column: String, unit: TimeUnit) -> Self {
        Self {
            column,
            unit,
            numbers: Numbers::default(),
            latest_cell: Vec::new(),
            latest_number: f64::NAN,
            latest_time_of_day: None,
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
        self.latest_number = match self.unit {
            TimeUnit::Unstated => count / epoch_counts_per_second(count),
            TimeUnit::Frames(_) if count.fract().abs() > 0.0 => return Err(self.not_a_frame(cell)),
            TimeUnit::PerSecond(rate) | TimeUnit::Frames(rate) => count / rate,
        };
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
        let bytes = date.iter().chain(b" ").chain(cell);
        self.rewritten.extend(bytes.map(|&byte| match byte {
            b'/' => '-',
            b',' => '.',
            _ => char::from(byte.to_ascii_uppercase()),
        }));
        let text = self.rewritten.trim();
        let seconds = if let Some(seconds) = time_of_day(text) {
            // The day that brings it closest to the previous row, so that midnight is no jump.
            let days = self
                .latest_time_of_day
                .map_or(0.0, |latest| ((latest - seconds) / DAY).round());
            Some(*self.latest_time_of_day.insert(seconds + days * DAY))
        } else {
            // The cell may hold the date as well.
            date_and_time(text).or_else(|| date_and_time(text.split_once(' ')?.1))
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
        ..1e11 => 1.0,
        ..1e14 => 1e3,
        ..1e17 => 1e6,
        _ => 1e9,
    }
}

/// Seconds since midnight of `7:05:09.25`, perhaps with `AM` or `PM`.
fn time_of_day(text: &str) -> Option<f64> {
    let half_day = [("AM", 0), ("PM", 12)]
        .into_iter()
        .find_map(|(mark, hours)| Some((text.strip_suffix(mark)?.trim_end(), hours)));
    let mut parts = half_day.map_or(text, |(clock, _)| clock).splitn(3, ':');
    let hours: u16 = parts.next()?.parse().ok()?;
    let hours = half_day.map_or(hours, |(_, added)| hours % 12 + added);
    let minutes: u8 = parts.next()?.parse().ok()?;
    let seconds: f64 = parts.next()?.parse().ok()?;
    (minutes < 60 && (0.0..61.0).contains(&seconds))
        .then(|| f64::from(hours) * 3600.0 + f64::from(minutes) * 60.0 + seconds)
}

/// Seconds since 1970 of a date that starts with the year; in UTC unless it gives an offset.
fn date_and_time(text: &str) -> Option<f64> {
    let utc = |civil: DateTime| Offset::UTC.to_timestamp(civil).ok();
    let seconds = |stamp: Timestamp| stamp.as_duration().as_secs_f64();
    let text = text.strip_suffix(" UTC").unwrap_or(text);
    let (date, clock) = text.split_once(['T', ' '])?;
    // Any other order leaves open which is the day and which the month.
    date.get(..4)?.parse::<u16>().ok()?;
    match time_of_day(clock.trim_start()) {
        Some(since_midnight) => {
            Some(seconds(utc(Date::strptime("%Y-%m-%d", date).ok()?.into())?) + since_midnight)
        }
        None => text.parse().ok().map(seconds),
    }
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
