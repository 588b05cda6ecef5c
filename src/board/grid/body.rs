//! Finds the rows among a text's lines, for one choice of what a cell is and where the ranks' numbers stand.

use std::ops::Range;

use itertools::{Itertools, iproduct};

use super::labels::{self, Direction, Header, Sides};
use super::notes::{self, Alphabet};
use super::{EMPTY, Grid, Line, Misfit, Reading, Sheet, Skipped, Sought, Standing, many, plain};

/// At most so many lines or columns on one side may look like those of the grid, and yet be labels, notes or margins.
const MOST_LOOKALIKES: usize = 3;

/// Fewer numbers than this count up or down by chance, on both axes too.
const LEAST_TELLING: usize = 4;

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
    label: Option<usize>,
    /// Empty if it can be no row.
    cells: Vec<&'a str>,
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

pub struct Body<'a> {
    sheet: &'a Sheet,
    sides: Sides,
    spelling: Spelling,
    sought: Sought,
    /// The number of cells that most lines have.
    pub width: usize,
    alphabet: Alphabet<'a>,
    /// Every line but the frames, and the headings and labels between levels.
    pub rows: Vec<Row<'a>>,
    frames: Vec<&'a Line>,
    /// The way that the letters between levels run.
    across: Option<Direction>,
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
        let alphabet = Alphabet(core.flat_map(|row| row.cells.iter().copied()).collect());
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
        let known = row.cells.iter().filter(|&cell| self.alphabet.0.contains(cell)).count();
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

    fn fits(&self, row: &Row) -> bool {
        row.cells.len() == self.width
    }

    /// The runs of rows that no gap or other line breaks.
    pub fn blocks(&self) -> Vec<&[Row<'a>]> {
        let runs = self.rows.chunk_by(|one, next| self.fits(one) && self.fits(next) && !next.follows_gap);
        runs.filter(|run| self.fits(&run[0]) && !run.iter().all(|row| self.is_note(row))).collect()
    }

    fn is_note(&self, row: &Row) -> bool {
        let is_about_as_long = row.cells.len().abs_diff(self.width) <= 1;
        let words = row.line.words.iter().map(String::as_str).collect_vec();
        let is_letters = (2..=self.width + 1).any(|files| labels::lettered(&row.line.words, files).is_some());
        let cells = if is_about_as_long { &row.cells[..] } else { &[] };
        !is_letters
            && self.alphabet.is_note(&row.line.text, cells)
            && 2 * words.iter().filter(|&word| self.alphabet.0.contains(word) && !word.is_empty()).count()
                <= words.len()
    }

    pub fn readings(&self) -> Vec<Reading> {
        let spans =
            self.rows.chunk_by(|one, next| self.fits(one) == self.fits(next)).scan(0, |start, run| {
                *start += run.len();
                Some(*start - run.len()..*start)
            });
        let Some(span) = spans.filter(|span| self.fits(&self.rows[span.start])).max_by_key(Range::len) else {
            return Vec::new();
        };
        let blank = |file: &usize| {
            self.rows[span.clone()]
                .iter()
                .filter(|row| !row.cells[*file].is_empty())
                .all(|row| self.is_note(row))
        };
        let margin = |files: Vec<usize>| {
            files.iter().take_while(|file| self.sheet.is_table && blank(file)).take(MOST_LOOKALIKES).count()
        };
        let (left, right) = (margin((0..self.width).collect()), margin((0..self.width).rev().collect()));
        let cuts = iproduct!(0..=MOST_LOOKALIKES, 0..=MOST_LOOKALIKES, 0..=left, 0..=right);
        let cuts =
            cuts.filter(|(top, bottom, left, right)| top + bottom < span.len() && left + right < self.width);
        let readings = cuts.filter_map(|(top, bottom, left, right)| {
            self.read(span.start + top..span.end - bottom, left..self.width - right)
        });
        readings.flatten().collect()
    }

    /// The readings in which these lines and columns are the grid.
    fn read(&self, span: Range<usize>, columns: Range<usize>) -> Option<Vec<Reading>> {
        let body = &self.rows[span.clone()];
        let [files, ranks] = self.size(body, columns.len())?;
        let levels = if let Sought::Sized { levels, .. } = self.sought { levels } else { 1 };
        let down = match self.sides {
            Sides::Neither => None,
            _ => Some(labels::of_ranks(
                &body.iter().filter_map(|row| row.label).collect_vec(),
                ranks / levels,
            )?),
        };
        let mut skipped = self.frames.iter().map(|line| self.skip(line, "frame")).collect_vec();
        let mut header = self.across.map(Header::Letters);
        let mut margins = [false; 2];
        for (at, row) in self.rows.iter().enumerate().filter(|(at, _)| !span.contains(at)) {
            let role = match labels::of_files(&row.line.words, files, self.sides != Sides::Neither) {
                Some(found) if *header.get_or_insert(found) == found => "labels",
                None if self.sheet.is_table && row.line.words.iter().all(String::is_empty) => "margin",
                None if self.is_note(row) => "note",
                None if notes::is_size(&row.line.text, [files, ranks])
                    && (!self.fits(row) || row.cells.contains(&"")) =>
                {
                    "note"
                }
                _ => return None,
            };
            margins[usize::from(at > span.start)] |= role == "margin";
            skipped.push(self.skip(row.line, role));
        }
        skipped.sort_by_key(|skipped| skipped.line);
        // Where other cells mark the empty squares, a blank margin holds none.
        let has_blanks = body.iter().any(|row| row.cells[columns.clone()].contains(&""));
        let has_dots = self.alphabet.0.contains(EMPTY) || self.alphabet.0.contains("0");
        let margins = [margins[0], columns.start > 0, margins[1], columns.end < self.width];
        let standing = match (header, down.is_some()) {
            // Letters that are indented leave room for the numbers on the left.
            (Some(Header::Letters(_)), true)
                if self.sides == Sides::Right && self.has_indented_letters(files) =>
            {
                Standing::Plain
            }
            (Some(Header::Letters(_)), true) => Standing::Labelled,
            (Some(_), true) if files.min(ranks) >= LEAST_TELLING => Standing::Labelled,
            (None, true) if self.sides == Sides::RunOn => return None,
            (Some(Header::Numbers(_)), _) | (_, true) => Standing::Doubtful,
            _ if !margins.contains(&true) => Standing::Plain,
            _ if has_dots && !has_blanks => Standing::Labelled,
            _ if margins == [true, true, false, false] => Standing::Inset,
            _ => Standing::Doubtful,
        };
        let is_chance =
            down.is_some() && ranks < 3 || matches!(header, Some(Header::Numbers(_))) && files < 3;
        if standing == Standing::Doubtful && is_chance && !matches!(self.sought, Sought::Sized { .. }) {
            return None;
        }
        let cells = body
            .iter()
            .flat_map(|row| row.cells[columns.clone()].iter().map(|&cell| (cell, &row.line.place)))
            .collect_vec();
        let rows = cells.chunks(files).collect_vec();
        let views = labels::views(header, down, self.sheet.is_table);
        let reading = |view: &labels::View| {
            let rows = rows.chunks(ranks / levels).flat_map(|level| view.down.arrange(level)).collect_vec();
            let cell = |&(cell, _): &(&str, _)| if cell.is_empty() { EMPTY } else { cell }.to_owned();
            let grid =
                Grid { rows: rows.iter().map(|row| view.across.arrange(row).map(cell).collect()).collect() };
            let from = format!("from line {}", self.skip(body[0].line, "").line);
            let manner = match (views.len(), self.sides) {
                (2.., _) => view.to_string(),
                (_, Sides::Neither) if columns.len() < self.width => {
                    format!("{from} without the blank columns at its sides")
                }
                (_, Sides::Neither) => from,
                (_, sides) => format!("{from} with the ranks' numbers {sides}"),
            };
            Reading {
                grid,
                places: rows.iter().map(|row| row[0].1.clone()).collect(),
                skipped: skipped.clone(),
                manner,
                standing,
            }
        };
        Some(views.iter().map(reading).collect())
    }

    /// The files, and the ranks of all levels, if rows of so many cells make a grid that is sought.
    fn size(&self, body: &[Row], width: usize) -> Option<[usize; 2]> {
        let is_line = body.len() == 1 && self.sides == Sides::Neither;
        let is_run =
            self.spelling == Spelling::Characters && self.sides.strip(&body[0].line.words).1.len() == 1;
        match self.sought {
            Sought::Sized { files, ranks, levels } => {
                let fits = [width, body.len()] == [files, ranks * levels]
                    || is_line && width == files * ranks * levels;
                fits.then_some([files, ranks * levels])
            }
            _ => {
                let may_fold = is_line && (is_run || matches!(self.sought, Sought::Given));
                let size = many::folded_side(width)
                    .filter(|_| may_fold)
                    .map_or([width, body.len()], |side| [side; 2]);
                // Boxes set characters in groups. Other groups are cells, such as `AD KS`.
                let is_dotted = self.alphabet.0.contains(EMPTY)
                    && body.iter().any(|row| row.line.text.contains(plain::is_bar));
                (self.spelling == Spelling::Words || is_run || is_dotted || size[0] == size[1])
                    .then_some(size)
            }
        }
    }

    fn has_indented_letters(&self, files: usize) -> bool {
        let mut lettered =
            self.sheet.lines.iter().filter(|line| labels::lettered(&line.words, files).is_some());
        lettered.any(|line| !self.sheet.line_starts.contains(&line.place.start))
    }

    fn skip(&self, line: &Line, role: &'static str) -> Skipped {
        let number = self.sheet.line_starts.partition_point(|&start| start <= line.place.start);
        Skipped { line: number, role, text: line.text.clone() }
    }

    /// How near it comes to being the grid.
    pub fn merit(&self) -> (bool, bool, usize) {
        let has_width = matches!(self.sought, Sought::Sized { files, .. } if files == self.width);
        let labels = self.rows.iter().filter_map(|row| row.label).collect_vec();
        let is_labelled = labels.len() > 1 && labels.iter().tuple_windows().all(|(a, b)| a.abs_diff(*b) == 1);
        let is_likely = self.sides == Sides::Neither || is_labelled && has_width;
        (is_likely, has_width, self.rows.iter().filter(|row| self.fits(row)).count())
    }

    /// Why it has no reading.
    pub fn misfit(&self) -> Misfit {
        let plural =
            |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (width, wanted) = match self.sought {
            Sought::Sized { files, .. } => (files, format!("the board has {}", plural(files, "file"))),
            _ => (self.width, format!("the rows have {}", self.width)),
        };
        let is_labels = |row: &Row| labels::lettered(&row.line.words, width).is_some();
        let is_size = |row: &Row| {
            !self.fits(row)
                && notes::is_size(
                    &row.line.text,
                    [width, self.blocks().iter().map(|block| block.len()).sum()],
                )
        };
        let is_row = |row: &&Row| !self.is_note(row) && !is_labels(row) && !is_size(row);
        let (first, last) =
            (self.rows.iter().position(|row| is_row(&row)), self.rows.iter().rposition(|row| is_row(&row)));
        let rows = first.zip(last).map_or(&self.rows[..], |(first, last)| &self.rows[first..=last]);
        let Some(final_row) = rows.last() else {
            return Misfit { place: 0..0, message: "this diagram has no cells".into() };
        };
        let count = |row: &Row| if row.cells.is_empty() { row.line.words.len() } else { row.cells.len() };
        let (row, message) = match (
            rows.iter().zip(1..).find(|(row, _)| row.cells.len() != width),
            self.sought,
        ) {
            (Some((row, _)), _) if self.is_note(row) => {
                (row, "a note may stand above or below the grid, but not between its rows".to_owned())
            }
            (Some((row, number)), _) if count(row) == width => {
                (row, format!("row {number} of the diagram is not written as the others are"))
            }
            (Some((row, 1)), Sought::Written | Sought::Given) => {
                let found = plural(count(row), "cell");
                (
                    row,
                    format!(
                        "this is no row, since it has {found} and {wanted}; nor is it a note in words, or the grid's size"
                    ),
                )
            }
            (Some((row, number)), _) => {
                (row, format!("row {number} of the diagram has {}, but {wanted}", plural(count(row), "cell")))
            }
            (None, Sought::Sized { ranks, levels, .. }) if rows.len() != ranks * levels => {
                let found = plural(rows.len(), "row");
                let size = [width, ranks, levels][..if levels > 1 { 3 } else { 2 }].iter().join(" by ");
                (
                    rows.get(ranks * levels).unwrap_or(final_row),
                    format!("the diagram has {found}, but the {size} board needs {}", ranks * levels),
                )
            }
            (None, _) => (&rows[0], "the labels or notes round this diagram do not fit it".to_owned()),
        };
        Misfit { place: row.line.place.clone(), message }
    }
}
