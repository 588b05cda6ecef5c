//! The search engine: backtracking with constraint propagation, on bit sets.
//!
//! Presolve sorts a problem's constraints by kind. [`propagators`] has a file for each kind, and [`dfs`] is the
//! search itself. A [`run`] cuts the top of its tree by symmetry, estimates it, and shares it among threads.

mod count;
mod covering;
mod dfs;
mod estimate;
mod kernel;
mod orbital;
mod propagators;
mod run;
mod state;
mod tree;

use kernel::Blueprint;
use run::Run;

use super::{Counting, Cube, Engine, Enumeration, Polynomial, Visitor, WorkUnit};
use super::{count_by_enumeration, tighten_bound};
use crate::compile::{Coloured, Problem};
use crate::error::Result;
use crate::logic::{Sum, Term};
use crate::presolve::classify::Presolved;
use crate::runtime::{Context, Forecast, Incumbent, Ticks};
use crate::symmetry::{Task, leave_kinds_unused};

pub struct Search;

impl Engine for Search {
    fn name(&self) -> &'static str {
        "search"
    }

    /// Each bound `cost <= k` is added as an ordinary constraint, and the counting arguments run again. With at
    /// most 8 queens covering 8 ranks, for example, they then learn that each rank holds exactly one.
    fn optimize(&self, task: Task, incumbent: &Incumbent, context: Context) -> Result<()> {
        let Some(coloured) = &prepare(task.problem, context)? else { return Ok(()) };
        let (rules, cost) =
            (Presolved::of(&coloured.problem, context)?, task.problem.cost.clone().unwrap_or_default());
        tighten_bound(cost.least(), incumbent, context.config, &|| context.used(), &mut |target, is_moot| {
            let limit = || target.map_or(Vec::new(), |target| coloured.problem.limit(&cost, target));
            let unused = target.and_then(|target| leave_kinds_unused(task, target));
            let (bound, group) =
                unused.map_or_else(|| (limit(), None), |(units, group)| (units, Some(group)));
            let (task, mut presolved) =
                (Task { group: group.as_ref().unwrap_or(task.group), ..task }, rules.clone());
            presolved.add_all(bound.iter(), context)?;
            let presolved = &presolved.tightened(context)?;
            let tree = Blueprint { presolved, coloured, projection: None, cost: None, context }.build()?;
            context.count("bounds tried", 1);
            Run { tree: &*tree, task, cubes: None, context }.find(is_moot, &|placement| {
                let cost = task.problem.cost_of(&placement);
                incumbent.offer(placement, cost);
            })
        })
    }

    fn enumerate(&self, enumeration: Enumeration, context: Context, visit: Visitor) -> Result<()> {
        let Enumeration { task, projection, cubes } = enumeration;
        let cone = projection.map(|literals| task.problem.circuit.cone(literals.iter().copied()));
        with_run(task, cubes, cone.as_deref(), None, context, |run| run.enumerate(visit))
    }

    fn count(&self, counting: Counting, context: Context) -> Result<Polynomial> {
        let (Counting { task, cubes, so_far }, is_step) = (counting, counting.task.problem.route_steps());
        let has_bit = |term: &Term| is_step.get(term.literal.variable().index()) == Some(&false);
        if !task.problem.cost.iter().flat_map(Sum::terms).all(has_bit) {
            return count_by_enumeration(self, counting, context);
        }
        with_run(task, cubes, None, task.problem.cost.as_ref(), context, |run| run.count(so_far))
    }

    fn split(&self, task: Task, units: usize, context: Context) -> Result<Vec<WorkUnit>> {
        with_run(task, None, None, None, context, |run| run.split(units))
    }
}

/// The problem with its connectivity gates defined and what follows from its routes stated, unless that refutes it.
fn prepare(problem: &Problem, context: Context) -> Result<Option<Coloured>> {
    // Until there is an estimate, rivals get little.
    context.forecast(Some(Forecast { remaining: context.config.head_start, is_guess: true }));
    context.spend(if problem.connected.is_empty() { 0 } else { 200 * problem.circuit.wires() as Ticks })?;
    problem.with_connectivity_defined()?.coloured()
}

/// Gives the default if presolve shows that there is no placement.
fn with_run<T: Default>(
    task: Task,
    cubes: Option<&[Cube]>,
    projection: Option<&[bool]>,
    cost: Option<&Sum>,
    context: Context,
    work: impl FnOnce(Run) -> Result<T>,
) -> Result<T> {
    let Some(coloured) = &prepare(task.problem, context)? else { return Ok(T::default()) };
    let presolved = &Presolved::of(&coloured.problem, context)?.tightened(context)?;
    let tree = Blueprint { presolved, coloured, projection, cost, context }.build()?;
    work(Run { tree: &*tree, task, cubes, context })
}
