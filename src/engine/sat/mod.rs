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
mod refute;
mod relay;
mod scribe;
mod solver;
#[cfg(test)]
mod tests;

pub use cnf::Cnf;
pub use encoder::Numbering;
pub use refute::{Refutation, spell, write_drat};

use solver::{Outcome, Solver};

use super::{Control, Engine, Incumbent, Task, Visitor};
use crate::error::Result;
use crate::logic::{Literal, Sum, Variable};

static T: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
fn knob(name: &str, default: i64) -> i64 {
    std::env::var(format!("K_{name}")).map_or(default, |value| value.parse().unwrap())
}

pub struct Sat;

impl Engine for Sat {
    fn name(&self) -> &'static str {
        "sat"
    }

    fn optimize(&self, task: Task, incumbent: &Incumbent, control: &Control) -> Result<()> {
        let _ = *T;
        match &task.problem.cost {
            Some(cost) if knob("MODE", 2) == 1 => {
                cores::ascend(Solver::new(task, control)?, cost, incumbent, proof::Fact::UNSTATED)
            }
            Some(cost) if knob("MODE", 2) == 0 => {
                descent::descend(Solver::new(task, control)?, cost, incumbent)
            }
            Some(cost) => relay::optimize(task, cost, incumbent, control),
            None => descent::descend(Solver::new(task, control)?, &Sum::default(), incumbent),
        }
    }

    fn enumerate(
        &self,
        task: Task,
        shown: Option<&[Literal]>,
        control: &Control,
        visit: Visitor,
    ) -> Result<()> {
        let problem = task.problem;
        let decisions: Vec<Literal> = problem.layout.variables().map(Variable::positive).collect();
        let mut solver = Solver::new(task, control)?;
        while let Outcome::Found(placement) = solver.solve(&[])? {
            let values = problem.evaluate(&placement);
            solver.add(shown.unwrap_or(&decisions).iter().map(|&l| if values.holds(l) { !l } else { l }))?;
            if visit(placement).is_break() {
                break;
            }
        }
        Ok(())
    }
}
