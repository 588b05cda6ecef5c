//! Judges one placement, in exact integers. Imports no encoder and no engine.
//!
//! [`judge`] evaluates the ground circuit, which says which instance of which rule fails. [`confirmed`] also reads
//! the model's own text, by [`direct`], and every board that is shown or certified goes through it.

mod blame;
mod direct;
mod ruling;
#[cfg(test)]
mod tests;

pub use blame::offending_squares;
pub use ruling::Ruling;

use self::direct::Finding;
use crate::error::{Error, Result};
use crate::puzzle::{Placement, Puzzle, Route};

/// What the referee finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Indices into the puzzle's rules.
    pub broken: Vec<usize>,
    /// The routes whose steps fall into more than one walk.
    pub disconnected: Vec<Route>,
    /// The objective's value.
    pub score: Option<i64>,
}

impl Verdict {
    pub fn is_valid(&self) -> bool {
        self.broken.is_empty() && self.disconnected.is_empty()
    }
}

/// The circuit's verdict, if the model's text gives the same. Otherwise grounding is at fault, or the referee is.
pub fn confirmed(puzzle: &Puzzle, placement: &Placement) -> Result<Verdict> {
    let verdict = judge(puzzle, placement);
    let Some(model) = &puzzle.model else { return Ok(verdict) };
    let dissent = match direct::judge(model, puzzle, placement) {
        Ok(Finding::Breaks(_)) if !verdict.is_valid() => return Ok(verdict),
        Ok(Finding::Valid(score)) if verdict.is_valid() && score == verdict.score => return Ok(verdict),
        Ok(Finding::Breaks(line)) => format!("it breaks the statement on line {line}"),
        Ok(Finding::Valid(None)) => "it is valid".to_owned(),
        Ok(Finding::Valid(Some(score))) => format!("it is valid, and scores {score}"),
        Err(wanted) => format!("the referee does not find {wanted} where it expects"),
    };
    let board = puzzle.diagram(placement);
    Err(Error::Fault(format!(
        "the ground rules and the model's text disagree on this board; by the text, {dissent}:\n{board}"
    )))
}

/// By the circuit alone.
pub fn judge(puzzle: &Puzzle, placement: &Placement) -> Verdict {
    let assignment = puzzle.circuit.evaluate(|variable| placement.holds(variable));
    let layout = &puzzle.layout;
    Verdict {
        broken: (0..puzzle.rules.len()).filter(|&rule| !assignment.holds(puzzle.rules[rule].holds)).collect(),
        disconnected: layout.routes().filter(|&route| placement.walks(layout, route).len() > 1).collect(),
        score: puzzle.objective.as_ref().map(|objective| objective.value.value(&assignment)),
    }
}
