//! Tells other processes which parts are being done. A lock only saves effort, and ends with its process.

use std::fs::{self, File, TryLockError};
use std::path::Path;

const LOCKS: &str = "locks";

/// Fails if another process is at the part. It locks an empty file that nobody reads, since on some file systems a lock
/// keeps readers out. NFS gives an exclusive lock only on a file that is open for writing.
pub fn lock_part(folder: &Path, part: usize) -> Result<Option<File>, TryLockError> {
    let locks = folder.join(LOCKS);
    let open = |()| File::options().append(true).create(true).read(true).open(locks.join(part.to_string()));
    let file = fs::create_dir_all(&locks).and_then(open).ok();
    match file.as_ref().map(File::try_lock) {
        Some(Err(taken @ TryLockError::WouldBlock)) => Err(taken),
        _ => Ok(file),
    }
}

#[test]
fn a_part_is_locked_until_its_holder_lets_go() {
    let folder = tempfile::tempdir().unwrap();
    let held = lock_part(folder.path(), 1).unwrap().unwrap();
    assert!(lock_part(folder.path(), 1).is_err() && lock_part(folder.path(), 2).is_ok());
    held.unlock().unwrap();
    assert!(lock_part(folder.path(), 1).is_ok());
}
