//! The variables that must agree, in a placement that some symmetries leave as it is.

use crate::logic::{Inequality, Variable};
use crate::model::Layout;
use crate::symmetry::Permutation;

/// For each decision variable, the first of its orbit. Empty if nothing is tied.
#[derive(Default)]
pub struct Ties(Vec<Variable>);

impl Ties {
    pub fn of(layout: &Layout, fixers: &[&Permutation]) -> Ties {
        let mut firsts = vec![None; if fixers.is_empty() { 0 } else { layout.decisions() }];
        for first in layout.variables().take(firsts.len()) {
            let mut pending = vec![first];
            while let Some(member) = pending.pop() {
                if firsts[member.index()].is_none() {
                    firsts[member.index()] = Some(first);
                    pending.extend(fixers.iter().map(|fixer| fixer.image(member)));
                }
            }
        }
        Ties(firsts.into_iter().flatten().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn first(&self, variable: Variable) -> Variable {
        self.0.get(variable.index()).copied().unwrap_or(variable)
    }

    pub fn clauses(&self) -> impl Iterator<Item = Inequality> {
        let pairs = (0..).map(Variable::new).zip(&self.0).filter(|&(member, &first)| member != first);
        pairs.flat_map(|(member, first)| {
            [true, false].map(|value| Inequality::clause([member.is(value), first.is(!value)]))
        })
    }
}
