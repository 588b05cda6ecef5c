//! An answer on one line, for the row of a batch.

use itertools::Itertools;

use crate::answer::{Answer, Facts, Status};
use crate::puzzle::{Placement, Puzzle};

/// What is known, each figure after its name, and then any board.
pub fn answer(puzzle: &Puzzle, answer: &Answer, is_unique: Option<bool>) -> String {
    let named = |name: &str, value: Option<String>| value.map(|value| format!("{name} {value}"));
    let words = [
        is_unique.map(|is_unique| if is_unique { "unique    " } else { "not unique" }.to_owned()),
        named("optimum", answer.optimum.map(|it| it.to_string())),
        named("best", answer.best.map(|it| it.to_string())),
        named("bound", answer.bound.map(|it| it.to_string())),
        named("total", answer.total.as_ref().map(|it| it.to_string())),
        named("at least", answer.at_least.as_ref().map(|it| it.to_string())),
        named("fundamental", answer.fundamental().map(|it| it.to_string())),
        named(
            "by value",
            answer.totals_by.as_ref().map(|all| all.iter().map(|(by, n)| format!("{by}:{n}")).join(" ")),
        ),
        answer.solution.as_ref().map(|placement| solution(puzzle, placement)),
    ];
    words.into_iter().flatten().join("  ")
}

pub fn facts(puzzle: &Puzzle, facts: &Facts) -> String {
    let optimum = facts.optimum.map(|optimum| format!("optimum {optimum}"));
    let known = (facts.status == Status::Proved)
        .then(|| format!("open {}  {}", facts.open.len(), cells(puzzle, &facts.cells(puzzle))));
    optimum.into_iter().chain(known).join("  ")
}

fn solution(puzzle: &Puzzle, placement: &Placement) -> String {
    let (layout, board) = (&puzzle.layout, puzzle.layout.board);
    let pieces = (layout.pieces_and_copies() > 0).then(|| cells(puzzle, &puzzle.cells(placement)));
    let routes = layout.routes().map(|route| {
        let squares = placement.walks(layout, route).concat().into_iter().map(|square| board.name(square));
        format!("{}: {}", layout.routes[route.0].name, { squares }.join(" "))
    });
    pieces.into_iter().chain(routes).join("  ")
}

/// The rows from the top. Those of a square board run together if each cell is one character, as sudokus are kept.
fn cells(puzzle: &Puzzle, cells: &[String]) -> String {
    let board = puzzle.layout.board;
    let rows = board.without_holes().rows_of_points();
    let is_square = rows.iter().all(|row| row.len() == rows.len());
    let (across, down) = match cells.iter().all(|cell| cell.chars().count() == 1) {
        true => ("", if is_square { "" } else { "/" }),
        false => (" ", " / "),
    };
    let cell = |point| board.locate(point).map_or(crate::board::HOLE, |square| &cells[square.index()]);
    rows.into_iter().map(|row| row.into_iter().map(cell).join(across)).join(down)
}
