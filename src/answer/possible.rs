//! Which of some conditions hold in some good placement. It serves `facts`, `always` and `somewhere`.

use itertools::Itertools;

use super::Options;
use super::optimum::{bounded, find, refereed, report};
use crate::compile::translate;
use crate::engine::sat::{Cdcl, Witnesses};
use crate::engine::{Engine, Found, Review};
use crate::error::Result;
use crate::logic::{Circuit, Inequality, Literal};
use crate::presolve::{Subproblem, presolve};
use crate::problem::Problem;
use crate::puzzle::{Placement, Puzzle};
use crate::runtime::{Context, Incumbent, Ticks, Work};
use crate::symmetry::{Group, Task};

/// Literals of a circuit whose inputs are a puzzle's decision variables.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    pub circuit: &'a Circuit,
    pub literals: &'a [Literal],
}

pub struct Possible {
    /// For each condition. It is true only if the referee has passed a board on which it holds.
    pub can_hold: Vec<bool>,
    /// One of those boards.
    pub witness: Option<Placement>,
    pub engine: &'static str,
}

/// The good placements are those whose objective is `value` or better. `known` is one of them.
pub fn possible(
    puzzle: &Puzzle,
    conditions: Conditions,
    value: Option<i64>,
    known: Option<&Placement>,
    options: &Options,
) -> Result<Possible> {
    let Conditions { circuit, literals } = conditions;
    let (mut can_hold, engine) = (vec![false; literals.len()], options.portfolio().first_engine());
    let whole = Subproblem::whole(bounded(puzzle, translate(puzzle), value)?);
    report(&whole.problem, &Group::default(), options);
    let Some(Subproblem { mut problem, lift }) = presolve(whole)? else {
        return Ok(Possible { can_hold, witness: None, engine });
    };
    let inputs = puzzle.layout.variables().map(|variable| lift.image(variable.positive())).collect();
    let cone = circuit.cone(literals.iter().copied());
    let images = problem.circuit.import_with(circuit, inputs, &cone, Circuit::copy);
    let witnesses = Witnesses::new(&problem, literals.iter().map(|it| it.substitute(&images)).collect());
    if let Some(known) = known.and_then(|known| lift.project(known)) {
        witnesses.offer(known);
    }
    let engine = gather(&witnesses, options)?;
    let boards = witnesses.into_placements().iter().map(|board| lift.apply(board)).collect_vec();
    for board in &boards {
        options.control.check()?;
        refereed(puzzle, board, value)?;
        let values = circuit.evaluate(|variable| board.holds(variable));
        can_hold.iter_mut().zip(literals).for_each(|(seen, &literal)| *seen |= values.holds(literal));
    }
    Ok(Possible { can_hold, witness: boards.into_iter().next(), engine })
}

/// Completes the witnesses, and gives the name of the engine that did.
fn gather(witnesses: &Witnesses, options: &Options) -> Result<&'static str> {
    // A lone condition is one search, which gains from a presolve and symmetries of its own.
    if witnesses.unseen().len() > 1
        && let Some(engine) = race(witnesses, options)?
    {
        return Ok(engine);
    }
    while let Some(problem) = showing_more(witnesses) {
        let Some(placement) = find(&problem, options)? else { break };
        witnesses.offer(placement);
    }
    Ok(options.portfolio().first_engine())
}

/// One race, in which clause learning keeps its solver and the other engines start afresh for each board. `None`
/// if a review of the race finds a shortcut, which separate searches will then take.
fn race(witnesses: &Witnesses, options: &Options) -> Result<Option<&'static str>> {
    let (portfolio, problem) = (options.portfolio(), witnesses.problem);
    let (rules, group) = (&problem.normalised(), &Group::default());
    let mut review = Review::of_search(portfolio, Task { problem: rules, group });
    let mut give_way = |work| Ok(review.shortcut(work)?.map(|_| Found { value: false, engine: "" }));
    let (members, idle) = (portfolio.optimizers(rules), Incumbent::default());
    let found = members.run_for(&idle, &mut give_way, |engine, context| -> Work<_> {
        Box::pin(async move {
            match engine.name() == Cdcl::Linear.name() {
                true => witnesses.complete(context).await?,
                false => one_by_one(witnesses, engine, context).await?,
            }
            Ok(true)
        })
    })?;
    Ok(found.value.then_some(found.engine))
}

async fn one_by_one(witnesses: &Witnesses<'_>, engine: &dyn Engine, context: Context<'_>) -> Result<()> {
    loop {
        context.pay(200 * witnesses.problem.size() as Ticks).await?;
        let Some(problem) = &showing_more(witnesses) else { return Ok(()) };
        let next = Incumbent::default();
        next.raise_bound(0);
        engine.optimize(Task { problem, group: &Group::default() }, &next, context).await?;
        let Some((placement, _)) = next.best() else { return Ok(()) };
        witnesses.offer(placement);
    }
}

/// The placements that would show something new. `None` if there plainly are none.
fn showing_more(witnesses: &Witnesses) -> Option<Problem> {
    let clause = Inequality::clause(witnesses.unseen());
    let problem = witnesses.problem.clone().restricted([clause]).normalised();
    let is_refuted = problem.inequalities().any(|row| row.as_constant() == Some(false));
    (!is_refuted).then_some(problem)
}
