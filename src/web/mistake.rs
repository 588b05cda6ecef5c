//! A mistake in the model's text, as the editor underlines it.

use itertools::Itertools;
use serde::Serialize;

use super::request::Subject;
use crate::error::{Error, Place};

/// Places are counted in UTF-16, as JavaScript counts them.
#[derive(Serialize)]
pub struct Mistake {
    pub from: usize,
    pub to: usize,
    pub message: String,
}

impl Mistake {
    /// `None` if the error has no place, or one in another text, such as a position.
    pub fn within(subject: &Subject, error: &Error) -> Option<Mistake> {
        let (Place { line, column }, drawn) = (error.place()?, error.to_string());
        let lines = drawn.lines().map(str::trim).collect_vec();
        if !lines.contains(&format!("--> {}:{line}:{column}", subject.file()).as_str()) {
            return None;
        }
        let underline = lines.iter().find(|line| line.starts_with('|') && line.ends_with('^'));
        let width = underline.map_or(1, |line| line.matches('^').count());
        let mut texts = subject.text.split_inclusive('\n');
        let start: usize = texts.by_ref().take(line - 1).map(|text| text.encode_utf16().count()).sum();
        let own = texts.next().unwrap_or_default().trim_end_matches('\n');
        let offset = |characters| start + own.chars().take(characters).map(char::len_utf16).sum::<usize>();
        let notes = lines.iter().filter_map(|line| line.strip_prefix("= "));
        let message = lines[0].strip_prefix("error: ").into_iter().chain(notes).join("\n");
        Some(Mistake { from: offset(column - 1), to: offset(column - 1 + width), message })
    }
}
