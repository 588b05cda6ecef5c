//! Vivification (Luo et al., 2017): falsify the literals of a good learnt clause one by one. If propagation finds a
//! conflict, or makes another of them true, the decisions that it needed are a clause too, and often a shorter one.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Core;
use super::arena::{ClauseRef, State};
use super::reduce::SECOND_TIER;
use super::trail::{Conflict, Reason};
use crate::logic::Literal;

/// It may add one part in so many to the work between two reductions.
const SHARE: u64 = 6;

impl Core<'_> {
    /// After a reduction. The clauses of least glue are tried first.
    pub(super) fn choose_candidates(&mut self) {
        let is_wanted = |state: State| (1..=SECOND_TIER).contains(&state.glue) && !state.is_vivified;
        let wanted = self.arena.clauses().filter(|&clause| is_wanted(self.arena.state(clause)));
        self.candidates = wanted.sorted_by_key(|&clause| Reverse(self.arena.state(clause).glue)).collect();
        self.reductions.vivify_until =
            self.ticks + self.ticks.saturating_sub(self.reductions.vivify_until) / SHARE;
    }

    /// At the root, after propagation.
    pub(super) fn vivify(&mut self, clause: ClauseRef) {
        if self.ticks > self.reductions.vivify_until {
            return self.candidates.clear();
        }
        let state = State { is_vivified: true, ..self.arena.state(clause) };
        self.arena.set_state(clause, state);
        let mut literals = self.arena.literals(clause).to_vec();
        if literals.iter().any(|&literal| self.trail.is_true(literal)) {
            return;
        }
        let activity = |literal: &Literal| self.order.activity(literal.variable());
        literals.sort_by(|a, b| activity(b).total_cmp(&activity(a)));
        let (shorter, conflict) = self.falsify(&literals);
        if shorter.len() == literals.len() {
            return self.undo(0);
        }
        let id = self.derive(&shorter, conflict);
        self.undo(0);
        let watched = self.arena.literals(clause);
        self.watches.remove_long(watched[0], watched[1], clause);
        self.discard(clause);
        self.insert(&shorter, id, Some(u32::from(state.glue).min(shorter.len() as u32 - 1)));
    }

    /// Gives those literals of a clause that are enough for a conflict.
    fn falsify(&mut self, literals: &[Literal]) -> (Vec<Literal>, Conflict) {
        for &literal in literals {
            if self.trail.is_true(literal) {
                let conflict = Conflict { literal, reason: self.reason(literal.variable()) };
                return (self.blame_decisions(conflict, &[literal]), conflict);
            } else if self.trail.is_open(literal) {
                self.trail.open_level();
                self.trail.assign(!literal, Reason::Decision);
                if let Err(conflict) = self.propagate_cheaply() {
                    return (self.blame_decisions(conflict, &[]), conflict);
                }
            }
        }
        unreachable!("the clause itself propagates its last literal")
    }
}
