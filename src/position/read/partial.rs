//! Half-filled boards. What is drawn is kept, and more may be added, unless a diagram marks its open squares.

use std::cell::RefCell;

use itertools::Itertools;

use super::{Attempt, Reader, read_all};
use crate::board::{Diagram, EMPTY, Square};
use crate::error::{Error, Result};
use crate::position::Misstep;
use crate::puzzle::{Placement, Puzzle};

/// Ends the cell of a square that is not finished.
pub const OPEN: char = '?';

pub struct Partial {
    /// What is drawn, or where a route or a tile goes wrong. A route is any number of stretches.
    pub drawn: Result<Placement, Misstep>,
    /// The squares that get no other piece or tile, sorted.
    pub finished: Vec<Square>,
    pub notes: Vec<String>,
}

pub fn read_partial(puzzle: &Puzzle, file: &str, text: &str) -> Result<Partial> {
    let finished = RefCell::default();
    let all = read_all(puzzle, file, text, Some(&finished))?.into_iter().exactly_one();
    let Attempt { outcome, notes, .. } =
        all.map_err(|all| Error::Input(format!("{file} holds {} positions, not one", all.count())))?;
    Ok(Partial { drawn: outcome, finished: finished.into_inner(), notes })
}

impl Reader<'_> {
    /// Takes each `?` out of a half-filled diagram. If it has any, its other squares are finished.
    pub(super) fn take_open_marks(&self, diagram: &mut Diagram) {
        let Some(finished) = self.finished else { return };
        let (mut others, mut has_marks) = (Vec::new(), false);
        for square in self.board.squares() {
            let cell = diagram.cell(square);
            let Some(rest) = cell.strip_suffix(OPEN).filter(|_| !self.speller.is_mark(cell)) else {
                others.push(square);
                continue;
            };
            has_marks |= self.puzzle.clues.iter().all(|clues| clues[square.index()] != cell);
            diagram.set(square, if rest.is_empty() { EMPTY } else { rest }.to_owned());
        }
        if has_marks {
            self.note(format!("only the squares with `{OPEN}` are open"));
            finished.replace(others);
        }
    }
}
