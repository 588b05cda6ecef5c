//! What each name in a model means.

mod advice;
mod resolve;

use rustc_hash::FxHashMap;

use super::builtin::Builtin;
use crate::board::Point;
use crate::lang::Span;
use crate::lang::syntax::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A loop variable or an argument, numbered from the outermost in its statement.
    Local(usize),
    /// A declared name, numbered in order of declaration among those of its case.
    Global(usize),
    Builtin(Builtin),
    Square(Point),
}

#[derive(Debug, Default)]
pub struct Names {
    meanings: Vec<Meaning>,
    most_globals: usize,
    /// For each measure, by the number of its name, the loop variables around it that its arguments read.
    captures: FxHashMap<usize, Vec<usize>>,
    pub settings: Vec<Settings>,
}

/// What a measure takes by name.
#[derive(Debug)]
pub struct Settings {
    pub place: Span,
    pub case: Option<Span>,
    pub params: Vec<Name>,
}

impl Names {
    pub fn meaning(&self, name: Name) -> Meaning {
        self.meanings[name.number]
    }

    /// The number of the global that a declaration names.
    pub fn global(&self, declared: Name) -> usize {
        match self.meaning(declared) {
            Meaning::Global(number) => number,
            other => unreachable!("a declaration names a global, not {other:?}"),
        }
    }

    /// The most globals that any case has.
    pub fn most_globals(&self) -> usize {
        self.most_globals
    }

    pub fn captures(&self, measure: Name) -> &[usize] {
        self.captures.get(&measure.number).map_or(&[], Vec::as_slice)
    }
}
