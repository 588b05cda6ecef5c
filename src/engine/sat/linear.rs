//! Linear search on the bound, in one incremental solver: ask for a placement that beats the best so far, until there is none.

use super::solver::{Outcome, Solver};
use crate::encode::cnf::encoder::Budget;
use crate::encode::cnf::polarity::{Polarity, rules_alone};
use crate::encode::proof::ConstraintId;
use crate::error::Result;
use crate::logic::{Literal, Sum};
use crate::presolve::floors;
use crate::runtime::{Context, Incumbent};
use crate::symmetry::Task;

pub fn descend(mut solver: Solver, cost: &Sum, incumbent: &Incumbent) -> Result<()> {
    let mut budgets = budgets(&solver, cost);
    incumbent.raise_bound(cost.least() + budgets[0].tightest().floor());
    descend_within(&mut solver, &mut budgets, cost, &[], incumbent)?;
    incumbent.cost().inspect(|&best| incumbent.raise_bound(best));
    Ok(())
}

/// The cost's, and then those of the sums that cannot exceed it.
pub fn budgets(solver: &Solver, cost: &Sum) -> Vec<Budget> {
    let sums = std::iter::once(cost.terms().to_vec()).chain(floors(solver.encoder.problem, cost));
    sums.map(|terms| solver.encoder.budget(&terms)).collect()
}

/// Returns once no placement in which the literals hold beats the incumbent.
pub fn descend_within(
    solver: &mut Solver,
    budgets: &mut [Budget],
    cost: &Sum,
    literals: &[Literal],
    incumbent: &Incumbent,
) -> Result<()> {
    while !incumbent.is_optimal() {
        if let Some(best) = incumbent.cost() {
            for budget in budgets.iter_mut() {
                solver.encoder.limit(
                    budget,
                    best - 1 - cost.least(),
                    Literal::FALSE,
                    ConstraintId::UNSTATED,
                )?;
            }
        }
        match solver.solve(literals)? {
            Outcome::Found(placement) => {
                let cost = solver.encoder.problem.cost_of(&placement);
                incumbent.offer(placement, cost);
            }
            Outcome::Core(_) => break,
        }
    }
    Ok(())
}

/// Lists every placement, and keeps the cheapest. The solver knows nothing of the cost. `weight` is its share
/// for as long as the placements may be few.
pub fn list_all(task: Task, incumbent: &Incumbent, context: Context) -> Result<()> {
    let rules = rules_alone(task.problem);
    let mut solver = Solver::new(Task { problem: &rules, ..task }, Polarity::Rules, context, &|| {})?;
    let mut listed = 0;
    while let Outcome::Found(placement) = solver.solve(&[])? {
        listed += 1;
        if listed == context.config.long_list {
            context.report(crate::runtime::Outlook::Guess(u64::MAX));
        }
        solver.block(&placement, None)?;
        let cost = task.problem.cost_of(&placement);
        incumbent.offer(placement, cost);
    }
    incumbent.cost().inspect(|&best| incumbent.raise_bound(best));
    Ok(())
}
