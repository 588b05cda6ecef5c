//! The plain translation of the rules: nothing is derived, so that a person can audit it.
//!
//! Conjunctions at the top of a rule become separate constraints, and nested conjunctions are merged, so
//! that the result does not depend on how a model brackets its `and`s and `or`s.

use rustc_hash::FxHashSet;

use crate::logic::{Circuit, Gate, Inequality, Literal, Sum, Variable};
use crate::problem::{Constraint, Problem, Source};
use crate::puzzle::{Layout, Objective, Puzzle};

/// A conjunction is merged into those that read it only up to this many literals, or chains would grow
/// quadratically.
const MOST_MERGED: usize = 512;

pub fn translate(puzzle: &Puzzle) -> Problem {
    translate_watching(puzzle, &[]).0
}

/// Also keeps the gates behind `watched`, and gives those literals as the problem numbers them.
pub fn translate_watching(puzzle: &Puzzle, watched: &[Literal]) -> (Problem, Vec<Literal>) {
    let rules: Vec<_> =
        (0..).map(Source::Rule).zip(&puzzle.rules).map(|(source, rule)| (rule.holds, source)).collect();
    normalise(
        &puzzle.layout,
        &puzzle.circuit,
        &rules,
        puzzle.objective.as_ref().map(Objective::cost),
        watched,
    )
}

/// The problem in which the literals of `rules` hold, with only the gates that it needs.
pub fn normalise(
    layout: &Layout,
    circuit: &Circuit,
    rules: &[(Literal, Source)],
    cost: Option<Sum>,
    watched: &[Literal],
) -> (Problem, Vec<Literal>) {
    let costly = cost.iter().flat_map(|cost| cost.terms()).map(|term| term.literal);
    let roots = rules.iter().map(|&(holds, _)| holds).chain(costly).chain(watched.iter().copied());
    let (merged, images) = copy_needed(circuit, roots, merge);

    let mut constraints = Vec::new();
    let mut seen = FxHashSet::default();
    for &(holds, source) in rules {
        let inequalities = split(&merged, holds.substitute(&images), &mut seen);
        constraints.extend(inequalities.into_iter().map(|inequality| Constraint { inequality, source }));
    }
    let cost = cost.map(|cost| cost.substitute(&images));
    let watched: Vec<Literal> = watched.iter().map(|literal| literal.substitute(&images)).collect();

    let constrained = constraints.iter().flat_map(|constraint| constraint.inequality.literals());
    let costly = cost.iter().flat_map(|cost| cost.terms()).map(|term| term.literal);
    let roots = constrained.chain(costly).chain(watched.iter().copied());
    let (circuit, images) = copy_needed(&merged, roots, Circuit::copy);
    let mut distinct = FxHashSet::default();
    constraints.retain_mut(|constraint| {
        constraint.inequality = constraint.inequality.substitute(&images);
        distinct.insert(constraint.inequality.clone())
    });
    let problem = Problem {
        layout: layout.clone(),
        circuit,
        constraints,
        connected: layout.routes().collect(),
        cost: cost.map(|cost| cost.substitute(&images)),
    };
    (problem, watched.iter().map(|literal| literal.substitute(&images)).collect())
}

/// Copies the gates that the roots depend on, and gives the new literal for each of them.
fn copy_needed(
    old: &Circuit,
    roots: impl Iterator<Item = Literal>,
    copy: fn(&mut Circuit, &Gate, &[Literal]) -> Literal,
) -> (Circuit, Vec<Literal>) {
    let mut new = Circuit::new(old.inputs());
    let inputs = (0..old.inputs()).map(|index| Variable::new(index).positive()).collect();
    let images = new.import_with(old, inputs, &old.cone(roots), copy);
    (new, images)
}

fn merge(circuit: &mut Circuit, gate: &Gate, images: &[Literal]) -> Literal {
    let Gate::And(inputs) = gate else { return circuit.copy(gate, images) };
    let mut literals = Vec::new();
    for input in inputs.iter().map(|input| input.substitute(images)) {
        match circuit.gate(input.variable()) {
            Some(Gate::And(inner)) if input.is_positive() && inner.len() <= MOST_MERGED => {
                literals.extend(inner);
            }
            _ => literals.push(input),
        }
    }
    circuit.and(literals)
}

/// The inequalities that say that a literal holds, less those of the literals already `seen`.
fn split(circuit: &Circuit, root: Literal, seen: &mut FxHashSet<Literal>) -> Vec<Inequality> {
    let mut inequalities = Vec::new();
    let mut pending = vec![root];
    while let Some(literal) = pending.pop() {
        if literal == Literal::TRUE || !seen.insert(literal) {
            continue;
        }
        match (circuit.gate(literal.variable()), literal.is_positive()) {
            (None | Some(Gate::Connected(_)), _) => inequalities.push(Inequality::clause([literal])),
            (Some(Gate::And(inputs)), true) => pending.extend(inputs.iter().rev()),
            (Some(Gate::And(inputs)), false) => {
                inequalities.push(Inequality::clause(inputs.iter().map(|&l| !l)))
            }
            (Some(Gate::AtLeast(inequality)), true) => inequalities.push(inequality.clone()),
            (Some(Gate::AtLeast(inequality)), false) => inequalities.push(inequality.negated()),
        }
    }
    inequalities
}
