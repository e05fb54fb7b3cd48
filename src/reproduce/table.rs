//! Markdown tables.

use std::fmt;

/// Writes a table whose columns line up in a terminal too.
pub(super) fn table(
    page: &mut fmt::Formatter<'_>,
    header: &str,
    rows: impl Iterator<Item = Vec<String>>,
) -> fmt::Result {
    let mut lines = vec![Vec::from_iter(header.split(" | ").map(str::to_owned))];
    lines.extend(rows);
    let width = |column: usize| {
        lines
            .iter()
            .map(|line| line[column].chars().count())
            .fold(0, usize::max)
    };
    let widths = Vec::from_iter((0..lines[0].len()).map(width));
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    for line in lines {
        for (cell, &width) in line.iter().zip(&widths) {
            write!(page, "| {cell:width$} ")?;
        }
        writeln!(page, "|")?;
    }
    Ok(())
}
