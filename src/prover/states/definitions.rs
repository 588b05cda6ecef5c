//! A variable for each residual, and the lemmas with which unit propagation follows a transition, either way.
//!
//! They are all written before any state's lemma, since each `red` makes the checker index whatever it holds.

use super::layers::{Layers, State};
use super::residuals::{Id, Origin, Outcome, Residuals, Rest, Role, Use};
use crate::encode::proof::{ConstraintId, Proof, Threshold};
use crate::logic::{Literal, Term, Variable};

/// Hands out variables that the formula does not have.
pub struct Fresh(pub usize);

impl Fresh {
    pub fn define(&mut self, proof: Proof, terms: &[Term], value: i64) -> Threshold {
        self.0 += 1;
        proof.define(Variable::new(self.0 - 1).positive(), terms, value)
    }
}

/// A row of the formula, as a threshold that is always reached.
pub fn fact(id: ConstraintId) -> Threshold {
    Threshold { literal: Literal::TRUE, reached: id, missed: ConstraintId::UNSTATED }
}

pub struct Definitions<'a> {
    pub residuals: &'a Residuals,
    thresholds: Vec<Option<Threshold>>,
    /// By residual, and by the value of its first variable: that it implies what is left, and that this implies it.
    onward: Vec<[Option<ConstraintId>; 2]>,
    back: Vec<[Option<ConstraintId>; 2]>,
}

/// One value of a layer's input, for one state.
#[derive(Default)]
pub struct Case {
    next: Vec<Id>,
    uses: Vec<Use>,
    pub hints: Vec<ConstraintId>,
    /// Whether the hints give the input its other value, even if this one is not assumed.
    pub is_refused: bool,
}

impl<'a> Definitions<'a> {
    pub fn new(
        residuals: &'a Residuals,
        layers: &Layers,
        stated: impl Fn(Origin) -> Threshold,
        fresh: &mut Fresh,
        proof: Proof,
    ) -> Definitions<'a> {
        let none = vec![[None; 2]; residuals.all.len()];
        let thresholds = residuals.all.iter().map(|residual| residual.origin.map(&stated)).collect();
        let mut definitions = Definitions { residuals, thresholds, onward: none.clone(), back: none };
        for (is_used, id) in layers.is_used.iter().zip(0..) {
            for value in [false, true].into_iter().filter(|&value| is_used[usize::from(value)]) {
                definitions.derive_step(id, value, fresh, proof);
            }
        }
        definitions
    }

    fn derive_step(&mut self, id: Id, value: bool, fresh: &mut Fresh, proof: Proof) {
        let (residuals, own) = (self.residuals, self.threshold(id));
        let is_rule = residuals.role(id) == Role::Rule;
        let Rest::Left(rest) = residuals.rest(id, value) else {
            self.back[id as usize][usize::from(value)] = is_rule.then_some(own.missed);
            return;
        };
        let define = || fresh.define(proof, &residuals.terms(rest), residuals.all[rest as usize].need);
        let left = *self.thresholds[rest as usize].get_or_insert_with(define);
        let unless = residuals.variables[residuals.all[id as usize].level].is(!value);
        let implication = |from: Threshold, to: Threshold| {
            if residuals.is_tail(id, rest) {
                // The later terms cancel.
                return proof.add([(1, from.reached), (1, to.missed)]);
            }
            let clause = [unless, to.literal, !from.literal];
            proof
                .rup(&clause[..if from.literal == Literal::TRUE { 2 } else { 3 }], &[from.reached, to.missed])
        };
        self.onward[id as usize][usize::from(value)] = Some(implication(own, left));
        self.back[id as usize][usize::from(value)] = is_rule.then(|| implication(left, own));
    }

    pub fn threshold(&self, id: Id) -> Threshold {
        self.thresholds[id as usize].expect("a residual is defined by the step that leads to it")
    }

    /// Starts a case afresh, with the transition of a state.
    pub fn begin(&self, case: &mut Case, layer: usize, state: &State, value: bool) -> Outcome {
        case.next.clear();
        case.next.extend_from_slice(&state.residuals);
        case.hints.clear();
        let outcome = self.residuals.advance(layer, value, &mut case.next, &mut case.uses);
        case.is_refused = outcome == Outcome::Refused;
        outcome
    }

    /// Adds the hints that lead from the state's residuals of some roles to the next state's, or to a conflict.
    pub fn go_onward(&self, case: &mut Case, has_role: impl Fn(Role) -> bool) {
        for &step in &case.uses {
            let (Use::Tight(id) | Use::Step(id, _)) = step;
            match step {
                _ if !has_role(self.residuals.role(id)) => {}
                Use::Tight(_) => case.hints.push(self.threshold(id).reached),
                Use::Step(_, value) => case.hints.extend(self.onward[id as usize][usize::from(value)]),
            }
        }
    }

    /// Adds the hints that lead from the next state's rules back to this one's.
    pub fn go_back(&self, case: &mut Case) {
        for &step in case.uses.iter().rev() {
            if let Use::Step(id, value) = step {
                case.hints.extend(self.back[id as usize][usize::from(value)]);
            }
        }
    }
}

/// Logs that the terms reach a degree, given the hints for each value of a variable.
pub fn prove(
    proof: Proof,
    terms: &[Term],
    degree: i64,
    variable: Variable,
    cases: &mut [Case; 2],
) -> ConstraintId {
    match cases {
        [first, second] | [second, first] if first.is_refused => {
            first.hints.append(&mut second.hints);
            proof.rup_terms(terms, degree, &first.hints)
        }
        [if_false, if_true] => proof.by_cases(terms, degree, variable, [&if_false.hints, &if_true.hints]),
    }
}

/// The terms of a clause, less those that are constant.
pub fn clause(literals: impl Iterator<Item = Literal>, terms: &mut Vec<Term>) {
    terms.clear();
    terms.extend(literals.filter(|&it| it != Literal::FALSE).map(|literal| Term { literal, weight: 1 }));
}
