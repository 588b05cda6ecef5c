//! Drafts and working folders, which must not outlive the process even if it is ended at short notice.
//!
//! A process that is killed outright cannot remove them. So each is a folder whose lock file is locked while its
//! owner lives, and the next run that writes beside it removes those that are unlocked. No data is ever locked: on
//! Windows and SMB a lock binds, and would keep out the owner's own readers.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::platform::files;

/// How the names of all our hidden files begin.
pub const PREFIX: &str = ".dudeney-";
/// A scratch folder's name is this and some random letters, which nobody would call a folder of their own.
const NAME: &str = ".dudeney-draft-";
const RANDOM_LETTERS: usize = 8;
/// The file that is locked for a folder, since NFS locks only what is open for writing.
const LOCK: &str = ".lock";
/// A folder with no lock file is being made. It is abandoned once it is this old.
const UNLOCKED_LIFE: Duration = Duration::from_secs(24 * 3600);
/// A thousand workers should not each list a folder of 100,000 results to its end.
const MOST_LISTED: usize = 10_000;

static LIVE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A file or a folder that is removed when this is dropped.
pub struct Scratch {
    folder: PathBuf,
    /// The folder itself, or the one file in it.
    path: PathBuf,
    lock: Option<File>,
}

impl Scratch {
    /// In memory, where no other process can see it and nothing outlives this one.
    #[cfg(target_family = "wasm")]
    pub fn folder(within: &Path) -> io::Result<Scratch> {
        let folder = within.join(format!("{NAME}{:x}", fastrand::u64(..)));
        Ok(Scratch { path: folder.clone(), folder, lock: None })
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn folder(within: &Path) -> io::Result<Scratch> {
        let private = &mut fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(private, 0o700);
        let make_locked = |folder: &Path| {
            private.create(folder)?;
            let lock = File::create(folder.join(LOCK)).inspect_err(|_| remove(folder))?;
            // Where there are no locks, nobody else can take one, so nothing is cleared.
            let _ = lock.lock();
            // Another run may have cleared it before it was locked. This error has another name tried.
            if folder.exists() { Ok(lock) } else { Err(ErrorKind::AlreadyExists.into()) }
        };
        clear_abandoned(within);
        let mut live = locked(&LIVE);
        let mut builder = tempfile::Builder::new();
        builder.prefix(NAME).rand_bytes(RANDOM_LETTERS).disable_cleanup(true);
        let (lock, folder) = builder.make_in(within, make_locked)?.into_parts();
        live.insert(folder.to_path_buf());
        Ok(Scratch { folder: folder.to_path_buf(), path: folder.to_path_buf(), lock: Some(lock) })
    }

    /// A folder among the system's temporary files.
    pub fn temporary() -> Result<Scratch> {
        let within = std::env::temp_dir();
        Scratch::folder(&within).map_err(Error::file("write in", &within))
    }

    /// An empty file that can be renamed to `path` in one step, since it is on the same file system.
    pub fn draft_of(path: &Path) -> io::Result<(Scratch, files::File)> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut draft = Scratch::folder(folder.unwrap_or(Path::new(".")))?;
        draft.path.push("draft");
        let file = files::File::create_new(&draft.path)?;
        Ok((draft, file))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Closes the lock's file, for an owner of more drafts than it may have open files.
    pub fn unlock(&mut self) {
        self.lock = None;
    }

    pub fn rename(self, path: &Path) -> io::Result<()> {
        files::rename(&self.path, path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // NFS cannot remove a folder that holds an open file.
        self.unlock();
        remove(&self.folder);
        locked(&LIVE).remove(&self.folder);
    }
}

/// Fails unless files can be written in a folder, or it can be made. Leaves nothing behind.
pub fn expect_writable_folder(folder: &Path) -> Result<()> {
    let existing = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    Scratch::folder(existing).map(drop).map_err(Error::file("write in", folder))
}

/// Removes what dead runs have left in a folder. A process does so once for each folder.
fn clear_abandoned(folder: &Path) {
    // Held to the end, so that no other thread makes a draft here meanwhile.
    let mut cleared = locked(&CLEARED);
    if !cleared.insert(fs::canonicalize(folder).unwrap_or_else(|_| folder.into())) {
        return;
    }
    let is_scratch = |entry: &DirEntry| {
        let name = entry.file_name();
        let letters = name.to_str().and_then(|name| name.strip_prefix(NAME)).unwrap_or_default();
        letters.len() == RANDOM_LETTERS && letters.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().take(MOST_LISTED).flatten().filter(is_scratch) {
        let (path, Ok(found)) = (entry.path(), entry.metadata()) else { continue };
        if !found.is_dir() {
            continue;
        }
        if fs::symlink_metadata(path.join(LOCK)).is_ok_and(|lock| lock.is_file()) {
            let lock = File::options().write(true).open(path.join(LOCK));
            if lock.as_ref().is_ok_and(|lock| lock.try_lock().is_ok()) {
                remove(&path);
            }
        } else if found.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > UNLOCKED_LIFE)) {
            remove(&path);
        }
    }
}

/// Ends the process without waiting for the owners of any scratch.
pub fn exit(status: u8) -> ! {
    let live = locked(&LIVE);
    live.iter().for_each(|path| remove(path));
    std::process::exit(status.into())
}

fn remove(folder: &Path) {
    let _ = files::remove_dir_all(folder);
}

/// Locks even after a panic, which must still be cleared up and reported.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[test]
fn a_draft_is_not_locked_and_yet_is_not_cleared() {
    let within = Scratch::temporary().unwrap();
    let (draft, _open) = Scratch::draft_of(&within.path().join("file")).unwrap();
    File::open(draft.path()).unwrap().try_lock().unwrap();
    locked(&CLEARED).remove(&fs::canonicalize(within.path()).unwrap());
    clear_abandoned(within.path());
    assert!(draft.path().exists());
}
