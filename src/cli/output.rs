//! Where results go. All text for the two streams passes through `emit`, which lets no foreign control character
//! out. A closed pipe is no error, and a file is written whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::Ordering::SeqCst;

use super::session::Session;
use crate::Puzzle;
use crate::draft::{Contents, Draft, IsOurs, buffered, resolved};
use crate::error::{Error, Result};
use crate::render::escapes::for_terminal;
use crate::scratch::locked;

/// Bytes are written so many at a time, so that a slow reader can be told from one that does not read.
const CHUNK: usize = 8 << 10;

/// How often the watchdog has found the write in hand still waiting, if there is one.
#[derive(Default)]
pub struct Stall(Mutex<Option<u32>>);

impl Stall {
    pub fn look(&self) -> u32 {
        let mut looks = locked(&self.0);
        *looks = looks.map(|looks| looks + 1);
        looks.unwrap_or(0)
    }

    fn during<T>(&self, wait: impl FnOnce() -> T) -> T {
        *locked(&self.0) = Some(0);
        let outcome = wait();
        *locked(&self.0) = None;
        outcome
    }
}

/// A stream or a device, for text that comes in whole characters.
struct Outlet<'a, W>(&'a Session, W);

impl<W: Write> Write for Outlet<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.emit(&mut self.1, bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Session {
    /// Prints a result, and a newline unless it ends in one.
    pub fn print(&self, text: impl Display) -> Result<()> {
        let mut text = text.to_string();
        if !text.ends_with('\n') {
            text.push('\n');
        }
        self.write(&|out| out.write_all(text.as_bytes()))
    }

    /// Writes to standard output, through a buffer.
    pub fn write(&self, contents: Contents) -> Result<()> {
        match buffered(&mut Outlet(self, io::stdout()), contents) {
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => self.unheard.store(true, SeqCst),
            written => written.map_err(Error::file("write to", Path::new("standard output")))?,
        }
        Ok(())
    }

    /// Whether the reader of standard output has gone, so that a command that has more to print should end.
    pub fn is_unheard(&self) -> bool {
        self.unheard.load(SeqCst)
    }

    /// Says something on standard error. If that fails there is nobody left to tell.
    pub fn note(&self, text: impl Display) {
        let _ = self.emit(&mut io::stderr(), format!("{text}\n").as_bytes());
    }

    /// Says how the grids were read, for a command whose output has no heading to say it in.
    pub fn note_grids(&self, puzzle: &Puzzle) {
        puzzle.grids().iter().for_each(|grid| self.note(format!("read {grid}")));
    }

    fn emit(&self, stream: &mut dyn Write, text: &[u8]) -> io::Result<()> {
        let is_plain = text.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n'));
        let filtered = (!is_plain).then(|| for_terminal(&String::from_utf8_lossy(text)));
        let mut chunks = filtered.as_ref().map_or(text, String::as_bytes).chunks(CHUNK);
        let write = |chunk| self.stall.during(|| stream.write_all(chunk).and_then(|()| stream.flush()));
        self.progress.hide_while(|| chunks.try_for_each(write))
    }

    /// Puts a file in place only when it is complete.
    pub fn save(&self, path: &Path, is_ours: IsOurs, contents: Contents) -> Result<()> {
        if is_stdout(path) {
            self.write(contents)
        } else if is_device(path) {
            self.stall
                .during(|| File::create(path))
                .and_then(|device| buffered(&mut Outlet(self, device), contents))
                .map_err(Error::file("write", path))
        } else {
            Draft::locked(path, is_ours, contents)?.put_in_place()
        }
    }
}

/// Fails if the file cannot be written, so that a long run does not find that out at its end.
pub fn expect_writable(path: &Path, is_ours: IsOurs) -> Result<()> {
    if is_stream(path) { Ok(()) } else { Draft::locked(path, is_ours, &|_| Ok(())).map(drop) }
}

/// Whether what is written to one path would replace what was written to the other.
pub fn is_one_file(path: &Path, other: &Path) -> bool {
    !is_stream(path) && resolved(path) == resolved(other)
}

/// `console` takes an empty `NO_COLOR` or `CLICOLOR_FORCE` to be set, which their conventions do not.
pub fn choose_colours() {
    let setting = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let is_forced = setting("CLICOLOR_FORCE").is_some_and(|value| value != "0");
    let is_refused = setting("NO_COLOR").is_some() || setting("CLICOLOR").is_some_and(|value| value == "0");
    let is_wanted = |is_terminal: bool| is_forced || is_terminal && !is_refused && !console::is_dumb();
    console::set_colors_enabled(is_wanted(io::stdout().is_terminal()));
    console::set_colors_enabled_stderr(is_wanted(io::stderr().is_terminal()));
}

/// A path as it must be typed in a command that we suggest.
pub fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned()
}

pub fn is_stream(path: &Path) -> bool {
    is_stdout(path) || is_device(path)
}

/// To replace the file that standard output has been sent to would lose what is printed.
fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || resolved(path) == resolved(Path::new("/dev/stdout"))
}

/// A device or a pipe cannot be replaced.
fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}
