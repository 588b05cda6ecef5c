//! One solution; given an objective, a proved best one.

use std::sync::Arc;

use itertools::Itertools;

use super::alike::settle_as_before;
use super::symmetric::named_symmetry;
use super::varied::varied;
use super::{Answer, Options, Status};
use crate::compile::translate;
use crate::error::{Error, Result};
use crate::logic::Inequality;
use crate::presolve::Subproblem;
use crate::problem::Problem;
use crate::puzzle::{Placement, Puzzle};
use crate::referee;
use crate::runtime::Incumbent;
use crate::symmetry::{Group, Permutation, Task};

pub fn solve(puzzle: &Puzzle, options: &Options) -> Result<Answer> {
    options.control.begin(options.engine.name());
    if let Some(answer) = settle_as_before(puzzle, options)? {
        return Ok(answer);
    }
    let problem = bounded(puzzle, translate(puzzle), options.bound)?;
    let symmetries: Vec<_> =
        options.symmetric.iter().map(|name| named_symmetry(puzzle, name)).try_collect()?;
    let equal = symmetries.iter().flat_map(Permutation::moves);
    let Subproblem { problem, lift } =
        if symmetries.is_empty() { Subproblem::whole(problem) } else { problem.quotient(equal) };
    let shown = Arc::new(Incumbent::default());
    let incumbent = shown.through(&lift);
    let start = options.start.as_ref().and_then(|start| lift.project(start));
    if let Some(start) = start.filter(|start| problem.admits(start)) {
        let cost = problem.cost_of(&start);
        incumbent.offer(start, cost);
    }
    let sense = puzzle.objective.as_ref().map(|objective| objective.sense).filter(|_| problem.cost.is_some());
    if let (Some(_), Some(cost)) = (sense, &problem.cost) {
        incumbent.raise_bound(cost.least());
    }
    options.control.watch(shown.clone(), sense);
    let mut answer = match optimize(&problem, &incumbent, options) {
        Ok(engine) if incumbent.cost().is_none() => return Ok(Answer::new(Status::Impossible, engine)),
        Ok(engine) => Answer::new(Status::Proved, engine),
        Err(Error::Stopped) => Answer::new(Status::Stopped, options.engine.name()),
        Err(error) => return Err(error),
    };
    if let Some((mut placement, cost)) = shown.best() {
        if options.is_varied && answer.status == Status::Proved {
            placement = varied(&problem, cost, options)?.map_or(placement, |picked| lift.apply(&picked));
        }
        answer.best = refereed(puzzle, &placement, sense.map(|sense| sense.orient(cost)).or(options.bound))?;
        answer.solution = Some(placement);
    }
    if let Some(sense) = sense {
        match answer.status {
            Status::Proved => answer.optimum = answer.best.take(),
            _ => answer.bound = incumbent.bound().map(|bound| sense.orient(bound)),
        }
    }
    Ok(answer)
}

/// Finds the optimum if it decides which placements are good: that is, with an objective and no bound.
pub fn settle(puzzle: &Puzzle, options: &Options) -> Result<Option<Answer>> {
    (puzzle.objective.is_some() && options.bound.is_none()).then(|| solve(puzzle, options)).transpose()
}

/// Any placement of a problem that has no cost.
pub fn find(problem: &Problem, options: &Options) -> Result<Option<Placement>> {
    let incumbent = Incumbent::default();
    optimize(problem, &incumbent, options)?;
    match incumbent.best() {
        Some((placement, _)) if !problem.admits(&placement) => {
            Err(Error::Fault("an engine's board breaks a constraint".into()))
        }
        best => Ok(best.map(|(placement, _)| placement)),
    }
}

/// Gives the name of the engine that finished.
pub(super) fn optimize(problem: &Problem, incumbent: &Incumbent, options: &Options) -> Result<&'static str> {
    let group = &options.portfolio().group(problem);
    report(problem, group, options);
    options.portfolio().optimize(Task { problem, group }, incumbent)
}

/// Records what the compiler has found.
pub fn report(problem: &Problem, group: &Group, options: &Options) {
    let rows = |is_kind: fn(&Inequality) -> bool| problem.inequalities().filter(|row| is_kind(row)).count();
    for (counter, number) in [
        ("variables", problem.layout.decisions()),
        ("gates", problem.circuit.gates().count()),
        ("clauses", rows(Inequality::is_clause)),
        ("cardinality constraints", rows(|row| !row.is_clause() && row.is_cardinality())),
        ("weighted constraints", rows(|row| !row.is_cardinality())),
        ("routes", problem.connected.len()),
        ("board symmetries", 1 + group.geometric.len()),
        ("exchangeable kinds", group.alike.iter().map(Vec::len).sum()),
    ] {
        options.control.stats().peak("compiler", counter, number as u64);
    }
}

/// The puzzle's problem, asking for an objective of `value` or better if that is given.
pub fn bounded(puzzle: &Puzzle, problem: Problem, value: Option<i64>) -> Result<Problem> {
    match value {
        None => Ok(problem),
        Some(value) => Ok(problem.bounded(puzzle.cost_limit(value)?)),
    }
}

/// The score of an engine's board, which must obey the rules and be worth at least `promised`.
pub fn refereed(puzzle: &Puzzle, placement: &Placement, promised: Option<i64>) -> Result<Option<i64>> {
    let verdict = referee::confirmed(puzzle, placement)?;
    let falls_short = match (&puzzle.objective, verdict.score, promised) {
        (Some(objective), Some(score), Some(promised)) => {
            objective.sense.orient(score) > objective.sense.orient(promised)
        }
        _ => false,
    };
    if falls_short || !verdict.is_valid() {
        return Err(Error::Fault(format!("the referee rejects this board:\n{}", puzzle.diagram(placement))));
    }
    Ok(verdict.score)
}
