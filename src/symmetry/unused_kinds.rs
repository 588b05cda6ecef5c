//! Value precedence under a bound, for a cost that charges for each of some like kinds in use, as in colouring.
//!
//! If at most k of some like kinds may be used, they may as well be the first k. Counting arguments can then see
//! that with 8 colours, each is in every row of 8 squares.

use itertools::Itertools;

use super::{Group, Task};
use crate::logic::{Gate, Inequality, Variable};
use crate::puzzle::Kind;

/// Constraints to take the place of `cost <= most`, and the group that is left. They keep an image of every
/// placement that costs so little, and no other. `None` unless the cost charges for like kinds.
pub fn leave_kinds_unused(Task { problem, group }: Task, most: i64) -> Option<(Vec<Inequality>, Group)> {
    let (layout, cost) = (&problem.layout, problem.cost.as_ref()?);
    let absent = |kind: Kind| layout.piece_range(kind).map(|index| Variable::new(index).is(false));
    let charge = |&kind: &Kind| {
        let is_used = problem.circuit.find(&Gate::And(absent(kind).collect()))?.is(false);
        cost.terms().iter().find(|term| term.literal == is_used).map(|term| term.weight)
    };
    let charged =
        |(list, kinds): (usize, &Vec<Kind>)| Some((list, kinds.iter().map(charge).all_equal_value().ok()??));
    let (list, weight) = group.alike.iter().enumerate().find_map(charged)?;
    let kinds = &group.alike[list];
    let affordable = usize::try_from((most - cost.least()).div_euclid(weight)).ok()?.min(kinds.len());

    let unused = kinds[affordable..].iter().flat_map(|&kind| absent(kind));
    let mut constraints = unused.map(|literal| Inequality::clause([literal])).collect_vec();
    if cost.terms().len() > kinds.len() {
        constraints.extend(problem.limit(cost, most));
    }
    let mut group = group.clone();
    group.alike[list].truncate(affordable);
    group.alike.retain(|kinds| kinds.len() > 1);
    Some((constraints, group))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::translate;
    use crate::ground::tests::puzzle;
    use crate::symmetry::detect;

    #[test]
    fn kinds_that_the_bound_cannot_afford_are_left_unused() {
        let left = |goal: &str| {
            let problem = &translate(&puzzle(&format!("board 3 by 1  piece C[1..4]  minimize {goal}")));
            let left = leave_kinds_unused(Task { problem, group: &detect(problem) }, 7);
            left.map(|(units, group)| (units.len(), group.alike))
        };
        assert_eq!(left("2 + 2 * sum(c != {} for c in C)"), Some((6, vec![vec![Kind(0), Kind(1)]])));
        assert_eq!(left("sum(c == {} for c in C)"), None);
        // With other terms, the bound itself stays too.
        let three = vec![vec![Kind(0), Kind(1), Kind(2)]];
        assert_eq!(left("2 * sum(c != {} for c in C) + 3 * (a1 in occupied)"), Some((3 + 1, three)));
    }
}
