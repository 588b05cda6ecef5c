//! Boards before and after a change, in pairs, with the squares on which each pair differs.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::format::Class;
use super::stored_board::StoredBoard;
use crate::board::{Board, Offset, Square};
use crate::position::read_position;
use crate::puzzle::{Placement, Puzzle};

/// The most squares that are named in a summary.
const MOST_NAMED: usize = 12;

/// A board that has moved, come or gone.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The heading of its entry.
    pub entry: String,
    pub before: Option<Side>,
    pub after: Option<Side>,
}

#[derive(Clone, Debug)]
pub struct Side {
    pub class_size: u64,
    pub stored: StoredBoard,
    /// The board as a placement of today's puzzle, if it is one.
    pub placed: Option<(Arc<Puzzle>, Placement)>,
    /// Where the other side differs.
    changed: Vec<Offset>,
}

impl Pair {
    /// The boards that only one of two lists has, each with the nearest that only the other has. `None` if one of them
    /// is no diagram.
    pub fn all(
        entry: &str,
        before: &[Class],
        after: &[Class],
        puzzle: Option<Arc<Puzzle>>,
    ) -> Option<Vec<Pair>> {
        let unshared = |own: &[Class], others: &[Class]| -> Option<Vec<Side>> {
            let own = own.iter().filter(|class| !others.contains(class));
            own.map(|class| Side::read(class, puzzle.as_ref())).collect()
        };
        let (mut gone, mut come) = (unshared(before, after)?, unshared(after, before)?);
        let mut pairs = Vec::new();
        let mut add = |before, after| pairs.push(Pair { entry: entry.into(), before, after });
        while let Some((old, new, changed)) = (0..gone.len())
            .cartesian_product(0..come.len())
            .map(|(old, new)| (old, new, gone[old].differences(&come[new])))
            .min_by_key(|(_, _, changed)| changed.len())
        {
            add(
                Some(Side { changed: changed.clone(), ..gone.remove(old) }),
                Some(Side { changed, ..come.remove(new) }),
            );
        }
        gone.into_iter().for_each(|side| add(Some(side), None));
        come.into_iter().for_each(|side| add(None, Some(side)));
        Some(pairs)
    }

    /// Each side, with its caption.
    pub fn sides(&self) -> [(String, Option<&Side>); 2] {
        [("before", &self.before), ("after", &self.after)].map(|(when, side)| match side {
            Some(side) => (format!("{when}: class of {}", side.class_size), Some(side)),
            None => (format!("{when}: not in the snapshot"), None),
        })
    }

    /// The two diagrams side by side, with their changed squares in brackets, and then the routes that differ.
    pub fn lines(&self) -> Vec<String> {
        let [left, right] = self.sides().map(|(caption, side)| {
            let diagram =
                side.into_iter().flat_map(|side| side.stored.bracketing(&side.changed_on(side.stored.board)));
            [caption].into_iter().chain(diagram).collect_vec()
        });
        let width = left.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        let rows = left.into_iter().zip_longest(right).map(|row| {
            let (left, right) = row.or_default();
            format!("{left:width$}     {right}").trim_end().to_owned()
        });
        let [old, new] =
            [&self.before, &self.after].map(|side| side.as_ref().map_or(&[][..], |side| &side.stored.routes));
        let gone = old.iter().filter(|route| !new.contains(route)).map(|route| format!("-{route}"));
        let come = new.iter().filter(|route| !old.contains(route)).map(|route| format!("+{route}"));
        rows.chain(gone).chain(come).collect()
    }
}

impl Side {
    fn read(class: &Class, puzzle: Option<&Arc<Puzzle>>) -> Option<Side> {
        // The reader is lenient, so only a board that is drawn again as it was stored has been understood.
        let placed = puzzle.and_then(|puzzle| {
            let placement = read_position(puzzle, "the snapshot", &class.diagram).ok()?;
            (puzzle.diagram(&placement).trim_end() == class.diagram).then(|| (puzzle.clone(), placement))
        });
        Some(Side {
            class_size: class.size,
            stored: StoredBoard::read(&class.diagram)?,
            placed,
            changed: Vec::new(),
        })
    }

    /// Placements tell more than cells do: one new step of a route, or one tile, renames many cells that stay as they were.
    fn differences(&self, other: &Side) -> Vec<Offset> {
        let (Some((puzzle, own)), Some((_, others))) = (&self.placed, &other.placed) else {
            return self.stored.differences(&other.stored);
        };
        let squares = own.differences(others, &puzzle.layout);
        squares.into_iter().map(|square| puzzle.layout.board.coordinates(square)).collect()
    }

    /// The changed squares of a board, sorted.
    pub fn changed_on(&self, board: Board) -> Vec<Square> {
        self.changed.iter().filter_map(|&place| board.square(place)).sorted().collect()
    }

    /// What stands on the changed squares, such as `Q on a2 b4, R on c1`; or else the size of the board and its class.
    pub fn summary(&self) -> String {
        let (stored, board) = (&self.stored, self.stored.board);
        let changed = self.changed_on(board).into_iter().sorted_by_key(|&square| board.coordinates(square));
        let (held, empty): (Vec<_>, Vec<_>) = changed.partition(|&square| stored.cell(square) != ".");
        let squares = if held.is_empty() { empty } else { held };
        if squares.is_empty() {
            return format!("{}, class of {}", board.size(), self.class_size);
        }
        let mut squares_of = IndexMap::<&str, Vec<String>>::new();
        for &square in squares.iter().take(MOST_NAMED) {
            let cell = Some(stored.cell(square)).filter(|&cell| cell != ".").unwrap_or("nothing");
            squares_of.entry(cell).or_default().push(board.name(square));
        }
        let named = squares_of.iter().map(|(cell, squares)| format!("{cell} on {}", squares.join(" ")));
        let more = (squares.len() > MOST_NAMED).then(|| format!("and {} more", squares.len() - MOST_NAMED));
        named.chain(more).join(", ")
    }
}
