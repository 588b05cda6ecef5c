//! Conflict-driven clause learning: a solver that can be paused, is metered in ticks, takes more constraints
//! between calls, and can tell a [`Tracer`] why each clause that it derives holds.
//!
//! Besides clauses it takes linear rows, sums of integers and graphs that must be connected or have a component of some
//! size. Their propagators give reasons.
//! It reads no clock and starts no thread, and where it is paused has no effect on what it does.

mod analyze;
mod arena;
mod connected;
mod explain;
mod graphs;
mod ladders;
mod order;
mod phases;
mod propagate;
mod quota;
mod reduce;
mod restart;
mod rows;
mod search;
#[cfg(test)]
mod tests;
mod trace;
mod trail;
mod vivify;

use std::cmp::Reverse;

use crate::logic::{Graph, Inequality, Literal, Term};
use analyze::Analysis;
use arena::{Arena, ClauseRef};
use connected::Connected;
use graphs::Graphs;
use order::Order;
use phases::Phases;
use propagate::Watches;
use quota::Quotas;
use reduce::Reductions;
use restart::Restarts;
use rows::Rows;
pub use trace::{ClauseId, Tracer};
use trail::{Reason, Trail};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// [`Core::holds`] gives the solution, until a constraint is added.
    Satisfiable,
    /// These assumptions cannot all hold, as the clause of their negations says. There are none if the constraints
    /// alone have no solution.
    Refuted { failed: Vec<Literal>, id: ClauseId },
    /// The budget is spent. A call with the same assumptions goes on from here.
    Paused,
}

/// What has been done since [`Core::take_effort`] was last called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// Each is about a nanosecond.
    pub ticks: u64,
    pub conflicts: u64,
}

#[derive(Default)]
pub struct Core<'a> {
    trail: Trail,
    arena: Arena,
    watches: Watches,
    rows: Rows,
    graphs: Graphs,
    quotas: Quotas,
    order: Order,
    phases: Phases,
    analysis: Analysis,
    restarts: Restarts,
    reductions: Reductions,
    /// The clauses that wait to be vivified.
    candidates: Vec<ClauseRef>,
    /// The learnt clauses of two literals, which the watches do not tell from the given ones.
    learnt_pairs: Vec<[Literal; 2]>,
    /// The one at index i is decided on level i + 1.
    assumptions: Vec<Literal>,
    /// The empty clause, once it has been derived.
    contradiction: Option<ClauseId>,
    tracer: Option<&'a mut dyn Tracer>,
    ticks: u64,
    conflicts: u64,
    reported: Effort,
    /// Two scratch buffers, kept so as not to allocate again.
    spare: Vec<Literal>,
    explanation: Vec<Literal>,
}

impl<'a> Core<'a> {
    pub fn traced(tracer: &'a mut dyn Tracer) -> Core<'a> {
        Core { tracer: Some(tracer), ..Core::default() }
    }

    /// Makes the variables below this number known. No other may be used.
    pub fn grow(&mut self, variables: usize) {
        if variables > self.trail.variables() {
            self.ticks += 60 * (variables - self.trail.variables()) as u64;
            self.trail.grow(variables);
            self.watches.grow(variables);
            self.order.grow(variables);
            self.phases.grow(variables);
            self.analysis.grow(variables);
        }
    }

    /// Adds a clause, which a tracer knows by `id`. Only the decisions that falsify it are undone, so the search for
    /// one more solution starts near the last.
    pub fn add_clause(&mut self, literals: &[Literal], id: ClauseId) {
        self.add_with_glue(literals, id, None);
    }

    fn add_with_glue(&mut self, literals: &[Literal], id: ClauseId, glue: Option<u32>) {
        self.ticks += 60 + 15 * literals.len() as u64;
        let mut clause = std::mem::take(&mut self.spare);
        clause.clear();
        clause.extend(literals);
        clause.sort_unstable();
        clause.dedup();
        let is_satisfied = clause.windows(2).any(|pair| pair[0] == !pair[1])
            || clause.iter().any(|&literal| self.trail.is_fixed(literal));
        if !is_satisfied && self.contradiction.is_none() {
            let id = self.drop_fixed_literals(&mut clause, id);
            if self.trail.level() > 0 {
                self.shorten_if_false(&mut clause);
                self.undo_until_watchable(&mut clause);
            }
            self.insert(&clause, id, glue);
        }
        self.spare = clause;
    }

    /// Makes an inequality hold unless `inactive` does, which may be `FALSE` and is not among its variables.
    pub fn add_row(&mut self, row: &Inequality, inactive: Literal, id: ClauseId) {
        let unless = (inactive != Literal::FALSE).then_some(Term { literal: inactive, weight: row.degree() });
        let terms: Vec<Term> = row.terms().iter().copied().chain(unless).collect();
        if row.is_clause() {
            self.add_clause(&terms.iter().map(|term| term.literal).collect::<Vec<_>>(), id);
        } else if row.as_constant().is_none() {
            self.ticks += 100 + 40 * terms.len() as u64;
            self.backtrack(0);
            self.rows.add(terms, row.degree(), id, &self.trail);
        }
    }

    /// Makes some [`ladders`] weigh at least `degree` unless `inactive` holds. They share no variable, and other
    /// clauses make each rung imply the one below. A tracer could not follow this.
    pub fn add_sum(&mut self, mut ladders: Vec<Vec<Term>>, degree: i64, inactive: Literal) {
        assert!(self.tracer.is_none(), "a bound on a sum has no proof");
        if ladders.iter().map(|ladder| ladders::height(ladder)).sum::<i64>() < degree {
            self.add_clause(
                Vec::from_iter((inactive != Literal::FALSE).then_some(inactive)).as_slice(),
                ClauseId::default(),
            );
        } else if degree > 0 {
            // Halving a number's range says more than ruling out one of its values.
            for ladder in &ladders {
                for (place, rung) in ladder.iter().enumerate() {
                    self.order
                        .favour(rung.literal.variable(), 1.0 / (1 + place.abs_diff(ladder.len() / 2)) as f64);
                }
            }
            ladders.extend(
                (inactive != Literal::FALSE).then(|| vec![Term { literal: inactive, weight: degree }]),
            );
            self.ticks += 100 + 40 * ladders.iter().map(Vec::len).sum::<usize>() as u64;
            self.backtrack(0);
            self.rows.add_ladders(ladders, degree, &self.trail);
        }
    }

    /// Makes the present vertices of a graph connected if `guard` holds, which is no constant. A tracer could not
    /// follow this.
    pub fn add_connected(&mut self, graph: &Graph, guard: Literal) {
        assert!(self.tracer.is_none(), "a cut has no proof");
        self.ticks += 60 * (graph.vertices().len() + graph.edges().len()) as u64;
        self.backtrack(0);
        self.graphs.add(Connected::new(guard, graph), self.trail.variables());
    }

    /// Makes a graph meet its quota, or else miss it, if `guard` holds. A tracer could not follow this.
    pub fn add_quota(&mut self, graph: &Graph, guard: Literal, is_met: bool) {
        assert!(self.tracer.is_none(), "a component's size has no proof");
        self.ticks += 15 * (graph.vertices().len() + graph.edges().len()) as u64;
        self.backtrack(0);
        let root = graph.quota().and_then(|quota| quota.root).map(|root| graph.vertices()[root]);
        if let Some(root) = root.filter(|&root| is_met && root != Literal::TRUE) {
            self.add_clause(&[!guard, root], ClauseId::default());
        }
        self.quotas.add(graph, guard, is_met, self.trail.variables());
    }

    /// Puts the two literals to be watched first, and backtracks until the first is not false.
    fn undo_until_watchable(&mut self, clause: &mut [Literal]) {
        let trail = &self.trail;
        let false_from = |literal: Literal| match trail.is_false(literal) {
            true => trail.level_of(literal.variable()),
            false => u32::MAX,
        };
        clause.sort_by_key(|&literal| Reverse(false_from(literal)));
        let level = match *clause {
            [] | [_] => 0,
            [first, second, ..] if false_from(first) == false_from(second) => false_from(second) - 1,
            [_, second, ..] => false_from(second),
        };
        self.backtrack(level);
    }

    /// Stores a clause whose first literal is not false, and propagates it if the second is. It has a glue if it may
    /// be forgotten.
    fn insert(&mut self, clause: &[Literal], id: ClauseId, glue: Option<u32>) {
        let reason = match *clause {
            [] => return self.contradiction = Some(id),
            [_] => Reason::Unit(id),
            [first, second] => {
                self.watches.add_binary(first, second, id);
                if glue.is_some() {
                    self.learnt_pairs.push([first, second]);
                }
                Reason::Binary(second, id)
            }
            [first, second, ..] => {
                let stored = self.arena.add(clause, id, glue);
                self.watches.add_long(first, second, stored);
                Reason::Long(stored)
            }
        };
        if self.trail.is_open(clause[0]) && clause.get(1).is_none_or(|&second| self.trail.is_false(second)) {
            self.trail.assign(clause[0], reason);
        }
    }

    /// Steers the next search to a literal, whose variable gets at least this part of one conflict's activity.
    pub fn prefer(&mut self, literal: Literal, part: f64) {
        self.ticks += 30;
        self.backtrack(0);
        self.phases.prefer(literal);
        self.order.favour(literal.variable(), part);
    }

    /// Whether a literal holds in the solution just found.
    pub fn holds(&self, literal: Literal) -> bool {
        self.trail.is_true(literal)
    }

    /// The literals that hold for good, in the order in which they were found.
    pub fn fixed(&self) -> &[Literal] {
        &self.trail.literals()[..self.trail.end_of(0)]
    }

    pub fn take_effort(&mut self) -> Effort {
        let total = Effort { ticks: self.ticks, conflicts: self.conflicts };
        let before = std::mem::replace(&mut self.reported, total);
        Effort { ticks: total.ticks - before.ticks, conflicts: total.conflicts - before.conflicts }
    }
}
