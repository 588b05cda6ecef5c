//! Makes a reading of a cut, if every line that the cut leaves out can be accounted for.

use itertools::Itertools;

use super::body::{Body, Cut, Row, Spelling};
use super::labels::{self, Header, Sides, View};
use super::{EMPTY, Grid, Line, Reading, Skipped, Sought, Standing, many, notes, plain};

/// Fewer numbers than this count up or down by chance, on both axes too.
const LEAST_TELLING: usize = 4;

/// What lies round a grid.
struct Surround {
    skipped: Vec<Skipped>,
    header: Option<Header>,
    /// Whether blank cells are left out at the top, the left, the bottom and the right.
    margins: [bool; 4],
}

impl Body<'_> {
    /// One reading for each way up that the labels allow; none if the cut is no grid.
    pub fn readings(&self, cut: &Cut) -> Option<Vec<Reading>> {
        let body = &self.rows[cut.rows.clone()];
        let [files, height] = self.size(body, cut.columns.len())?;
        let ranks = if let Sought::Sized { ranks, .. } = self.sought { ranks } else { height };
        let down = match self.sides {
            Sides::Neither => None,
            _ => Some(labels::of_ranks(&body.iter().filter_map(|row| row.label).collect_vec(), ranks)?),
        };
        let surround = self.surround(cut, [files, height])?;
        let standing = self.standing(cut, &surround, [files, height])?;
        let cells = body
            .iter()
            .flat_map(|row| row.cells[cut.columns.clone()].iter().map(|&cell| (cell, row.line)))
            .collect_vec();
        let rows = cells.chunks(files).collect_vec();
        let views = labels::views(surround.header, down, self.sheet.is_table);
        let reading = |view: &View| {
            let rows = rows.chunks(ranks).flat_map(|level| view.down.arrange(level)).collect_vec();
            let cell = |&(cell, _): &(&str, _)| if cell.is_empty() { EMPTY } else { cell }.to_owned();
            Reading {
                grid: Grid {
                    rows: rows.iter().map(|row| view.across.arrange(row).map(cell).collect()).collect(),
                },
                places: rows.iter().map(|row| row[0].1.place.clone()).collect(),
                skipped: surround.skipped.clone(),
                manner: if views.len() > 1 { view.to_string() } else { self.manner(cut) },
                standing,
            }
        };
        Some(views.iter().map(reading).collect())
    }

    /// The files, and the ranks of all levels, if rows of so many cells make a grid that is sought. One line may
    /// hold all the cells.
    fn size(&self, body: &[Row], width: usize) -> Option<[usize; 2]> {
        let is_line = body.len() == 1 && self.sides == Sides::Neither;
        if let Sought::Sized { files, ranks, levels } = self.sought {
            let size = [files, ranks * levels];
            return ([width, body.len()] == size || is_line && width == files * ranks * levels)
                .then_some(size);
        }
        let is_run =
            self.spelling == Spelling::Characters && self.sides.strip(&body[0].line.words).1.len() == 1;
        let may_fold = is_line && (is_run || matches!(self.sought, Sought::Given));
        let size =
            many::folded_side(width).filter(|_| may_fold).map_or([width, body.len()], |side| [side; 2]);
        // Boxes set characters in groups. Other groups are cells, such as `AD KS`.
        let has_boxes =
            size[0] == size[1] || self.alphabet.has(EMPTY) && body[0].line.text.contains(plain::is_bar);
        (self.spelling == Spelling::Words || is_run || has_boxes).then_some(size)
    }

    fn surround(&self, cut: &Cut, size: [usize; 2]) -> Option<Surround> {
        let mut skipped = self.frames.iter().map(|line| self.skip(line, "frame")).collect_vec();
        let mut header = self.across.map(Header::Letters);
        let mut margins = [false, cut.columns.start > 0, false, cut.columns.end < self.width];
        for (at, row) in self.rows.iter().enumerate().filter(|(at, _)| !cut.rows.contains(at)) {
            let is_above = at < cut.rows.start;
            // A Markdown table must have a header, if only a blank one.
            let may_be_margin = self.sheet.is_table || at == 0 && self.frames.len() == 1;
            // Other numbers, such as how many stars there are, would be lost if a file's were skipped.
            let is_size = match self.sought {
                Sought::Given => notes::is_size(&row.line.text, size),
                _ => {
                    notes::is_size(&row.line.text, size)
                        || notes::numbers(&row.line.text).is_some_and(|all| all.len() + 1 < self.width)
                }
            };
            let role = match labels::of_files(&row.line.words, size[0], self.sides != Sides::Neither) {
                Some(found) if *header.get_or_insert(found) == found => "labels",
                None if may_be_margin && row.line.words.iter().all(String::is_empty) => "margin",
                None if self.is_note(row) || is_size && !self.fits(row) => "note",
                _ => return None,
            };
            margins[if is_above { 0 } else { 2 }] |= role == "margin";
            skipped.push(self.skip(row.line, role));
        }
        skipped.sort_by_key(|skipped| skipped.line);
        Some(Surround { skipped, header, margins })
    }

    fn standing(&self, cut: &Cut, surround: &Surround, [files, ranks]: [usize; 2]) -> Option<Standing> {
        let is_short = |length| length < 3 && !matches!(self.sought, Sought::Sized { .. });
        Some(match (surround.header, self.sides) {
            (None, Sides::RunOn) => return None,
            (Some(Header::Numbers(_)), Sides::Neither) if is_short(files) => return None,
            (Some(Header::Numbers(_)), Sides::Neither) => Standing::Doubtful,
            (_, Sides::Neither) => self.standing_of_margins(cut, surround),
            // Letters that are indented leave room for the numbers on the left.
            (Some(Header::Letters(_)), Sides::Right | Sides::Both) if self.has_indented_letters(files) => {
                Standing::Plain
            }
            (Some(Header::Letters(_)), _) => Standing::Sure,
            (Some(_), _) if files.min(ranks) >= LEAST_TELLING => Standing::Sure,
            _ if is_short(ranks) => return None,
            _ => Standing::Doubtful,
        })
    }

    fn standing_of_margins(&self, cut: &Cut, surround: &Surround) -> Standing {
        let has_blanks =
            self.rows[cut.rows.clone()].iter().any(|row| row.cells[cut.columns.clone()].contains(&""));
        match surround.margins {
            [false, false, false, false] => Standing::Plain,
            // Where a sign marks the empty cells, blanks are none.
            _ if !has_blanks && (self.alphabet.has(EMPTY) || self.alphabet.has("0")) => Standing::Sure,
            [true, true, false, false] => Standing::Inset,
            // A blank line may well set a title off, or head a Markdown table.
            [true, false, false, false] if surround.skipped[0].role == "note" || !self.sheet.is_table => {
                Standing::Plain
            }
            _ => Standing::Doubtful,
        }
    }

    fn has_indented_letters(&self, files: usize) -> bool {
        let mut lettered =
            self.sheet.lines.iter().filter(|line| labels::lettered(&line.words, files).is_some());
        lettered.any(|line| !self.sheet.line_starts.contains(&line.place.start))
    }

    fn manner(&self, cut: &Cut) -> String {
        let from = format!("from line {}", self.sheet.number(self.rows[cut.rows.start].line));
        match self.sides {
            Sides::Neither if cut.columns.start > 0 => format!("{from} and column {}", cut.columns.start + 1),
            Sides::Neither if cut.columns.end < self.width => {
                format!("{from} without the blank cells at the ends of its rows")
            }
            Sides::Neither => from,
            Sides::Left | Sides::RunOn => format!("{from} with the ranks' numbers on the left"),
            Sides::Right => format!("{from} with the ranks' numbers on the right"),
            Sides::Both => format!("{from} with the ranks' numbers on both sides"),
        }
    }

    fn skip(&self, line: &Line, role: &'static str) -> Skipped {
        Skipped { line: self.sheet.number(line), role, text: line.text.clone() }
    }
}
