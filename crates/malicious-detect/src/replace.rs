//! Writes a file whole or not at all. The command line writes its files this way too.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Writes beside the file, or beside what it links to, and then renames.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered).and_then(|()| buffered.flush())
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|known| !known.is_file()) {
        // A pipe or a device must not be renamed over.
        return fill(&File::create(path)?);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // `create_new` gives the permissions of any new file, where tempfile's own would be private.
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    fill(draft.as_file())?;
    // Without this, a power cut could leave the new name on an empty file.
    draft.as_file().sync_data()?;
    draft.persist(&path)?;
    Ok(())
}
