//! Numbers, times and names as they stand in sentences.

use std::fmt::Display;

use serde::Serialize;

/// The most names in a list before the rest are only counted.
const LISTED: usize = 8;

/// "1 link" or "2 links".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b and c", or "a, b and 40 more" for a long list.
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = (items.by_ref().take(LISTED + 1))
        .map(|item| item.to_string())
        .collect();
    if let rest @ 1.. = items.count() {
        shown[LISTED] = format!("{} more", rest + 1);
    }
    match shown.split_last() {
        Some((last, before @ [_, ..])) => format!("{} and {last}", before.join(", ")),
        _ => shown.concat(),
    }
}

/// Names in quotes, for a message.
pub(crate) fn quoted(names: &[String]) -> String {
    listed(names.iter().map(|name| format!("{name:?}")))
}

/// A probability, which rounding never turns into a certainty.
pub(crate) fn percent(probability: f64) -> String {
    match (100.0 * probability).round() {
        100.0.. => ">99%".to_owned(),
        ..1.0 => "<1%".to_owned(),
        whole => format!("{whole}%"),
    }
}

/// A measured value, to two significant digits.
pub(crate) fn brief(value: f64) -> String {
    let scientific = format!("{value:.1e}");
    match scientific.parse::<f64>() {
        Ok(rounded) if rounded == 0.0 || (1e-4..1e6).contains(&rounded.abs()) => {
            rounded.to_string()
        }
        _ => scientific,
    }
}

/// A clock that starts later than this, as Unix time does, is too long to read in a sentence.
const LONG_CLOCK: f64 = 1e6;

/// Writes times as finely as a recording resolves them.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Clock {
    decimals: usize,
    /// The start of a long clock, from which times are counted and marked with a plus.
    pub origin: Option<f64>,
}

impl Clock {
    pub fn new(start: f64, period: f64) -> Self {
        // The allowance keeps a period of 0.0999… at one decimal.
        let decimals = (-period.log10() - 0.01).ceil().clamp(0.0, 9.0);
        Self {
            decimals: decimals as usize,
            origin: (start.abs() >= LONG_CLOCK).then_some(start),
        }
    }

    /// "41.2 s"
    pub fn at(self, time: f64) -> String {
        self.about(time, None)
    }

    /// "41.2 ± 0.3 s"
    pub fn about(self, time: f64, error: Option<f64>) -> String {
        let error = error.map_or(String::new(), |error| format!(" ± {}", brief(error)));
        match self.origin {
            Some(origin) => format!("{:+.*}{error} s", self.decimals, time - origin),
            None => format!("{time:.*}{error} s", self.decimals),
        }
    }

    /// The sentence that explains a plus, if there is one.
    pub fn note(self) -> Option<String> {
        let origin = self.origin?;
        Some(format!("Times with a plus count from {origin} s."))
    }

    /// "41.2 s to 80.0 s"
    pub fn span(self, start: f64, end: f64) -> String {
        format!("{} to {}", self.at(start), self.at(end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_joined_and_long_ones_cut() {
        assert_eq!([listed(0..0), listed(0..1)], ["", "0"]);
        assert_eq!(listed(0..3), "0, 1 and 2");
        assert_eq!(listed(0..9), "0, 1, 2, 3, 4, 5, 6, 7 and 8");
        assert_eq!(listed(0..10), "0, 1, 2, 3, 4, 5, 6, 7 and 2 more");
    }

    #[test]
    fn numbers_claim_no_more_than_is_known() {
        assert_eq!([0.001, 0.614, 0.996].map(percent), ["<1%", "61%", ">99%"]);
        assert_eq!(
            [0.04987, 1234.0, 3e-9].map(brief),
            ["0.05", "1200", "3.0e-9"]
        );
        let times = [5.0, 0.099_999, 0.04].map(|period| Clock::new(0.0, period).at(41.234));
        let unix = Clock::new(1.7e9, 0.2).about(1.7e9 + 41.2, Some(0.3));
        assert_eq!(unix, "+41.2 ± 0.3 s");
        assert_eq!(times, ["41 s", "41.2 s", "41.23 s"]);
    }
}
