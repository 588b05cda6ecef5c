//! That a graph is not connected: its present vertices can be put on two sides, with no edge between them.
//!
//! The sides are a guess, which the decisions do not determine. So these clauses are for a solver, and not for a proof or
//! for a formula whose solutions are counted.

use itertools::Itertools;

use super::clauses::Clauses;
use crate::encode::proof::ConstraintId;
use crate::error::Result;
use crate::logic::{Graph, Literal};

/// Makes the present vertices fall apart unless `inactive` holds.
pub fn disconnect(clauses: &mut Clauses, graph: &Graph, inactive: Literal) -> Result<()> {
    let present = graph.vertices();
    let [left, right] = [(); 2].map(|()| present.iter().map(|_| clauses.helper()).collect_vec());
    let mut add = |clause: &[Literal]| clauses.add(clause.iter().copied(), ConstraintId::UNSTATED);
    for side in [&left, &right] {
        add(&[side.as_slice(), &[inactive]].concat())?;
        side.iter().zip(present).try_for_each(|(&on_side, &present)| add(&[!on_side, present]))?;
        for [from, to] in graph.edges().iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            add(&[!side[from], !present[to], side[to]])?;
        }
    }
    left.iter().zip(&right).try_for_each(|(&left, &right)| add(&[!left, !right]))
}
