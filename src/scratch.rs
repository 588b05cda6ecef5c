//! Drafts and working folders, which must not outlive the process even if it is ended at short notice.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};

/// How their names begin.
pub const PREFIX: &str = ".dudeney-";

static LIVE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A file or a folder that is removed when this is dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn folder(within: &Path) -> io::Result<Scratch> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        Scratch::new(within, |name| folder.create(name)).map(|(scratch, ())| scratch)
    }

    /// A folder among the system's temporary files.
    pub fn temporary() -> Result<Scratch> {
        let within = std::env::temp_dir();
        Scratch::folder(&within).map_err(Error::file("write in", &within))
    }

    /// An empty file that can be renamed to `path` in one step, since it lies beside it.
    pub fn draft_of(path: &Path) -> io::Result<(Scratch, File)> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        Scratch::new(folder.unwrap_or(Path::new(".")), |name| File::create_new(name))
    }

    fn new<T>(within: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(Scratch, T)> {
        let mut live = live();
        let (made, path) = tempfile::Builder::new().prefix(PREFIX).make_in(within, make)?.keep()?;
        live.insert(path.clone());
        Ok((Scratch(path), made))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn rename(self, path: &Path) -> io::Result<()> {
        fs::rename(&self.0, path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.0);
        live().remove(&self.0);
    }
}

/// Ends the process without waiting for the owners of any scratch.
pub fn exit(status: u8) -> ! {
    let live = live();
    live.iter().for_each(|path| remove(path));
    std::process::exit(status.into())
}

fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

fn live() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}
