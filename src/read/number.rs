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
    point: Mark,
    comma: Mark,
    rewritten: String,
}

/// The evidence that a point, or a comma, marks the decimals.
#[derive(Default)]
struct Mark {
    first_cell: Option<String>,
    /// Whether some cell can be read in no other way, unlike `1,234`.
    is_certain: bool,
}

impl Mark {
    #[cold]
    fn note(&mut self, cell: &str) {
        self.is_certain = !is_grouped(unsigned(cell)) || cell.matches([',', '.']).count() > 1;
        self.first_cell
            .get_or_insert_with(|| excerpt(cell.as_bytes()));
    }

    fn refuse_if(&self, doubtful: bool) -> Result<(), ReadCause> {
        match &self.first_cell {
            Some(text) if doubtful => Err(ReadCause::AmbiguousNumber { text: text.clone() }),
            _ => Ok(()),
        }
    }
}

impl Numbers {
    /// The finite number in `cell`, NaN if it says that there is none, or else `None`.
    #[inline]
    pub fn parse(&mut self, cell: &[u8]) -> Option<f64> {
        let value = match fast_float2::parse(cell) {
            Ok(value) => {
                if !self.point.is_certain && cell.contains(&b'.') {
                    self.point.note(str::from_utf8(cell).ok()?);
                }
                value
            }
            Err(_) if cell.is_empty() => f64::NAN,
            Err(_) => self.parse_local(str::from_utf8(cell).ok()?)?,
        };
        (!f64::is_infinite(value)).then_some(value)
    }

    /// The decimal mark, once a cell has left no doubt about it.
    pub fn certain_mark(&self) -> Option<u8> {
        (self.point.is_certain.then_some(b'.')).or(self.comma.is_certain.then_some(b','))
    }

    /// Whether some cell has had this mark.
    pub fn has_seen(&self, mark: u8) -> bool {
        let evidence = if mark == b'.' {
            &self.point
        } else {
            &self.comma
        };
        evidence.first_cell.is_some()
    }

    /// Fails once both decimal marks have been seen, since one of them may group thousands.
    #[inline]
    pub fn check_marks(&self) -> Result<(), ReadCause> {
        self.comma.refuse_if(self.point.first_cell.is_some())
    }

    /// Fails if every mark could group thousands, and the rest of the table suggests that it does:
    /// the `other` numbers use the other mark, or commas are in use as the `separator`.
    pub fn check_against(&self, other: &Self, separator: u8) -> Result<(), ReadCause> {
        let commas_group = other.point.is_certain || (separator == b',' && !other.comma.is_certain);
        self.comma
            .refuse_if(!self.comma.is_certain && commas_group)?;
        self.point
            .refuse_if(!self.point.is_certain && other.comma.is_certain)
    }

    #[inline(never)]
    fn parse_local(&mut self, cell: &str) -> Option<f64> {
        let cell = cell.trim();
        if cell.is_empty() || MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)) {
            return Some(f64::NAN);
        }
        let digits = unsigned(cell);
        // The decimal mark is the last comma or point, unless it recurs.
        let (whole, mark, fraction) = match digits.rfind([',', '.']) {
            Some(at) if !digits[..at].contains(&digits[at..=at]) => {
                (&digits[..at], &digits[at..=at], &digits[at + 1..])
            }
            _ => (digits, "", ""),
        };
        if !whole.bytes().all(|byte| byte.is_ascii_digit()) && !is_grouped(whole) {
            return None;
        }
        self.rewritten.clear();
        self.rewritten
            .extend(whole.chars().filter(char::is_ascii_digit));
        self.rewritten.push('.');
        self.rewritten.push_str(fraction);
        let magnitude: f64 = fast_float2::parse(&self.rewritten).ok()?;

        // A mark that groups thousands leaves the decimals to the other one.
        for (evidence, own, other) in [(&mut self.point, ".", ','), (&mut self.comma, ",", '.')] {
            if !evidence.is_certain && (mark == own || whole.contains(other)) {
                evidence.note(cell);
            }
        }
        Some(if cell.starts_with(['-', '−']) {
            -magnitude
        } else {
            magnitude
        })
    }
}

fn unsigned(cell: &str) -> &str {
    cell.strip_prefix(['-', '−', '+']).unwrap_or(cell)
}

/// Whether `whole` is digits in groups of three, as in `12 345 678`.
fn is_grouped(whole: &str) -> bool {
    let mut groups = whole.split(|c| c == ',' || c == '.' || GROUPING.contains(&c));
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.next().is_some_and(|first| {
        (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0')
    }) && groups.all(|group| group.len() == 3 && is_digits(group))
}
