//! A second solution, which shows that the first is not the only one.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::alike::settle_as_before;
use super::optimum::{find, refereed, report, solve};
use super::{Answer, EngineChoice, Options, SolutionSet, Status};
use crate::board::{Point, Symmetries};
use crate::compile::translate;
use crate::engine::sat::Cdcl;
use crate::engine::{Engine, Enumeration, Found, Review};
use crate::error::Result;
use crate::logic::Inequality;
use crate::presolve::{Subproblem, presolve};
use crate::problem::{Problem, Source};
use crate::puzzle::{Decision, Placement, Puzzle};
use crate::runtime::{Context, Incumbent, Ticks, Work};
use crate::symmetry::{Group, Projection, Task};

/// As [`solve`], and then [`another`] if a solution was proved. `settled` hears of the first if the second takes a
/// run of its own.
pub fn solve_twice(
    puzzle: &Puzzle,
    options: &Options,
    settled: &dyn Fn(&Answer),
) -> Result<(Answer, Option<Placement>)> {
    if let Some(answer) = settle_as_before(puzzle, options)? {
        return Ok((answer, None));
    }
    let options = &Options { alike: None, ..options.clone() };
    // A proof of an optimum rules the other best boards out, so what it has learnt is of no use for finding them.
    let is_one_run = puzzle.objective.is_none()
        && options.bound.is_none()
        && !options.is_varied
        && matches!(options.engine, EngineChoice::Auto | EngineChoice::Cdcl);
    if is_one_run {
        let projection = Projection::of(puzzle);
        // A listing might meet every reordering of the first solution before it met a second.
        if projection.interchange.is_trivial()
            && let Some(both) = first_two(puzzle, projection.is_clear, options)?
        {
            return Ok(both);
        }
    }
    let answer = solve(puzzle, options)?;
    let Some(first) = answer.solution.as_ref().filter(|_| answer.status == Status::Proved) else {
        return Ok((answer, None));
    };
    settled(&answer);
    let second = another(puzzle, first, options.bound.or(answer.optimum), options)?;
    Ok((answer, second))
}

/// A board that is not the same solution as `first`, as `count` tells solutions apart, and whose objective is
/// `value` or better. `None` proves that there is none.
pub fn another(
    puzzle: &Puzzle,
    first: &Placement,
    value: Option<i64>,
    options: &Options,
) -> Result<Option<Placement>> {
    let SolutionSet { problem, projection, .. } = SolutionSet::new(puzzle, value, options)?;
    let second = find(&other_than(&problem, &projection, first), options)?;
    second.iter().try_for_each(|board| refereed(puzzle, board, value).map(drop))?;
    Ok(second)
}

/// What tells a solution from others: the squares of each piece, copy and step, with the number of its owner.
pub type Essence = Vec<(&'static str, usize, Vec<Point>)>;

/// Two puzzles of one model may number their variables differently, and still have the same solution by this.
pub fn essence(puzzle: &Puzzle, placement: &Placement) -> Essence {
    let Projection { layout, shown, interchange, .. } = &Projection::of(puzzle);
    let values = puzzle.circuit.evaluate(|variable| placement.holds(variable));
    let held = layout.variables().filter(|variable| values.holds(shown[variable.index()]));
    let describe = |&variable| {
        let (sort, owner) = match layout.decision(variable) {
            Decision::Piece(kind, _) => ("piece", kind.0),
            Decision::Copy(tile, _) => ("copy", tile.0),
            Decision::Step(route, _) => ("step", route.0),
        };
        (sort, owner, layout.squares(variable).into_iter().map(|square| layout.board.point(square)).collect())
    };
    interchange.canonical(layout, held.collect()).variables().iter().map(describe).collect()
}

/// A placement is another solution if it breaks one of the constraints that pin the first.
fn other_than(problem: &Problem, projection: &Projection, first: &Placement) -> Problem {
    let mut others = projection.showing(problem, &projection.solution(problem, first.clone()));
    let pins = others.constraints.split_off(problem.constraints.len());
    let broken: Vec<_> = pins.into_iter().map(|pin| !others.circuit.reify(pin.inequality)).collect();
    others.require(Inequality::clause(broken), Source::Restriction);
    others
}

/// One race for both. `is_clear` says that each placement is a solution of its own, so that presolve may renumber.
/// `None` if a review of the race finds a shortcut, which two runs will then take.
fn first_two(
    puzzle: &Puzzle,
    is_clear: bool,
    options: &Options,
) -> Result<Option<(Answer, Option<Placement>)>> {
    let (portfolio, shown) = (options.portfolio(), Arc::new(Incumbent::default()));
    options.control.begin(options.engine.name());
    options.control.watch(shown.clone(), None);
    let good = (!is_clear).then(|| SolutionSet::new(puzzle, None, options)).transpose()?;
    let whole =
        Subproblem::whole(good.as_ref().map_or_else(|| translate(puzzle), |good| good.problem.clone()));
    let presolved = match good {
        Some(_) if whole.problem.is_refuted_by_colours()? => None,
        Some(_) => Some(whole),
        None => {
            report(&whole.problem, &Group::default(), options);
            presolve(whole)?
        }
    };
    let Some(Subproblem { problem, lift }) = &presolved else {
        return Ok(Some((Answer::new(Status::Impossible, portfolio.first_engine()), None)));
    };
    let group = &match &good {
        Some(good) => Group { alike: Vec::new(), ..good.pruning(Symmetries::NONE) },
        None => portfolio.group(problem),
    };
    let projection = good.as_ref().map(|good| &good.projection);
    let pair = &Pair { task: Task { problem, group }, projection, first: &shown.through(lift) };
    let (mut review, mut has_shortcut) = (Review::of_search(portfolio, pair.task), false);
    let mut give_way = |work| {
        has_shortcut = review.shortcut(work)?.is_some();
        Ok(has_shortcut.then_some(Found { value: None, engine: portfolio.first_engine() }))
    };
    let found =
        portfolio.optimizers(problem).run_for(pair.first, &mut give_way, |engine, context| -> Work<_> {
            match engine.name() == Cdcl::Linear.name() {
                true => Box::pin(pair.by_listing(engine, context)),
                false => Box::pin(pair.by_solving_twice(engine, context)),
            }
        })?;
    if has_shortcut {
        return Ok(None);
    }
    let Some((first, _)) = shown.best() else {
        return Ok(Some((Answer::new(Status::Impossible, found.engine), None)));
    };
    let second = found.value.map(|second| lift.apply(&second));
    for board in second.iter().chain([&first]) {
        refereed(puzzle, board, None)?;
    }
    Ok(Some((Answer { solution: Some(first), ..Answer::new(Status::Proved, found.engine) }, second)))
}

/// The search for two solutions. Each way gives the second, if there is one.
struct Pair<'a> {
    task: Task<'a>,
    /// `None` if each placement is a solution of its own.
    projection: Option<&'a Projection>,
    /// Keeps the first board that any engine finds.
    first: &'a Incumbent,
}

impl Pair<'_> {
    /// For an engine that goes on from what it has learnt. It lists one board of each orbit, so images are tried too.
    async fn by_listing(&self, engine: &dyn Engine, context: Context<'_>) -> Result<Option<Placement>> {
        let Pair { task, projection, first } = *self;
        let solution = |board: &Placement| match projection {
            Some(projection) => projection.solution(task.problem, board.clone()),
            None => board.clone(),
        };
        let (generators, second) = (task.group.breakers(&task.problem.layout), OnceLock::new());
        let visit = |board: Placement, _: &_| {
            first.offer(board.clone(), 0);
            let known = first.best().map(|(first, _)| solution(&first));
            let images = generators.iter().map(|symmetry| symmetry.apply(&board));
            let Some(other) = images.chain([board.clone()]).find(|board| Some(solution(board)) != known)
            else {
                return ControlFlow::Continue(());
            };
            second.get_or_init(|| other);
            ControlFlow::Break(())
        };
        let projection = projection.map(|projection| &projection.shown[..]);
        engine.enumerate(Enumeration { task, projection, cubes: None }, context, &visit).await?;
        Ok(second.into_inner())
    }

    async fn by_solving_twice(&self, engine: &dyn Engine, context: Context<'_>) -> Result<Option<Placement>> {
        engine.optimize(self.task, self.first, context).await?;
        let (problem, Some((first, _))) = (self.task.problem, self.first.best()) else { return Ok(None) };
        context.pay(100 * problem.size() as Ticks).await?;
        let differs = problem.layout.variables().map(|variable| variable.is(!first.holds(variable)));
        let others = match self.projection {
            Some(projection) => other_than(problem, projection, &first),
            None => problem.clone().restricted([Inequality::clause(differs)]),
        };
        let second = Incumbent::default();
        engine.optimize(Task { problem: &others, group: &Group::default() }, &second, context).await?;
        Ok(second.best().map(|(second, _)| second))
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::ground::tests::puzzle;
    use crate::referee;

    #[test]
    fn an_exchange_of_like_kinds_is_a_second_solution() {
        let puzzle = puzzle("board 3 by 1 piece P[1..2] require occupied == {a1}");
        let options = Options { engine: EngineChoice::Cdcl, threads: 1, ..Options::default() };
        let (answer, second) = solve_twice(&puzzle, &options, &|_| {}).unwrap();
        assert!(second.is_some() && second != answer.solution);
    }

    #[test]
    fn a_second_solution_is_found_exactly_if_brute_force_has_one() {
        let (mut rng, mut seen) = (fastrand::Rng::with_seed(1), [0; 3]);
        for _ in 0..120 {
            let rules = [
                "count(P) == 1",
                "count(P) == 3",
                "count(P) == 5",
                "count(P) == 8",
                "connected(P)",
                "not connected(P)",
                "connected(squares - P)",
                "P & edge == {}",
                "b2 in P",
                "a1 in P",
                "P == dark",
                "P <= dark",
                "peaceful(king, P)",
            ];
            let is_projected = rng.bool();
            let rules =
                rng.choose_multiple(rules, 3).into_iter().map(|rule| format!("require {rule}")).join(" ");
            let text = format!(
                "board 3 by 3 piece P {rules} {}",
                if is_projected { "distinct by [P & dark]" } else { "" }
            );
            let puzzle = puzzle(&text);
            let shown = |board: &Placement| {
                board
                    .variables()
                    .iter()
                    .copied()
                    .filter(|v| !is_projected || v.index() % 2 == 0)
                    .collect_vec()
            };
            let boards = puzzle.layout.variables().powerset().map(Placement::from_iter);
            let good = boards.filter(|board| referee::judge(&puzzle, board).is_valid());
            let solutions = good.map(|board| shown(&board)).unique().take(2).count();
            seen[solutions] += 1;
            for engine in [EngineChoice::Auto, EngineChoice::Cdcl] {
                let options = Options { engine, threads: 1, ..Options::default() };
                let (answer, second) = solve_twice(&puzzle, &options, &|_| {}).unwrap();
                let found = answer.solution.iter().chain(&second).map(shown).collect_vec();
                assert!(found.len() == solutions && found.iter().all_unique(), "{text}");
            }
        }
        assert!(seen.iter().all(|&count| count >= 5), "{seen:?}");
    }
}
