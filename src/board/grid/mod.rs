//! The readings of a text as a grid. Knows nothing of what cells mean, so it never chooses among readings.
//!
//! The text's own syntax says how it splits into lines of words (`formats.rs`, `plain.rs`). The lines of the commonest
//! width may be rows (`body.rs`). A reading takes some of those, and must account for every other line as a frame,
//! labels, a note or a blank margin (`account.rs`).

mod account;
mod body;
mod formats;
mod labels;
mod many;
mod misfit;
mod notes;
mod plain;
mod split;
#[cfg(test)]
mod tests;

use std::ops::Range;

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use body::{Body, Spelling};
use labels::Sides;
pub use misfit::Misfit;
pub use notes::is_prose;
pub use plain::is_bar;
pub(super) use plain::spread;
pub use split::{Part, split};

/// The cell of an empty square.
pub const EMPTY: &str = ".";

/// Rows of cells: file a first, top rank first, level 1 first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grid {
    pub rows: Vec<Vec<String>>,
}

impl Grid {
    /// The files and ranks.
    pub fn size(&self) -> [usize; 2] {
        [self.rows.iter().map(Vec::len).max().unwrap_or(0), self.rows.len()]
    }

    fn is_square(&self) -> bool {
        self.size()[0] == self.size()[1]
    }
}

/// One way to account for every line of a text.
#[derive(Clone, Debug)]
pub struct Reading {
    pub grid: Grid,
    /// For each row, the bytes of its line.
    pub places: Vec<Range<usize>>,
    pub skipped: Vec<Skipped>,
    /// What sets it apart from other readings, such as `with the ranks' numbers on the left`.
    pub manner: String,
    pub(super) standing: Standing,
}

/// A line that is no row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Skipped {
    /// From 1.
    pub line: usize,
    /// `frame`, `labels`, `note` or `margin`.
    pub role: &'static str,
    pub text: String,
}

/// How sure it is that what a reading leaves out is no part of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// Cells would not look so by chance: both axes are labelled, say.
    Sure,
    Plain,
    /// A table that starts with blank rows and blank columns, as a spreadsheet may.
    Inset,
    /// It leaves out numbers that count up, or blank margins. Cells may well be those.
    Doubtful,
}

/// What is known of the grid beforehand.
#[derive(Clone, Copy, Debug)]
pub enum Sought {
    /// The board has this size.
    Sized { files: usize, ranks: usize, levels: usize },
    /// The board takes its size from a diagram in the model.
    Written,
    /// The board takes its size from a file, which might hold many grids.
    Given,
}

/// A line that is not blank, or the part of a list between two brackets.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub place: Range<usize>,
    pub text: String,
    /// A blank between two separators is the empty word.
    pub words: Vec<String>,
    pub follows_gap: bool,
}

/// The lines of a text, with any of its formats' separators taken out.
pub(super) fn lines(text: &str) -> Vec<Line> {
    formats::split(text).map_or_else(|| plain::split(text), |(lines, _)| lines)
}

/// The cells of a text whose rows need not make a grid, with any labels among them.
pub fn loose_cells(text: &str) -> Vec<String> {
    let lines = lines(text);
    let cells =
        lines.iter().flat_map(|line| spread(line.words.iter().map(String::as_str).collect(), usize::MAX));
    cells.map(|cell| if cell.is_empty() { EMPTY } else { cell }.to_owned()).collect()
}

/// The different readings of a text, of which there is at least one. Those that leave out least come first.
pub fn readings(text: &str, sought: Sought) -> Result<Vec<Reading>, Misfit> {
    if let Some((lines, is_table)) = formats::split(text) {
        return readings_of(&Sheet::new(text, lines, is_table), sought);
    }
    let lines = plain::split(text);
    // Rows that have the size as they stand are the only reading, so that any character may be a cell.
    match plain::bare_reading(&lines, sought) {
        Some(only) => Ok(vec![only]),
        None => readings_of(&Sheet::new(text, lines, false), sought),
    }
}

/// The same, where only spaces set cells apart, and commas and brackets are parts of them.
pub fn literal_readings(text: &str, sought: Sought) -> Result<Vec<Reading>, Misfit> {
    let literal =
        |line: Line| Line { words: line.text.split_whitespace().map(str::to_owned).collect(), ..line };
    readings_of(&Sheet::new(text, plain::split(text).into_iter().map(literal).collect(), false), sought)
}

struct Sheet {
    lines: Vec<Line>,
    /// Whether it is CSV or TSV.
    is_table: bool,
    /// The first byte of each line of the text, blank or not.
    line_starts: Vec<usize>,
}

impl Sheet {
    fn new(text: &str, lines: Vec<Line>, is_table: bool) -> Sheet {
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Sheet { lines, is_table, line_starts }
    }

    /// From 1.
    fn number(&self, line: &Line) -> usize {
        self.line_starts.partition_point(|&start| start <= line.place.start)
    }
}

fn readings_of(sheet: &Sheet, sought: Sought) -> Result<Vec<Reading>, Misfit> {
    let bodies = iproduct!(Sides::ALL, [Spelling::Words, Spelling::Characters])
        .filter_map(|(sides, spelling)| Body::find(sheet, sides, spelling, sought))
        .collect_vec();
    let mut readings = Vec::new();
    for body in &bodies {
        readings.extend(body.cuts().iter().filter_map(|cut| body.readings(cut)).flatten());
    }
    let Some(likeliest) = bodies.iter().rev().max_by_key(|body| body.merit()) else {
        return Err(Misfit::no_cells());
    };
    if matches!(sought, Sought::Given) {
        many::refuse_runs(likeliest)?;
        if !readings.iter().any(|reading| reading.grid.is_square()) {
            many::refuse_blocks(likeliest)?;
        }
    }
    readings.sort_by_key(|reading| (reading.standing, reading.skipped.len()));
    let Some(surest) = readings.first().map(|reading| reading.standing) else {
        return Err(likeliest.misfit());
    };
    // A grid that has the board's size, or is square, has nothing stuck to its side.
    let is_sized = matches!(sought, Sought::Sized { .. });
    let is_whole =
        readings.iter().any(|one| one.standing == Standing::Plain && (is_sized || one.grid.is_square()));
    readings.retain(|reading| match reading.standing {
        standing if surest == Standing::Sure => standing == surest,
        Standing::Inset => !is_whole || reading.grid.is_square(),
        standing => !is_whole || standing == Standing::Plain,
    });
    Ok(readings.into_iter().unique_by(|reading| reading.grid.clone()).collect())
}
