//! Search on lines rather than pieces, for armies that must keep out of each other's way.
//!
//! Where every piece of one kind on a line conflicts with every piece of another, the line belongs to one army at
//! most. Once each line has its owner, an army can take all the squares whose lines are its own. There are far fewer
//! lines than squares, and any other rules are left to the search engine at the leaves.

mod annealing;
mod armies;
mod branching;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;

use armies::Armies;
use branching::{MOST_ARMIES, MOST_SQUARES, Node, Tree};

use super::Engine;
use super::search::Search;
use crate::compile::Problem;
use crate::error::{Error, Result};
use crate::logic::bits::Bits;
use crate::presolve::classify::Presolved;
use crate::presolve::simplify;
use crate::runtime::{Context, Forecast, Incumbent, Ticks};
use crate::symmetry::{Group, Task};

pub struct Lines;

impl Engine for Lines {
    fn name(&self) -> &'static str {
        "lines"
    }

    fn weight(&self) -> f64 {
        0.5
    }

    fn optimize(&self, task: Task, incumbent: &Incumbent, context: Context) -> Result<()> {
        let (problem, mut random) = (task.problem, Rng::with_seed(context.config.seed));
        if problem.layout.kinds < 2
            || problem.layout.board.area() > context.config.most_line_squares
            || !problem.is_plain()
        {
            return Err(Error::Stopped);
        }
        context.wait(context.config.heuristic_delay)?;
        let rules = Presolved::of(problem, context).map_err(|_| Error::Stopped)?;
        let mut delays = (1..4).map(|times| context.config.heuristic_delay << (2 * times));
        while !incumbent.is_optimal() {
            let best = incumbent.cost();
            let limit = problem.cost.iter().zip(best).flat_map(|(cost, best)| problem.limit(cost, best - 1));
            let (limit, mut presolved) = (limit.collect::<Vec<_>>(), rules.clone());
            presolved.add_all(limit.iter(), context)?;
            presolved.pass_bounds_through_linears();
            context.spend(20 * problem.layout.board.area().pow(2) as Ticks)?;
            let Some(armies) = &Armies::of(&presolved) else {
                // The armies may need pieces only once a rival has found a cost to beat.
                context.wait(delays.next().ok_or(Error::Stopped)?)?;
                continue;
            };
            context.set_weight(2.0);
            let bounded = &Problem { cost: None, ..problem.clone().restricted(limit.clone()) };
            let question =
                Question { task, bounded, armies, incumbent, best, refuted_leaves: 0.into(), context };
            if question.is_refuted(&mut random)? {
                break;
            }
        }
        Ok(())
    }
}

/// Whether some placement beats `best`.
struct Question<'a> {
    task: Task<'a>,
    bounded: &'a Problem,
    armies: &'a Armies,
    incumbent: &'a Incumbent,
    best: Option<i64>,
    refuted_leaves: AtomicUsize,
    context: Context<'a>,
}

impl Question<'_> {
    fn is_open(&self) -> bool {
        self.incumbent.cost() == self.best
    }

    /// False once the incumbent has improved.
    fn is_refuted(&self, random: &mut Rng) -> Result<bool> {
        let (Question { armies, context, .. }, area) = (self, self.task.problem.layout.board.area());
        let (start, mut coolings) = (context.used(), 0);
        let mut anneal_for = |ticks: f64, random: &mut Rng| {
            while self.is_open() && ((context.used() - start) as f64) < ticks {
                coolings += 1;
                let (squares, work) = annealing::anneal(armies, area, 20 + coolings.min(200), random);
                context.spend(work)?;
                squares.map(|squares| self.fill(&squares)).transpose()?;
            }
            Ok::<_, Error>(self.is_open())
        };
        context.forecast(None);
        let is_small = armies.kinds.len() <= MOST_ARMIES && area <= MOST_SQUARES;
        if !anneal_for(if is_small { context.config.heuristic_delay as f64 } else { f64::INFINITY }, random)?
        {
            return Ok(false);
        }
        let tree = Tree::new(armies);
        let roots = tree.roots(self.task, *context)?;
        let ticks: f64 = roots.iter().map(|root| tree.estimate(root, random)).sum();
        if !anneal_for(ticks / 20.0, random)? {
            return Ok(false);
        }
        context.forecast(Some(Forecast { remaining: ticks as Ticks, is_guess: false }));
        let is_cut_short = AtomicBool::new(false);
        let poll = |ticks| context.spend(ticks).map(|()| self.is_open());
        let settled = |node: &Node| self.fill(node).map(|()| self.is_open());
        context.count("roots", roots.len() as u64);
        context.in_parallel(
            roots.len(),
            || (),
            |(), index| {
                is_cut_short.fetch_or(!tree.search(&roots[index], &poll, &settled)?, Relaxed);
                Ok(())
            },
        )?;
        Ok(!is_cut_short.into_inner())
    }

    /// Offers a placement in which the armies keep to these squares, if there is one.
    fn fill<B: Bits>(&self, squares: &[B]) -> Result<()> {
        let (layout, context) = (&self.bounded.layout, self.context);
        let allowed = self.armies.variables(layout, squares);
        let pieces = itertools::iproduct!(&self.armies.kinds, layout.board.squares())
            .map(|(&kind, s)| layout.piece(kind, s));
        let barred: Vec<_> =
            pieces.filter(|&variable| !allowed.holds(variable)).map(|variable| variable.is(false)).collect();
        context.spend(150 * self.bounded.size() as Ticks)?;
        context.count("leaves", 1);
        let found = Incumbent::default();
        if let Some(problem) = &simplify(&self.bounded.assuming(&barred))? {
            let task = Task { problem, group: &Group::default() };
            context
                .within(context.config.late_gain, |context| Search.optimize(task, &found, context))?
                .ok_or(Error::Stopped)?;
        }
        match found.best() {
            Some((placement, _)) => {
                self.incumbent.offer(placement.clone(), self.task.problem.cost_of(&placement))
            }
            None if self.refuted_leaves.fetch_add(1, Relaxed) >= context.config.most_refuted_leaves => {
                return Err(Error::Stopped);
            }
            None => {}
        }
        Ok(())
    }
}
