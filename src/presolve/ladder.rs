//! Limits on a number in unary, as `min` and `max` make them.
//!
//! Its terms are the rungs of a *ladder*: each implies the next. So a limit on their sum only says that one rung
//! fails. `min(count(A), count(B)) >= 5` becomes `count(A) >= 5` and `count(B) >= 5`, which counting arguments read.

use itertools::Itertools;

use crate::logic::{Circuit, Gate, Inequality, Literal, Sum};
use crate::problem::Problem;

/// How many gates deep an implication is looked for.
const DEPTH: usize = 3;

impl Problem {
    /// The placements that cost at most `most`, which are all of them if there is no cost. The cost stays.
    pub fn costing_at_most(self, most: i64) -> Problem {
        let limit = self.cost.as_ref().map(|cost| self.limit(cost, most));
        self.restricted(limit.unwrap_or_default())
    }

    /// Inequalities that all hold exactly when the sum is at most `most`.
    pub fn limit(&self, sum: &Sum, most: i64) -> Vec<Inequality> {
        let (whole, circuit) = (sum.at_most(most), &self.circuit);
        let is_ladder = |rungs: &Vec<_>| {
            rungs.iter().tuple_windows().all(|(&(_, a), &(_, b))| implies(circuit, a, b, DEPTH))
        };
        let orders = [sum.weighted().collect_vec(), sum.weighted().collect_vec().into_iter().rev().collect()];
        let Some(rungs) = orders.into_iter().find(is_ladder).filter(|_| whole.as_constant().is_none()) else {
            return vec![whole];
        };
        // From the end that holds first, the rung that would take the sum past the limit must fail.
        let mut total = sum.least();
        let excess = rungs.into_iter().rev().find(|(weight, _)| {
            total += weight;
            total > most
        });
        let required = !excess.expect("the limit can be passed").1;
        match circuit.gate(required.variable()) {
            Some(Gate::And(inputs)) if required.is_positive() => {
                inputs.iter().map(|&input| meaning(circuit, input)).collect()
            }
            _ => vec![meaning(circuit, required)],
        }
    }
}

/// The inequality that holds exactly when a literal does, on its gate's inputs if it has any.
fn meaning(circuit: &Circuit, literal: Literal) -> Inequality {
    let Some(of_variable) = circuit.gate(literal.variable()).and_then(Gate::condition) else {
        return Inequality::clause([literal]);
    };
    if literal.is_positive() { of_variable } else { of_variable.negated() }
}

/// Whether the form of the gates shows that `a` implies `b`.
fn implies(circuit: &Circuit, a: Literal, b: Literal, depth: usize) -> bool {
    if a == b || depth == 0 {
        return a == b;
    }
    // Even if all that `a` can spare is taken from the terms that they share, enough of `b` holds.
    let (known, wanted) = (meaning(circuit, a), meaning(circuit, b));
    let shared = wanted.terms().iter().filter(|term| known.terms().binary_search(term).is_ok());
    if shared.map(|term| term.weight).sum::<i64>() - known.slack() >= wanted.degree() {
        return true;
    }
    let is_on_gates =
        |row: &Inequality| row.literals().all(|literal| circuit.gate(literal.variable()).is_some());
    let from = |literal| implies(circuit, literal, b, depth - 1);
    let to = |literal| implies(circuit, a, literal, depth - 1);
    match (is_on_gates(&known), is_on_gates(&wanted)) {
        (_, true) if wanted.slack() == 0 => wanted.literals().all(to),
        (true, _) if known.is_clause() => known.literals().all(from),
        (true, _) if known.slack() == 0 => known.literals().any(from),
        (_, true) if wanted.is_clause() => wanted.literals().any(to),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::compile::translate;
    use crate::ground::tests::puzzle;

    #[test]
    fn a_limit_means_the_same_and_a_ladder_comes_apart() {
        for (goal, parts) in [
            ("maximize min(count(A), count(B))", 2),
            ("minimize max(count(A), count(B))", 2),
            ("minimize min(count(A), count(B))", 1),
            ("maximize count(reach(A) | B)", 1),
        ] {
            let problem = translate(&puzzle(&format!("board 5 by 1  piece A = king  piece B  {goal}")));
            let cost = problem.cost.as_ref().unwrap();
            assert_eq!(problem.limit(cost, cost.least() + 2).len(), parts, "{goal}");
            for most in cost.least() - 1..=cost.greatest() {
                let limit = problem.limit(cost, most);
                for bits in 0..1 << 10 {
                    let values = problem.circuit.evaluate(|variable| bits >> variable.index() & 1 == 1);
                    assert_eq!(
                        limit.iter().all(|row| row.holds(&values)),
                        cost.value(&values) <= most,
                        "{goal}"
                    );
                }
            }
        }
    }

    #[test]
    fn every_implication_that_is_found_holds() {
        let text = "board 4 by 1  piece A = king  piece B
            require min(count(A), count(B)) >= 2 or max(count(A), count(B)) + count(reach(A) - B) >= 5
            minimize min(count(A), count(B)) + max(count(A), count(B))";
        let circuit = &translate(&puzzle(text)).circuit;
        let literals = circuit.gates().flat_map(|(gate, _)| [gate.is(true), gate.is(false)]).collect_vec();
        let pairs = iproduct!(literals.iter().copied(), literals.iter().copied());
        let found = pairs.filter(|&(a, b)| a != b && implies(circuit, a, b, DEPTH)).collect_vec();
        assert!(found.len() > literals.len());
        for bits in 0..1 << 8 {
            let values = circuit.evaluate(|variable| bits >> variable.index() & 1 == 1);
            assert!(found.iter().all(|&(a, b)| Inequality::clause([!a, b]).holds(&values)));
        }
    }
}
