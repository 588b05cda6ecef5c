//! Says why a text has no reading.

use std::ops::Range;

use itertools::Itertools;

use super::body::{Body, Row};
use super::labels::{self, Sides};
use super::{Sought, notes};

/// Why a text is no grid.
#[derive(Clone, Debug)]
pub struct Misfit {
    /// The bytes of the line at fault.
    pub place: Range<usize>,
    pub message: String,
}

impl Misfit {
    pub(super) fn no_cells() -> Misfit {
        Misfit { place: 0..0, message: "this diagram has no cells".into() }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Body<'_> {
    /// How near it comes to being the grid. The nearest explains a refusal.
    pub fn merit(&self) -> (bool, bool, usize) {
        let has_width = matches!(self.sought, Sought::Sized { files, .. } if files == self.width);
        let labels = self.rows.iter().filter_map(|row| row.label).collect_vec();
        let is_labelled = labels.len() > 1 && labels.iter().tuple_windows().all(|(a, b)| a.abs_diff(*b) == 1);
        let is_likely = self.sides == Sides::Neither || is_labelled && has_width;
        (is_likely, has_width, self.rows.iter().filter(|row| self.fits(row)).count())
    }

    pub fn misfit(&self) -> Misfit {
        let (width, wanted) = match self.sought {
            Sought::Sized { files, .. } => (files, format!("the board has {}", counted(files, "file"))),
            _ => (self.width, format!("the rows have {}", self.width)),
        };
        let rows = self.meant_as_rows(width);
        let Some(last) = rows.last() else { return Misfit::no_cells() };
        let blame = |row: &Row, message: String| Misfit { place: row.line.place.clone(), message };
        if let Some((row, number)) = rows.iter().zip(1..).find(|(row, _)| row.cells.len() != width) {
            let cells = if row.cells.is_empty() { row.line.words.len() } else { row.cells.len() };
            let found = counted(cells, "cell");
            return blame(
                row,
                match self.sought {
                    _ if self.is_note(row) => {
                        "a note may stand above or below the grid, but not between its rows".into()
                    }
                    _ if cells == width => {
                        format!("row {number} of the diagram is not written as the others are")
                    }
                    Sought::Written | Sought::Given if number == 1 => {
                        format!(
                            "this is no row, since it has {found} and {wanted}; nor is it a note in words, or the grid's size"
                        )
                    }
                    _ => format!("row {number} of the diagram has {found}, but {wanted}"),
                },
            );
        }
        match self.sought {
            Sought::Sized { files, ranks, levels } if rows.len() != ranks * levels => {
                let (found, needed) = (counted(rows.len(), "row"), ranks * levels);
                let size = if levels > 1 {
                    format!("{files} by {ranks} by {levels}")
                } else {
                    format!("{files} by {ranks}")
                };
                blame(
                    rows.get(needed).unwrap_or(last),
                    format!("the diagram has {found}, but the {size} board needs {needed}"),
                )
            }
            _ => blame(&rows[0], "the labels or notes round this diagram do not fit it".into()),
        }
    }

    /// The lines from the first to the last that is no note and no line of labels.
    fn meant_as_rows(&self, width: usize) -> &[Row<'_>] {
        let size = [width, self.blocks().iter().map(|block| block.len()).sum()];
        let is_row = |row: &Row| {
            let is_size = !self.fits(row) && notes::is_size(&row.line.text, size);
            !self.is_note(row) && !is_size && labels::lettered(&row.line.words, width).is_none()
        };
        match (self.rows.iter().position(is_row), self.rows.iter().rposition(is_row)) {
            (Some(first), Some(last)) => &self.rows[first..=last],
            _ => &self.rows,
        }
    }
}
