//! Inequalities with their ids in the proof, and cutting planes on them.
//!
//! Each operation computes exactly the constraint that the checker derives from the step that it logs.

use itertools::Itertools;
use num_integer::gcd;

use super::goal::Goal;
use crate::encode::proof::{ConstraintId, Proof};
use crate::logic::{Inequality, Literal, Sum};

/// A constraint in normal form.
#[derive(Clone)]
pub struct Row {
    pub inequality: Inequality,
    pub id: ConstraintId,
}

/// The constraint that a sum is at least 0, neither saturated nor divided.
#[derive(Clone)]
pub struct Linear {
    pub sum: Sum,
    pub id: ConstraintId,
}

impl Row {
    /// The rows for the problem's constraints, in order.
    pub fn constraints(goal: Goal) -> Vec<Row> {
        let row = |(index, inequality): (usize, &Inequality)| Row {
            inequality: inequality.clone(),
            id: ConstraintId::Number(goal.numbering.constraint(index)),
        };
        goal.problem.inequalities().enumerate().map(row).collect()
    }

    /// The rows that define the gates.
    pub fn definitions(goal: Goal) -> Vec<Row> {
        let rows = goal.problem.circuit.gates().flat_map(|(output, gate)| {
            gate.rows(output)
                .expect("the formula has these rows")
                .into_iter()
                .zip(goal.numbering.gate(output))
        });
        rows.map(|(inequality, number)| Row { inequality, id: ConstraintId::Number(number) }).collect()
    }

    /// `None` if the numbers are too large.
    pub fn linear(&self) -> Option<Linear> {
        Some(Linear {
            sum: Sum::new(self.inequality.left_side().weighted(), -self.inequality.degree())?,
            id: self.id,
        })
    }
}

impl Linear {
    /// That the cost beats the best placement, given the id of `soli`'s constraint.
    pub fn cheaper(goal: Goal, id: ConstraintId) -> Option<Linear> {
        let saving = goal.problem.cost.as_ref()?.negated();
        Some(Linear { sum: Sum::new(saving.weighted(), saving.least().checked_add(goal.most()?)?)?, id })
    }

    pub fn axiom(literal: Literal) -> Linear {
        Linear { sum: Sum::count([literal]), id: ConstraintId::Axiom(literal) }
    }

    /// The sum of positive multiples, which is not logged. `None` if the numbers are too large.
    pub fn total(parts: &[(i64, &Linear)]) -> Option<Sum> {
        let (mut terms, mut constant) = (Vec::new(), 0i64);
        for &(factor, part) in parts {
            constant = constant.checked_add(factor.checked_mul(part.sum.least())?)?;
            for (weight, literal) in part.sum.weighted() {
                terms.push((weight.checked_mul(factor)?, literal));
            }
        }
        Sum::new(terms, constant)
    }

    /// Logs the [total](Linear::total).
    pub fn add(proof: Proof, parts: &[(i64, &Linear)]) -> Option<Linear> {
        let sum = Linear::total(parts)?;
        Some(Linear {
            sum,
            id: proof.add(parts.iter().map(|&(factor, part)| (factor, part.id)).collect_vec()),
        })
    }

    /// Saturates the weights at the degree, and divides by their common factor.
    pub fn normalised(&self, proof: Proof) -> Row {
        let (inequality, degree) = (self.sum.at_least(0), -self.sum.least());
        if inequality.as_constant().is_some() || inequality.terms() == self.sum.terms() {
            return Row { inequality, id: self.id };
        }
        let factor = self.sum.terms().iter().fold(0, |factor, term| gcd(factor, term.weight.min(degree)));
        Row { inequality, id: proof.saturate_and_divide(self.id, factor) }
    }
}
