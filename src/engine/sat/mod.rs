//! Clause learning. [`Cdcl`] is the `cdcl` engine, on our own core, and [`Varisat`] is the `sat` engine.

pub mod cores;
mod cubes;
mod earliest;
mod linear;
mod note;
mod random;
pub mod solver;
mod standby;
#[cfg(test)]
pub mod tests;
mod varisat;
mod witnesses;

use async_trait::async_trait;
pub use earliest::earliest;
pub use random::at_random;
use solver::{Solved, Solver};
pub use standby::Standby;
pub use witnesses::Witnesses;

pub use self::varisat::Varisat;
use super::leaders::{self, Receiver};
use super::{Engine, Enumeration, Visitor};
use crate::encode::cnf::polarity::{Polarity, has_intricate_cost};
use crate::encode::proof::ConstraintId;
use crate::error::Result;
use crate::logic::{Literal, Term};
use crate::problem::Problem;
use crate::runtime::{Context, Incumbent};
use crate::symmetry::Task;

/// The ways to optimise. Each is an engine of its own in the portfolio, so they can work on several cores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cdcl {
    /// Finds good placements early, and its counter over a tight partition usually proves the best one soonest.
    Linear,
    /// Does best where the fewest pieces are wanted, since no partition helps there.
    CoreGuided { is_covering: bool },
    /// Suits rules with few solutions, and a cost that tells a solver little.
    Listing,
}

impl Cdcl {
    /// The strategies that suit the problem to be optimised. A count, or a problem with no cost, gets only `Linear`.
    pub fn strategies(optimized: Option<&Problem>) -> Vec<Cdcl> {
        let Some((problem, cost)) = optimized.and_then(|problem| Some((problem, problem.cost.as_ref()?)))
        else {
            return vec![Cdcl::Linear];
        };
        let is_piece = |term: &Term| {
            term.literal.is_positive() && problem.circuit.gate(term.literal.variable()).is_none()
        };
        let is_covering = cost.terms().iter().all(is_piece);
        let mut strategies = vec![Cdcl::Linear];
        strategies.insert(usize::from(!is_covering), Cdcl::CoreGuided { is_covering });
        strategies.extend(has_intricate_cost(problem).then_some(Cdcl::Listing));
        strategies
    }
}

#[async_trait]
impl Engine for Cdcl {
    fn name(&self) -> &'static str {
        "cdcl"
    }

    async fn optimize(&self, task: Task<'_>, incumbent: &Incumbent, context: Context<'_>) -> Result<()> {
        let problem = &*task.problem.with_routes_as_graphs();
        let (task, cost) = (Task { problem, ..task }, &problem.cost.clone().unwrap_or_default());
        match self {
            Cdcl::Linear => linear::optimize(task, cost, incumbent, context).await,
            Cdcl::Listing => linear::list_all(task, incumbent, context).await,
            Cdcl::CoreGuided { .. } => {
                let solver = Solver::new(task, Polarity::Cost, context).await?;
                cores::search_cores(solver, cost, incumbent, ConstraintId::UNSTATED).await
            }
        }
    }

    async fn enumerate(
        &self,
        enumeration: Enumeration<'_>,
        context: Context<'_>,
        visit: Visitor<'_>,
    ) -> Result<()> {
        leaders::enumerate(self, enumeration, context, visit).await
    }
}

/// By blocking clauses.
#[async_trait]
impl leaders::Lister for Cdcl {
    async fn list(
        &self,
        task: Task<'_>,
        projection: Option<&[Literal]>,
        context: Context<'_>,
        receive: Receiver<'_>,
    ) -> Result<()> {
        let problem = &*task.problem.with_routes_as_graphs();
        let polarity = if projection.is_some() { Polarity::Gates } else { Polarity::Rules };
        let mut solver = Solver::new(Task { problem, ..task }, polarity, context).await?;
        while let Solved::Found(placement) = solver.solve(&[]).await? {
            solver.block(&placement, projection)?;
            if receive(placement).is_break() {
                break;
            }
        }
        Ok(())
    }
}
