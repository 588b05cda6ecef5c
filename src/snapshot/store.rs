//! Where a model's snapshot is kept, and how to tell one from other people's files.
//!
//! The place follows from the model's path alone, so no option can make a snapshot seem to have lost its model.

use std::fs;
use std::path::{Path, PathBuf};

use super::format::{SIGNATURE, VERSION, tidied};
use crate::draft::Draft;
use crate::error::{Error, Result};
use crate::lang::{file_name, read_text};
use crate::limits::{BOARDS_SIZE, Limit};

pub const EXTENSION: &str = "snap";

const SIZE: Limit = Limit { unit: "bytes in a snapshot", ..BOARDS_SIZE };

/// A snapshot's file.
#[derive(Default)]
pub struct Stored {
    /// The lines between `---` and `---` that `insta` puts first, which are kept.
    front_matter: String,
    pub text: String,
}

/// The folder for the snapshots of the models in a folder: itself, unless it is `models` with `snapshots` beside it.
pub fn folder_for(models: &Path) -> PathBuf {
    // What lies beside the root of a repository is no part of it.
    let is_root = models.join(".git").exists();
    sibling(models, "models", "snapshots").filter(|_| !is_root).unwrap_or_else(|| models.into())
}

/// The folders whose models may keep their snapshots in this one.
pub fn folders_served(snapshots: &Path) -> impl Iterator<Item = PathBuf> {
    [snapshots.to_owned()].into_iter().chain(sibling(snapshots, "snapshots", "models"))
}

/// The folder `other`, if there is one beside `folder` and that is called `name`.
fn sibling(folder: &Path, name: &str, other: &str) -> Option<PathBuf> {
    let real = fs::canonicalize(Path::new(".").join(folder)).ok().filter(|real| real.ends_with(name))?;
    let is_spelt_out = folder.ends_with(name) && !folder.components().collect::<PathBuf>().is_symlink();
    let path = if is_spelt_out { folder.with_file_name(other) } else { folder.join("..").join(other) };
    real.with_file_name(other).is_dir().then_some(path)
}

pub fn path_for(model: &Path) -> PathBuf {
    let name = Path::new(model.file_name().unwrap_or_default()).with_extension(EXTENSION);
    folder_for(model.parent().unwrap_or(Path::new(""))).join(name)
}

/// `None` if nothing is there. Any file but a snapshot that this release can read is an error.
pub fn read(path: &Path) -> Result<Option<Stored>> {
    if fs::symlink_metadata(path).is_err_and(|cause| cause.kind() == std::io::ErrorKind::NotFound) {
        return Ok(None);
    }
    let name = file_name(path);
    let foreign =
        || Error::Input(format!("{name} is no snapshot of dudeney's: move it, or rename the model"));
    if !path.is_file() {
        return Err(foreign());
    }
    let whole = tidied(&read_text(path, SIZE)?);
    let (front_matter, text) = split(&whole);
    match version(text).ok_or_else(foreign)? {
        VERSION => Ok(Some(Stored { front_matter: front_matter.into(), text: text.into() })),
        other => Err(Error::Input(format!(
            "{name} is in format {other}, and this release reads format {VERSION}: use a later dudeney"
        ))),
    }
}

/// Whether a text starts as a snapshot of any version does.
fn is_snapshot(start: &str) -> bool {
    version(split(&tidied(start.trim_start_matches('\u{feff}'))).1).is_some()
}

/// Whether a file is a snapshot of any version.
pub fn holds_snapshot(path: &Path) -> bool {
    path.is_file() && read_text(path, SIZE).is_ok_and(|text| is_snapshot(&text))
}

/// Replaces what was `stored`, in one step.
pub fn write(path: &Path, stored: &Stored, text: &str) -> Result<()> {
    Draft::locked(path, is_snapshot, &|out| write!(out, "{}{text}", stored.front_matter))?.put_in_place()
}

fn split(whole: &str) -> (&str, &str) {
    const END: &str = "\n---\n";
    let end = whole.find(END).filter(|_| whole.starts_with("---\n"));
    whole.split_at(end.map_or(0, |end| end + END.len()))
}

fn version(text: &str) -> Option<u32> {
    text.lines().next()?.strip_prefix(SIGNATURE)?.parse().ok()
}
