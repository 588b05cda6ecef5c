//! What a half-filled board settles without any search.

use rustc_hash::FxHashSet;

use crate::logic::{Gate, Literal};
use crate::puzzle::{Placement, Puzzle};

/// The circuit in three values: what is drawn holds, and every other decision is open. So a value that it gives
/// is that of every board that keeps what is drawn.
pub struct Settled(Vec<Option<bool>>);

impl Settled {
    pub fn by(puzzle: &Puzzle, drawn: &Placement) -> Settled {
        let decisions = puzzle.layout.variables().map(|variable| drawn.holds(variable).then_some(true));
        let mut settled = Settled(decisions.collect());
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

/// The decisions that a rule simply demands, such as the digits of a Sudoku's clues.
pub fn givens(puzzle: &Puzzle) -> Placement {
    let mut demands: Vec<Literal> = puzzle.rules.iter().map(|rule| rule.holds).collect();
    let (mut seen, mut givens) = (FxHashSet::default(), Vec::new());
    while let Some(demand) = demands.pop() {
        if demand.as_constant().is_some() || !demand.is_positive() || !seen.insert(demand) {
            continue;
        }
        match puzzle.circuit.gate(demand.variable()) {
            None => givens.push(demand.variable()),
            Some(Gate::And(inputs)) => demands.extend(inputs),
            Some(_) => {}
        }
    }
    givens.into_iter().collect()
}
