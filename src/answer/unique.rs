//! A second solution, which shows that the first is not the only one.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::optimum::{find, refereed, solve};
use super::{Answer, EngineChoice, Options, SolutionSet, Status};
use crate::board::Symmetries;
use crate::compile::{Problem, Source};
use crate::engine::sat::Sat;
use crate::engine::{Engine, Enumeration};
use crate::error::Result;
use crate::logic::Inequality;
use crate::model::{Placement, Puzzle};
use crate::runtime::{Context, Incumbent, Ticks};
use crate::symmetry::{Group, Task};

/// As [`solve`], and then [`another`] if a solution was proved. `settled` hears of the first if the second takes a
/// run of its own.
pub fn solve_twice(
    puzzle: &Puzzle,
    options: &Options,
    settled: &dyn Fn(&Answer),
) -> Result<(Answer, Option<Placement>)> {
    // A proof of an optimum rules the other best boards out, so what it has learnt is of no use for finding them.
    let is_one_run = puzzle.objective.is_none()
        && options.bound.is_none()
        && matches!(options.engine, EngineChoice::Auto | EngineChoice::Cdcl);
    if is_one_run {
        options.control.begin(options.engine.name());
        let good = SolutionSet::new(puzzle, None, options)?;
        // A listing might meet every reordering of the first solution before it met a second.
        if good.projection.interchange.is_trivial() {
            return good.first_two();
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
    let second = find(&SolutionSet::new(puzzle, value, options)?.other_than(first), options)?;
    second.iter().try_for_each(|board| refereed(puzzle, board, value).map(drop))?;
    Ok(second)
}

impl SolutionSet<'_> {
    /// A placement is another solution if it breaks one of the constraints that pin the first.
    fn other_than(&self, first: &Placement) -> Problem {
        let SolutionSet { problem, projection, .. } = self;
        let mut others = projection.showing(problem, &projection.solution(problem, first.clone()));
        let pins = others.constraints.split_off(problem.constraints.len());
        let broken: Vec<_> = pins.into_iter().map(|pin| !others.circuit.reify(pin.inequality)).collect();
        others.require(Inequality::clause(broken), Source::Restriction);
        others
    }

    /// One race for both. The first board that any engine finds goes to the incumbent, and each then looks for another.
    fn first_two(&self) -> Result<(Answer, Option<Placement>)> {
        let portfolio = self.options.portfolio();
        let first = Arc::new(Incumbent::default());
        self.options.control.watch(first.clone(), None);
        if self.problem.is_refuted_by_colours()? {
            return Ok((Answer::new(Status::Impossible, portfolio.first_engine()), None));
        }
        let group = Group { alike: Vec::new(), ..self.pruning(Symmetries::NONE) };
        let (task, first) = (Task { problem: &self.problem, group: &group }, &*first);
        let found = portfolio.optimizers(&self.problem).run_for(first, |engine, context| {
            Box::pin(async move {
                if engine.name() == Sat::Linear.name() {
                    self.second_by_listing(engine, task, first, context).await
                } else {
                    self.second_by_solving(engine, task, first, context).await
                }
            })
        })?;
        let Some((first, _)) = first.best() else {
            return Ok((Answer::new(Status::Impossible, found.engine), None));
        };
        for board in found.value.iter().chain([&first]) {
            refereed(self.puzzle, board, None)?;
        }
        Ok((Answer { solution: Some(first), ..Answer::new(Status::Proved, found.engine) }, found.value))
    }

    /// For an engine that goes on from what it has learnt. It lists one board of each orbit, so the images are tried too.
    async fn second_by_listing(
        &self,
        engine: &dyn Engine,
        task: Task<'_>,
        first: &Incumbent,
        context: Context<'_>,
    ) -> Result<Option<Placement>> {
        let solution = |board: &Placement| self.projection.solution(&self.problem, board.clone());
        let second = OnceLock::new();
        let visit = |board: Placement, _: &_| {
            first.offer(board.clone(), 0);
            let known = first.best().map(|(first, _)| solution(&first));
            let images = task.group.boards.iter().map(|symmetry| symmetry.apply(&board));
            let Some(other) = images.chain([board.clone()]).find(|board| Some(solution(board)) != known)
            else {
                return ControlFlow::Continue(());
            };
            second.get_or_init(|| other);
            ControlFlow::Break(())
        };
        let projection = (!self.projection.is_clear).then_some(&self.projection.shown[..]);
        engine.enumerate(Enumeration { task, projection, cubes: None }, context, &visit).await?;
        Ok(second.into_inner())
    }

    async fn second_by_solving(
        &self,
        engine: &dyn Engine,
        task: Task<'_>,
        first: &Incumbent,
        context: Context<'_>,
    ) -> Result<Option<Placement>> {
        engine.optimize(task, first, context).await?;
        let Some((first, _)) = first.best() else { return Ok(None) };
        context.pay(100 * self.problem.size() as Ticks).await?;
        let (others, second) = (self.other_than(&first), Incumbent::default());
        engine.optimize(Task { problem: &others, group: &Group::default() }, &second, context).await?;
        Ok(second.best().map(|(second, _)| second))
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::model::tests::puzzle;
    use crate::referee;

    #[test]
    fn a_second_solution_is_found_exactly_if_brute_force_has_one() {
        let (mut rng, mut seen) = (fastrand::Rng::with_seed(1), [0; 3]);
        for _ in 0..60 {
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
