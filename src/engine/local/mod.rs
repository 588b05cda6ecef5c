//! Local search: methods that look for good boards, and leave it to others to show that there is none better.

mod annealing;
mod evaluator;
mod neighbourhood;
mod sparse_set;
mod symmetric;
#[cfg(test)]
mod tests;
mod weighting;

pub use symmetric::Symmetric;

use async_trait::async_trait;
use fastrand::Rng;
use itertools::Itertools;

use annealing::Annealing;
use neighbourhood::Neighbourhoods;
use weighting::Weighting;

use super::Engine;
use super::frontier::Frontier;
use super::sat::Sat;
use super::search::Search;
use crate::compile::Problem;
use crate::error::{Error, Result};
use crate::logic::Sum;
use crate::model::Placement;
use crate::presolve::simplify;
use crate::runtime::{Context, Incumbent, Ticks};
use crate::symmetry::{Group, Task};

/// Shares its work among its methods, and gives most to the one that last found a better board.
pub struct Local;

/// A search that goes on from where it was.
trait Walk: Send + Sync {
    /// Works for about `ticks`, or until it meets a placement that costs at most `target`. Also gives its work.
    fn run(&mut self, target: i64, ticks: Ticks) -> (Option<Placement>, Ticks);
}

/// What one turn of a method has shown.
#[derive(PartialEq, Eq)]
enum Step {
    Open,
    /// It has no more to offer.
    Exhausted,
    /// No placement is better than the incumbent.
    Proved,
}

enum Method {
    Walk(&'static str, Box<dyn Walk>),
    Neighbourhoods(Neighbourhoods),
}

#[async_trait]
impl Engine for Local {
    fn name(&self) -> &'static str {
        "local"
    }

    async fn optimize(
        &self,
        Task { problem, .. }: Task<'_>,
        incumbent: &Incumbent,
        context: Context<'_>,
    ) -> Result<()> {
        incumbent.raise_bound(problem.cost.as_ref().map_or(0, Sum::least));
        let mut random = Rng::with_seed(context.config.seed);
        let start = incumbent.best().map(|(placement, _)| placement).unwrap_or_default();
        let walks = walks(problem, &start, &mut random, context).await?.into_iter();
        let mut methods = walks.map(|(name, walk)| (Method::Walk(name, walk), 0.0)).collect_vec();
        for engine in exact_engines() {
            methods.push((Method::Neighbourhoods(Neighbourhoods::new(engine, random.fork(), context)), 0.0));
        }
        let mut leader = 0;
        while !incumbent.is_optimal() {
            let next = methods
                .iter()
                .position_min_by(|a, b| f64::total_cmp(&a.1, &b.1))
                .ok_or_else(|| Error::declined("local search has no method left"))?;
            let (before, best) = (context.used(), incumbent.cost());
            let (method, charged) = &mut methods[next];
            let (step, share) = match method {
                Method::Walk(name, walk) => {
                    let found = stride(&mut **walk, incumbent, context, |placement| {
                        offer(problem, placement, incumbent)
                    })
                    .await?;
                    context.count(name, found.into());
                    (Step::Open, 2.0)
                }
                Method::Neighbourhoods(search) => (search.step(problem, incumbent, context).await?, 1.0),
            };
            if incumbent.cost() != best {
                leader = next;
            }
            *charged +=
                (context.used() - before + 1) as f64 / if next == leader { 4.0 * share } else { share };
            match step {
                Step::Open => {}
                Step::Exhausted => drop(methods.remove(next)),
                Step::Proved => break,
            }
        }
        Ok(())
    }
}

fn exact_engines() -> [Box<dyn Engine>; 3] {
    [Box::new(Search), Box::new(Sat::Linear), Box::new(Frontier)]
}

type NamedWalk = (&'static str, Box<dyn Walk>);

async fn walks(
    problem: &Problem,
    start: &Placement,
    random: &mut Rng,
    context: Context<'_>,
) -> Result<Vec<NamedWalk>> {
    // Flips would seldom join up a route or a region.
    if !problem.is_plain() || problem.inequalities().any(|row| row.as_constant() == Some(false)) {
        return Ok(Vec::new());
    }
    context.pay(400 * problem.size() as Ticks).await?;
    Ok(vec![
        ("boards by weighting", Box::new(Weighting::new(problem, start, random.fork())?)),
        ("boards by annealing", Box::new(Annealing::new(problem, start, random.fork()))),
    ])
}

/// One stretch of a walk. Says whether it met a placement that beats the incumbent.
async fn stride(
    walk: &mut dyn Walk,
    incumbent: &Incumbent,
    context: Context<'_>,
    found: impl Fn(Placement) -> Ticks,
) -> Result<bool> {
    let (placement, work) =
        walk.run(incumbent.cost().map_or(i64::MAX, |best| best - 1), context.config.local_slice);
    let checking = placement.map(found);
    context.pay(work + checking.unwrap_or(0)).await?;
    Ok(checking.is_some())
}

/// Offers a placement if it obeys the problem, and gives the work that it took to check.
fn offer(problem: &Problem, placement: Placement, incumbent: &Incumbent) -> Ticks {
    if problem.admits(&placement) {
        let cost = problem.cost_of(&placement);
        incumbent.offer(placement, cost);
    }
    4 * problem.size() as Ticks
}

/// Lets an engine optimise a restricted problem for so long. Says whether it finished, unless it can make nothing
/// of the problem.
async fn attempt(
    engine: &dyn Engine,
    problem: &Problem,
    found: &Incumbent,
    ticks: Ticks,
    context: Context<'_>,
) -> Result<Option<bool>> {
    context.pay(150 * problem.size() as Ticks).await?;
    let Some(problem) = &simplify(problem)? else { return Ok(Some(true)) };
    let task = Task { problem, group: &Group::default() };
    match context.within(ticks).run(|context| engine.optimize(task, found, context)).await {
        Err(Error::Input(_) | Error::TooLarge(_) | Error::Declined(_)) => Ok(None),
        outcome => Ok(Some(outcome?.is_some())),
    }
}
