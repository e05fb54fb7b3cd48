//! Results on standard output, messages on standard error, and files.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use serde::Serialize;

use crate::failure::Failure;

/// Writes a result to standard output. A reader that has left, such as `head`, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut output = BufWriter::new(io::stdout().lock());
    match write(&mut output).and_then(|()| output.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::unusable(
            format_args!("standard output cannot be written: {error}"),
        )),
        _ => Ok(()),
    }
}

/// Writes a line to standard error.
pub fn tell(message: impl Display) {
    // There is nowhere left to report that this failed.
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes indented JSON and a line ending.
pub fn json(value: &impl Serialize, output: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *output, value)?;
    writeln!(output)
}

/// Writes a file whole or not at all, and never over one of the `inputs`.
pub fn save(
    path: &Path,
    inputs: &[&Path],
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    // Resolved, so that a link is written through and not replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if inputs
        .iter()
        .any(|input| fs::canonicalize(input).is_ok_and(|input| input == target))
    {
        return Err(Failure::usage(format_args!(
            "{} is an input: choose another name for the output",
            path.display()
        )));
    }
    replace(&target, write)
        .map_err(|error| Failure::in_file(path, format_args!("cannot be written: {error}")))
}

fn replace(target: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &fs::File| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered).and_then(|()| buffered.flush())
    };
    let existing = fs::metadata(target).ok();
    if existing.as_ref().is_some_and(|known| !known.is_file()) {
        // A pipe or a device must not be renamed over.
        return fill(&fs::File::create(target)?);
    }
    let folder = target.parent().unwrap_or(Path::new("."));
    // `create_new` gives the permissions of any new file, where tempfile's own would be private.
    let draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    fill(draft.as_file())?;
    draft.persist(target)?;
    Ok(())
}
