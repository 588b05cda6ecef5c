//! Linear search on the bound, in one incremental solver: ask for a placement that beats the best so far, until there is none.

use super::cubes::conquer;
use super::solver::{Outcome, Solver};
use crate::encode::cnf::encoder::Budget;
use crate::encode::cnf::polarity::{Polarity, rules_alone};
use crate::encode::proof::ConstraintId;
use crate::error::Result;
use crate::logic::{Literal, Sum};
use crate::runtime::{Context, Incumbent, Outlook, Ticks};
use crate::symmetry::Task;

/// With more threads than one, a problem that one solver does not soon finish is cut into cubes.
pub async fn optimize(task: Task<'_>, cost: &Sum, incumbent: &Incumbent, context: Context<'_>) -> Result<()> {
    let mut descent = Descent::new(task, cost, context).await?;
    incumbent.raise_bound(cost.least() + descent.budget.tightest().floor());
    let lone_until = context.used().saturating_add(context.config.lone_solver_work);
    while !descent.step(&[], incumbent).await? {
        if context.threads > 1 && context.used() > lone_until {
            conquer(descent, task, cost, incumbent, context).await?;
            break;
        }
    }
    if let Some(best) = incumbent.cost() {
        incumbent.raise_bound(best);
    }
    Ok(())
}

pub struct Descent<'a> {
    solver: Solver<'a>,
    cost: &'a Sum,
    budget: Budget,
    /// The cost that the solver has been told to beat.
    beaten: Option<i64>,
}

impl<'a> Descent<'a> {
    pub async fn new(task: Task<'a>, cost: &'a Sum, context: Context<'a>) -> Result<Descent<'a>> {
        let solver = Solver::new(task, Polarity::Cost, context).await?;
        let budget = solver.encoder.budget(cost.terms());
        Ok(Descent { solver, cost, budget, beaten: None })
    }

    /// Works a little, and says whether it is now proved that no placement in which the literals hold beats the
    /// incumbent. A better placement from another engine takes effect at once.
    pub async fn step(&mut self, literals: &[Literal], incumbent: &Incumbent) -> Result<bool> {
        if incumbent.is_optimal() {
            return Ok(true);
        }
        if let Some(best) = incumbent.cost()
            && self.beaten.replace(best) != Some(best)
        {
            let most = best - 1 - self.cost.least();
            self.solver.encoder.limit(&mut self.budget, most, Literal::FALSE, ConstraintId::UNSTATED)?;
        }
        match self.solver.step(literals).await? {
            Some(Outcome::Refuted(_)) => return Ok(true),
            Some(Outcome::Found(placement)) => {
                let cost = self.solver.encoder.problem.cost_of(&placement);
                incumbent.offer(placement, cost);
            }
            None => {}
        }
        Ok(false)
    }
}

/// Lists every placement, and keeps the cheapest. The solver knows nothing of the cost.
pub async fn list_all(task: Task<'_>, incumbent: &Incumbent, context: Context<'_>) -> Result<()> {
    let rules = rules_alone(task.problem);
    let mut solver = Solver::new(Task { problem: &rules, ..task }, Polarity::Rules, context).await?;
    let mut listed = 0;
    while let Outcome::Found(placement) = solver.solve(&[]).await? {
        listed += 1;
        if listed == context.config.long_list {
            context.report(Outlook::Guess(Ticks::MAX));
        }
        solver.block(&placement, None)?;
        context.spend(5 * task.problem.size() as Ticks)?;
        let cost = task.problem.cost_of(&placement);
        incumbent.offer(placement, cost);
    }
    if let Some(best) = incumbent.cost() {
        incumbent.raise_bound(best);
    }
    Ok(())
}
