//! Collects clauses, each with the constraint that justifies it, and hands out helper variables.

use crate::encode::proof::{ConstraintId, Proof, Threshold};
use crate::error::{Error, Result};
use crate::logic::{Literal, Term, Variable};
use crate::runtime::Control;

/// About 2 GiB, here and in the solver together.
const MOST_CLAUSES: usize = 16_000_000;

pub struct Clauses<'a> {
    pub proof: Proof<'a>,
    pub variables: usize,
    /// The clauses that no solver has taken yet.
    pub fresh: Vec<Vec<Literal>>,
    /// Their reasons, if a proof is written.
    pub reasons: Vec<ConstraintId>,
    added: usize,
    control: &'a Control,
}

impl<'a> Clauses<'a> {
    pub fn new(variables: usize, proof: Proof<'a>, control: &'a Control) -> Clauses<'a> {
        Clauses { proof, variables, fresh: Vec::new(), reasons: Vec::new(), added: 0, control }
    }

    /// A helper that the proof knows as "the terms add up to at least `value`". Adds no clause.
    pub fn define(&mut self, terms: &[Term], value: i64) -> Threshold {
        self.proof.define(self.helper(), terms, value)
    }

    /// A new variable.
    pub fn helper(&mut self) -> Literal {
        self.variables += 1;
        Variable::new(self.variables - 1).positive()
    }

    /// The literals may include constants. The reason must propagate whenever the clause does.
    pub fn add(&mut self, literals: impl IntoIterator<Item = Literal>, reason: ConstraintId) -> Result<()> {
        self.push(literals.into_iter().collect(), reason)
    }

    fn push(&mut self, mut clause: Vec<Literal>, reason: ConstraintId) -> Result<()> {
        clause.retain(|&literal| literal != Literal::FALSE);
        if clause.contains(&Literal::TRUE) {
            return Ok(());
        }
        self.fresh.push(clause);
        if self.proof.is_on() {
            self.reasons.push(reason);
        }
        self.added += 1;
        if self.added > MOST_CLAUSES {
            return Err(Error::TooLarge(format!(
                "the model is too large for SAT: the limit is {MOST_CLAUSES} clauses"
            )));
        }
        if self.added.is_multiple_of(1 << 12) { self.check() } else { Ok(()) }
    }

    /// How many more clauses may be added.
    pub fn room(&self) -> usize {
        MOST_CLAUSES.saturating_sub(self.added)
    }

    /// Adds to a statistic of the run.
    pub fn count(&self, counter: &'static str, amount: usize) {
        if amount > 0 {
            self.control.stats().add("encoder", counter, amount as u64);
        }
    }

    /// Fails if the run is stopped, or if the proof cannot be written.
    pub fn check(&self) -> Result<()> {
        if self.proof.has_failed() {
            return Err(Error::Stopped);
        }
        self.control.check()
    }
}
