//! Unit propagation by two watched literals (Moskewicz et al., 2001), with binary clauses apart.
//!
//! A long clause watches its first two literals. Once propagation is done, a watched literal is false only if the
//! clause has a true literal on the same level or a lower one. So backtracking leaves the watches as they are.

use super::arena::ClauseRef;
use super::trail::{Conflict, Reason};
use super::{ClauseId, Core};
use crate::logic::Literal;

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While it holds, the clause need not be read.
    blocker: Literal,
    clause: ClauseRef,
}

/// The clauses to visit when a literal becomes false.
#[derive(Clone, Default)]
struct Lists {
    binary: Vec<(Literal, ClauseId)>,
    long: Vec<Watch>,
}

#[derive(Default)]
pub struct Watches {
    lists: Vec<Lists>,
    /// How many literals of the trail have been propagated.
    head: usize,
}

impl Watches {
    pub fn grow(&mut self, variables: usize) {
        self.lists.resize(2 * variables, Lists::default());
    }

    pub fn add_binary(&mut self, first: Literal, second: Literal, id: ClauseId) {
        self.lists[first.index()].binary.push((second, id));
        self.lists[second.index()].binary.push((first, id));
    }

    pub fn add_long(&mut self, first: Literal, second: Literal, clause: ClauseRef) {
        self.lists[first.index()].long.push(Watch { blocker: second, clause });
        self.lists[second.index()].long.push(Watch { blocker: first, clause });
    }

    pub fn remove_long(&mut self, first: Literal, second: Literal, clause: ClauseRef) {
        for literal in [first, second] {
            self.lists[literal.index()].long.retain(|watch| watch.clause != clause);
        }
    }

    pub fn clear_long(&mut self) {
        self.lists.iter_mut().for_each(|lists| lists.long.clear());
    }
}

impl Core<'_> {
    /// Assigns all that the constraints force, or stops at a conflict and goes back to the level on which it arose.
    pub(super) fn propagate(&mut self) -> Result<(), Conflict> {
        let start = self.watches.head;
        let outcome = self.propagate_all();
        let is_root = self.trail.level() == 0;
        if is_root {
            self.derive_units(start);
        }
        let Err(conflict) = outcome else { return Ok(()) };
        if !is_root {
            let literals = conflict.reason.antecedents(&self.arena).iter().chain([&conflict.literal]);
            let level = literals.map(|literal| self.trail.level_of(literal.variable())).max();
            self.backtrack(level.unwrap_or(0));
        }
        if self.trail.level() == 0 {
            self.contradiction = Some(self.derive(&[], conflict));
        }
        outcome
    }

    fn propagate_all(&mut self) -> Result<(), Conflict> {
        loop {
            self.propagate_cheaply()?;
            self.quotas
                .propagate(&mut self.trail, &mut self.ticks)
                .map_err(|conflict| self.explained(conflict))?;
            if self.watches.head < self.trail.literals().len() {
                continue;
            }
            self.graphs
                .propagate(&mut self.trail, &mut self.ticks)
                .map_err(|conflict| self.explained(conflict))?;
            if self.watches.head == self.trail.literals().len() {
                return Ok(());
            }
        }
    }

    /// Clauses and rows only.
    pub(super) fn propagate_cheaply(&mut self) -> Result<(), Conflict> {
        loop {
            self.propagate_clauses()?;
            self.rows
                .propagate(&mut self.trail, &mut self.ticks)
                .map_err(|conflict| self.explained(conflict))?;
            if self.watches.head == self.trail.literals().len() {
                return Ok(());
            }
        }
    }

    fn propagate_clauses(&mut self) -> Result<(), Conflict> {
        while let Some(&literal) = self.trail.literals().get(self.watches.head) {
            self.watches.head += 1;
            self.propagate_binary(!literal)?;
            self.propagate_long(!literal)?;
        }
        Ok(())
    }

    fn propagate_binary(&mut self, falsified: Literal) -> Result<(), Conflict> {
        let binary = &self.watches.lists[falsified.index()].binary;
        self.ticks += 16 + binary.len() as u64;
        for &(literal, id) in binary {
            if self.trail.is_open(literal) {
                self.trail.assign(literal, Reason::Binary(falsified, id));
            } else if self.trail.is_false(literal) {
                return Err(Conflict { literal, reason: Reason::Binary(falsified, id) });
            }
        }
        Ok(())
    }

    fn propagate_long(&mut self, falsified: Literal) -> Result<(), Conflict> {
        let Core { trail, arena, watches: Watches { lists, .. }, .. } = self;
        if lists[falsified.index()].long.is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut lists[falsified.index()].long);
        let (mut next, mut kept, mut ticks) = (0, 0, 0);
        let mut outcome = Ok(());
        while let Some(&watch) = watches.get(next) {
            next += 1;
            watches[kept] = watch;
            kept += 1;
            if trail.is_true(watch.blocker) {
                continue;
            }
            ticks += 14;
            let (literals, cursor) = arena.literals_and_cursor(watch.clause);
            let other = if literals[0] == falsified { literals[1] } else { literals[0] };
            watches[kept - 1].blocker = other;
            if trail.is_true(other) {
                continue;
            }
            // Going on from where the last search ended keeps long clauses linear (Gent, 2013).
            let start = cursor.get();
            let is_usable = |&literal: &Literal| !trail.is_false(literal);
            let found = match literals[start..].iter().position(is_usable) {
                Some(offset) => Some(start + offset),
                None => literals[2..start].iter().position(is_usable).map(|offset| 2 + offset),
            };
            ticks += literals.len() / 8;
            literals[0] = other;
            if let Some(index) = found {
                cursor.set(index);
                literals[1] = std::mem::replace(&mut literals[index], falsified);
                lists[literals[1].index()].long.push(Watch { blocker: other, clause: watch.clause });
                kept -= 1;
                continue;
            }
            literals[1] = falsified;
            if trail.is_false(other) {
                outcome = Err(Conflict { literal: other, reason: Reason::Long(watch.clause) });
                break;
            }
            trail.assign(other, Reason::Long(watch.clause));
        }
        watches.drain(kept..next);
        lists[falsified.index()].long = watches;
        self.ticks += (2 * next + ticks) as u64;
        outcome
    }

    /// Undoes the levels above this one, and remembers their values as the phases to try next.
    pub(super) fn backtrack(&mut self, level: u32) {
        self.phases.save(&self.trail.literals()[self.trail.end_of(level)..]);
        self.undo(level);
    }

    pub(super) fn undo(&mut self, level: u32) {
        let kept = self.trail.end_of(level);
        let undone = &self.trail.literals()[kept..];
        self.ticks += 6 * undone.len() as u64;
        undone.iter().for_each(|literal| self.order.insert(literal.variable()));
        self.watches.head = self.watches.head.min(kept);
        self.rows.undo(kept, &self.trail);
        self.graphs.undo(kept);
        self.quotas.undo(kept);
        self.trail.truncate(level);
    }
}
