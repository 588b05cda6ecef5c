//! A placement that a seed picks: the solver tries the variables in a random order, each with a random value.
//! Any placement may come out, though not each with the same chance.

use fastrand::Rng;

use super::solver::{Solved, Solver};
use crate::encode::cnf::polarity::Polarity;
use crate::error::Result;
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::Context;
use crate::symmetry::{Group, Task};

/// `None` if there is no placement. No symmetry is broken, since that would rule most of them out.
pub async fn at_random(problem: &Problem, seed: u64, context: Context<'_>) -> Result<Option<Placement>> {
    let (problem, group) = (&*problem.with_routes_as_graphs(), &Group::default());
    let mut solver = Solver::new(Task { problem, group }, Polarity::Rules, context).await?;
    let mut random = Rng::with_seed(seed);
    // Each is more active than the solver makes any variable before the first conflict.
    let choices = problem.layout.variables().map(|variable| (variable.is(random.bool()), 1.0 + random.f64()));
    solver.prefer(choices).await?;
    Ok(match solver.solve(&[]).await? {
        Solved::Found(placement) => Some(placement),
        Solved::Refuted(_) => None,
    })
}
