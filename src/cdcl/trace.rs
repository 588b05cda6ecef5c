//! Tells a proof what is derived. Every derived clause follows by unit propagation from the hints that come with it,
//! in their order.

use itertools::Itertools;

use super::Core;
use super::trail::{Conflict, Reason};
use crate::logic::Literal;

/// A tracer's name for a clause. Without a tracer, any will do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClauseId(pub u32);

pub trait Tracer: Send {
    fn derive(&mut self, clause: &[Literal], hints: &[ClauseId]) -> ClauseId;

    /// The clause, which was given or derived, will be in no more hints.
    fn delete(&mut self, clause: &[Literal], id: ClauseId);
}

impl Core<'_> {
    /// Derives a clause whose literals, by being false, lead to the conflict through the reasons on the trail.
    pub(super) fn derive(&mut self, clause: &[Literal], conflict: Conflict) -> ClauseId {
        if self.tracer.is_none() {
            return ClauseId::default();
        }
        let mut cone = self.cone(conflict, clause);
        cone.sort_unstable_by_key(|&variable| self.trail.position(variable));
        let reasons = cone.iter().map(|&variable| self.trail.reason(variable)).chain([conflict.reason]);
        let hints = reasons.filter_map(|reason| reason.id(&self.arena)).collect_vec();
        self.trace(clause, &hints)
    }

    fn trace(&mut self, clause: &[Literal], hints: &[ClauseId]) -> ClauseId {
        let Some(tracer) = &mut self.tracer else { return ClauseId::default() };
        self.ticks += 30 * (clause.len() + hints.len()) as u64;
        tracer.derive(clause, hints)
    }

    /// Gives each literal of the root from this position on a unit clause as its reason, so that the clause which
    /// implied it may be deleted.
    pub(super) fn derive_units(&mut self, start: usize) {
        for position in start..self.trail.literals().len() {
            let literal = self.trail.literals()[position];
            if self.tracer.is_none() {
                self.trail.set_reason(literal.variable(), Reason::Unit(ClauseId::default()));
            } else if !matches!(self.trail.reason(literal.variable()), Reason::Unit(_)) {
                let reason = self.reason(literal.variable());
                let id = self.derive(&[literal], Conflict { literal, reason });
                self.trail.set_reason(literal.variable(), Reason::Unit(id));
            }
        }
    }

    /// Takes the literals that are false for good out of a clause, and gives the id of what is left.
    pub(super) fn drop_fixed_literals(&mut self, clause: &mut Vec<Literal>, id: ClauseId) -> ClauseId {
        let mut hints = Vec::new();
        clause.retain(|&literal| {
            let is_fixed = self.trail.is_fixed(!literal);
            if is_fixed && self.tracer.is_some() {
                hints.extend(self.trail.reason(literal.variable()).id(&self.arena));
            }
            !is_fixed
        });
        if hints.is_empty() {
            return id;
        }
        hints.push(id);
        self.trace(clause, &hints)
    }
}
