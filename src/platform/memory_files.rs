//! As much of `std::fs` as the prover needs, in memory. A folder is only the start of its files' paths.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::Permissions;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

type Bytes = Arc<Mutex<Vec<u8>>>;

thread_local! {
    static FILES: RefCell<BTreeMap<PathBuf, Bytes>> = RefCell::default();
}

/// Every write goes to its end.
pub struct File {
    bytes: Bytes,
    read: usize,
}

impl File {
    pub fn create(path: impl AsRef<Path>) -> io::Result<File> {
        let bytes = Bytes::default();
        FILES.with_borrow_mut(|files| files.insert(path.as_ref().into(), bytes.clone()));
        Ok(File { bytes, read: 0 })
    }

    pub fn create_new(path: &Path) -> io::Result<File> {
        if exists(path) { Err(ErrorKind::AlreadyExists.into()) } else { File::create(path) }
    }

    pub fn open(path: impl AsRef<Path>) -> io::Result<File> {
        let bytes = FILES.with_borrow(|files| files.get(path.as_ref()).cloned());
        Ok(File { bytes: bytes.ok_or(ErrorKind::NotFound)?, read: 0 })
    }

    pub fn try_clone(&self) -> io::Result<File> {
        Ok(File { bytes: self.bytes.clone(), read: self.read })
    }

    pub fn set_permissions(&self, _: Permissions) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn sync_all(&self) -> io::Result<()> {
        Ok(())
    }

    fn contents(&self) -> MutexGuard<'_, Vec<u8>> {
        self.bytes.lock().expect("no holder panics")
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (&self.contents()[self.read..]).read(buffer)?;
        self.read += length;
        Ok(length)
    }
}

impl Write for &File {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        self.contents().write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Write for File {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        (&*self).write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn exists(path: &Path) -> bool {
    FILES.with_borrow(|files| files.keys().any(|file| file.starts_with(path)))
}

pub fn sync(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn create_dir_all(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn remove_dir(folder: &Path) -> io::Result<()> {
    if exists(folder) { Err(ErrorKind::DirectoryNotEmpty.into()) } else { Ok(()) }
}

pub fn remove_dir_all(folder: &Path) -> io::Result<()> {
    take_all(folder);
    Ok(())
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    take(path.as_ref()).map(drop)
}

pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    let bytes = take(from.as_ref())?;
    FILES.with_borrow_mut(|files| files.insert(to.as_ref().into(), bytes));
    Ok(())
}

/// Removes the files in a folder, and gives their paths and contents.
pub fn take_all(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let all = FILES.take().into_iter();
    let (inside, outside): (BTreeMap<_, _>, _) = all.partition(|(path, _)| path.starts_with(folder));
    FILES.set(outside);
    let contents = |bytes| std::mem::take(&mut *File { bytes, read: 0 }.contents());
    inside.into_iter().map(|(path, bytes)| (path, contents(bytes))).collect()
}

fn take(path: &Path) -> io::Result<Bytes> {
    FILES.with_borrow_mut(|files| files.remove(path)).ok_or(ErrorKind::NotFound.into())
}
