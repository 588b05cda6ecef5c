//! The engines, behind one interface, and the portfolio that runs them.

/// Compiles a function once for each level of vector instructions, and picks among them at run time.
macro_rules! for_this_processor {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512vl+avx512bw+avx512dq+avx512vpopcntdq+avx2+bmi1+bmi2+lzcnt+popcnt",
            "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt",
        ))]
        $function
    };
}

mod bound;
mod frontier;
mod leaders;
mod lines;
mod local;
pub mod lp;
mod outside;
mod portfolio;
#[cfg(test)]
mod route_tests;
#[cfg(test)]
pub mod samples;
pub mod sat;
mod search;
pub mod strategy;

pub use bound::{Conclusion, Descent};
pub use frontier::frontier_order;
pub use outside::external::Program;
pub use portfolio::{EngineChoice, Found, Portfolio, Review};

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;

use async_trait::async_trait;
use num_bigint::BigUint;
use num_traits::One;

use crate::error::{Error, Result};
use crate::logic::Literal;
use crate::puzzle::Placement;
use crate::runtime::{Context, Incumbent};
use crate::symmetry::Task;

/// A method of solving. Each call gives [`Work`](crate::runtime::Work), which the portfolio advances a step at a time.
///
/// No error is ever "no solution". [`Error::Declined`] says that the problem is not for this engine,
/// [`Error::TooLarge`] that it is beyond its limits, and [`Error::Stopped`] that the run was stopped.
#[async_trait]
pub trait Engine: Send + Sync {
    fn name(&self) -> &'static str;

    /// Offers ever cheaper placements to the incumbent, and returns once it has proved that none is cheaper
    /// than the incumbent's, or that there is none at all. With no cost, every placement costs 0. Other
    /// engines may improve the incumbent meanwhile.
    async fn optimize(&self, task: Task<'_>, incumbent: &Incumbent, context: Context<'_>) -> Result<()>;

    /// Visits placements up to symmetry, ignoring the cost, until the visitor breaks or none is left. For any
    /// quantity that the group keeps, the weighted sum over those visited is its sum over all placements.
    async fn enumerate(&self, _: Enumeration<'_>, _: Context<'_>, _: Visitor<'_>) -> Result<()> {
        Err(Error::Declined(format!("the {} engine cannot count or list", self.name())))
    }

    async fn count(&self, counting: Counting<'_>, context: Context<'_>) -> Result<Polynomial> {
        count_by_enumeration(self, counting, context).await
    }

    /// Weighted cubes that cover the task exactly once, none much more than one in `units` of the work.
    async fn split(&self, _: Task<'_>, _units: usize, _: Context<'_>) -> Result<Vec<WorkUnit>> {
        Err(Error::Declined(format!("the {} engine cannot split a problem", self.name())))
    }
}

/// The placements in which some literals hold, standing for `weight` such sets that are symmetric to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cube {
    pub literals: Vec<Literal>,
    pub weight: BigUint,
}

impl Cube {
    pub fn whole() -> Cube {
        Cube { literals: Vec::new(), weight: BigUint::one() }
    }
}

/// A cube, and an estimate of the work in it.
pub struct WorkUnit {
    pub cube: Cube,
    pub ticks: f64,
}

#[derive(Clone, Copy)]
pub struct Enumeration<'a> {
    pub task: Task<'a>,
    /// If given, the weights mean nothing, and a placement may be left out when a visited one agrees on
    /// these literals with some member of its orbit.
    pub projection: Option<&'a [Literal]>,
    /// If given, only these are searched, and their weights take the place of the task's group.
    pub cubes: Option<&'a [Cube]>,
}

/// Receives placements and their weights, from any thread, and says whether it wants more.
pub type Visitor<'a> = &'a (dyn Fn(Placement, &BigUint) -> ControlFlow<()> + Sync);

/// A request for the number of a task's placements of each cost. With no cost, they all cost 0.
#[derive(Clone, Copy)]
pub struct Counting<'a> {
    pub task: Task<'a>,
    /// As in [`Enumeration`].
    pub cubes: Option<&'a [Cube]>,
    /// Hears now and then how many placements there are at least.
    pub so_far: &'a (dyn Fn(&BigUint) + Sync),
}

/// For each cost that occurs, the number of placements.
pub type Polynomial = BTreeMap<i64, BigUint>;

async fn count_by_enumeration(
    engine: &(impl Engine + ?Sized),
    Counting { task, cubes, so_far }: Counting<'_>,
    context: Context<'_>,
) -> Result<Polynomial> {
    let counts = Mutex::new(Polynomial::new());
    let add = |placement, weight: &BigUint| {
        let cost = task.problem.cost_of(&placement);
        *counts.lock().expect("no holder panics").entry(cost).or_default() += weight;
        ControlFlow::Continue(())
    };
    let outcome = engine.enumerate(Enumeration { task, projection: None, cubes }, context, &add).await;
    let counts = counts.into_inner().expect("no holder panics");
    so_far(&counts.values().sum());
    outcome.map(|()| counts)
}
