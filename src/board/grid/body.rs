//! Finds the rows among a text's lines, for one choice of what a cell is and where the ranks' numbers stand.

use std::ops::Range;

use itertools::{Itertools, iproduct};

use super::labels::{self, Direction, Sides};
use super::notes::{self, Alphabet};
use super::{Line, Sheet, Sought, plain};

/// At most so many lines or columns on one side may look like those of the grid, and yet be labels, notes or margins.
const MOST_LOOKALIKES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// Each word is a cell.
    Words,
    /// Each character is, in one run or in groups of one length: `53. | .7. | ...`.
    Characters,
}

/// A line, as a row would read it.
pub struct Row<'a> {
    pub line: &'a Line,
    pub label: Option<usize>,
    /// Empty if it can be no row.
    pub cells: Vec<&'a str>,
    /// Whether a blank line or a frame comes before it.
    follows_gap: bool,
}

impl<'a> Row<'a> {
    fn of(line: &'a Line, sides: Sides, spelling: Spelling) -> Row<'a> {
        let (label, words) = sides.strip(&line.words);
        let cells = match spelling {
            _ if label.is_none() && sides != Sides::Neither => Vec::new(),
            _ if words.iter().any(|word| word.contains(char::is_whitespace)) => Vec::new(),
            Spelling::Words => words,
            Spelling::Characters if !words.iter().map(|word| word.chars().count()).all_equal() => Vec::new(),
            Spelling::Characters => words.into_iter().flat_map(plain::characters).collect(),
        };
        Row { line, label, cells, follows_gap: line.follows_gap }
    }
}

/// The lines of a text, sorted into frames and what may be rows.
pub struct Body<'a> {
    pub sheet: &'a Sheet,
    pub sides: Sides,
    pub spelling: Spelling,
    pub sought: Sought,
    /// The number of cells that most lines have.
    pub width: usize,
    pub alphabet: Alphabet<'a>,
    /// Every line but the frames, and the headings and labels between levels.
    pub rows: Vec<Row<'a>>,
    pub frames: Vec<&'a Line>,
    /// The way that the letters between levels run.
    pub across: Option<Direction>,
}

impl<'a> Body<'a> {
    pub fn find(sheet: &'a Sheet, sides: Sides, spelling: Spelling, sought: Sought) -> Option<Body<'a>> {
        let all = sheet.lines.iter().map(|line| Row::of(line, sides, spelling)).collect_vec();
        let filled = || all.iter().filter(|row| !row.cells.is_empty());
        let has_plain_rows = filled().any(|row| !notes::is_rule(&row.line.text));
        let unruled = || filled().filter(|row| !has_plain_rows || !notes::is_rule(&row.line.text));
        let votes = unruled().into_group_map_by(|row| row.cells.len());
        let unworded = |rows: &[&Row]| rows.iter().filter(|row| !notes::is_prose(&row.line.text)).count();
        let (&width, rows) =
            votes.iter().max_by_key(|(width, rows)| (rows.len(), unworded(rows), **width))?;
        let is_grouped = rows.iter().any(|row| sides.strip(&row.line.words).1.len() > 1);
        let is_run = rows.iter().any(|row| row.cells[0].chars().count() > 1);
        let is_one_file = matches!(sought, Sought::Sized { files: 1, .. });
        if spelling == Spelling::Words && !is_grouped && is_run && !is_one_file {
            return None;
        }
        let has_unworded = unworded(rows) > 0;
        let core = rows.iter().filter(|row| !has_unworded || !notes::is_prose(&row.line.text));
        let alphabet = Alphabet::of(core.flat_map(|row| row.cells.iter().copied()));
        let (rows, frames) = (Vec::new(), Vec::new());
        let mut body = Body { sheet, sides, spelling, sought, width, alphabet, rows, frames, across: None };
        let mut follows_frame = false;
        for row in all {
            if body.is_frame(&row) || body.is_between_levels(&row) {
                body.frames.push(row.line);
                follows_frame = true;
            } else {
                let follows_gap = std::mem::take(&mut follows_frame) || row.follows_gap;
                body.rows.push(Row { follows_gap, ..row });
            }
        }
        Some(body)
    }

    /// A rule such as `- - -` is a row, if perhaps a short one, where other rows have such cells.
    fn is_frame(&self, row: &Row) -> bool {
        let known = row.cells.iter().filter(|&cell| self.alphabet.has(cell)).count();
        let is_row =
            row.cells.len() == self.width || row.cells.len() < self.width && known == row.cells.len();
        notes::is_rule(&row.line.text) && !(known > 0 && is_row)
    }

    fn is_between_levels(&mut self, row: &Row) -> bool {
        if !matches!(self.sought, Sought::Sized { levels: 2.., .. }) {
            return false;
        }
        let letters = labels::lettered(&row.line.words, self.width).filter(|_| self.sides != Sides::Neither);
        self.across = self.across.or(letters);
        letters.is_some() && letters == self.across
            || matches!(&row.line.words[..], [level, _] if level.eq_ignore_ascii_case("level"))
    }

    pub fn fits(&self, row: &Row) -> bool {
        row.cells.len() == self.width
    }

    /// The runs of rows that no gap or other line breaks.
    pub fn blocks(&self) -> Vec<&[Row<'a>]> {
        let runs = self.rows.chunk_by(|one, next| self.fits(one) && self.fits(next) && !next.follows_gap);
        runs.filter(|run| self.fits(&run[0]) && !run.iter().all(|row| self.is_note(row))).collect()
    }

    pub fn is_note(&self, row: &Row) -> bool {
        let is_letters = |files| labels::lettered(&row.line.words, files).is_some();
        self.alphabet.is_note(&row.line.text, &row.cells, self.width)
            && !(self.width.saturating_sub(2).max(2)..=self.width + 1).any(is_letters)
    }

    /// Each way to take the grid from the longest run of rows.
    pub fn cuts(&self) -> Vec<Cut> {
        let runs = (0..self.rows.len()).chunk_by(|&at| self.fits(&self.rows[at]));
        let runs = runs.into_iter().filter(|(fits, _)| *fits).map(|(_, run)| run.collect_vec());
        let Some(run) = runs.max_by_key(Vec::len) else { return Vec::new() };
        let is_blank = |file: &usize| {
            let is_used = |row: &Row| !row.cells[*file].is_empty() && !self.is_note(row);
            self.sheet.is_table && !run.iter().any(|&at| is_used(&self.rows[at]))
        };
        let left = (0..self.width).take(MOST_LOOKALIKES).take_while(is_blank).count();
        let right = (0..self.width).rev().take(MOST_LOOKALIKES).take_while(is_blank).count();
        iproduct!(0..=MOST_LOOKALIKES, 0..=MOST_LOOKALIKES, 0..=left, 0..=right)
            .filter(|(top, bottom, left, right)| top + bottom < run.len() && left + right < self.width)
            .map(|(top, bottom, left, right)| Cut {
                rows: run[top]..run[0] + run.len() - bottom,
                columns: left..self.width - right,
            })
            .collect()
    }
}

/// The lines and columns of a body that are taken for the grid.
pub struct Cut {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}
