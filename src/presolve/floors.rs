//! Sums of gates that can never exceed a given sum, so that a limit on it limits them too.
//!
//! If gates say "this row has two queens", and the rows do not meet, then twice the number of such rows is at most
//! the number of queens. A solver that knows this can reason about rows before it has placed a queen.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compile::Problem;
use crate::logic::{Gate, Inequality, Literal, Sum, Term};

/// Each family costs a counter. The lines of a flat board run in four directions.
const MOST_FAMILIES: usize = 4;
const SMALLEST_FAMILY: usize = 4;

/// For each family of gates that count disjoint parts of the sum, terms that add up to no more than its terms do.
pub fn floors(problem: &Problem, sum: &Sum) -> Vec<Vec<Term>> {
    let weights: FxHashMap<Literal, i64> =
        sum.weighted().map(|(weight, literal)| (literal, weight)).collect();
    let count = |literal: Literal, meaning: Inequality| {
        let parts: Vec<i64> =
            meaning.literals().map(|part| weights.get(&part).copied()).collect::<Option<_>>()?;
        let weight = meaning.degree() * parts.into_iter().min().filter(|_| meaning.is_cardinality())?;
        Some((Term { literal, weight }, meaning))
    };
    let counts = problem.circuit.gates().filter_map(|(output, gate)| {
        let Gate::AtLeast(meaning) = gate else { return None };
        count(output.is(true), meaning.clone()).or_else(|| count(output.is(false), meaning.negated()))
    });
    // Of several thresholds on one part, the lowest is the one that is most often reached.
    let counts = counts.sorted_by_key(|(term, meaning)| (Reverse(meaning.terms().len()), term.weight));
    let mut families: Vec<(Vec<Term>, FxHashSet<Literal>)> = vec![Default::default(); MOST_FAMILIES];
    for (term, meaning) in counts.unique_by(|(_, meaning)| meaning.left_side()) {
        let is_apart =
            |family: &&mut (_, FxHashSet<_>)| meaning.literals().all(|part| !family.1.contains(&part));
        if let Some((terms, parts)) = families.iter_mut().find(is_apart) {
            terms.push(term);
            parts.extend(meaning.literals());
        }
    }
    let families = families.into_iter().map(|(terms, _)| terms.into_iter().sorted().collect_vec());
    families.filter(|terms| terms.len() >= SMALLEST_FAMILY).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::translate;
    use crate::model::tests::puzzle;

    #[test]
    fn full_rows_and_full_columns_each_need_their_pieces() {
        let text = "board 4 by 4  piece X  minimize count(X)
            require s in X or any(count(X & l) == 2 for l in rows + columns if s in l) for s in squares";
        let problem = translate(&puzzle(text));
        let cost = problem.cost.as_ref().unwrap();
        let floors =
            floors(&problem, cost).into_iter().map(|terms| terms.into_iter().map(|t| (t.weight, t.literal)));
        let floors = floors.map(|terms| Sum::new(terms, 0).unwrap()).collect_vec();
        assert_eq!(floors.iter().map(Sum::greatest).collect_vec(), [8, 8]);
        for bits in 0..1 << 16 {
            let values = problem.circuit.evaluate(|variable| bits >> variable.index() & 1 == 1);
            assert!(floors.iter().all(|floor| floor.value(&values) <= cost.value(&values)));
        }
    }

    #[test]
    fn no_floor_is_above_the_sum_when_terms_have_weights() {
        let mut found = 0;
        for (cost, row) in [
            ("count(X) + count(X & columns[1])", "count(X & l) >= 2"),
            ("count(X)", "count(X & l) + count(X & l & columns[1]) >= 3"),
        ] {
            let text = format!("board 4 by 4  piece X  require any({row} for l in rows)  minimize {cost}");
            let problem = translate(&puzzle(&text));
            let cost = problem.cost.as_ref().unwrap();
            for terms in floors(&problem, cost) {
                let floor = Sum::new(terms.iter().map(|term| (term.weight, term.literal)), 0).unwrap();
                for bits in 0..1 << 16 {
                    let values = problem.circuit.evaluate(|variable| bits >> variable.index() & 1 == 1);
                    assert!(floor.value(&values) <= cost.value(&values), "{text}");
                }
                found += 1;
            }
        }
        assert!(found > 0);
    }
}
