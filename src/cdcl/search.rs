//! The main loop: propagate, and then learn, restart, tidy up or decide.

use super::trail::{Conflict, Reason};
use super::{Core, Status};
use crate::logic::Literal;

impl Core<'_> {
    /// Looks for a solution in which the assumptions hold, for about `budget` ticks. None may be a constant.
    pub fn solve(&mut self, assumptions: &[Literal], budget: u64) -> Status {
        if assumptions != self.assumptions {
            let shared =
                assumptions.iter().zip(&self.assumptions).take_while(|(new, old)| new == old).count();
            self.backtrack(shared as u32);
            self.assumptions = assumptions.to_vec();
        }
        let end = self.ticks.saturating_add(budget);
        loop {
            if let Some(id) = self.contradiction {
                return Status::Refuted { failed: Vec::new(), id };
            } else if let Some(status) = self.step() {
                return status;
            } else if self.ticks >= end {
                return Status::Paused;
            }
        }
    }

    fn step(&mut self) -> Option<Status> {
        if let Err(conflict) = self.propagate() {
            self.conflicts += 1;
            if self.contradiction.is_none() {
                if self.restarts.is_stable() {
                    self.phases
                        .offer_target(&self.trail.literals()[..self.trail.end_of(self.trail.level() - 1)]);
                }
                self.learn(conflict);
            }
        } else if self.trail.level() > 0 && self.is_reduction_due() {
            self.backtrack(0);
        } else if self.is_reduction_due() {
            self.reduce();
            self.choose_candidates();
        } else if let Some(clause) = self.candidates.pop() {
            self.vivify(clause);
        } else if self.restarts.is_due(self.ticks) {
            self.backtrack(self.assumptions.len() as u32);
            self.phases.reset_target();
        } else {
            return self.decide();
        }
        None
    }

    fn decide(&mut self) -> Option<Status> {
        let literal = match self.assumptions.get(self.trail.level() as usize) {
            Some(&assumption) if self.trail.is_false(assumption) => return Some(self.refute(assumption)),
            Some(&assumption) => assumption,
            None if self.trail.literals().len() == self.trail.variables() => {
                return Some(Status::Satisfiable);
            }
            None => loop {
                self.ticks += 50;
                let variable = self.order.pop().expect("every open variable is in the heap");
                if self.trail.is_open(variable.positive()) {
                    break self.phases.choose(variable, self.restarts.is_stable());
                }
            },
        };
        self.ticks += 20;
        self.trail.open_level();
        if self.trail.is_open(literal) {
            self.trail.assign(literal, Reason::Decision);
        }
        None
    }

    /// All the decisions so far are assumptions, and they make this one false.
    fn refute(&mut self, assumption: Literal) -> Status {
        let conflict = Conflict { literal: !assumption, reason: self.reason(assumption.variable()) };
        let clause = match conflict.reason {
            Reason::Decision => vec![!assumption, assumption],
            _ => self.blame_decisions(conflict, &[!assumption]),
        };
        let id = self.derive(&clause, conflict);
        Status::Refuted { failed: clause.into_iter().map(|literal| !literal).collect(), id }
    }
}
