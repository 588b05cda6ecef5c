//! The rows that presolve finds by counting two ways, each as one `pol` step.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::goal::Goal;
use super::row::{Linear, Row};
use crate::encode::proof::Proof;
use crate::error::Result;
use crate::logic::{Inequality, Sum};
use crate::presolve::{Comparison, comparisons};
use crate::runtime::{Context, Ticks};

/// For each limit that must be met exactly, its opposite.
pub fn exact_limits(goal: Goal, proof: Proof, context: Context) -> Result<Vec<Linear>> {
    let rows = Row::constraints(goal);
    let stated: FxHashMap<&Inequality, &Row> = rows.iter().map(|row| (&row.inequality, row)).collect();
    let (mut derived, mut known) = (Vec::new(), FxHashSet::default());
    for Comparison { premises, implied } in comparisons(goal.problem) {
        let linear = |(times, row, cluster): (i64, &Inequality, usize)| {
            Some((cluster, (times, stated[row].linear()?)))
        };
        let by_cluster = premises.into_iter().filter_map(linear).into_group_map();
        for (row, cluster) in implied.into_iter().filter(|(row, _)| known.insert(row.clone())) {
            let (premises, left) = (&by_cluster[&cluster], row.left_side());
            context.spend(50 * premises.iter().map(|it| it.1.sum.terms().len() as Ticks).sum::<Ticks>())?;
            let wanted = Sum::new(left.weighted(), -row.degree()).expect("it is a count");
            let limit = wanted.negated();
            let others = premises.iter().filter(|it| it.1.sum != limit).map(|it| (it.0, &it.1)).collect_vec();
            derived
                .extend((others.len() < premises.len()).then(|| weakened(&others, &wanted, proof)).flatten());
        }
    }
    Ok(derived)
}

/// Logs a sum of constraints, with the axioms that make it the wanted one. `None` if no axioms would.
fn weakened(parts: &[(i64, &Linear)], wanted: &Sum, proof: Proof) -> Option<Linear> {
    let total = Linear::total(parts)?.negated();
    let lacking = Sum::new(wanted.weighted().chain(total.weighted()), wanted.least() + total.least())?;
    let axioms = lacking.weighted().map(|(weight, literal)| (weight, Linear::axiom(literal))).collect_vec();
    let all =
        parts.iter().copied().chain(axioms.iter().map(|(weight, axiom)| (*weight, axiom))).collect_vec();
    (lacking.least() == 0).then(|| Linear::add(proof, &all)).flatten()
}
