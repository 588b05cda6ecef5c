//! The partial assignment: the literals that hold, in the order in which they came to, each with its reason.

use super::ClauseId;
use super::arena::{Arena, ClauseRef};
use crate::logic::{Literal, Variable};

/// Why a literal holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Decision,
    Unit(ClauseId),
    /// A clause of it and this literal, which is false.
    Binary(Literal, ClauseId),
    /// A clause in which it comes first.
    Long(ClauseRef),
    /// A constraint that has not been asked for a clause yet.
    Lazy(Constraint),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    Row(u32),
    Connected(u32),
    Quota(u32),
}

impl Reason {
    /// The other literals of the clause. All are false.
    pub fn antecedents<'a>(&'a self, arena: &'a Arena) -> &'a [Literal] {
        match self {
            Reason::Decision | Reason::Unit(_) => &[],
            Reason::Binary(other, _) => std::slice::from_ref(other),
            Reason::Long(clause) => &arena.literals(*clause)[1..],
            Reason::Lazy(_) => unreachable!("it has been explained"),
        }
    }

    pub fn id(self, arena: &Arena) -> Option<ClauseId> {
        match self {
            Reason::Decision => None,
            Reason::Unit(id) | Reason::Binary(_, id) => Some(id),
            Reason::Long(clause) => Some(arena.id(clause)),
            Reason::Lazy(_) => unreachable!("it has been explained"),
        }
    }
}

/// A reason for a literal that is false.
#[derive(Clone, Copy, Debug)]
pub struct Conflict {
    pub literal: Literal,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    Open,
    True,
    False,
}

#[derive(Clone, Copy)]
struct Assigned {
    level: u32,
    position: u32,
    reason: Reason,
}

#[derive(Default)]
pub struct Trail {
    /// For each literal.
    values: Vec<Value>,
    /// For each variable. Stale while it is open.
    assigned: Vec<Assigned>,
    literals: Vec<Literal>,
    /// Where each level but the root starts.
    starts: Vec<usize>,
}

impl Trail {
    pub fn grow(&mut self, variables: usize) {
        self.values.resize(2 * variables, Value::Open);
        self.assigned.resize(variables, Assigned { level: 0, position: 0, reason: Reason::Decision });
    }

    pub fn variables(&self) -> usize {
        self.assigned.len()
    }

    pub fn is_true(&self, literal: Literal) -> bool {
        self.values[literal.index()] == Value::True
    }

    pub fn is_false(&self, literal: Literal) -> bool {
        self.values[literal.index()] == Value::False
    }

    pub fn is_open(&self, literal: Literal) -> bool {
        self.values[literal.index()] == Value::Open
    }

    pub fn is_false_before(&self, literal: Literal, position: usize) -> bool {
        self.is_false(literal) && self.position(literal.variable()) < position
    }

    /// Whether it holds at the root, and so for good.
    pub fn is_fixed(&self, literal: Literal) -> bool {
        self.is_true(literal) && self.level_of(literal.variable()) == 0
    }

    pub fn level_of(&self, variable: Variable) -> u32 {
        self.assigned[variable.index()].level
    }

    pub fn position(&self, variable: Variable) -> usize {
        self.assigned[variable.index()].position as usize
    }

    pub fn reason(&self, variable: Variable) -> Reason {
        self.assigned[variable.index()].reason
    }

    pub fn set_reason(&mut self, variable: Variable, reason: Reason) {
        self.assigned[variable.index()].reason = reason;
    }

    pub fn literals(&self) -> &[Literal] {
        &self.literals
    }

    pub fn level(&self) -> u32 {
        self.starts.len() as u32
    }

    /// How many literals there are on the levels up to this one.
    pub fn end_of(&self, level: u32) -> usize {
        self.starts.get(level as usize).copied().unwrap_or(self.literals.len())
    }

    pub fn open_level(&mut self) {
        self.starts.push(self.literals.len());
    }

    #[inline]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        debug_assert!(self.is_open(literal));
        self.values[literal.index()] = Value::True;
        self.values[(!literal).index()] = Value::False;
        let (level, position) = (self.level(), self.literals.len() as u32);
        self.assigned[literal.variable().index()] = Assigned { level, position, reason };
        self.literals.push(literal);
    }

    /// Undoes the levels above this one.
    pub fn truncate(&mut self, level: u32) {
        for literal in self.literals.drain(self.end_of(level)..) {
            self.values[literal.index()] = Value::Open;
            self.values[(!literal).index()] = Value::Open;
        }
        self.starts.truncate(level as usize);
    }
}
