//! Reads a text file however it was saved: any common encoding, and any line ending.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};
use crate::limits::Limit;

/// The text of a file, or of standard input for `-`, with no byte-order mark and lines that end in `\n`.
pub fn read_text(path: &Path, limit: Limit) -> Result<String> {
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin().lock()),
        _ => Box::new(File::open(path).map_err(Error::file("read", path))?),
    };
    let mut bytes = Vec::new();
    source.take(limit.most as u64 + 1).read_to_end(&mut bytes).map_err(Error::file("read", path))?;
    let refuse = |why: String| Error::Input(format!("cannot read {}: {why}", path.display()));
    limit.check(bytes.len()).map_err(refuse)?;
    let text = encoding(&bytes).decode(&bytes).0;
    if text.contains('\0') {
        return Err(refuse("it is not a text file".into()));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// What messages call a file.
pub fn file_name(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { printable(&path.to_string_lossy()) }
}

/// A text that cannot steer a terminal, or break a line.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// A guess, which a byte-order mark overrides.
fn encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
