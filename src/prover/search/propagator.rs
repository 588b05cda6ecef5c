//! Unit propagation on pseudo-Boolean constraints by counters, with a reason for every literal.
//!
//! A row's *slack* is the weight of its literals that are not false, less its degree. A row with negative slack
//! is in conflict, and an unassigned literal that outweighs the slack must hold. The VeriPB checker propagates
//! by the same rule, so the reasons, in trail order, are the hints of a `rup` step.

use std::cmp::Reverse;

use itertools::Itertools;

use super::coverage::{Coverage, MOST_PIECES};
use crate::encode::proof::ConstraintId;
use crate::logic::{Inequality, Literal};
use crate::prover::row::Row;

/// A row whose weights add up to more is left out, which costs only pruning.
const MOST_WEIGHT: i64 = 1 << 29;
/// Keeps the counter of an unmet degree from ever looking like a row that propagates.
const OFFSET: i32 = 1 << 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    Decision,
    Row(usize),
    /// An index among the search's nogoods.
    Nogood(usize),
}

#[derive(Clone, Copy)]
pub enum Conflict {
    Row(usize),
    /// The [`Coverage`] bound, with the factor on its limit.
    Coverage(i32),
}

pub struct Constraint {
    /// Heaviest first.
    pub terms: Vec<(Literal, i32)>,
    pub id: ConstraintId,
}

/// What does not change during a search, and is shared by its threads.
pub struct Database {
    pub rows: Vec<Constraint>,
    pub coverage: Option<Coverage>,
    /// For each literal, the counters that fall when it holds, and by how much.
    occurrences: Vec<Vec<(u32, i32)>>,
    /// For each row, its slack less its heaviest weight. Then, for each tracked row, its unmet degree.
    counters: Vec<i32>,
}

impl Database {
    pub fn can_hold(inequality: &Inequality) -> bool {
        inequality.slack() + inequality.degree() <= MOST_WEIGHT
    }

    pub fn variables(&self) -> usize {
        self.occurrences.len() / 2
    }

    /// The unmet degree of the first `tracked` rows is kept too.
    pub fn new(variables: usize, rows: &[&Row], tracked: usize) -> Database {
        let mut occurrences = vec![Vec::new(); 2 * variables];
        let mut counters = Vec::new();
        let mut constraints = Vec::new();
        for (index, Row { inequality, id }) in rows.iter().enumerate() {
            let terms = inequality.terms().iter().map(|term| (term.literal, term.weight as i32));
            let terms = terms.sorted_by_key(|&(_, weight)| Reverse(weight)).collect_vec();
            terms
                .iter()
                .for_each(|&(literal, weight)| occurrences[(!literal).index()].push((index as u32, weight)));
            counters.push(inequality.slack() as i32 - terms.first().map_or(0, |&(_, weight)| weight));
            constraints.push(Constraint { terms, id: *id });
        }
        // The row that a literal brings nearest to forcing all its terms goes first. It is then the one reason for
        // all that the literal implies, which keeps the hints few.
        let urgency = |&(row, weight): &(u32, i32)| {
            let inequality = &rows[row as usize].inequality;
            (inequality.slack() - i64::from(weight), Reverse(inequality.terms().len()))
        };
        occurrences.iter_mut().for_each(|list: &mut Vec<_>| list.sort_by_cached_key(urgency));
        for (row, constraint) in rows.iter().zip(&constraints).take(tracked) {
            for &(literal, weight) in &constraint.terms {
                occurrences[literal.index()].push((counters.len() as u32, weight));
            }
            counters.push(OFFSET + row.inequality.degree() as i32);
        }
        Database { rows: constraints, coverage: None, occurrences, counters }
    }
}

pub struct Propagator<'a> {
    pub database: &'a Database,
    counters: Vec<i32>,
    /// For each literal, its place on the trail, or `u32::MAX` if it does not hold.
    places: Vec<u32>,
    pub trail: Vec<(Literal, Reason)>,
    propagated: usize,
    /// The counters at each mark, end to end. Copying them back is quicker than undoing dense rows.
    saved: Vec<i32>,
    marks: Vec<usize>,
    /// For each piece of the coverage bound, the open clauses that it was in when that was last worked out.
    pub covered: Vec<i32>,
    /// The work so far, in steps of about a nanosecond.
    pub ticks: u64,
}

impl<'a> Propagator<'a> {
    /// Also gives any conflict that there is at the start.
    pub fn new(database: &'a Database) -> (Propagator<'a>, Option<Conflict>) {
        let mut propagator = Propagator {
            database,
            counters: database.counters.clone(),
            places: vec![u32::MAX; database.occurrences.len()],
            trail: Vec::new(),
            propagated: 0,
            saved: Vec::new(),
            marks: Vec::new(),
            covered: Vec::new(),
            ticks: 0,
        };
        let conflict = (0..database.rows.len()).find(|&row| !propagator.force(row)).map(Conflict::Row);
        let conflict = conflict.or_else(|| propagator.propagate());
        (propagator, conflict)
    }

    pub fn holds(&self, literal: Literal) -> bool {
        self.places[literal.index()] != u32::MAX
    }

    pub fn is_unassigned(&self, literal: Literal) -> bool {
        self.places[literal.index()] & self.places[(!literal).index()] == u32::MAX
    }

    /// Greater than any place on the trail, if the literal does not hold.
    pub fn place(&self, literal: Literal) -> usize {
        self.places[literal.index()] as usize
    }

    pub fn slack(&self, row: usize) -> i32 {
        self.counters[row] + self.database.rows[row].terms.first().map_or(0, |&(_, weight)| weight)
    }

    /// How much more weight must hold in a tracked row.
    pub fn unmet(&self, row: usize) -> i32 {
        self.counters[self.database.rows.len() + row] - OFFSET
    }

    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        debug_assert!(self.is_unassigned(literal));
        self.places[literal.index()] = self.trail.len() as u32;
        self.trail.push((literal, reason));
    }

    /// After a conflict the counters are stale until the next `undo`.
    pub fn propagate(&mut self) -> Option<Conflict> {
        let database = self.database;
        while let Some(&(literal, _)) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let occurrences = &database.occurrences[literal.index()];
            self.ticks += 8 + occurrences.len() as u64;
            for &(row, weight) in occurrences {
                let counter = &mut self.counters[row as usize];
                *counter -= weight;
                if *counter < 0 && !self.force(row as usize) {
                    return Some(Conflict::Row(row as usize));
                }
            }
        }
        self.bound_coverage(database.coverage.as_ref()?)
    }

    fn bound_coverage(&mut self, coverage: &Coverage) -> Option<Conflict> {
        // The last piece is left to propagation.
        let left = usize::try_from(self.slack(coverage.limit)).ok().filter(|&left| left > 1)?;
        let (mut covered, mut open) = (std::mem::take(&mut self.covered), 0);
        covered.clear();
        covered.resize(coverage.pieces.len(), 0);
        for (row, pieces) in &coverage.clauses {
            if self.unmet(*row) > 0 {
                open += 1;
                self.ticks += pieces.len() as u64;
                pieces.iter().for_each(|&piece| covered[piece as usize] += 1);
            }
        }
        // The greatest counts of unassigned pieces, in descending order.
        let best = &mut [0; MOST_PIECES as usize][..left];
        for (&piece, &count) in coverage.pieces.iter().zip(&covered) {
            if count > best[left - 1] && self.is_unassigned(piece) {
                let place = best.partition_point(|&better| better >= count);
                best.copy_within(place..left - 1, place + 1);
                best[place] = count;
            }
        }
        self.ticks += (coverage.clauses.len() + covered.len()) as u64;
        self.covered = covered;
        (best.iter().sum::<i32>() < open).then_some(Conflict::Coverage(best[left - 1]))
    }

    /// Assigns what a row forces, and says whether it can still hold.
    fn force(&mut self, row: usize) -> bool {
        let slack = self.slack(row);
        if slack < 0 {
            return false;
        }
        let database = self.database;
        for &(literal, _) in database.rows[row].terms.iter().take_while(|&&(_, weight)| weight > slack) {
            self.ticks += 1;
            if self.is_unassigned(literal) {
                self.assign(literal, Reason::Row(row));
            }
        }
        true
    }

    /// Saves the state, which must be fully propagated.
    pub fn mark(&mut self) {
        debug_assert_eq!(self.propagated, self.trail.len());
        self.ticks += self.counters.len() as u64 / 4;
        self.saved.extend_from_slice(&self.counters);
        self.marks.push(self.trail.len());
    }

    /// Goes back to the latest mark, and removes it.
    pub fn undo(&mut self) {
        self.propagated = self.marks.pop().expect("there is a mark");
        for (literal, _) in self.trail.drain(self.propagated..) {
            self.places[literal.index()] = u32::MAX;
        }
        let start = self.saved.len() - self.counters.len();
        self.counters.copy_from_slice(&self.saved[start..]);
        self.saved.truncate(start);
    }

    pub fn decide(&mut self, literal: Literal) -> Option<Conflict> {
        self.assign(literal, Reason::Decision);
        self.propagate()
    }
}
