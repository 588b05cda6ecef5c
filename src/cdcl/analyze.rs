//! Learning from a conflict: resolution up to the first unique implication point (Zhang et al., 2001), and then
//! recursive minimisation (Sörensson and Biere, 2009).

use super::Core;
use super::trail::{Conflict, Constraint, Reason};
use crate::logic::{Literal, Variable};

/// Minimisation recurses no deeper, which bounds the stack.
const DEEPEST: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    /// In the clause, or resolved away, or implied by literals of the clause.
    Seen,
    /// Known not to be implied by them.
    Needed,
}

/// Between uses, no variable is marked.
#[derive(Default)]
pub struct Analysis {
    marks: Vec<Mark>,
    marked: Vec<Variable>,
    /// For each level, the last `stamp` at which a clause was found to have a literal on it.
    stamps: Vec<u64>,
    stamp: u64,
}

impl Analysis {
    pub fn grow(&mut self, variables: usize) {
        self.marks.resize(variables, Mark::None);
    }

    /// Marks a variable, and says whether it had no mark.
    fn see(&mut self, variable: Variable) -> bool {
        let is_new = self.marks[variable.index()] == Mark::None;
        if is_new {
            self.mark(variable, Mark::Seen);
        }
        is_new
    }

    fn mark(&mut self, variable: Variable, mark: Mark) {
        self.marks[variable.index()] = mark;
        self.marked.push(variable);
    }

    fn clear(&mut self) {
        self.marked.drain(..).for_each(|variable| self.marks[variable.index()] = Mark::None);
    }

    /// The number of different levels, which are stamped: the *glue* (Audemard and Simon, 2009).
    pub fn glue(&mut self, levels: impl Iterator<Item = u32>) -> u32 {
        self.stamp += 1;
        let mut glue = 0;
        for level in levels.map(|level| level as usize) {
            if level >= self.stamps.len() {
                self.stamps.resize(level + 1, 0);
            }
            glue += u32::from(std::mem::replace(&mut self.stamps[level], self.stamp) != self.stamp);
        }
        glue
    }

    fn is_stamped(&self, level: u32) -> bool {
        self.stamps.get(level as usize) == Some(&self.stamp)
    }
}

impl Core<'_> {
    /// Learns a clause from a conflict on the current level, and jumps back to where that clause propagates.
    pub(super) fn learn(&mut self, conflict: Conflict) {
        let mut clause = std::mem::take(&mut self.spare);
        self.resolve(conflict, &mut clause);
        self.ticks += 200 + 35 * self.analysis.marked.len() as u64;
        self.order.bump(&self.analysis.marked, self.restarts.is_stable());
        self.minimize(&mut clause);
        let glue =
            self.analysis.glue(clause[1..].iter().map(|literal| self.trail.level_of(literal.variable())));
        self.restarts.note_conflict(glue);
        let id = self.derive(&clause, conflict);
        let mut level = 0;
        if let Some(latest) = (1..clause.len()).max_by_key(|&at| self.trail.level_of(clause[at].variable())) {
            clause.swap(1, latest);
            level = self.trail.level_of(clause[1].variable());
        }
        self.backtrack(level);
        self.insert(&clause, id, Some(glue));
        self.spare = clause;
    }

    /// Resolves until one literal of the current level is left, which comes first in the clause.
    fn resolve(&mut self, conflict: Conflict, clause: &mut Vec<Literal>) {
        clause.clear();
        clause.push(conflict.literal);
        let mut unresolved = self.gather(conflict.literal, clause);
        let mut reason = conflict.reason;
        let mut position = self.trail.literals().len();
        loop {
            if let Reason::Long(used) = reason {
                self.note_use(used);
            }
            let Core { trail, arena, analysis, .. } = self;
            let antecedents = reason.antecedents(arena);
            self.ticks += 20 + 4 * antecedents.len() as u64;
            for &literal in antecedents {
                let level = trail.level_of(literal.variable());
                if level > 0 && analysis.see(literal.variable()) {
                    if level == trail.level() { unresolved += 1 } else { clause.push(literal) }
                }
            }
            let is_seen = |literal: &Literal| analysis.marks[literal.variable().index()] == Mark::Seen;
            position = trail.literals()[..position].iter().rposition(is_seen).expect("one is unresolved");
            let latest = trail.literals()[position];
            unresolved -= 1;
            if unresolved == 0 {
                return clause[0] = !latest;
            }
            reason = self.reason(latest.variable());
        }
    }

    /// Takes the conflict's own literal, and gives 1 if it is to be resolved.
    fn gather(&mut self, literal: Literal, clause: &mut Vec<Literal>) -> usize {
        let level = self.trail.level_of(literal.variable());
        if level > 0 {
            self.analysis.see(literal.variable());
        }
        if 0 < level && level < self.trail.level() {
            clause.push(literal);
        }
        usize::from(level == self.trail.level())
    }

    /// Minimises a new clause that the trail falsifies. One that blocks a solution then keeps little but decisions.
    pub(super) fn shorten_if_false(&mut self, clause: &mut Vec<Literal>) {
        if self.tracer.is_none()
            && clause.len() > 2
            && clause.iter().all(|&literal| self.trail.is_false(literal))
        {
            for literal in clause.iter() {
                self.analysis.see(literal.variable());
            }
            self.minimize(clause);
        }
    }

    /// Drops each literal but the first that the others imply to be false. All are marked, and none is afterwards.
    fn minimize(&mut self, clause: &mut Vec<Literal>) {
        self.analysis.glue(clause.iter().map(|literal| self.trail.level_of(literal.variable())));
        let first = clause[0];
        clause.retain(|&literal| literal == first || !self.is_implied(literal.variable(), 0));
        self.analysis.clear();
    }

    /// Whether every path back from the variable's reason meets a literal of the clause, or the root.
    fn is_implied(&mut self, variable: Variable, depth: usize) -> bool {
        // A cut costs more to find than a shorter clause would save.
        if depth > DEEPEST
            || matches!(
                self.trail.reason(variable),
                Reason::Decision | Reason::Lazy(Constraint::Connected(_))
            )
        {
            return false;
        }
        let reason = self.reason(variable);
        self.ticks += 15;
        for index in 0..reason.antecedents(&self.arena).len() {
            let antecedent = reason.antecedents(&self.arena)[index].variable();
            let (level, mark) = (self.trail.level_of(antecedent), self.analysis.marks[antecedent.index()]);
            if level == 0 || mark == Mark::Seen {
                continue;
            } else if mark == Mark::Needed || !self.analysis.is_stamped(level) {
                return false;
            } else if !self.is_implied(antecedent, depth + 1) {
                self.analysis.mark(antecedent, Mark::Needed);
                return false;
            }
            self.analysis.mark(antecedent, Mark::Seen);
        }
        true
    }

    /// The variables that a conflict rests on, going no further back than those of `given`, which are left out.
    pub(super) fn cone(&mut self, conflict: Conflict, given: &[Literal]) -> Vec<Variable> {
        for literal in given {
            self.analysis.see(literal.variable());
        }
        let start = self.analysis.marked.len();
        self.analysis.see(conflict.literal.variable());
        let (mut reason, mut next) = (conflict.reason, start);
        loop {
            let antecedents = reason.antecedents(&self.arena);
            self.ticks += 20 + 4 * antecedents.len() as u64;
            for literal in antecedents {
                self.analysis.see(literal.variable());
            }
            let Some(&variable) = self.analysis.marked.get(next) else { break };
            reason = self.reason(variable);
            next += 1;
        }
        let cone = self.analysis.marked[start..].to_vec();
        self.analysis.clear();
        cone
    }

    /// The clause of `given` and of the negated decisions that the conflict rests on besides.
    pub(super) fn blame_decisions(&mut self, conflict: Conflict, given: &[Literal]) -> Vec<Literal> {
        let cone = self.cone(conflict, given);
        let decided = cone.into_iter().filter(|&variable| self.trail.reason(variable) == Reason::Decision);
        let negated = decided.map(|variable| variable.is(self.trail.is_false(variable.positive())));
        given.iter().copied().chain(negated).collect()
    }
}
