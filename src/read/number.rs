//! Numbers as people and spreadsheets write them.

use super::ReadCause;
use super::error::excerpt;

/// Ways to say that there is no value, in any letter case, besides an empty cell and `nan`.
const MISSING: [&str; 9] = [
    "na", "n/a", "#n/a", "<na>", "null", "none", "\\n", "-", "--",
];
/// Marks that only ever group thousands.
const GROUPING: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// Parses cells that should share one decimal mark, and checks that they do.
#[derive(Default)]
pub(super) struct Numbers {
    saw_point: bool,
    /// Whether some comma could only be a decimal mark, unlike that of `1,234`.
    saw_certain_comma: bool,
    first_comma: Option<String>,
    rewritten: String,
}

impl Numbers {
    /// The finite number in `cell`, NaN if it says that there is none, or else `None`.
    #[inline]
    pub fn parse(&mut self, cell: &[u8]) -> Option<f64> {
        let value = match fast_float2::parse(cell) {
            Ok(value) => {
                self.saw_point = self.saw_point || cell.contains(&b'.');
                value
            }
            Err(_) if cell.is_empty() => f64::NAN,
            Err(_) => self.parse_local(str::from_utf8(cell).ok()?)?,
        };
        (!f64::is_infinite(value)).then_some(value)
    }

    /// Fails once both decimal marks have been seen, since one of them may group thousands.
    #[inline]
    pub fn check_marks(&self) -> Result<(), ReadCause> {
        self.refuse_comma_if(self.saw_point)
    }

    /// Fails if all commas so far could as well group thousands.
    pub fn check_commas_are_decimal(&self) -> Result<(), ReadCause> {
        self.refuse_comma_if(!self.saw_certain_comma)
    }

    #[inline]
    fn refuse_comma_if(&self, doubtful: bool) -> Result<(), ReadCause> {
        match &self.first_comma {
            Some(text) if doubtful => Err(ReadCause::AmbiguousNumber { text: text.clone() }),
            _ => Ok(()),
        }
    }

    fn parse_local(&mut self, cell: &str) -> Option<f64> {
        let cell = cell.trim();
        if cell.is_empty() || MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)) {
            return Some(f64::NAN);
        }
        let digits = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
        // The decimal mark is the last comma or point, unless it recurs.
        let (whole, mark, fraction) = match digits.rfind([',', '.']) {
            Some(at) if !digits[..at].contains(&digits[at..=at]) => {
                (&digits[..at], &digits[at..=at], &digits[at + 1..])
            }
            _ => (digits, "", ""),
        };
        let plain = whole.bytes().all(|byte| byte.is_ascii_digit());
        if !plain && !is_grouped(whole) {
            return None;
        }
        self.rewritten.clear();
        self.rewritten
            .extend(whole.chars().filter(char::is_ascii_digit));
        self.rewritten.push('.');
        self.rewritten.push_str(fraction);
        let magnitude: f64 = fast_float2::parse(&self.rewritten).ok()?;

        self.saw_point |= mark == ".";
        if mark == "," {
            self.saw_certain_comma = self.saw_certain_comma || !plain || !is_grouped(digits);
            self.first_comma
                .get_or_insert_with(|| excerpt(cell.as_bytes()));
        }
        Some(if cell.starts_with(['-', '−']) {
            -magnitude
        } else {
            magnitude
        })
    }
}

/// Whether `whole` is digits in groups of three, as in `12 345 678`.
fn is_grouped(whole: &str) -> bool {
    let mut groups = whole.split(|c| c == ',' || c == '.' || GROUPING.contains(&c));
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.next().is_some_and(|first| {
        (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0')
    }) && groups.all(|group| group.len() == 3 && is_digits(group))
}
