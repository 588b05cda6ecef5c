//! Reads a text file however it was saved: any common encoding, and any line ending.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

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
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    // A byte-order mark overrides the guess. A model has too few words to tell the old code pages apart, so the
    // hint leans to Windows-1252.
    let text = detector.guess(Some(b"uk"), Utf8Detection::Allow).decode(&bytes).0;
    if text.contains('\0') {
        return Err(refuse("it is not a text file, or it is UTF-16 without a byte-order mark".into()));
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
