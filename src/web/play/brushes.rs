//! What a click can put down.

use serde::Serialize;

use crate::puzzle::{Puzzle, Tile};

#[derive(Serialize)]
pub struct Brush {
    name: String,
    mark: String,
    sort: &'static str,
    /// The file and rank of each square of a tile, in one of the places where it can lie.
    shape: Vec<[i64; 2]>,
}

impl Brush {
    fn new(name: &str, mark: &str, sort: &'static str) -> Brush {
        Brush { name: name.into(), mark: mark.into(), sort, shape: Vec::new() }
    }
}

pub fn brushes(puzzle: &Puzzle) -> Vec<Brush> {
    let auxiliary = puzzle.auxiliary_kinds();
    let kinds = puzzle.layout.kinds().filter(|kind| !auxiliary.contains(kind));
    let kinds = kinds.map(|kind| &puzzle.kinds[kind.0]).map(|it| Brush::new(&it.name, &it.mark, "piece"));
    let tiles = puzzle.tiles.iter().enumerate().map(|(tile, it)| Brush {
        shape: shape(puzzle, Tile(tile)),
        ..Brush::new(&it.name, &it.mark, "tile")
    });
    let routes = puzzle.layout.routes.iter().map(|it| Brush::new(&it.name, &it.name, "route"));
    kinds.chain(tiles).chain(routes).collect()
}

fn shape(Puzzle { layout, .. }: &Puzzle, tile: Tile) -> Vec<[i64; 2]> {
    let squares = layout.copies(tile).next().map_or(&[][..], |(_, squares)| squares);
    squares
        .iter()
        .map(|&square| layout.board.coordinates(square))
        .map(|[file, rank, _]| [file, rank])
        .collect()
}
