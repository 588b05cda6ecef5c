//! What a half-filled board settles without any search.

use rustc_hash::FxHashSet;

use crate::logic::{Gate, Literal, Variable};
use crate::puzzle::{Decision, Placement, Puzzle, Rule};

/// The circuit in three values: what is drawn holds, no other piece of its layer stands on a piece's square, and
/// every other decision is open. So a value that it gives is that of every solution that keeps what is drawn.
pub struct Settled(Vec<Option<bool>>);

impl Settled {
    pub fn by(puzzle: &Puzzle, drawn: &Placement) -> Settled {
        let place = |variable| match puzzle.layout.decision(variable) {
            Decision::Piece(kind, square) => Some((puzzle.kinds[kind.0].layer, square)),
            _ => None,
        };
        let taken: FxHashSet<_> = drawn.variables().iter().filter_map(|&variable| place(variable)).collect();
        let value = |variable| match drawn.holds(variable) {
            true => Some(true),
            false => place(variable).is_some_and(|place| taken.contains(&place)).then_some(false),
        };
        let mut settled = Settled(puzzle.layout.variables().map(value).collect());
        for (_, gate) in puzzle.circuit.gates() {
            let value = settled.of_gate(gate);
            settled.0.push(value);
        }
        settled
    }

    pub fn value(&self, literal: Literal) -> Option<bool> {
        let of_variable = || self.0[literal.variable().index()].map(|value| value == literal.is_positive());
        literal.as_constant().or_else(of_variable)
    }

    fn of_gate(&self, gate: &Gate) -> Option<bool> {
        let condition = gate.condition()?;
        let weight = |value| -> i64 {
            let terms = condition.terms().iter().filter(|term| self.value(term.literal) == Some(value));
            terms.map(|term| term.weight).sum()
        };
        if weight(true) >= condition.degree() {
            Some(true)
        } else {
            (weight(false) > condition.slack()).then_some(false)
        }
    }
}

/// What a player starts with: the clues that are pieces, such as a Sudoku's digits, and what a single rule names.
/// A rule for each row or clue may demand more, but that is a deduction, and is left to the player.
pub fn givens(puzzle: &Puzzle) -> Placement {
    let is_a_clue = |&variable: &Variable| match puzzle.layout.decision(variable) {
        Decision::Piece(kind, square) => {
            puzzle.clues.iter().any(|clues| clues[square.index()] == puzzle.kinds[kind.0].mark)
        }
        _ => false,
    };
    let clues = demanded(puzzle, puzzle.rules.iter()).into_iter().filter(is_a_clue);
    let single_rules = puzzle.rules.iter().filter(|rule| rule.origin.instance.is_none());
    clues.chain(demanded(puzzle, single_rules)).collect()
}

/// The decisions that some rules simply demand.
fn demanded<'a>(puzzle: &Puzzle, rules: impl Iterator<Item = &'a Rule>) -> Vec<Variable> {
    let mut demands: Vec<Literal> = rules.map(|rule| rule.holds).collect();
    let (mut seen, mut decisions) = (FxHashSet::default(), Vec::new());
    while let Some(demand) = demands.pop() {
        if demand.as_constant().is_some() || !demand.is_positive() || !seen.insert(demand) {
            continue;
        }
        match puzzle.circuit.gate(demand.variable()) {
            None => decisions.push(demand.variable()),
            Some(Gate::And(inputs)) => demands.extend(inputs),
            Some(_) => {}
        }
    }
    decisions
}
