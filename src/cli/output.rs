//! Where results go. A closed pipe ends the run quietly, and a file is written whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;

use super::session::{Session, lock};
use crate::error::{Error, Result};

impl Session {
    /// Prints a result, and a newline unless it ends in one.
    pub fn print(&self, text: impl Display) -> Result<()> {
        let mut text = text.to_string();
        if !text.ends_with('\n') {
            text.push('\n');
        }
        self.write(|out| out.write_all(text.as_bytes()))
    }

    /// Writes to standard output, through a buffer.
    pub fn write(&self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let written = self.progress.hide_while(|| buffered(io::stdout().lock(), contents));
        written.map_err(|cause| match cause.kind() {
            ErrorKind::BrokenPipe => {
                self.unheard.store(true, SeqCst);
                Error::Stopped
            }
            _ => Error::Input(format!("cannot write to standard output: {cause}")),
        })
    }

    /// Says something on standard error. If that fails there is nobody left to tell.
    pub fn note(&self, text: impl Display) {
        let _ = self.progress.hide_while(|| writeln!(io::stderr(), "{text}"));
    }

    /// Writes a draft beside the file, and puts it in the file's place only when it is complete.
    pub fn save(&self, path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let saved = match fs::metadata(path) {
            // A device or a pipe cannot be replaced.
            Ok(found) if !found.is_file() => File::create(path).and_then(|file| buffered(file, contents)),
            Ok(found) if found.permissions().readonly() => Err(ErrorKind::PermissionDenied.into()),
            _ => self.replace(&fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()), contents),
        };
        saved.map_err(Error::file("write", path))
    }

    fn replace(
        &self,
        path: &Path,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut known = lock(&self.draft);
        let draft = tempfile::Builder::new()
            .prefix(".dudeney-")
            .make_in(folder_of(path), |name| File::create_new(name))?;
        *known = Some(draft.path().to_owned());
        drop(known);
        buffered(draft.as_file(), contents)?;
        if let Ok(old) = fs::metadata(path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.persist(path)?;
        Ok(())
    }
}

/// Fails if the file's folder is missing, so that a long run does not find that out at its end.
pub fn expect_folder_for(path: &Path) -> Result<()> {
    fs::metadata(folder_of(path)).map(drop).map_err(Error::file("write", path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn buffered(sink: impl Write, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(sink);
    contents(&mut out)?;
    out.flush()
}
