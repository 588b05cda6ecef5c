//! The argument by parity, as cutting planes (after Gocht and Nordström, *Certifying parity reasoning efficiently using
//! pseudo-Boolean proofs*, 2021). Clause learning then refutes whatever it leaves.
//!
//! A count gets a variable for each value that it may reach. It equals their sum, and two of them are equal wherever the
//! rules forbid the value between. So all that is known is equations, each of which is two inequalities. A sum of
//! multiples of either half, divided by the modulus, rounds its constant up; the two roundings contradict each other.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::clauses::Tactic;
use super::counting::exact_limits;
use super::goal::{Extended, Goal};
use super::row::{Linear, Row};
use crate::encode::proof::{ConstraintId, Proof, ProofLog, Threshold};
use crate::error::{Error, Result};
use crate::logic::{Gate, Inequality, Literal, Sum, Variable};
use crate::platform::files::File;
use crate::presolve::modular::{Deduction, Gap, Gapped, deduce, eliminate, gapped_sums};
use crate::presolve::{Propagator, tight_limits};
use crate::runtime::Context;

/// That a sum is at least 0, and that its negation is.
type Equation = [Linear; 2];

pub fn refute(goal: Goal, file: File, context: Context) -> Result<()> {
    let (problem, spend) = (goal.problem, &|ticks| context.spend(ticks));
    let unhelpful = || Error::declined("parity shows no more than propagation does");
    let mut propagator = Propagator::new(&problem.circuit, problem.inequalities())?.ok_or_else(unhelpful)?;
    let is_new = |literal: &Literal| propagator.value(literal.variable()) != Some(literal.is_positive());
    let counted = problem.clone().restricted(tight_limits(problem));
    if eliminate(&counted, spend)?.is_some_and(|residues| !residues.fixed.iter().any(is_new)) {
        return Err(unhelpful());
    }

    let log = ProofLog::in_file(file, goal.numbering.rows());
    let proof = Proof(Some(&log));
    let (cheaper, first) = (goal.suppose_cheaper(proof), log.last_id() + 1);
    proof.write("% Equations, and what they show modulo a small number.");
    let stated = Row::constraints(goal).iter().filter_map(Row::linear).collect_vec();
    let mut equations = opposite_pairs(&[stated, exact_limits(goal, proof, context)?].concat());
    let mut variables = problem.circuit.variables();
    for gapped in gapped_sums(problem, spend)?.iter().filter(|it| it.is_telling_count()) {
        let ladder = Ladder::define(&gapped.sum, &mut variables, proof);
        equations.push(ladder.equation());
        equations.extend(gapped.gaps.iter().map(|gap| ladder.close(goal, gapped, gap)));
    }
    let sums = equations.iter().map(|[half, _]| half.sum.clone()).collect_vec();
    let mut fixed = Vec::new();
    for deduction in deduce(&sums, variables, problem.layout.decisions(), spend)? {
        let literal = deduction.literal;
        if literal == Literal::FALSE || propagator.value(literal.variable()) != Some(literal.is_positive()) {
            spend(1000 * deduction.multiples.len() as u64)?;
            let id = derive(&deduction, &equations, proof).ok_or_else(unhelpful)?;
            fixed.push((literal, id));
            if literal == Literal::FALSE || !propagator.assume([literal]) {
                break;
            }
        }
    }
    if fixed.is_empty() {
        return Err(unhelpful());
    }

    // The encoder numbers its helpers as these were numbered, so nothing of them may be left.
    let spent = (first..=log.last_id()).map(ConstraintId::Number).collect_vec();
    let numbering =
        Extended { formula: goal.numbering, stated: problem.constraints.len(), first: log.last_id() + 1 };
    for &(literal, id) in &fixed {
        proof.rup(&without_false([literal]), &[id]);
    }
    proof.delete_all(&spent);
    let problem =
        &problem.clone().restricted(fixed.iter().map(|&(literal, _)| Inequality::clause([literal])));
    let rest = Goal { problem, symmetries: &[], numbering: &numbering, best: goal.best, routes: None };
    let effort = context.deadline.map_or(u64::MAX, |deadline| deadline - context.used());
    Tactic::Direct.finish(rest, log, cheaper, effort, context.control)?.then_some(()).ok_or(Error::OutOfWork)
}

fn without_false<const N: usize>(literals: [Literal; N]) -> Vec<Literal> {
    literals.into_iter().filter(|&literal| literal != Literal::FALSE).collect()
}

fn opposite_pairs(rows: &[Linear]) -> Vec<Equation> {
    let by_sum: FxHashMap<&Sum, &Linear> = rows.iter().map(|row| (&row.sum, row)).collect();
    let equation = |row: &Linear| {
        let opposite = row.sum.negated();
        let opposite = by_sum.get(&opposite).filter(|other| row.sum.terms() < other.sum.terms())?;
        Some([row.clone(), (*opposite).clone()])
    };
    rows.iter().filter_map(equation).collect()
}

/// A constraint that holds only if the literal does. `None` if the numbers are too large.
fn derive(deduction: &Deduction, equations: &[Equation], proof: Proof) -> Option<ConstraintId> {
    let (literal, modulus) = (deduction.literal, i64::from(deduction.modulus));
    let half = |side: usize| {
        deduction.multiples.iter().map(move |&(index, times)| (i64::from(times), &equations[index][side]))
    };
    let total = Linear::total(&half(0).collect_vec())?;
    // Enough of the literal's axiom makes its weight positive in both halves, so that it excuses both.
    let own = total.terms().iter().find(|term| term.literal.variable() == literal.variable());
    let excuse = own.map(|term| (modulus * (term.weight / modulus + 1), ConstraintId::Axiom(literal)));
    let halves = [0, 1].map(|side| {
        let parts = half(side).map(|(times, linear)| (times, linear.id)).chain(excuse);
        (1, proof.add_and_divide(parts, modulus as usize))
    });
    Some(proof.add(halves))
}

/// For each value from 0 to one past the greatest, that a count reaches it. The first and the last are constant.
struct Ladder<'a> {
    count: &'a Sum,
    rungs: Vec<Threshold>,
    proof: Proof<'a>,
}

impl<'a> Ladder<'a> {
    fn define(count: &'a Sum, variables: &mut usize, proof: Proof<'a>) -> Ladder<'a> {
        let constant =
            |literal| Threshold { literal, reached: ConstraintId::UNSTATED, missed: ConstraintId::UNSTATED };
        let mut rungs = vec![constant(Literal::TRUE)];
        for value in 1..=count.greatest() {
            rungs.push(proof.define(Variable::new(*variables).positive(), count.terms(), value));
            *variables += 1;
        }
        rungs.push(constant(Literal::FALSE));
        Ladder { count, rungs, proof }
    }

    /// That the count is the number of rungs that it reaches. Each step takes in one more, as in the proof of a counter.
    fn equation(&self) -> Equation {
        let rungs = &self.rungs[1..self.rungs.len() - 1];
        let climb = |rows: Vec<ConstraintId>| {
            let step = |so_far, (&row, value): (&ConstraintId, usize)| {
                self.proof.add_and_divide([(value as i64 - 1, so_far), (1, row)], value)
            };
            rows[1..].iter().zip(2..).fold(rows[0], step)
        };
        let terms = self.count.weighted().chain(rungs.iter().map(|rung| (-1, rung.literal)));
        let sum = Sum::new(terms, 0).expect("a count is small");
        let at_most =
            Linear { sum: sum.negated(), id: climb(rungs.iter().rev().map(|it| it.missed).collect()) };
        [Linear { sum, id: climb(rungs.iter().map(|rung| rung.reached).collect()) }, at_most]
    }

    /// That the count reaches a value which the rules forbid exactly if it reaches the next.
    fn close(&self, goal: Goal, gapped: &Gapped, gap: &Gap) -> Equation {
        let (proof, [own, next]) = (self.proof, [0, 1].map(|step| self.rungs[gap.value as usize + step]));
        let bounds = [own.reached, next.missed].into_iter().filter(|id| id.number().is_some()).collect_vec();
        // Where a row is on the count itself, the count cancels from its sum with one of those.
        let compare =
            |row: usize| bounds.iter().map(move |&it| proof.add([(1, ConstraintId::Number(row)), (1, it)]));
        for &literal in &gap.settled {
            let rows = goal.numbering.gate(literal.variable());
            let mut hints = rows.clone().map(ConstraintId::Number).chain(bounds.clone()).collect_vec();
            if let Some(Gate::AtLeast(_)) = goal.problem.circuit.gate(literal.variable()) {
                hints.extend(rows.flat_map(compare));
            }
            proof.rup(&without_false([!own.literal, next.literal, literal]), &hints);
        }
        if goal.problem.constraints[gap.broken].inequality.terms().len() == gapped.sum.terms().len() {
            compare(goal.numbering.constraint(gap.broken)).for_each(drop);
        }
        let sum = Sum::new([(1, own.literal), (-1, next.literal)], 0).expect("it is small");
        let never_between = proof.rup(&without_false([!own.literal, next.literal]), &[]);
        let is_monotone = match (own.literal, next.literal) {
            (Literal::TRUE, next) => ConstraintId::Axiom(!next),
            (own, Literal::FALSE) => ConstraintId::Axiom(own),
            _ => proof.rup(&[own.literal, !next.literal], &[proof.add([(1, next.reached), (1, own.missed)])]),
        };
        [Linear { sum: sum.clone(), id: is_monotone }, Linear { sum: sum.negated(), id: never_between }]
    }
}
