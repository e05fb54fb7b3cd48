//! Results on standard output, messages on standard error, and files.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use serde::Serialize;

use crate::failure::Failure;

/// Writes a result to standard output. A reader that has left, such as `head`, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut output = BufWriter::new(io::stdout().lock());
    written(write(&mut output).and_then(|()| output.flush()))
}

/// The outcome of writing to standard output.
pub fn written(outcome: io::Result<()>) -> Result<(), Failure> {
    match outcome {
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
    check_target(path, inputs)?;
    malicious_detect::replace_file(path, write).map_err(|error| unwritable(path, error))
}

/// Refuses an output that is one of the `inputs`, where `-` is standard input, or has no place.
pub fn check_target(path: &Path, inputs: &[&Path]) -> Result<(), Failure> {
    // Only plain files are opened, since a named pipe would wait for its other end.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let is_target = |target: &Handle, input: &Path| match input.to_str() {
        Some("-") => Handle::stdin().is_ok_and(|input| input == *target),
        _ => handle(input).is_some_and(|input| input == *target),
    };
    if handle(path).is_some_and(|target| inputs.iter().any(|input| is_target(&target, input))) {
        return Err(Failure::usage(format_args!(
            "{} is an input: choose another name for the output",
            path.display()
        )));
    }
    if path.is_dir() {
        return Err(unwritable(path, "it is a folder"));
    }
    match folder_of(path).is_dir() {
        true => Ok(()),
        false => Err(unwritable(path, "its folder does not exist")),
    }
}

/// The one name of a file, which need not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let in_folder = || {
        Some(
            fs::canonicalize(folder_of(path))
                .ok()?
                .join(path.file_name()?),
        )
    };
    (fs::canonicalize(path).ok().or_else(in_folder)).unwrap_or_else(|| path.to_owned())
}

fn folder_of(path: &Path) -> &Path {
    let named = path.parent().filter(|it| !it.as_os_str().is_empty());
    named.unwrap_or(Path::new("."))
}

fn unwritable(path: &Path, cause: impl Display) -> Failure {
    Failure::in_file(path, format_args!("cannot be written: {cause}"))
}
