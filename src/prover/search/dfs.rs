//! Depth-first search with conflict-directed backjumping, which logs each dead end as a nogood.
//!
//! A nogood is the decisions that a conflict depends on. Its clause follows by unit propagation on just the
//! reasons that the analysis met, and is deleted once the search has left the node above it. So the checker
//! holds only the nogoods along one path.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::propagator::{Conflict, Propagator, Reason};
use super::tree::{CONFLICT_TICKS, ProofTree};
use crate::encode::proof::{ConstraintId, Proof};
use crate::error::Result;
use crate::logic::{Inequality, Literal};
use crate::problem::Source;
use crate::prover::goal::Goal;
use crate::puzzle::Placement;
use crate::symmetry::Spend;

/// A step with more hints than this is left for the checker to propagate, which keeps the file small.
const MOST_HINTS: usize = 1000;
/// How many conflicts pass between two looks at the clock.
const CONFLICTS_PER_CHECK: u64 = 64;

/// Makes sure that a leaf is no solution, so that the checker will find a conflict there.
pub struct Leaves<'a> {
    goal: Goal<'a>,
    /// The placements that a clause on all the decision variables rules out, as in a count's formula.
    blocked: FxHashSet<Placement>,
    others: Vec<&'a Inequality>,
}

impl<'a> Leaves<'a> {
    pub fn new(goal: Goal<'a>) -> Leaves<'a> {
        let (mut blocked, mut others) = (FxHashSet::default(), Vec::new());
        for constraint in &goal.problem.constraints {
            let (row, decisions) = (&constraint.inequality, goal.problem.layout.variables());
            let is_on_all = row.literals().map(Literal::variable).eq(decisions);
            if constraint.source == Source::Restriction && row.is_clause() && is_on_all {
                blocked.insert(row.literals().filter(|l| !l.is_positive()).map(Literal::variable).collect());
            } else {
                others.push(row);
            }
        }
        Leaves { goal, blocked, others }
    }

    fn is_solution(&self, placement: &Placement) -> bool {
        let problem = self.goal.problem;
        let values = problem.evaluate(placement);
        !self.blocked.contains(placement)
            && problem.cost.iter().zip(self.goal.most()).all(|(cost, most)| cost.value(&values) <= most)
            && self.others.iter().all(|row| row.holds(&values))
    }
}

struct Nogood {
    /// The negated decisions, latest first.
    clause: Vec<Literal>,
    id: ConstraintId,
}

pub struct Dfs<'a> {
    tree: &'a ProofTree<'a>,
    /// With none, a node in which every demand is met counts as a solution.
    leaves: Option<&'a Leaves<'a>>,
    proof: Proof<'a>,
    propagator: Propagator<'a>,
    /// A conflict that needs no decision at all.
    root_conflict: Option<Conflict>,
    nogoods: Vec<Nogood>,
    /// For each place on the trail, whether the conflict depends on it.
    is_needed: Vec<bool>,
    hints: Vec<ConstraintId>,
    /// The constraints that the latest nogood has made useless.
    spent: Vec<ConstraintId>,
}

impl<'a> Dfs<'a> {
    pub fn new(tree: &'a ProofTree, leaves: Option<&'a Leaves>, proof: Proof<'a>) -> Dfs<'a> {
        let (propagator, root_conflict) = Propagator::new(&tree.database);
        let is_needed = vec![false; tree.database.variables()];
        Dfs {
            tree,
            leaves,
            proof,
            propagator,
            root_conflict,
            nogoods: Vec::new(),
            is_needed,
            hints: Vec::new(),
            spent: Vec::new(),
        }
    }

    /// Logs a lemma that rules the cube out, and leaves nothing else in the checker. Says `false` if it meets a solution
    /// instead, after which it is of no more use.
    pub fn refute(&mut self, cube: &[Literal], spend: Spend) -> Result<bool> {
        if let Some(conflict) = self.root_conflict {
            let clause = self.analyse(conflict);
            self.proof.rup(&clause, &self.hints);
            self.delete_from(0);
            return Ok(true);
        } else if let Some(&literal) = cube.iter().find(|&&literal| self.propagator.holds(!literal)) {
            self.proof.rup(&[!literal], &[]);
            return Ok(true);
        }
        self.propagator.mark();
        let mut conflict = cube.iter().find_map(|&literal| self.propagator.decide(literal));
        // For each decision of the search, its literal, and how many nogoods there were before it.
        let mut levels: Vec<(Literal, usize)> = Vec::new();
        for step in 0u64.. {
            while conflict.is_none()
                && (self.leaves.is_some() || self.tree.has_open_demand(&self.propagator))
                && let Some(literal) = self.tree.choose(&mut self.propagator)
            {
                levels.push((literal, self.nogoods.len()));
                self.propagator.mark();
                conflict = self.propagator.decide(literal);
            }
            if step.is_multiple_of(CONFLICTS_PER_CHECK) {
                spend(std::mem::take(&mut self.propagator.ticks) + CONFLICTS_PER_CHECK * CONFLICT_TICKS)?;
            }
            let clause = match conflict {
                Some(conflict) => self.analyse(conflict),
                None if self.is_at_solution() => {
                    self.delete_from(0);
                    return Ok(false);
                }
                None => self.leaf(),
            };
            let level = levels.iter().rposition(|&(literal, _)| clause.first() == Some(&!literal));
            levels.iter().skip(level.unwrap_or(0)).for_each(|_| self.propagator.undo());
            let Some(level) = level else {
                self.proof.rup(&clause, &self.hints);
                break;
            };
            let id = self.proof.rup(&clause, &self.hints);
            self.delete_from(levels[level].1);
            levels.truncate(level);
            self.propagator.assign(clause[0], Reason::Nogood(self.nogoods.len()));
            self.nogoods.push(Nogood { clause, id });
            conflict = self.propagator.propagate();
        }
        self.delete_from(0);
        self.propagator.undo();
        Ok(true)
    }

    fn delete_from(&mut self, first: usize) {
        self.spent.extend(self.nogoods.drain(first..).map(|nogood| nogood.id));
        self.proof.delete_all(&self.spent);
        self.spent.clear();
    }

    fn is_at_solution(&self) -> bool {
        let held = self.tree.goal.problem.layout.variables().filter(|v| self.propagator.holds(v.positive()));
        self.leaves.is_none_or(|leaves| leaves.is_solution(&held.collect()))
    }

    /// The clause against all the decisions. The checker finds its own conflict, through the gates.
    fn leaf(&mut self) -> Vec<Literal> {
        self.hints.clear();
        let decided = self.propagator.trail.iter().rev().filter(|(_, reason)| *reason == Reason::Decision);
        decided.map(|&(literal, _)| !literal).collect()
    }

    /// Walks the trail backwards from a conflict. Gives the nogood's clause, and leaves its hints.
    fn analyse(&mut self, conflict: Conflict) -> Vec<Literal> {
        let (rows, end) = (&self.tree.database.rows, self.propagator.trail.len());
        let mut clause = Vec::new();
        self.hints.clear();
        match conflict {
            Conflict::Row(row) => {
                self.hints.push(rows[row].id);
                self.need_falsified(row, end);
            }
            Conflict::Coverage(factor) => self.log_coverage(factor),
        }
        for place in (0..end).rev() {
            if !std::mem::take(&mut self.is_needed[place]) {
                continue;
            }
            match self.propagator.trail[place] {
                (literal, Reason::Decision) => clause.push(!literal),
                // What a row forces at once stands together on the trail, and its latest literal needs the most.
                (_, Reason::Row(row)) if self.hints.last() == Some(&rows[row].id) => {}
                (_, Reason::Row(row)) => {
                    self.hints.push(rows[row].id);
                    self.need_falsified(row, place);
                }
                (_, Reason::Nogood(index)) => {
                    let nogood = &self.nogoods[index];
                    self.hints.push(nogood.id);
                    nogood.clause[1..].iter().for_each(|&l| self.is_needed[self.propagator.place(!l)] = true);
                }
            }
        }
        self.hints.reverse();
        if self.hints.len() > MOST_HINTS {
            self.hints.clear();
        }
        clause
    }

    /// Derives the coverage bound as a constraint, and marks its false literals.
    fn log_coverage(&mut self, factor: i32) {
        let (database, propagator) = (&self.tree.database, &self.propagator);
        let coverage = database.coverage.as_ref().expect("the bound was in conflict");
        let open =
            coverage.clauses.iter().filter(|(row, _)| propagator.unmet(*row) > 0).map(|&(row, _)| (1, row));
        let parts = open.chain((factor > 0).then_some((factor, coverage.limit))).collect_vec();
        let id = self.proof.add(parts.iter().map(|&(factor, row)| (factor, database.rows[row].id)));
        self.hints.push(id);
        self.spent.extend((parts.len() > 1).then_some(id));
        for (&piece, &count) in
            coverage.pieces.iter().zip(&propagator.covered).filter(|&(_, &count)| count != factor)
        {
            let falsifier = if count > factor { !piece } else { piece };
            if propagator.holds(falsifier) {
                self.is_needed[propagator.place(falsifier)] = true;
            }
        }
    }

    /// Marks the literals of a row that were false before a place on the trail.
    fn need_falsified(&mut self, row: usize, before: usize) {
        for &(literal, _) in &self.tree.database.rows[row].terms {
            let place = self.propagator.place(!literal);
            if place < before {
                self.is_needed[place] = true;
            }
        }
    }
}
