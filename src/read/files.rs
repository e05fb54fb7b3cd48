//! Tells each input's format by its first bytes, and gathers the inputs into one recording.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::part::{Naming, Part};
use super::ros::Bag;
use super::whole::Whole;
use super::{ReadCause, ReadError, Reader, Recording, scan};

enum Content {
    Table(Box<Part>),
    Bag(Bag),
}

/// The first bytes of an MCAP file.
const MCAP: &[u8] = b"\x89MCAP0\r\n";
/// Those of a zstd frame, in which `ros2 bag record` can wrap each file or each message.
pub(super) const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";

fn content(input: &mut dyn Read, settings: &Reader, naming: Naming) -> Result<Content, ReadError> {
    let mut start = Vec::new();
    input.take(MCAP.len() as u64).read_to_end(&mut start)?;
    let mut input = start.chain(input);
    Ok(if start == MCAP || start.starts_with(ZSTD) {
        Content::Bag(Bag::read(&mut input, naming)?)
    } else {
        Content::Table(Box::new(scan::read(&mut input, settings, naming)?))
    })
}

pub(super) fn read_stream(input: &mut dyn Read, settings: &Reader) -> Result<Recording, ReadError> {
    let naming = Naming {
        agent: "agent",
        file: None,
    };
    let part = match content(input, settings, naming)? {
        Content::Table(part) => *part,
        Content::Bag(bag) => bag.into_part(settings, naming.agent)?,
    };
    Ok(part.into_recording(1)?)
}

pub(super) fn read_files(given: &[PathBuf], settings: &Reader) -> Result<Recording, ReadError> {
    let mut files = Vec::new();
    for (path, agent) in given.iter().zip(agent_names(given)) {
        let found = files_at(path).map_err(|cause| cause.in_file(path))?;
        files.extend(found.into_iter().map(|file| (file, agent.clone())));
    }
    let mut whole = Whole::new(settings);
    let mut bags: Vec<(Bag, &Path, &str)> = Vec::new();
    for (path, agent) in &files {
        let naming = Naming {
            agent,
            file: (files.len() > 1).then_some(path),
        };
        let mut add = || -> Result<(), ReadError> {
            match content(&mut File::open(path)?, settings, naming)? {
                Content::Table(part) => whole.add(*part)?,
                // A bag that was split goes on in the next file, but each robot's own bag may
                // use the same topics as the others' at the same time.
                Content::Bag(bag) => match bags.last_mut() {
                    Some((latest, ..)) if !latest.clashes_with(&bag) => latest.append(bag)?,
                    _ => bags.push((bag, path, agent)),
                },
            }
            Ok(())
        };
        add().map_err(|error| error.in_file(path))?;
    }
    for (bag, path, agent) in bags {
        bag.into_part(settings, agent)
            .and_then(|part| whole.add(part))
            .map_err(|cause| cause.in_file(path))?;
    }
    let part = whole.into_part().ok_or(ReadCause::Empty)?;
    part.into_recording(files.len())
        .map_err(|cause| match given {
            [path] => cause.in_file(path),
            _ => cause.into(),
        })
}

/// The file itself, or the MCAP files in the folder of a ROS 2 bag.
fn files_at(path: &Path) -> Result<Vec<PathBuf>, ReadCause> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).map_err(ReadCause::Io)? {
        let file = entry.map_err(ReadCause::Io)?.path();
        let name = file.to_string_lossy();
        if name.ends_with(".mcap") || name.ends_with(".mcap.zstd") {
            files.push(file);
        }
    }
    if files.is_empty() {
        return Err(ReadCause::Folder);
    }
    // Parts are numbered without leading zeros.
    files.sort_by_cached_key(|file| (file.as_os_str().len(), file.clone()));
    Ok(files)
}

/// Names for agents that have a file each: the files' stems, or their folders if those repeat.
fn agent_names(paths: &[PathBuf]) -> Vec<String> {
    let ways: [fn(&Path) -> Option<&OsStr>; 2] =
        [Path::file_stem, |path| path.parent()?.file_name()];
    let files = paths.iter().collect::<HashSet<_>>().len();
    let text = |name: &OsStr| name.to_string_lossy().into_owned();
    ways.iter()
        .filter_map(|way| {
            paths
                .iter()
                .map(|path| way(path).map(text))
                .collect::<Option<Vec<_>>>()
        })
        .find(|names| names.iter().collect::<HashSet<_>>().len() == files)
        .unwrap_or_else(|| paths.iter().map(|path| text(path.as_os_str())).collect())
}
