//! Splits plain text, in which spaces and bars set words apart.

use itertools::Itertools;

use super::formats::{QUOTES, unquoted};
use super::{EMPTY, Grid, Line, Reading, Sought, Standing, notes};

/// Whether a character may be part of a frame.
pub fn is_bar(character: char) -> bool {
    character == '|' || ('\u{2500}'..='\u{257f}').contains(&character)
}

/// A part of the text as a line, whose words are still to be found.
pub fn line(text: &str, part: &str) -> Line {
    let part = part.trim();
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    Line { place: start..start + part.len(), text: part.to_owned(), words: Vec::new(), follows_gap: false }
}

pub fn split(text: &str) -> Vec<Line> {
    let is_barred = |source: &&str| source.contains(is_bar) && !notes::is_rule(source);
    let barred = text.lines().filter(is_barred).map(compartments).collect_vec();
    let is_ruled = barred.iter().map(Vec::len).all_equal();
    let count = barred.first().filter(|_| is_ruled).map_or(0, Vec::len);
    let columns = (0..count).map(|at| Column::of(&barred, at)).collect_vec();
    let (mut lines, mut follows_gap) = (Vec::new(), false);
    for source in text.lines() {
        if source.trim().is_empty() {
            follows_gap = true;
            continue;
        }
        let parts = compartments(source);
        let words = if is_ruled && is_barred(&source) {
            parts.into_iter().zip(&columns).flat_map(|(part, column)| column.cells(part)).collect()
        } else {
            parts.into_iter().flat_map(words).collect()
        };
        lines.push(Line { words, follows_gap: std::mem::take(&mut follows_gap), ..line(text, source) });
    }
    lines
}

fn compartments(source: &str) -> Vec<&str> {
    source.split(is_bar).collect()
}

/// What spaces set apart, less the punctuation of a list and of the boxes in `[Q][ ]`.
fn words(text: &str) -> Vec<String> {
    let text = text.replace("[ ]", " . ").replace("][", "] [");
    let bare = |word: &str| {
        let word = word.strip_suffix([',', ';']).filter(|rest| !rest.is_empty()).unwrap_or(word);
        let boxed =
            word.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(|rest| !rest.is_empty());
        unquoted(boxed.unwrap_or(word))
    };
    text.split_whitespace().map(bare).collect()
}

/// What lies between the same two bars of each row.
#[derive(Clone, Copy)]
enum Column {
    /// Outside the frame, or between two bars that make one heavy line.
    Nothing,
    /// Words, or one blank cell.
    Words,
    /// A cell in every `stride` characters, where a space is a blank one.
    Fixed { skip: usize, stride: usize },
    /// Spaces stand for cells, but not so that they can be counted.
    Unclear,
}

impl Column {
    fn of(rows: &[Vec<&str>], at: usize) -> Column {
        let parts = rows.iter().map(|row| row[at]).collect_vec();
        let (is_outside, is_alone) = (at == 0 || at + 1 == rows[0].len(), rows[0].len() == 3);
        if parts.iter().all(|part| part.is_empty() || is_outside && part.trim().is_empty()) {
            return Column::Nothing;
        }
        let words = || parts.iter().map(|part| part.split_whitespace());
        let most = words().map(Iterator::count).max().unwrap_or(0);
        let used = parts
            .iter()
            .flat_map(|part| part.chars().positions(|c| !c.is_whitespace()))
            .unique()
            .collect_vec();
        let is_scattered = words().flatten().all(|word| word.chars().count() == 1) && used.len() > most;
        let is_uneven = most > 1 && !words().map(Iterator::count).all_equal();
        match parts.iter().map(|part| part.chars().count()).all_equal_value() {
            Ok(width) if (is_scattered || is_uneven) && !parts.iter().any(|part| part.contains(EMPTY)) => {
                match used.iter().map(|at| at % 2).all_equal_value() {
                    Ok(skip) if width % 2 == 1 => Column::Fixed { skip, stride: 2 },
                    Err(_) if is_alone => Column::Fixed { skip: 0, stride: 1 },
                    _ => Column::Unclear,
                }
            }
            _ => Column::Words,
        }
    }

    fn cells(self, part: &str) -> Vec<String> {
        match self {
            Column::Nothing => Vec::new(),
            Column::Unclear => vec![part.to_owned()],
            Column::Words if part.trim().is_empty() => vec![String::new()],
            Column::Words => words(part),
            Column::Fixed { skip, stride } => {
                characters(part).skip(skip).step_by(stride).map(|cell| cell.trim().to_owned()).collect()
            }
        }
    }
}

pub fn characters(word: &str) -> impl Iterator<Item = &str> {
    word.split_inclusive(|_| true)
}

/// The cells of a row that should have so many: its words or, if it is one word, its characters.
pub fn spread(words: Vec<&str>, files: usize) -> Vec<&str> {
    match words[..] {
        [run] if files > 1 => characters(run).collect(),
        _ => words,
    }
}

/// The reading in which every line is a row and only spaces set cells apart, if that has the size sought.
pub fn bare_reading(lines: &[Line], sought: Sought) -> Option<Reading> {
    let Sought::Sized { files, ranks, levels } = sought else { return None };
    let row = |line: &Line| {
        let cells = spread(line.text.split_whitespace().collect(), files);
        let is_listed = cells.iter().any(|cell| {
            cell.chars().count() > 1
                && (cell.ends_with([',', ';']) || cell.contains(is_bar) || cell.starts_with(QUOTES))
        });
        (cells.len() == files && !is_listed).then(|| cells.into_iter().map(str::to_owned).collect())
    };
    let rows =
        lines.iter().map(row).collect::<Option<Vec<_>>>().filter(|rows| rows.len() == ranks * levels)?;
    let places = lines.iter().map(|line| line.place.clone()).collect();
    Some(Reading {
        grid: Grid { rows },
        places,
        skipped: Vec::new(),
        manner: String::new(),
        standing: Standing::Plain,
    })
}
