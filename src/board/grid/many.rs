//! Recognises a file of many grids, which must never be read as one large board.

use itertools::Itertools;

use super::Misfit;
use super::body::Body;

/// A run of so many characters, or of any larger square number, is a square grid, as sudokus are kept.
pub const LEAST_FOLDED: usize = 16;

/// Lines of so many characters are whole grids unless they make a square.
const LEAST_SURELY_FOLDED: usize = 64;

/// The side of the square that so many cells fold into.
pub fn folded_side(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells && cells >= LEAST_FOLDED)
}

/// Whether so many runs of characters, each of this length, are grids and not the rows of one.
pub fn are_many_runs(runs: usize, length: usize) -> bool {
    let is_lopsided = 3 * runs <= length || runs >= 3 * length || length >= LEAST_SURELY_FOLDED;
    runs > 1 && runs != length && is_lopsided && folded_side(length).is_some()
}

/// Grids one under another. The bands of one grid's boxes are flatter.
pub fn refuse_blocks(body: &Body) -> Result<(), Misfit> {
    let blocks = body.blocks();
    let height: usize = blocks.iter().map(|block| block.len()).sum();
    let is_tall = |block: &&[_]| block.len() >= (body.width / 2).max(2);
    if height > body.width && blocks.len() > 1 && blocks.iter().all(is_tall) {
        let message = format!("this file holds {} grids, and a parameter takes one", blocks.len());
        return Err(Misfit { place: blocks[1][0].line.place.clone(), message });
    }
    Ok(())
}

/// Grids that are each one run of characters.
pub fn refuse_runs(body: &Body) -> Result<(), Misfit> {
    let refuse = |place, message| Err(Misfit { place, message });
    let words = body.rows.iter().flat_map(|row| row.line.words.iter().map(|word| (word, row.line)));
    let is_run = |word: &str| folded_side(word.chars().count()).is_some() && !word.contains(' ');
    let runs = words.filter(|(word, _)| is_run(word)).collect_vec();
    let Some(&(last, line)) = runs.last() else { return Ok(()) };
    let length = last.chars().count();
    if are_many_runs(runs.len(), length) && runs.iter().all(|run| run.0.chars().count() == length) {
        let advice = if line.words.len() == 1 {
            "; if it is one wide board, put spaces between its cells"
        } else {
            ""
        };
        let message = format!(
            "this file holds {} grids of {length} cells, and a parameter takes one{advice}",
            runs.len()
        );
        return refuse(line.place.clone(), message);
    }
    if runs.len() == 1
        && !super::is_prose(last)
        && body.blocks().iter().all(|block| block.len() == 1)
        && line.words.iter().filter(|word| !word.is_empty()).count() > 1
    {
        return refuse(
            line.place.clone(),
            format!("a grid of {length} cells on one line must be alone on it"),
        );
    }
    Ok(())
}
