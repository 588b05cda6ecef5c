//! What the symbols of a file mean where they are no kind's mark: a piece, or an empty square.

use itertools::Itertools;

use crate::board::{Board, Diagram, canonical_cell};

/// Symbols that programs print for an empty square, the surest first.
const EMPTY: [&str; 24] = [
    ".", "·", "⋅", "∙", "・", "⭘", "□", "◻", "▫", "☐", "⬜", "░", "_", "-", "–", "—", "..", "--", "0",
    "false", "none", "null", "nil", "nan",
];

/// Symbols for a dark square. Where nothing else stands out, they are pieces.
const DARK: [&str; 7] = ["■", "◼", "▪", "⬛", "▒", "▓", "█"];

fn emptiness(symbol: &str) -> Option<usize> {
    let is_underlined = symbol.len() > 1 && symbol.bytes().all(|byte| byte == b'_');
    EMPTY
        .iter()
        .position(|empty| empty.eq_ignore_ascii_case(&canonical_cell(symbol)))
        .or(is_underlined.then_some(EMPTY.len()))
}

pub fn is_empty(symbol: &str) -> bool {
    emptiness(symbol).is_some()
}

/// The different cells of a diagram, in reading order.
pub fn of(board: Board, diagram: &Diagram) -> Vec<&str> {
    board.reading_order().map(|square| diagram.cell(square)).unique().collect()
}

/// The one of these symbols that stands out from the empty cells, if any does. An error gives a symbol, and the two readings.
pub fn standing_out<'a>(
    board: Board,
    diagram: &Diagram,
    symbols: &[&'a str],
) -> Result<Option<&'a str>, (&'a str, String)> {
    let (empty, mut others): (Vec<&str>, Vec<&str>) = symbols.iter().partition(|symbol| is_empty(symbol));
    if others.iter().any(|symbol| !DARK.contains(symbol)) {
        others.retain(|symbol| !DARK.contains(symbol));
    }
    let is_chequered = symbols.len() == 2
        && board
            .squares()
            .map(|square| (diagram.cell(square) == symbols[0]) == board.is_dark(square))
            .all_equal();
    let either = |symbol: &'a str| Err((symbol, format!("`{symbol}` may be a piece or an empty square")));
    match (&others[..], &empty[..]) {
        ([], &[one, other]) if !is_chequered => Ok([one, other].into_iter().max_by_key(|it| emptiness(it))),
        ([], _) => Ok(None),
        (&[only], _) if symbols.len() == 1 || is_chequered && DARK.contains(&only) => either(only),
        (&[only], _) => Ok(Some(only)),
        (&[one, other, ..], _) => Err((one, format!("the piece may be `{one}` or `{other}`"))),
    }
}
