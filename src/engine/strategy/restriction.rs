//! What the strategies share: restrict the problem, let an engine work on what is left, and offer its board.
//!
//! Windows, symmetric boards, bands and the boards that meet a bound differ only in the [`Subproblem`] that they make.

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::presolve::{Subproblem, reduce};
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::{Context, Incumbent, Ticks};
use crate::symmetry::{Group, Task, detect};

/// A subproblem that is ready for the engines.
pub struct Restriction {
    /// `None` if propagation has refuted it.
    subproblem: Option<Subproblem>,
    group: Group,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The engine has proved that no placement of the subproblem beats the one found, or that there is none.
    Finished,
    OutOfWork,
    /// The subproblem is not for this engine, or is beyond its limits.
    Declined,
}

impl Restriction {
    pub async fn new(subproblem: Subproblem, context: Context<'_>) -> Result<Restriction> {
        context.pay(100 * subproblem.problem.size() as Ticks).await?;
        Ok(Restriction { subproblem: reduce(subproblem)?, group: Group::default() })
    }

    /// Lets the engines prune by the subproblem's own symmetries.
    pub fn with_symmetry(mut self) -> Restriction {
        self.group = self.subproblem.as_ref().map(|own| detect(&own.problem)).unwrap_or_default();
        self
    }

    /// Lets an engine optimise it for `ticks`. `found` must be empty, and gets placements of the whole problem.
    pub async fn solve(
        &self,
        engine: &dyn Engine,
        ticks: Ticks,
        found: &Incumbent,
        context: Context<'_>,
    ) -> Result<Ending> {
        let Some(Subproblem { problem, lift }) = &self.subproblem else { return Ok(Ending::Finished) };
        let found = &found.through(lift);
        if problem.layout.decisions() == 0 {
            found.offer(Placement::default(), problem.cost_of(&Placement::default()));
            return Ok(Ending::Finished);
        }
        let task = Task { problem, group: &self.group };
        match context.within(ticks).run(|context| engine.optimize(task, found, context)).await {
            Ok(Some(())) => Ok(Ending::Finished),
            Ok(None) => Ok(Ending::OutOfWork),
            Err(Error::Declined(_) | Error::TooLarge(_) | Error::Input(_)) => Ok(Ending::Declined),
            Err(error) => Err(error),
        }
    }

    /// As [`Restriction::solve`], and offers the best board, even if the run is stopped. Also gives that board.
    pub async fn improve(
        &self,
        engine: &dyn Engine,
        ticks: Ticks,
        whole: &Problem,
        incumbent: &Incumbent,
        context: Context<'_>,
    ) -> Result<(Ending, Option<(Placement, i64)>)> {
        let found = Incumbent::default();
        let ending = self.solve(engine, ticks, &found, context).await;
        let mut best = None;
        if let Some((placement, _)) = found.best() {
            let cost = offer(whole, &placement, incumbent)?;
            best = Some((placement, cost));
        }
        Ok((ending?, best))
    }
}

/// Offers a placement that was found in some other form of the problem, and gives its cost.
pub fn offer(problem: &Problem, placement: &Placement, incumbent: &Incumbent) -> Result<i64> {
    if !problem.admits(placement) {
        return Err(Error::Fault("a board of a subproblem or of local search breaks a constraint".into()));
    }
    let cost = problem.cost_of(placement);
    incumbent.offer(placement.clone(), cost);
    Ok(cost)
}
