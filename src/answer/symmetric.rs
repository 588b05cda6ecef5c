//! The symmetries that `--symmetric` names, such as `quarter-turn`, or `left-right:W,B` to exchange two kinds too.

use itertools::Itertools;

use crate::board::{Board, Offset, Symmetries, Symmetry};
use crate::error::{Error, Result};
use crate::puzzle::{Kind, Puzzle};
use crate::symmetry::Permutation;

/// What a symmetry does to a square's coordinates, up to a shift.
type Motion = fn(Offset) -> Offset;

const MOTIONS: [(&str, Motion); 6] = [
    ("half-turn", |[file, rank, level]| [-file, -rank, level]),
    ("quarter-turn", |[file, rank, level]| [-rank, file, level]),
    ("left-right", |[file, rank, level]| [-file, rank, level]),
    ("top-bottom", |[file, rank, level]| [file, -rank, level]),
    ("diagonal", |[file, rank, level]| [rank, file, level]),
    ("antidiagonal", |[file, rank, level]| [-rank, -file, level]),
];

/// The symmetry of a board that one of the names stands for.
pub fn named_motion(board: Board, name: &str) -> Result<Symmetry, String> {
    let Some((_, motion)) = MOTIONS.iter().find(|(known, _)| *known == name) else {
        return Err(format!("expected one of {}", MOTIONS.iter().map(|(name, _)| name).join(", ")));
    };
    let is_motion = |symmetry: &Symmetry| {
        let shift = |square| {
            let (moved, image) =
                (motion(board.coordinates(square)), board.coordinates(symmetry.image(square)));
            [0, 1, 2].map(|axis| image[axis] - moved[axis])
        };
        board.squares().map(shift).all_equal()
    };
    let found = board.symmetries(Symmetries::default()).into_iter().find(is_motion);
    found.ok_or_else(|| "the board has no such symmetry".into())
}

/// It need not keep the rules.
pub fn named_symmetry(puzzle: &Puzzle, text: &str) -> Result<Permutation> {
    let refuse = |why: String| Error::Input(format!("--symmetric {text}: {why}"));
    let (layout, (name, kinds)) = (&puzzle.layout, text.split_once(':').unwrap_or((text, "")));
    let symmetry = &named_motion(layout.board, name).map_err(refuse)?;
    // The quotient equates each step and each tile with its own image, which would lose these boards.
    if layout.routes.iter().any(|route| route.undirected) {
        return Err(refuse("it cannot be asked of an undirected route, which it may reverse".into()));
    }
    if !puzzle.identity.interchangeable_tiles.is_empty() {
        return Err(refuse("it cannot be asked of interchangeable tiles, which it may exchange".into()));
    }
    let permutation = Permutation::of_board(layout, symmetry)
        .ok_or_else(|| refuse("it turns a step of a route into one that the route cannot take".into()))?;

    let kind = |name: &str| {
        let names = || puzzle.kinds.iter().map(|kind| &kind.name);
        let found = names().position(|known| known == name.trim()).map(Kind);
        found
            .ok_or_else(|| refuse(format!("there is no kind `{name}`; the kinds are {}", names().join(", "))))
    };
    let kinds: Vec<Kind> = kinds.split_terminator(',').map(kind).try_collect()?;
    if !kinds.iter().all_unique() {
        return Err(refuse("a kind is named twice".into()));
    }
    // Exchanging the first with each of the others in turn takes every kind to the next.
    let exchanges = kinds.iter().skip(1).map(|&other| Permutation::exchange(layout, kinds[0], other));
    Ok(exchanges.fold(permutation, |so_far, exchange| so_far.then(&exchange)))
}
