//! Bounds from the linear relaxation. A solver in floating point suggests multipliers, and [`dual`] checks them.
//! Where the relaxation is small, [`branch`] does the same at every node of a tree.

mod branch;
mod domains;
mod dual;
mod relaxation;
mod solve;
mod tableau;
#[cfg(test)]
mod tests;

pub use branch::BranchAndBound;
pub use dual::DualBound;
pub use relaxation::{Row, RowReason, relaxation};
use solve::Reduced;
pub use solve::dual_bound;

use async_trait::async_trait;

use super::search::Search;
use super::{Engine, sat::Sat};
use crate::error::{Error, Result};
use crate::presolve::simplify;
use crate::runtime::{Context, Incumbent};
use crate::symmetry::{Group, Task, detect};

/// Raises the bound to that of the relaxation. Then it asks for a placement that meets the bound, as long as the
/// multipliers say much about such a placement, and raises the bound by one each time that there is none.
pub struct Lp;

#[async_trait]
impl Engine for Lp {
    fn name(&self) -> &'static str {
        "lp"
    }

    async fn optimize(
        &self,
        Task { problem, group }: Task<'_>,
        incumbent: &Incumbent,
        context: Context<'_>,
    ) -> Result<()> {
        context.pay(Reduced::setup_ticks(problem)).await?;
        let reduced = Reduced::of(problem, &|ticks| context.spend(ticks))?;
        context.pay(reduced.ticks).await?;
        let dual = reduced
            .solve(&|ticks| context.spend(ticks))?
            .ok_or_else(|| Error::declined("the relaxation was not solved"))?;
        context.count("rows with a multiplier", dual.rows.len() as u64);
        let cost = problem.cost.clone().unwrap_or_default();
        if dual.least_cost() > cost.greatest() {
            return Ok(());
        }
        incumbent.raise_bound(dual.least_cost());
        let mut allowance = context.config.neighbourhood_work;
        while !incumbent.is_optimal() {
            let target = incumbent.bound().expect("it has been raised");
            let consequences = dual.consequences(target);
            if 2 * consequences.len() <= dual.rows.len() || target >= cost.greatest() {
                return Err(Error::declined("the multipliers say no more"));
            }
            context.count("consequences", consequences.len() as u64);
            let mut tight =
                problem.clone().restricted(consequences.into_iter().chain(problem.limit(&cost, target)));
            tight.cost = None;
            context.pay(150 * problem.size() as u64).await?;
            let (found, tight) = (Incumbent::default(), simplify(&tight)?);
            // The multipliers need not have all the symmetries of the problem.
            let task = tight.as_deref().map(|problem| {
                (problem, if group.is_trivial() { Group::default() } else { detect(problem) })
            });
            let mut is_decided = task.is_none();
            for engine in [&Search as &dyn Engine, &Sat::Linear] {
                let Some((problem, group)) = task.as_ref().filter(|_| !is_decided) else { break };
                let (task, attempt) = (Task { problem, group }, context.within(allowance));
                is_decided = attempt.run(|context| engine.optimize(task, &found, context)).await?.is_some();
            }
            match found.best() {
                Some((placement, _)) => incumbent.offer(placement.clone(), problem.cost_of(&placement)),
                None if is_decided => {
                    incumbent.raise_bound(incumbent.cost().map_or(target + 1, |best| best.min(target + 1)))
                }
                None => allowance *= 4,
            }
        }
        Ok(())
    }
}
