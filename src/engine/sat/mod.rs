//! Clause learning: the CNF encoder, the engine on varisat, and refutations with proofs.

mod adder;
mod clauses;
mod cnf;
mod cores;
mod counter;
mod descent;
mod encoder;
mod lex;
mod proof;
mod reading;
mod refute;
mod relay;
mod scribe;
mod solver;
#[cfg(test)]
mod tests;

pub use cnf::Cnf;
pub use encoder::Numbering;
pub use lex::{MOST_ORDERED, canonical_order};
pub use refute::{Refutation, spell, write_drat};

use reading::Reading;
use solver::{Outcome, Solver};

use super::{Control, Engine, Incumbent, Task, Visitor};
use crate::error::Result;
use crate::logic::{Literal, Sum};

pub struct Sat;

impl Engine for Sat {
    fn name(&self) -> &'static str {
        "sat"
    }

    fn optimize(&self, task: Task, incumbent: &Incumbent, control: &Control) -> Result<()> {
        match &task.problem.cost {
            Some(cost) => relay::optimize(task, cost, incumbent, control),
            None => descent::descend(Solver::new(task, Reading::Rules, control)?, &Sum::default(), incumbent),
        }
    }

    fn enumerate(
        &self,
        task: Task,
        shown: Option<&[Literal]>,
        control: &Control,
        visit: Visitor,
    ) -> Result<()> {
        let reading = if shown.is_some() { Reading::Gates } else { Reading::Rules };
        let mut solver = Solver::new(task, reading, control)?;
        while let Outcome::Found(placement) = solver.solve(&[])? {
            solver.block(&placement, shown)?;
            if visit(placement).is_break() {
                break;
            }
        }
        Ok(())
    }
}
