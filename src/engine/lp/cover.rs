//! The clique-cover bound: multipliers that need no linear solver.
//!
//! Disjoint blocks of the cost's terms put a floor under it, as 2 x 2 blocks do for kings. Giving each block's row
//! the weight of its terms makes that a dual bound like any other.

use super::relaxation::clique;
use super::{DualBound, Row, RowReason};
use crate::presolve::{Block, Blocks, Reason};
use crate::problem::Problem;

pub fn cover_bound(problem: &Problem) -> Option<DualBound> {
    let cost = problem.cost.as_ref()?;
    let partitions = Blocks::new(problem).partitions(cost.terms());
    let best = partitions.into_iter().find(|partition| partition.unfolded.is_empty())?;
    let row = |block: Block| match block.reason {
        Reason::Pairs => clique(block.literals),
        Reason::Constraint(index) => Row {
            inequality: problem.constraints[index].inequality.clone(),
            reason: RowReason::Constraint(index),
        },
    };
    DualBound::new(cost, 1, best.blocks.into_iter().map(|(weight, block)| (weight, row(block))))
}
