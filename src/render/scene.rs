//! What a picture shows, whatever it is drawn on. No two kinds of a puzzle look alike.

use itertools::Itertools;

use super::chessmen::Chessman;
use crate::board::{Board, Square};
use crate::model::{KindInfo, Placement, Puzzle, Step};

pub struct Scene<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) placement: Placement,
    pub(super) marked: Vec<Square>,
    pub(super) caption: Option<String>,
}

/// How a kind is drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Figure {
    Chessman {
        man: Chessman,
        is_black: bool,
    },
    /// A counter with a few letters on it, for families, fairy pieces and pieces that do not move.
    Token(String),
}

/// Part of a route's line: from a square's centre, so many half squares right and up.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub from: Square,
    pub right: i64,
    pub up: i64,
}

impl<'a> Scene<'a> {
    pub fn new(puzzle: &'a Puzzle, placement: &Placement) -> Scene<'a> {
        Scene { puzzle, placement: placement.clone(), marked: Vec::new(), caption: None }
    }

    /// Draws attention to these squares.
    pub fn marking(self, squares: impl IntoIterator<Item = Square>) -> Scene<'a> {
        Scene { marked: squares.into_iter().sorted().dedup().collect(), ..self }
    }

    pub fn captioned(self, caption: String) -> Scene<'a> {
        Scene { caption: Some(caption), ..self }
    }

    pub(super) fn board(&self) -> Board {
        self.puzzle.layout.board
    }

    /// For each square, the numbers of the kinds on it, in the order of their layers.
    pub(super) fn occupants(&self) -> Vec<Vec<usize>> {
        let layout = &self.puzzle.layout;
        let mut occupants = vec![Vec::new(); layout.board.area()];
        for kind in layout.kinds().sorted_by_key(|kind| self.puzzle.kinds[kind.0].layer) {
            self.placement.squares(layout, kind).for_each(|square| occupants[square.index()].push(kind.0));
        }
        occupants
    }

    /// The figure of each kind.
    pub(super) fn figures(&self) -> Vec<Figure> {
        let kinds = &self.puzzle.kinds;
        kinds.iter().map(|kind| chessman(kind, kinds).unwrap_or_else(|| token(kind, kinds))).collect()
    }

    /// The two halves of a step. They meet, unless the step wraps round the board or changes level.
    pub(super) fn strokes(&self, Step { from, to }: Step) -> [Stroke; 2] {
        let board = self.board();
        let [right, up] = [0, 1].map(|axis| {
            let (direct, length) =
                (board.coordinates(to)[axis] - board.coordinates(from)[axis], board.extent()[axis]);
            let is_shorter_round = board.wraps()[axis] && 2 * direct.abs() > length;
            if is_shorter_round { direct - direct.signum() * length } else { direct }
        });
        [Stroke { from, right, up }, Stroke { from: to, right: -right, up: -up }]
    }
}

/// A chess set has two colours, so it serves for at most two kinds that move alike. The members of a
/// family are told apart by their marks.
fn chessman(kind: &KindInfo, kinds: &[KindInfo]) -> Option<Figure> {
    let man = Chessman::named(kind.chessman?).filter(|_| kind.name == kind.mark)?;
    let alike = kinds.iter().filter(|other| other.chessman == kind.chessman && other.name == other.mark);
    let is_black = match alike.collect::<Vec<_>>()[..] {
        // A solid shape reads best when it is small.
        [_] => true,
        [first, second] => (kind == first) == first.is_black_beside(second),
        _ => return None,
    };
    Some(Figure::Chessman { man, is_black })
}

/// A long name is cut to the shortest start that no other mark shares.
fn token(kind: &KindInfo, kinds: &[KindInfo]) -> Figure {
    let mark = &kind.mark;
    let is_unique = |start: &&str| kinds.iter().filter(|other| other.mark.starts_with(start)).count() == 1;
    let start = mark.char_indices().skip(1).map(|(end, _)| &mark[..end]).find(is_unique);
    Figure::Token(start.filter(|_| kind.name == *mark && mark.len() > 2).unwrap_or(mark).to_owned())
}
