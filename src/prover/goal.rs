//! What a proof must refute, and the steps with which every proof opens.

use std::io;
use std::ops::Range;

use crate::encode::Numbering;
use crate::encode::proof::{ConstraintId, Proof, solution_literals};
use crate::error::Error;
use crate::logic::Variable;
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::symmetry::Permutation;

/// That a problem has no placement, or none cheaper than `best`. Its routes must be encoded eagerly.
#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub problem: &'a Problem,
    /// Permutations that keep the problem, and generate the group that a proof may use.
    pub symmetries: &'a [Permutation],
    pub numbering: &'a dyn Numbering,
    /// A cheapest placement, if the problem has a cost and a placement.
    pub best: Option<&'a Placement>,
    /// Given if it is only the encoding of its routes that hides some of the problem's symmetries.
    pub routes: Option<Routes<'a>>,
}

/// A goal's problem before its connectivity was spelt out, and the symmetries that it then has.
#[derive(Clone, Copy)]
pub struct Routes<'a> {
    pub problem: &'a Problem,
    pub symmetries: &'a [Permutation],
}

impl Goal<'_> {
    /// The greatest cost that would beat the best placement.
    pub fn most(self) -> Option<i64> {
        self.best.map(|best| self.problem.cost_of(best) - 1)
    }

    /// Logs the best placement, and gives the constraint that the cost is less.
    pub fn suppose_cheaper(self, proof: Proof) -> ConstraintId {
        let Some(best) = self.best else { return ConstraintId::UNSTATED };
        proof.write("% The best placement. Suppose that another is better.");
        proof.step(1, format_args!("soli {};", solution_literals(self.problem, best)))
    }
}

/// The numbers of a formula's rows, and of further constraints that consecutive steps have derived.
#[derive(Clone, Copy)]
pub struct Extended<'a> {
    pub formula: &'a dyn Numbering,
    /// How many of the problem's constraints are the formula's.
    pub stated: usize,
    /// The id of the next.
    pub first: usize,
}

impl Numbering for Extended<'_> {
    fn rows(&self) -> usize {
        self.formula.rows()
    }

    fn constraint(&self, index: usize) -> usize {
        index
            .checked_sub(self.stated)
            .map_or_else(|| self.formula.constraint(index), |more| self.first + more)
    }

    fn gate(&self, gate: Variable) -> Range<usize> {
        self.formula.gate(gate)
    }
}

pub fn has_solution() -> Error {
    Error::Fault("a formula that was to be refuted has a solution".into())
}

pub fn unwritable(cause: io::Error) -> Error {
    Error::Input(format!("cannot write the proof: {cause}"))
}
