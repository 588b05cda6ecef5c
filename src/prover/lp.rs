//! A refutation by the linear relaxation: the dual multipliers of its rows, in one `pol` step.

use std::cell::Cell;

use itertools::Itertools;

use super::goal::Goal;
use crate::encode::cnf::encoder::prove_clique;
use crate::encode::proof::{ConstraintId, Proof, ProofLog};
use crate::engine::lp::{DualBound, Row, RowReason, dual_bound};
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::runtime::Control;

pub enum Relaxation {
    /// The steps of a whole refutation.
    Refutes(String),
    TooWeak,
    /// It would take more than the ticks that were allowed.
    TooDear,
}

pub fn relax(goal: Goal, ticks: u64, control: &Control) -> Result<Relaxation> {
    let left = Cell::new(ticks);
    let spend = |ticks: u64| {
        left.set(left.get().checked_sub(ticks).ok_or(Error::Stopped)?);
        control.check()
    };
    // With no placement to beat, the rows must contradict each other.
    let problem =
        Problem { cost: goal.problem.cost.clone().filter(|_| goal.best.is_some()), ..goal.problem.clone() };
    Ok(match dual_bound(&problem, &spend) {
        Ok(Some(bound)) if bound.least_cost() > goal.most().unwrap_or(0) => {
            Relaxation::Refutes(steps(goal, &bound))
        }
        Ok(_) => Relaxation::TooWeak,
        Err(Error::Stopped) => control.check().map(|()| Relaxation::TooDear)?,
        Err(error) => return Err(error),
    })
}

fn steps(goal: Goal, bound: &DualBound) -> String {
    let log = ProofLog::in_memory(goal.numbering.rows());
    let proof = Proof(Some(&log));
    let cheaper = goal.best.map(|_| (bound.scale, goal.suppose_cheaper(proof)));
    let rows = bound.rows.iter().map(|(times, row)| (*times, justify(goal, proof, row)));
    let parts = cheaper.into_iter().chain(rows).collect_vec();
    proof.write("% The bound of the linear relaxation.");
    proof.rup(&[], &[proof.add(parts)]);
    log.into_text()
}

/// The id of a row of the relaxation, which is derived if the formula does not have it.
pub fn justify(goal: Goal, proof: Proof, Row { inequality, reason }: &Row) -> ConstraintId {
    match *reason {
        RowReason::Constraint(index) => ConstraintId::Number(goal.numbering.constraint(index)),
        RowReason::Gate(gate, row) => ConstraintId::Number(goal.numbering.gate(gate).start + row),
        RowReason::Clique => prove_clique(proof, &inequality.literals().collect_vec()),
    }
}
