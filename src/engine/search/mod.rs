//! The search engine: backtracking with constraint propagation, on bit sets.
//!
//! Presolve sorts a problem's constraints by kind. [`propagators`] has a file for each kind, and [`dfs`] is the
//! search itself. A [`run`] cuts the top of its tree by symmetry, estimates it, and shares it among threads.

mod count;
mod dfs;
mod estimate;
mod kernel;
mod ledger;
mod orbital;
mod propagators;
mod run;
mod state;
mod tree;

use async_trait::async_trait;
use kernel::Blueprint;
use run::Run;

use super::{Counting, Descent, Engine, Enumeration, Polynomial, Visitor, WorkUnit, count_by_enumeration};
use crate::error::Result;
use crate::logic::{Gate, Inequality, Term};
use crate::presolve::Coloured;
use crate::presolve::classify::Presolved;
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::{Context, Incumbent, Ticks};
use crate::symmetry::{Task, leave_kinds_unused};

pub struct Search;

#[async_trait]
impl Engine for Search {
    fn name(&self) -> &'static str {
        "search"
    }

    /// Each bound `cost <= k` is added as an ordinary constraint, and the counting arguments run again. With at
    /// most 8 queens covering 8 ranks, for example, they then learn that each rank holds exactly one.
    async fn optimize(&self, task: Task<'_>, incumbent: &Incumbent, context: Context<'_>) -> Result<()> {
        let Some(coloured) = &prepare(task.problem, context).await? else { return Ok(()) };
        let (rules, cost) =
            (Presolved::of(&coloured.problem, context)?, task.problem.cost.clone().unwrap_or_default());
        let offer = |placement: Placement| {
            let cost = task.problem.cost_of(&placement);
            incumbent.offer(placement, cost);
        };
        let mut descent = Descent::new(cost.least(), incumbent, context);
        while let Some(question) = descent.next_question() {
            let unused = question.target.and_then(|target| leave_kinds_unused(task, target));
            let (mut bound, group) = match (unused, question.target) {
                (Some((units, group)), _) => (units, Some(group)),
                (None, Some(target)) => (coloured.problem.limit(&cost, target), None),
                (None, None) => (Vec::new(), None),
            };
            bound.extend(question.fixed.iter().map(|&literal| Inequality::clause([literal])));
            let (task, mut presolved) =
                (Task { group: group.as_ref().unwrap_or(task.group), ..task }, rules.clone());
            presolved.add_all(bound.iter(), context)?;
            let presolved = &presolved.tightened(context).await?;
            let tree =
                Blueprint { presolved, coloured, projection: None, cost: None, context }.build().await?;
            context.count("bounds tried", 1);
            let run =
                Run { tree: &*tree, task, cubes: None, target: question.target, projection: None, context };
            let outcome = run.find(&|| descent.is_moot(&question), &offer).await?;
            descent.record(&question, outcome);
        }
        Ok(())
    }

    async fn enumerate(
        &self,
        enumeration: Enumeration<'_>,
        context: Context<'_>,
        visit: Visitor<'_>,
    ) -> Result<()> {
        let Enumeration { task, projection, cubes } = enumeration;
        let cone = projection.map(|literals| task.problem.circuit.cone(literals.iter().copied()));
        let Some(coloured) = &prepare(task.problem, context).await? else { return Ok(()) };
        let presolved = &Presolved::of(&coloured.problem, context)?.tightened(context).await?;
        let tree = Blueprint { presolved, coloured, projection: cone.as_deref(), cost: None, context }
            .build()
            .await?;
        Run { tree: &*tree, task, cubes, target: None, projection, context }.enumerate(visit).await
    }

    async fn count(&self, counting: Counting<'_>, context: Context<'_>) -> Result<Polynomial> {
        let Counting { task, cubes, so_far } = counting;
        let (cost, is_step) = (task.problem.cost.as_ref(), task.problem.route_steps());
        let has_bit = |term: &Term| is_step.get(term.literal.variable().index()) == Some(&false);
        if !cost.is_none_or(|cost| cost.terms().iter().all(has_bit)) {
            return count_by_enumeration(self, counting, context).await;
        }
        let Some(coloured) = &prepare(task.problem, context).await? else { return Ok(Polynomial::new()) };
        let presolved = &Presolved::of(&coloured.problem, context)?.tightened(context).await?;
        let tree = Blueprint { presolved, coloured, projection: None, cost, context }.build().await?;
        Run { tree: &*tree, task, cubes, target: None, projection: None, context }.count(so_far).await
    }

    async fn split(&self, task: Task<'_>, units: usize, context: Context<'_>) -> Result<Vec<WorkUnit>> {
        let Some(coloured) = &prepare(task.problem, context).await? else { return Ok(Vec::new()) };
        let presolved = &Presolved::of(&coloured.problem, context)?.tightened(context).await?;
        let tree = Blueprint { presolved, coloured, projection: None, cost: None, context }.build().await?;
        Run { tree: &*tree, task, cubes: None, target: None, projection: None, context }.split(units).await
    }
}

/// The problem with its connectivity gates defined and what follows from its routes stated, unless that refutes it.
async fn prepare(problem: &Problem, context: Context<'_>) -> Result<Option<Coloured>> {
    // Spelling out a graph takes about the cube of its width for each of its rows.
    let spelling = |(_, gate): (_, &Gate)| match gate {
        Gate::Connected(graph) => 2_000 * (graph.vertices().len() * graph.vertices().len().isqrt()) as Ticks,
        _ => 0,
    };
    let ticks = problem.circuit.gates().map(spelling).sum::<Ticks>() + 200 * problem.circuit.wires() as Ticks;
    context.pay(ticks).await?;
    problem.with_connectivity_defined()?.coloured()
}
