//! Whether two models come to the same puzzle, whatever their comments, layout, claims and pictures.

use crate::compile::translate_watching;
use crate::logic::Literal;
use crate::puzzle::{Identity, Puzzle};

/// Whether they have the same pieces, plain translation and objective and, if `counted`, the same idea of a
/// solution and of a class. Then a claim about one reads the same, and holds, for the other.
pub fn is_same_puzzle(a: &Puzzle, b: &Puzzle, counted: bool) -> bool {
    let meaning = |puzzle: &Puzzle| {
        let identity = if counted { puzzle.identity.clone() } else { Identity::default() };
        let watched: Vec<Literal> = identity.sets.concat();
        let (problem, sets) = translate_watching(puzzle, &watched);
        let gates: Vec<_> = problem.circuit.gates().map(|(_, gate)| gate.clone()).collect();
        let rules: Vec<_> = problem.inequalities().cloned().collect();
        let objective = puzzle.objective.as_ref().map(|goal| (goal.sense, goal.origin.text.replace(' ', "")));
        let counting = (Identity { sets: vec![sets], ..identity }, counted.then_some(puzzle.symmetries));
        (gates, rules, problem.cost, objective, counting)
    };
    (&a.layout, &a.kinds, &a.tiles) == (&b.layout, &b.kinds, &b.tiles) && meaning(a) == meaning(b)
}
