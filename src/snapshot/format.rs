//! The text of a snapshot: a line with the format's version, then entries, set apart by blank lines.
//!
//! An entry is a heading, a line for each value, and its boards. Users store this text, so any change to it needs a
//! new version, and every older one must still be read: `tests/released/snapshot-formats` has a sample of each.

use std::fmt;

use itertools::Itertools;

use crate::puzzle::Variant;

/// The first line is this and the version.
pub const SIGNATURE: &str = "dudeney snapshot, format ";
pub const VERSION: u32 = 1;

/// The name of the value that says which boards follow.
pub const BOARDS: &str = "boards";

const HEADING: &str = "== ";
const EQUALS: &str = " = ";
const CLASS: &str = "class of ";

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub entries: Vec<Entry>,
}

/// The claims of a model, or what is pinned of one puzzle.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Such as `claims`, `model` or `case torus, n = 5`.
    pub heading: String,
    /// Each with its name.
    pub values: Vec<(String, String)>,
    pub classes: Vec<Class>,
    /// The puzzle, which is known only in a snapshot that has just been taken.
    pub variant: Option<Variant>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    pub size: u64,
    /// Its canonical board, with no line break at the end.
    pub diagram: String,
}

impl Snapshot {
    /// `None` unless the text is just as a snapshot is written.
    pub fn read(text: &str) -> Option<Snapshot> {
        let mut entries: Vec<Entry> = Vec::new();
        for paragraph in text.trim_end_matches('\n').split("\n\n").skip(1) {
            let (first, rest) = paragraph.split_once('\n').unwrap_or((paragraph, ""));
            if let Some(heading) = first.strip_prefix(HEADING) {
                let values = rest.lines().map(|line| line.rsplit_once(EQUALS));
                let values = values.map(|pair| pair.map(|(name, value)| (name.into(), value.into())));
                let values = values.collect::<Option<_>>()?;
                entries.push(Entry { heading: heading.into(), values, ..Entry::default() });
            } else if let Some(size) = first.strip_prefix(CLASS) {
                entries.last_mut()?.classes.push(Class { size: size.parse().ok()?, diagram: rest.into() });
            } else {
                // The next level of a solid board.
                entries.last_mut()?.classes.last_mut()?.diagram.extend(["\n\n", paragraph]);
            }
        }
        Some(Snapshot { entries }).filter(|snapshot| snapshot.to_string() == text)
    }
}

impl fmt::Display for Snapshot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{SIGNATURE}{VERSION}")?;
        for Entry { heading, values, classes, .. } in &self.entries {
            writeln!(out, "\n{HEADING}{heading}")?;
            for (name, value) in values {
                writeln!(out, "{name}{EQUALS}{value}")?;
            }
            for Class { size, diagram } in classes {
                writeln!(out, "\n{CLASS}{size}\n{diagram}")?;
            }
        }
        Ok(())
    }
}

/// Undoes what editors do to the ends of lines and of files.
pub fn tidied(text: &str) -> String {
    text.trim_end().lines().map(|line| line.trim_end_matches([' ', '\t'])).join("\n") + "\n"
}
