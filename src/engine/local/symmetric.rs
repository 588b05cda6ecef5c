//! Looks for good boards among those that a subgroup of the symmetries keeps, as most records were found.
//!
//! The placements that a group of order k keeps are a problem with a k-th of the variables. Each such quotient gets
//! the walks and the exact engines for a while, longer in each round and longer the smaller it is, until an engine
//! shows that it has no better board.

use async_trait::async_trait;
use fastrand::Rng;
use itertools::Itertools;

use super::{NamedWalk, exact_engines, offer_walked, stride, walks};
use crate::engine::Engine;
use crate::engine::strategy::restriction::{Ending, Restriction};
use crate::error::{Error, Result};
use crate::presolve::{Subproblem, reduce};
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::{Context, Incumbent, Ticks};
use crate::symmetry::{Orbits, Task, subgroups};

pub struct Symmetric;

struct Subgroup {
    orbits: Orbits,
    /// Made when it is first needed.
    searches: Option<(Subproblem, Vec<NamedWalk>)>,
    /// The least cost that it has given.
    best: Option<i64>,
    rounds: u32,
}

#[async_trait]
impl Engine for Symmetric {
    fn name(&self) -> &'static str {
        "symmetric"
    }

    async fn optimize(
        &self,
        Task { problem, group }: Task<'_>,
        incumbent: &Incumbent,
        context: Context<'_>,
    ) -> Result<()> {
        let mut random = Rng::with_seed(context.config.seed);
        let all = subgroups(&problem.layout, group, context.config.most_subgroups, &mut random, &|t| {
            context.spend(t)
        })?;
        let mut open = all
            .into_iter()
            .map(|orbits| Subgroup { orbits, searches: None, best: None, rounds: 0 })
            .collect_vec();
        while !incumbent.is_optimal() {
            let best = incumbent.cost();
            let next = open
                .iter()
                .position_min_by(|a, b| a.due(best).total_cmp(&b.due(best)))
                .ok_or_else(|| Error::declined("no subgroup keeps a better board"))?;
            if open[next].search(problem, incumbent, &mut random, context).await? {
                context.count("subgroups exhausted", 1);
                open.remove(next);
            }
        }
        Ok(())
    }
}

impl Subgroup {
    /// The least goes next. A group that is twice as large gets eight times the work, and one that gave the best
    /// board four times.
    fn due(&self, best: Option<i64>) -> f64 {
        let favour = if best.is_some() && self.best == best { 4.0 } else { 1.0 };
        2f64.powi(self.rounds as i32) * (self.orbits.count() as f64).powi(3) / favour
    }

    /// One round. Says whether the subgroup has no better board to give.
    async fn search(
        &mut self,
        whole: &Problem,
        incumbent: &Incumbent,
        random: &mut Rng,
        context: Context<'_>,
    ) -> Result<bool> {
        let (quotient, walks) = match &mut self.searches {
            Some(searches) => searches,
            searches => {
                context.pay(200 * whole.size() as Ticks).await?;
                context.count("subgroups", 1);
                let Some(quotient) = reduce(whole.quotient(self.orbits.pairs()))? else { return Ok(true) };
                let walks = walks(&quotient.problem, &Placement::default(), random, context).await?;
                searches.insert((quotient, walks))
            }
        };
        let ticks = context.config.subgroup_work << self.rounds.min(32);
        self.rounds += 1;
        for (name, walk) in walks {
            let end = context.used() + 2 * ticks;
            while context.used() < end && !incumbent.is_optimal() {
                if let Some(placement) = stride(&mut **walk, incumbent, context).await? {
                    context.count(name, 1);
                    offer_walked(whole, &quotient.lift.apply(&placement), incumbent, context)?;
                    self.best = incumbent.cost();
                }
            }
        }
        for engine in exact_engines() {
            if incumbent.is_optimal() {
                break;
            }
            let mut better = quotient.clone();
            if let Some(best) = incumbent.cost() {
                better.problem = better.problem.costing_at_most(best - 1);
            }
            let restriction = Restriction::new(better, context).await?;
            let (ending, found) = restriction.improve(&*engine, ticks, whole, incumbent, context).await?;
            if let Some((_, cost)) = found {
                context.count("boards by exact engines", 1);
                self.best = Some(cost);
            }
            if ending == Ending::Finished {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
