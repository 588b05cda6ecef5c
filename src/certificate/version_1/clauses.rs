//! Frozen: collects clauses, and hands out helper variables.

use crate::error::{Error, Result};
use crate::logic::{Literal, Variable};

/// No certificate of version 1 has more.
const MOST_CLAUSES: usize = 16_000_000;

pub struct Clauses {
    pub variables: usize,
    pub list: Vec<Vec<Literal>>,
}

impl Clauses {
    pub fn helper(&mut self) -> Literal {
        self.variables += 1;
        Variable::new(self.variables - 1).positive()
    }

    /// The literals may include constants.
    pub fn add(&mut self, literals: impl IntoIterator<Item = Literal>) -> Result<()> {
        let clause: Vec<Literal> =
            literals.into_iter().filter(|&literal| literal != Literal::FALSE).collect();
        if !clause.contains(&Literal::TRUE) {
            self.list.push(clause);
        }
        if self.list.len() > MOST_CLAUSES {
            return Err(Error::Rejected(format!("the model gives more than {MOST_CLAUSES} clauses")));
        }
        Ok(())
    }
}
