//! Which value to try first: the one that the variable had last (Pipatsrisawat and Darwiche, 2007) or, in the stable
//! mode, the one that it has in the longest assignment without a conflict (Biere and Fleury, 2020).
//!
//! At first it is false, since most squares of most boards are empty.

use crate::logic::{Literal, Variable};

#[derive(Default)]
pub struct Phases {
    saved: Vec<bool>,
    target: Vec<Option<bool>>,
    /// The length of the assignment that the target is from.
    target_length: usize,
}

impl Phases {
    pub fn grow(&mut self, variables: usize) {
        self.saved.resize(variables, false);
        self.target.resize(variables, None);
    }

    pub fn choose(&self, variable: Variable, is_stable: bool) -> Literal {
        let target = self.target[variable.index()].filter(|_| is_stable);
        variable.is(target.unwrap_or(self.saved[variable.index()]))
    }

    pub fn save(&mut self, literals: &[Literal]) {
        literals.iter().for_each(|literal| self.saved[literal.variable().index()] = literal.is_positive());
    }

    /// Has this literal tried before its opposite, in either mode.
    pub fn prefer(&mut self, literal: Literal) {
        self.save(&[literal]);
        self.target[literal.variable().index()] = None;
    }

    /// Takes an assignment without a conflict as the target, if it is the longest since the last reset.
    pub fn offer_target(&mut self, literals: &[Literal]) {
        if literals.len() > self.target_length {
            self.target_length = literals.len();
            for literal in literals {
                self.target[literal.variable().index()] = Some(literal.is_positive());
            }
        }
    }

    /// Lets a shorter assignment become the target.
    pub fn reset_target(&mut self) {
        self.target_length = 0;
    }
}
