//! Tiles in a diagram, in both directions. Each copy has a label of its own, which all its cells bear.
//!
//! The shape of the squares with one label says which tile it is. Where it could be several, the label must be the
//! tile's mark, or its name and a dot and anything, as in `P[2].a`. A cell joins its pieces and its labels by `&`.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::cells::{Misstep, Unplaceable};
use crate::board::{Board, Moves, Square};
use crate::logic::Variable;
use crate::puzzle::{Placement, Puzzle, Tile};

/// What joins the parts of a cell.
pub const AND: &str = "&";

/// Whether part of a cell that spells no piece is a copy's label. Others, such as `.` and `#`, are empty.
pub fn is_label(part: &str) -> bool {
    part.contains(char::is_alphanumeric)
}

/// The variable that lays a tile on these squares.
pub fn place_copy(puzzle: &Puzzle, tile: Tile, squares: &[Square]) -> Result<Variable, Misstep> {
    let squares = squares.iter().copied().sorted().collect_vec();
    puzzle.layout.copy(tile, &squares).ok_or_else(|| misfit(puzzle, &puzzle.tiles[tile.0].name, squares))
}

fn misfit(puzzle: &Puzzle, what: &str, squares: Vec<Square>) -> Misstep {
    let why =
        format!("{} is no copy of {what}", puzzle.layout.board.names(squares.iter().copied()).join(" "));
    Misstep { route: None, why, squares, so_far: Vec::new() }
}

/// The copies that labelled squares make. A label may serve again for copies that share no edge.
pub fn place_labels<'a>(
    puzzle: &Puzzle,
    labels: &[(&'a str, Square)],
) -> Result<Vec<Variable>, Unplaceable<'a>> {
    let layout = &puzzle.layout;
    let mut regions: IndexMap<&str, BTreeSet<Square>> = IndexMap::new();
    labels.iter().for_each(|&(label, square)| _ = regions.entry(label).or_default().insert(square));
    let mut so_far = Vec::new();
    for (label, region) in regions {
        let is_named =
            |tile: &Tile| label.rsplit_once('.').is_some_and(|(name, _)| name == puzzle.tiles[tile.0].name);
        let tiles = layout.tiles().find(is_named).map_or_else(|| layout.tiles().collect(), |tile| vec![tile]);
        let fits = |squares: &[Square]| {
            tiles
                .iter()
                .filter_map(|&tile| Some((&puzzle.tiles[tile.0], layout.copy(tile, squares)?)))
                .collect_vec()
        };
        let whole = region.iter().copied().collect_vec();
        for copy in if fits(&whole).is_empty() { components(layout.board, region) } else { vec![whole] } {
            let fits = fits(&copy);
            let marked = fits.iter().filter(|(info, _)| info.mark == label).exactly_one().ok();
            match (&fits[..], marked) {
                (&[(_, variable)], _) | (_, Some(&(_, variable))) => so_far.push(variable),
                ([], _) => {
                    let what = if let [only] = tiles[..] { &puzzle.tiles[only.0].name } else { "any tile" };
                    return Err(Unplaceable::Impossible(misfit(puzzle, what, copy).beside(&so_far)));
                }
                ([(first, _), (second, _), ..], _) => {
                    let (first, second) = (&first.name, &second.name);
                    let why = format!(
                        "`{label}` may be a copy of {first} or of {second}; write `{first}.{label}`, say"
                    );
                    return Err(Unplaceable::Unclear(label, why));
                }
            }
        }
    }
    Ok(so_far)
}

/// The parts of a region that hold together by edges, each sorted.
fn components(board: Board, mut region: BTreeSet<Square>) -> Vec<Vec<Square>> {
    let steps = Moves::leaper([1, 0, 0], board.geometry());
    let mut components = Vec::new();
    while let Some(first) = region.pop_first() {
        let (mut component, mut next) = (vec![first], 0);
        while let Some(&square) = component.get(next) {
            component.extend(steps.offsets().filter_map(|step| region.take(&board.leap(square, step)?)));
            next += 1;
        }
        components.push(component.into_iter().sorted().collect());
    }
    components
}

/// Each copy that is placed, in reading order, with a label that reads back: a tile's mark if it has one copy,
/// and otherwise letters. `is_taken` says whether a text spells a piece.
pub fn labels<'a>(
    puzzle: &'a Puzzle,
    placement: &Placement,
    is_taken: impl Fn(&str) -> bool,
) -> Vec<(String, &'a [Square])> {
    let (layout, board) = (&puzzle.layout, puzzle.layout.board);
    let copies =
        layout.tiles().flat_map(|tile| placement.copies(layout, tile).into_iter().map(move |c| (tile, c)));
    let first_read = |copy: &[Square]| {
        copy.iter()
            .map(|&square| board.coordinates(square))
            .map(|[file, rank, level]| [level, -rank, file])
            .min()
    };
    let copies = copies.sorted_by_key(|(_, copy)| first_read(copy)).collect_vec();
    let (counts, marks) =
        (copies.iter().map(|copy| copy.0).counts(), puzzle.tiles.iter().map(|t| &*t.mark).counts());
    let mut letters =
        (0..).map(Board::file_name).filter(|name| !is_taken(name) && !marks.contains_key(&**name));
    let label = |&(tile, copy): &(Tile, &'a [Square])| {
        let info = &puzzle.tiles[tile.0];
        if counts[&tile] == 1 && marks[&*info.mark] == 1 && is_label(&info.mark) && !is_taken(&info.mark) {
            return (info.mark.clone(), copy);
        }
        let letter = letters.next().expect("the letters never end");
        let is_plain = layout.tiles().filter(|&tile| layout.copy(tile, copy).is_some()).count() == 1;
        (if is_plain { letter } else { format!("{}.{letter}", info.name) }, copy)
    };
    copies.iter().map(label).collect()
}
