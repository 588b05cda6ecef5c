//! Enumeration up to symmetry on solvers that take lex-leader constraints.
//!
//! Such constraints for a few members of a group leave duplicates. So only the canonical member of each orbit
//! is visited, with the size of the orbit as its weight.

use std::ops::ControlFlow;

use async_trait::async_trait;
use itertools::Itertools;
use num_bigint::BigUint;

use super::{Cube, Enumeration, Visitor};
use crate::error::{Error, Result};
use crate::logic::{Inequality, Literal};
use crate::problem::{Problem, Source};
use crate::puzzle::Placement;
use crate::runtime::{Context, Outlook, Ticks};
use crate::symmetry::{Group, Task};

/// Receives placements, and says whether it wants more.
pub type Receiver<'a> = &'a mut (dyn FnMut(Placement) -> ControlFlow<()> + Send);

/// A solver that lists.
#[async_trait]
pub trait Lister: Sync {
    /// Gives placements of which no two agree on the whole projection (by default, the decision variables), and among
    /// them one that agrees on it with the canonical member of each orbit.
    async fn list(
        &self,
        task: Task<'_>,
        projection: Option<&[Literal]>,
        context: Context<'_>,
        receive: Receiver<'_>,
    ) -> Result<()>;
}

pub async fn enumerate(
    lister: &dyn Lister,
    Enumeration { task, projection, cubes }: Enumeration<'_>,
    context: Context<'_>,
    visit: Visitor<'_>,
) -> Result<()> {
    let (restricted, trivial) = (cubes.map(|cubes| within(task.problem, cubes)), &Group::default());
    let task = restricted.as_ref().map_or(task, |problem| Task { problem, group: trivial });
    let Task { problem, group } = task;
    let (mut listed, mut outcome) = (0, Ok(ControlFlow::Continue(())));
    let mut receive = |placement: Placement| {
        listed += 1;
        context.control.report_seen(1);
        // A solver that has listed so many will hardly beat an engine that need not list.
        if listed == context.config.long_list {
            context.report(Outlook::Guess(Ticks::MAX));
        }
        let contains =
            |cube: &&Cube| cube.literals.iter().all(|l| placement.holds(l.variable()) == l.is_positive());
        if !problem.admits(&placement) {
            outcome = Err(Error::Fault(format!("a board from {} breaks a constraint", context.stage)));
        } else if projection.is_some() || group.canonical(&problem.layout, &placement) == placement {
            let weight: BigUint = match cubes {
                Some(cubes) => cubes.iter().filter(contains).map(|cube| &cube.weight).sum(),
                None => group.orbit_size(&problem.layout, &placement),
            };
            outcome = Ok(visit(placement, &weight));
        }
        outcome.clone().unwrap_or(ControlFlow::Break(()))
    };
    lister.list(task, projection, context, &mut receive).await?;
    context.count("solutions", listed);
    outcome.map(drop)
}

/// One problem for all the cubes, so that what a solver learns in one serves in the next.
fn within(problem: &Problem, cubes: &[Cube]) -> Problem {
    let mut problem = problem.clone();
    let gates = cubes.iter().map(|cube| problem.circuit.and(cube.literals.clone())).collect_vec();
    problem.require(Inequality::clause(gates), Source::Restriction);
    problem
}
