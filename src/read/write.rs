//! Writes the plain table.

use std::fmt::Write as _;
use std::io::{self, Write};

use formation_sim::Trajectory;

/// A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// Writes `trajectory` as the plain table: CSV with the header `time,agent,x,y,z`, less unused axes.
///
/// A position that was not seen is empty cells. [`read`](crate::read) gives back the same names
/// and start, every coordinate bit for bit, and the period as closely as the times determine it.
/// A name that a spreadsheet would run as a formula gets an apostrophe, which reading removes.
/// `output` needs no buffer.
///
/// # Errors
/// Any error of `output`, and [`io::ErrorKind::InvalidInput`] for a name that a table cannot
/// keep: one that is empty, has white space at an end, or holds a carriage return.
pub fn write_table(trajectory: &Trajectory, output: impl Write) -> io::Result<()> {
    let names = trajectory
        .names()
        .iter()
        .map(|name| guarded(name))
        .collect::<io::Result<Vec<_>>>()?;
    write_rows(trajectory, &names, output).map_err(|error| match error.kind() {
        // csv's own conversion loses the kind, by which a closed pipe is known.
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    })
}

fn write_rows(trajectory: &Trajectory, names: &[String], output: impl Write) -> csv::Result<()> {
    let positions = trajectory.positions();
    let mut table = csv::Writer::from_writer(output);
    table.write_record(
        ["time", "agent", "x", "y", "z"]
            .iter()
            .take(2 + positions.dim().2),
    )?;
    let (mut time, mut cell) = (String::new(), String::new());
    for (index, sample) in positions.outer_iter().enumerate() {
        spell(trajectory.time(index), &mut time);
        for (name, position) in names.iter().zip(sample.outer_iter()) {
            table.write_field(&time)?;
            table.write_field(name)?;
            for &value in position {
                spell(value, &mut cell);
                table.write_field(&cell)?;
            }
            table.write_record(None::<&[u8]>)?;
        }
    }
    Ok(table.flush()?)
}

/// The shortest text that reads back as `value`; none for NaN.
fn spell(value: f64, text: &mut String) {
    text.clear();
    if !value.is_nan() {
        // Writing to a string cannot fail.
        let _ = write!(text, "{value:?}");
    }
}

#[inline]
fn unpadded(name: &str) -> &str {
    let ends = [name.as_bytes().first(), name.as_bytes().last()];
    // Runs for every row, and nearly always has nothing to do.
    if ends.into_iter().flatten().all(u8::is_ascii_graphic) {
        return name;
    }
    name.trim_matches(|c: char| c.is_whitespace() || c == '\0')
}

fn needs_guard(name: &str) -> bool {
    name.trim_start_matches('\'').starts_with(FORMULA_STARTS)
}

fn guarded(name: &str) -> io::Result<String> {
    if name.is_empty() || unpadded(name) != name || name.contains('\r') {
        let message = format!("a table cannot keep the name {name:?}; rename the agent");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    Ok(if needs_guard(name) {
        format!("'{name}")
    } else {
        name.to_owned()
    })
}

/// The name in a cell, without padding or the apostrophe that keeps it from being a formula.
#[inline]
pub(super) fn name_in(cell: &str) -> &str {
    let cell = unpadded(cell);
    cell.strip_prefix('\'')
        .filter(|name| needs_guard(name))
        .unwrap_or(cell)
}
