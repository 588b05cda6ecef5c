//! Clause learning: the engine on varisat.

mod conflicts;
pub mod cores;
mod cubes;
mod linear;
pub mod solver;
#[cfg(test)]
pub mod tests;

use std::cell::Cell;

use solver::{Outcome, Solver};

use super::leaders::{self, Receiver};
use super::{Engine, Enumeration, Visitor};
use crate::compile::Problem;
use crate::encode::cnf::polarity::{Polarity, has_intricate_cost};
use crate::encode::proof::ConstraintId;
use crate::error::Result;
use crate::logic::{Literal, Term};
use crate::runtime::{Context, Incumbent};
use crate::symmetry::Task;

/// The ways to optimise. Each is an engine of its own in the portfolio, so they can work on several cores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sat {
    /// Finds good placements early, and its counter over a tight partition usually proves the best one soonest.
    Linear,
    /// Does best where the fewest pieces are wanted, since no partition helps there.
    CoreGuided { is_covering: bool },
    /// Suits rules with few solutions, and a cost that tells a solver little.
    Listing,
}

impl Sat {
    /// Those that suit a problem that is to be optimised; for anything else, one.
    pub fn strategies(optimized: Option<&Problem>) -> Vec<Sat> {
        let Some((problem, cost)) = optimized.and_then(|problem| Some((problem, problem.cost.as_ref()?)))
        else {
            return vec![Sat::Linear];
        };
        let is_piece = |term: &Term| {
            term.literal.is_positive() && problem.circuit.gate(term.literal.variable()).is_none()
        };
        let is_covering = cost.terms().iter().all(is_piece);
        let mut strategies = vec![Sat::Linear];
        strategies.insert(usize::from(!is_covering), Sat::CoreGuided { is_covering });
        strategies.extend(has_intricate_cost(problem).then_some(Sat::Listing));
        strategies
    }
}

impl Engine for Sat {
    fn name(&self) -> &'static str {
        "sat"
    }

    fn weight(&self) -> f64 {
        match self {
            Sat::Linear | Sat::CoreGuided { is_covering: true } => 1.0,
            Sat::CoreGuided { is_covering: false } => 0.1,
            Sat::Listing => 8.0,
        }
    }

    fn optimize(&self, task: Task, incumbent: &Incumbent, context: Context) -> Result<()> {
        let problem = &*task.problem.with_connectivity_defined()?;
        let (task, cost) = (Task { problem, ..task }, &problem.cost.clone().unwrap_or_default());
        match self {
            Sat::Linear => {
                let alone = |context: Context| {
                    linear::descend(Solver::new(task, Polarity::Cost, context, &|| {})?, cost, incumbent)
                };
                if context.threads == 1 {
                    return alone(context);
                }
                context
                    .within(context.config.lone_solver_work, alone)?
                    .map_or_else(|| cubes::conquer(task, cost, incumbent, context), Ok)
            }
            Sat::Listing => linear::list_all(task, incumbent, self.weight(), context),
            Sat::CoreGuided { .. } => {
                // Its share halves each time that it has worked a while without raising the bound.
                let last_gain = Cell::new((incumbent.bound(), context.used()));
                let reweigh = || {
                    if incumbent.bound() > last_gain.get().0 {
                        last_gain.set((incumbent.bound(), context.used()));
                    }
                    let stalls =
                        (context.used() - last_gain.get().1) as f64 / context.config.core_patience as f64;
                    context.set_weight((self.weight().max(0.5) * (-stalls).exp2()).max(0.08));
                };
                cores::search_cores(
                    Solver::new(task, Polarity::Cost, context, &reweigh)?,
                    cost,
                    incumbent,
                    ConstraintId::UNSTATED,
                )
            }
        }
    }

    fn enumerate(&self, enumeration: Enumeration, context: Context, visit: Visitor) -> Result<()> {
        leaders::enumerate(all_solutions, enumeration, context, visit)
    }
}

/// By blocking clauses.
fn all_solutions(
    task: Task,
    projection: Option<&[Literal]>,
    context: Context,
    receive: Receiver,
) -> Result<()> {
    let problem = &*task.problem.with_connectivity_defined()?;
    let polarity = if projection.is_some() { Polarity::Gates } else { Polarity::Rules };
    let mut solver = Solver::new(Task { problem, ..task }, polarity, context, &|| {})?;
    while let Outcome::Found(placement) = solver.solve(&[])? {
        solver.block(&placement, projection)?;
        if receive(placement).is_break() {
            break;
        }
    }
    Ok(())
}
