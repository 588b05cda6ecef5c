//! The frontier engine: dynamic programming across the board, also called the transfer-matrix method.
//!
//! The variables are decided square by square. Partial placements that leave the same constraints on the rest are
//! one *state*, which carries their number or their least cost. Where rules are local the states are few: their
//! number grows with the length of the frontier, not with the area behind it.
//!
//! [`compile`] turns a problem into a [`program`] of transition tables. A [`pass`] runs it to count or optimise,
//! and a [`diagram`] keeps every layer so as to list.

mod bucket;
mod compile;
mod diagram;
mod epoch;
mod forecast;
mod live;
mod partition;
mod pass;
mod program;

use std::borrow::Cow;
use std::ops::ControlFlow;

use async_trait::async_trait;
use itertools::Itertools;
use num_bigint::BigUint;

pub use compile::frontier_order;
use compile::network::Network;
use compile::{compile, too_wide};
use diagram::Diagram;
use pass::{Pass, Passed, Semiring};
use program::Program;

use super::lp::solve_relaxation;
use super::{Counting, Cube, Engine, Enumeration, Polynomial, Visitor, count_by_enumeration};
use crate::error::{Error, Result};
use crate::logic::{Inequality, Literal, Sum};
use crate::presolve::simplify;
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::{Context, Incumbent, Outlook, Ticks};
use crate::symmetry::Task;

/// A polynomial with more coefficients than this is left to an engine that lists.
const MOST_COEFFICIENTS: i64 = 1 << 20;

pub struct Frontier;

#[async_trait]
impl Engine for Frontier {
    fn name(&self) -> &'static str {
        "frontier"
    }

    async fn optimize(
        &self,
        Task { problem, .. }: Task<'_>,
        incumbent: &Incumbent,
        context: Context<'_>,
    ) -> Result<()> {
        let offer = |placement: Placement| {
            let cost = problem.cost_of(&placement);
            incumbent.offer(placement, cost);
        };
        let relaxed =
            match or_relaxed(problem, context, minimise(problem, problem, incumbent, context)).await? {
                Ok(()) => return Ok(()),
                Err(relaxed) => relaxed,
            };
        minimise(&relaxed, problem, incumbent, context).await?;
        if incumbent.is_optimal() {
            return Ok(());
        }
        let visit = |placement| {
            offer(placement);
            ControlFlow::Continue(())
        };
        list(&relaxed, Some(problem), context, &visit).await.map(drop)
    }

    async fn enumerate(
        &self,
        enumeration: Enumeration<'_>,
        context: Context<'_>,
        visit: Visitor<'_>,
    ) -> Result<()> {
        let whole = [Cube::whole()];
        for cube in enumeration.cubes.unwrap_or(&whole) {
            let problem = &enumeration.task.problem.assuming(&cube.literals);
            let visit = &|placement| visit(placement, &cube.weight);
            let flow = match or_relaxed(problem, context, list(problem, None, context, visit)).await? {
                Ok(flow) => flow,
                Err(relaxed) => list(&relaxed, Some(problem), context, visit).await?,
            };
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }

    async fn count(&self, counting: Counting<'_>, context: Context<'_>) -> Result<Polynomial> {
        let (problem, whole, mut sum) = (counting.task.problem, [Cube::whole()], Polynomial::new());
        let cubes = counting.cubes.unwrap_or(&whole);
        for (done, cube) in cubes.iter().enumerate() {
            let within = problem.assuming(&cube.literals);
            let Ok(counts) =
                or_relaxed(problem, context, count(&within, cubes.len() - done, context)).await?
            else {
                return count_by_enumeration(self, counting, context).await;
            };
            counts
                .into_iter()
                .for_each(|(cost, count)| *sum.entry(cost).or_default() += count * &cube.weight);
            (counting.so_far)(&sum.values().sum());
        }
        Ok(sum)
    }
}

/// The result of the exact method or, if the problem is too much for it, a relaxation to try instead.
async fn or_relaxed<T>(
    problem: &Problem,
    context: Context<'_>,
    exact: impl Future<Output = Result<T>>,
) -> Result<Result<T, Problem>> {
    let Some(relaxed) = relaxation(problem, context).await? else { return exact.await.map(Ok) };
    if problem.circuit.wires() > context.config.most_wires_per_variable * problem.layout.decisions() {
        return Ok(Err(relaxed));
    }
    match exact.await {
        Err(Error::Declined(_) | Error::TooLarge(_)) => Ok(Err(relaxed)),
        outcome => outcome.map(Ok),
    }
}

/// The problem without its deep constraints, and without its cost if that is deep; `None` if nothing is.
async fn relaxation(problem: &Problem, context: Context<'_>) -> Result<Option<Problem>> {
    let depths = problem.circuit.depths();
    let is_shallow = |literal: Literal| depths[literal.variable().index()] <= context.config.deepest_relaxed;
    if depths.iter().all(|&depth| depth <= context.config.deepest_relaxed) {
        return Ok(None);
    }
    context.pay(30 * problem.circuit.wires() as Ticks).await?;
    let mut relaxed = problem.clone();
    relaxed.constraints.retain(|constraint| constraint.inequality.literals().all(is_shallow));
    relaxed.cost.take_if(|cost| !cost.terms().iter().all(|term| is_shallow(term.literal)));
    Ok(Some(relaxed.normalised()))
}

/// `None` if presolve shows that there is no placement.
async fn simplified<'a>(problem: &'a Problem, context: Context<'_>) -> Result<Option<Cow<'a, Problem>>> {
    let terms: usize = problem.inequalities().map(|row| row.terms().len()).sum();
    context.pay(300 * (problem.circuit.wires() + terms) as Ticks).await?;
    simplify(problem)
}

/// Raises the bound to the least cost of `relaxed`, and offers the placements that it meets if `problem` admits
/// them. A beam search comes first, so that the exact pass can drop every state that already costs as much.
async fn minimise(
    relaxed: &Problem,
    problem: &Problem,
    incumbent: &Incumbent,
    context: Context<'_>,
) -> Result<()> {
    let Some(simpler) = simplified(relaxed, context).await? else { return Ok(()) };
    let network = &Network::of(&simpler);
    let program = &compile_priced(&simpler, network, context).await?;
    let (least, has_cost) = (network.cost.least(), relaxed.cost.is_some());
    // Says whether the least cost is settled.
    let search = |beam: Option<usize>| async move {
        let most = incumbent.cost().filter(|_| has_cost).map_or(Sum::LIMIT, |best| best - 1 - least);
        let pass = Pass { program, semiring: Semiring::LeastAndPlacement(most), beam, repeats: 1, context };
        let Passed { best, is_truncated, .. } = pass.run().await?;
        if has_cost && !is_truncated && (best.is_some() || most < Sum::LIMIT) {
            incumbent.raise_bound(least + best.as_ref().map_or(most + 1, |&(cost, _)| cost));
        }
        let placement = best.map(|(_, ones)| network.placement(ones.into_iter()));
        if placement.as_ref().is_some_and(|placement| !relaxed.admits(placement)) {
            return Err(Error::Fault("a board from the frontier engine breaks a constraint".into()));
        } else if let Some(placement) = placement.filter(|placement| problem.admits(placement)) {
            incumbent.raise_bound(problem.cost.as_ref().map_or(0, Sum::least));
            let cost = problem.cost_of(&placement);
            incumbent.offer(placement, cost);
        }
        Ok(!is_truncated || incumbent.is_optimal())
    };
    let mut beam = context.config.first_beam;
    if search(Some(beam)).await? {
        return Ok(());
    }
    // If the exact pass does not fit in memory, wider beams may still find better placements.
    let why = match search(None).await {
        Err(Error::TooLarge(why)) => why,
        outcome => return outcome.map(drop),
    };
    context.report(Outlook::Unknown);
    while 8 * beam <= context.config.widest_beam {
        beam *= 8;
        match search(Some(beam)).await {
            Ok(false) => {}
            Err(Error::TooLarge(_)) => break,
            outcome => return outcome.map(drop),
        }
    }
    Err(Error::TooLarge(why))
}

/// With a bound on the cost of the rest, if the states may be many and the linear relaxation is quickly solved.
async fn compile_priced(problem: &Problem, network: &Network<'_>, context: Context<'_>) -> Result<Program> {
    let plain = compile(network, None, context).await?;
    let is_wide = plain.layers.iter().any(|layer| layer.live_key_parts > context.config.unpriced_key_parts);
    // The multipliers price the problem's variables, so the network must not have added or merged any.
    let has_same_variables =
        problem.connected.is_empty() && network.circuit.variables() == problem.circuit.variables();
    if !is_wide || !has_same_variables || problem.cost.is_none() || context.deadline.is_some() {
        return Ok(plain);
    }
    let attempt = context.within(context.config.pricing_work);
    match attempt.run(|context| solve_relaxation(problem, context)).await?.flatten() {
        Some(dual) => compile(network, Some(&dual), context).await,
        None => Ok(plain),
    }
}

async fn count(problem: &Problem, repeats: usize, context: Context<'_>) -> Result<Polynomial> {
    let Some(simpler) = simplified(problem, context).await? else { return Ok(Polynomial::new()) };
    let mut network = Network::of(&simpler);
    let least = network.cost.least();
    if let Some(total) = count_at_extreme(&network, repeats, context).await? {
        return Ok(Polynomial::from_iter((total != BigUint::ZERO).then_some((least, total))));
    }
    let step = network.cost.terms().iter().fold(0, |gcd, term| num_integer::gcd(gcd, term.weight));
    network.cost = Sum::new(network.cost.weighted().map(|(weight, literal)| (weight / step, literal)), 0)
        .expect("it is smaller");
    if network.cost.greatest() > MOST_COEFFICIENTS {
        return Err(Error::TooLarge(format!(
            "the frontier engine's limit is {MOST_COEFFICIENTS} values to count by"
        )));
    }
    let program = &compile(&network, None, context).await?;
    let counts =
        Pass { program, semiring: Semiring::Polynomial, beam: None, repeats, context }.run().await?.counts;
    Ok(counts.into_iter().map(|(power, count)| (least + power * step, count)).collect())
}

/// If no placement has the longest sum beyond its bound, as when the optima are counted, then the solutions are
/// those in which the sum is extreme. A state then needs one value of the sum, and not one for each within reach.
async fn count_at_extreme(
    network: &Network<'_>,
    repeats: usize,
    context: Context<'_>,
) -> Result<Option<BigUint>> {
    let longest = network.constraints.iter().max_set_by_key(|row| row.terms().len());
    let is_wide = |row: &&&Inequality| row.degree().min(row.slack()) > context.config.wide_counter;
    let is_sole = network.cost.terms().is_empty() && longest.len() <= 2;
    for row in longest.iter().filter(is_wide).filter(|_| is_sole).copied().collect_vec() {
        // The row says that its failures weigh at most its slack. With equality, the opposite row holds too.
        let (failures, mut rest) =
            (Sum::new(row.left_side().negated().weighted(), 0).expect("it is a row"), network.clone());
        rest.constraints.retain(|other| other != row && *other != failures.at_least(row.slack()));
        rest.cost = failures;
        let program: &Program = &compile(&rest, None, context).await?;
        let pass = |semiring, beam| Pass { program, semiring, beam, repeats, context }.run();
        if pass(Semiring::LeastAndCount(row.slack() - 1), Some(context.config.first_beam))
            .await?
            .best
            .is_some()
        {
            continue;
        }
        match pass(Semiring::LeastAndCount(row.slack()), None).await?.counts.pop() {
            Some((least, _)) if least < row.slack() => {}
            extreme => {
                context.count("counts at an extreme", 1);
                return Ok(Some(extreme.map_or(BigUint::ZERO, |(_, count)| count)));
            }
        }
    }
    Ok(None)
}

/// Visits the placements of a problem or, if it is the relaxation of `whole`, those of them that `whole` admits.
async fn list(
    problem: &Problem,
    whole: Option<&Problem>,
    context: Context<'_>,
    visit: &(dyn Fn(Placement) -> ControlFlow<()> + Sync),
) -> Result<ControlFlow<()>> {
    let costless = Problem { cost: None, ..problem.clone() };
    let Some(simpler) = simplified(&costless, context).await? else { return Ok(ControlFlow::Continue(())) };
    let network = Network::of(&simpler);
    let program = compile(&network, None, context).await?;
    let diagram = Diagram::of(&program, context).await?;
    if whole.is_some() && diagram.solutions > f64::from(context.config.most_filtered) {
        return Err(too_wide());
    }
    context.count("relaxations filtered", whole.is_some().into());
    let ticks = 500 + 20 * program.layers.len() + whole.map_or(0, |whole| 2 * whole.circuit.wires());
    context.report(Outlook::Forecast((diagram.solutions * ticks as f64) as Ticks));
    let visit_admitted = |ones: Vec<_>| {
        let placement = network.placement(ones.into_iter());
        if whole.is_none_or(|whole| whole.admits(&placement)) {
            visit(placement)
        } else {
            ControlFlow::Continue(())
        }
    };
    diagram.visit(ticks as Ticks, context, visit_admitted).await
}
