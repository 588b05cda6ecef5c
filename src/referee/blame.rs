//! Which squares to mark when a rule is broken.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::board::Square;
use crate::logic::{Assignment, Gate, Literal};
use crate::puzzle::Puzzle;

/// The squares on which a rule fails, sorted; none if it holds.
///
/// Follows the failure down the circuit. Where the rule speaks of squares one by one, those at fault are
/// marked. Elsewhere it marks the pieces and steps that cause the failure or, if it is for want of any,
/// the squares where one would help, unless that is most of the board.
pub fn offending_squares(puzzle: &Puzzle, rule: usize, assignment: &Assignment) -> Vec<Square> {
    let rule = &puzzle.rules[rule];
    if assignment.holds(rule.holds) {
        return Vec::new();
    }
    let mut faults: FxHashMap<Literal, Vec<Square>> = FxHashMap::default();
    rule.origin.faults.iter().for_each(|&(square, fails)| faults.entry(fails).or_default().push(square));
    let (mut marked, mut wanting) = (Vec::new(), Vec::new());
    let mut seen = FxHashSet::default();
    let mut causes = vec![!rule.holds];
    while let Some(cause) = causes.pop() {
        if !seen.insert(cause) {
            continue;
        }
        if let Some(squares) = faults.get(&cause) {
            marked.extend(squares);
        } else if let Some(gate) = puzzle.circuit.gate(cause.variable()) {
            causes.extend(reasons(gate, cause, assignment));
        } else if cause != Literal::TRUE {
            let squares = puzzle.layout.squares(cause.variable());
            if cause.is_positive() { &mut marked } else { &mut wanting }.extend(squares);
        }
    }
    let is_for_want = marked.is_empty();
    let mut squares = if is_for_want { wanting } else { marked };
    squares.sort_unstable();
    squares.dedup();
    if is_for_want && 2 * squares.len() > puzzle.layout.board.area() { Vec::new() } else { squares }
}

/// Why a gate has the value that `cause` gives it: its inputs that lean that way, as literals that hold.
fn reasons(gate: &Gate, cause: Literal, assignment: &Assignment) -> impl Iterator<Item = Literal> {
    let leaning = gate.inputs().map(move |input| if cause.is_positive() { input } else { !input });
    leaning.filter(|&input| assignment.holds(input))
}
