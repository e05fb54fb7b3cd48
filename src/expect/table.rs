//! Links from a table, as a spreadsheet may save it.

use csv::{ByteRecord, ReaderBuilder, Trim};

use super::{ExpectError, Links, add};

/// How many rows may stand above the header.
const TITLE_ROWS: usize = 100;

struct Columns {
    follower: usize,
    follows: usize,
    weight: Option<usize>,
}

pub(super) fn read(text: &[u8]) -> Result<Links, ExpectError> {
    for separator in *b",;\t| " {
        let mut rows = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .from_reader(text)
            .into_byte_records()
            // Rows of any length from memory cannot fail.
            .flatten()
            .map(|row| (cells(&row, separator), row));
        let header = (rows.by_ref().take(TITLE_ROWS)).find_map(|(cells, _)| Columns::of(&cells));
        if let Some(columns) = header {
            let mut links = Links::new();
            for (cells, row) in rows {
                let at_line = |cause| ExpectError::Line {
                    line: line_of(&row, text),
                    cause: Box::new(cause),
                };
                columns.add(&cells, &mut links).map_err(at_line)?;
            }
            return Ok(links);
        }
    }
    Err(ExpectError::NoHeader)
}

fn cells(row: &ByteRecord, separator: u8) -> Vec<String> {
    // Several spaces are one separator.
    let cells = (row.iter()).filter(|cell| separator != b' ' || !cell.is_empty());
    let text = |cell| String::from_utf8_lossy(cell).trim().to_owned();
    cells.map(text).collect()
}

/// The reader's own count stops before any blank lines above the row, and knows only `\n`.
fn line_of(row: &ByteRecord, text: &[u8]) -> usize {
    let start = row.position().map_or(0, |place| place.byte() as usize);
    let blank = text[start..].iter().take_while(|it| b"\r\n".contains(it));
    let before = String::from_utf8_lossy(&text[..start + blank.count()]);
    1 + before.replace("\r\n", "\n").matches(['\r', '\n']).count()
}

impl Columns {
    fn of(header: &[String]) -> Option<Self> {
        let find = |name: &str| {
            // The first word, so that "Weight (1/s)" is a weight.
            let words = header.iter().map(|cell| cell.split([' ', '(', '[']).next());
            (words.flatten()).position(|word| word.eq_ignore_ascii_case(name))
        };
        Some(Self {
            follower: find("follower")?,
            follows: find("follows")?,
            weight: find("weight").or_else(|| find("gain")),
        })
    }

    fn add(&self, cells: &[String], links: &mut Links) -> Result<(), ExpectError> {
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let weight = self.weight.map(cell).filter(|weight| !weight.is_empty());
        // A blank row, a remark, or a leader listed as following nobody.
        let is_idle = cell(self.follows).is_empty() && weight.is_none();
        if is_idle || Self::of(cells).is_some() {
            return Ok(());
        }
        let number = |text: &str| {
            let number = text.replace(',', ".").parse();
            number.map_err(|_| ExpectError::Weight(text.to_owned()))
        };
        let weight = weight.map(number).transpose()?;
        add(links, cell(self.follower), cell(self.follows), weight)
    }
}
