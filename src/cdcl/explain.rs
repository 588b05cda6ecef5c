//! Lazy explanations: a row or a graph says only that it implied a literal, and gives a clause if it is asked.
//!
//! The clause goes into the arena as garbage, unwatched. It lasts until the next reduction, which is made at the root.

use super::trail::{Conflict, Constraint, Reason};
use super::{ClauseId, Core};
use crate::logic::{Literal, Variable};

impl Core<'_> {
    /// The reason of an assigned variable, as a clause.
    #[inline]
    pub(super) fn reason(&mut self, variable: Variable) -> Reason {
        let Reason::Lazy(constraint) = self.trail.reason(variable) else {
            return self.trail.reason(variable);
        };
        let reason = self.explain(variable.is(self.trail.is_true(variable.positive())), constraint);
        self.trail.set_reason(variable, reason);
        reason
    }

    pub(super) fn explained(&mut self, conflict: Conflict) -> Conflict {
        let Reason::Lazy(constraint) = conflict.reason else { return conflict };
        Conflict { reason: self.explain(conflict.literal, constraint), ..conflict }
    }

    /// Why a constraint implied a literal, which is true, or false in a conflict.
    fn explain(&mut self, literal: Literal, constraint: Constraint) -> Reason {
        let Core { trail, ticks, explanation: clause, .. } = self;
        clause.clear();
        clause.push(literal);
        let id = match constraint {
            Constraint::Row(index) => self.rows.explain(index, clause, trail, ticks),
            Constraint::Quota(index) => {
                self.quotas.explain(index, clause, trail, ticks);
                ClauseId::default()
            }
            Constraint::Connected(index) => {
                self.graphs.get(index).explain(clause, trail, ticks);
                ClauseId::default()
            }
        };
        let before = if trail.is_true(literal) { trail.position(literal.variable()) } else { usize::MAX };
        debug_assert!(clause[1..].iter().all(|&other| trail.is_false_before(other, before)), "{clause:?}");
        self.reductions.explained += 4 + clause.len();
        Reason::Long(self.arena.add_garbage(clause, id))
    }
}
