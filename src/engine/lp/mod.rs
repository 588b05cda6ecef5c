//! Bounds from the linear relaxation. A solver in floating point suggests multipliers, and [`dual`] checks them.
//! Where the relaxation is small, [`branch`] does the same at every node of a tree.

mod branch;
mod cover;
mod domains;
mod dual;
mod note;
mod relaxation;
mod solve;
mod tableau;
#[cfg(test)]
mod tests;

pub use branch::{BranchAndBound, Relaxed, TreeTracer};
use cover::cover_bound;
pub use dual::DualBound;
pub use relaxation::{Row, RowReason, plain_rows, relaxation};
use solve::Reduced;
pub use solve::dual_bound;

use async_trait::async_trait;

use super::Engine;
use super::sat::Cdcl;
use super::search::Search;
use super::strategy::restriction::{Ending, Restriction};
use crate::error::{Error, Result};
use crate::logic::Sum;
use crate::presolve::Subproblem;
use crate::problem::Problem;
use crate::runtime::{Context, Incumbent, Outlook, Ticks};
use crate::symmetry::Task;

/// Raises the bound to that of the relaxation. Then it asks for a placement that meets the bound, as long as the
/// multipliers say much about such a placement, and raises the bound by one each time that there is none.
pub struct Lp;

#[async_trait]
impl Engine for Lp {
    fn name(&self) -> &'static str {
        "lp"
    }

    async fn optimize(&self, task: Task<'_>, incumbent: &Incumbent, context: Context<'_>) -> Result<()> {
        let problem = task.problem;
        context.pay(Reduced::setup_ticks(problem) / 4).await?;
        if let Some(cover) = cover_bound(problem) {
            incumbent.raise_bound(cover.least_cost());
            // On a large problem the simplex method will take long, so it pays to see first whether the cover is tight.
            let allowance = 8 * Reduced::setup_ticks(problem);
            if allowance > context.config.neighbourhood_work && !incumbent.is_optimal() {
                context.count("covers tried", 1);
                context.report(Outlook::Promising);
                meet_bound(task, &cover, &[&Cdcl::Linear], allowance, incumbent, context).await?;
                context.report(Outlook::Unknown);
            }
        }
        if incumbent.is_optimal() {
            return Ok(());
        }
        let dual = solve_relaxation(problem, context)
            .await?
            .ok_or_else(|| Error::declined("the relaxation was not solved"))?;
        context.count("rows with a multiplier", dual.rows.len() as u64);
        if dual.least_cost() > problem.cost.as_ref().map_or(0, Sum::greatest) {
            return Ok(());
        }
        incumbent.raise_bound(dual.least_cost());
        let mut allowance = context.config.neighbourhood_work;
        while !incumbent.is_optimal() {
            match meet_bound(task, &dual, &[&Search, &Cdcl::Linear], allowance, incumbent, context).await? {
                Ending::Finished => {}
                Ending::OutOfWork => allowance *= 4,
                Ending::Declined => return Err(Error::declined("the multipliers say no more")),
            }
        }
        Ok(())
    }
}

/// As [`dual_bound`], but the other engines have their shares before each long stretch.
pub async fn solve_relaxation(problem: &Problem, context: Context<'_>) -> Result<Option<DualBound>> {
    context.pay(Reduced::setup_ticks(problem)).await?;
    let reduced = Reduced::of(problem, &|ticks| context.spend(ticks))?;
    context.pay(reduced.ticks).await?;
    reduced.solve(&|ticks| context.spend(ticks))
}

/// Looks for a placement that meets the incumbent's bound, and raises the bound by one if there is none.
async fn meet_bound(
    Task { problem, group }: Task<'_>,
    dual: &DualBound,
    engines: &[&dyn Engine],
    allowance: Ticks,
    incumbent: &Incumbent,
    context: Context<'_>,
) -> Result<Ending> {
    let target = incumbent.bound().expect("it has been raised");
    let consequences = dual.consequences(target);
    if 2 * consequences.len() <= dual.rows.len() || target >= problem.cost.as_ref().map_or(0, Sum::greatest) {
        return Ok(Ending::Declined);
    }
    context.count("consequences", consequences.len() as u64);
    let mut tight = problem.clone().restricted(consequences);
    if !dual.is_exactly(target) {
        tight = tight.costing_at_most(target);
    }
    tight.cost = None;
    let mut restriction = Restriction::new(Subproblem::whole(tight), context).await?;
    // The multipliers need not have all the symmetries of the problem, so these are found anew.
    if !group.is_trivial() {
        restriction = restriction.with_symmetry();
    }
    let mut outcome = Ending::Declined;
    for &engine in engines {
        match restriction.improve(engine, allowance, problem, incumbent, context).await? {
            (_, Some(_)) => return Ok(Ending::Finished),
            (Ending::Finished, None) => {
                incumbent.raise_bound(target + 1);
                return Ok(Ending::Finished);
            }
            (Ending::OutOfWork, None) => outcome = Ending::OutOfWork,
            (Ending::Declined, None) => {}
        }
    }
    Ok(outcome)
}
