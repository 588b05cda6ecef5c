//! A file is written whole or not at all, and takes the place only of our own earlier output.
//!
//! What is in the way is known by its contents, not by its name. So no link or other spelling of a path matters,
//! and nobody need keep a list of the inputs.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::scratch::Scratch;

pub type Contents<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// Says, from the start of a file, whether it is output of ours, of the sort that is to be written.
pub type IsOurs = fn(&str) -> bool;

/// How much of a file an [`IsOurs`] is shown.
const START: u64 = 16 << 20;
/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// The whole of a file's new contents, beside it.
pub struct Draft {
    scratch: Scratch,
    target: PathBuf,
}

impl Draft {
    /// One of many: it keeps no file open.
    pub fn new(path: &Path, is_ours: IsOurs, contents: Contents) -> Result<Draft> {
        let mut draft = Draft::locked(path, is_ours, contents)?;
        draft.scratch.unlock();
        Ok(draft)
    }

    pub fn locked(path: &Path, is_ours: IsOurs, contents: Contents) -> Result<Draft> {
        expect_replaceable(path, is_ours)?;
        let attempt = || {
            let target = resolved(path);
            let (scratch, file) = Scratch::draft_of(&target)?;
            match fs::metadata(&target) {
                Ok(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
                Ok(old) => file.set_permissions(old.permissions())?,
                Err(_) => {}
            }
            buffered(&mut &file, contents)?;
            // NFS may report a full quota only now.
            file.sync_all().map(|()| Draft { scratch, target })
        };
        attempt().map_err(Error::file("write", path))
    }

    pub fn put_in_place(self) -> Result<()> {
        self.scratch.rename(&self.target).map_err(Error::file("write", &self.target))
    }
}

/// Fails if anything is at `path` but an empty file or our own output.
pub fn expect_replaceable(path: &Path, is_ours: IsOurs) -> Result<()> {
    let is_free = || match fs::metadata(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(true),
        Err(cause) => Err(cause),
        Ok(found) if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(found) if !found.is_file() => Ok(false),
        Ok(_) => {
            let mut start = Vec::new();
            File::open(path)?.take(START).read_to_end(&mut start)?;
            // Git may have given it other line endings.
            Ok(start.is_empty() || is_ours(&String::from_utf8_lossy(&start).replace("\r\n", "\n")))
        }
    };
    if is_free().map_err(Error::file("write", path))? {
        return Ok(());
    }
    Err(Error::Input(format!(
        "{} is in the way, and is not earlier output of this sort: remove it, or write elsewhere",
        path.display()
    )))
}

/// The one name of the file that a path leads to, though it may not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let links = std::iter::successors(std::path::absolute(path).ok(), follow);
    let end = links.take(MOST_LINKS).last().unwrap_or_else(|| path.to_owned());
    let folder = end.parent().and_then(|folder| fs::canonicalize(folder).ok());
    // A name that ends in a slash is a folder's, and must go on to fail as one.
    let name =
        end.file_name().filter(|name| end.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()));
    folder.zip(name).map_or(end.clone(), |(folder, name)| folder.join(name))
}

pub fn buffered(sink: &mut dyn Write, contents: Contents) -> io::Result<()> {
    let mut out = BufWriter::new(sink);
    contents(&mut out)?;
    out.flush()
}
