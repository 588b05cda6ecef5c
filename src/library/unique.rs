//! A solution, and whether it is the only one.

use super::{Answer, Puzzle, Solution};
use crate::answer::{self, Options, Status};
use crate::error::Result;

impl Puzzle {
    /// A solution and, if there is one and the run is not stopped, what [`Puzzle::another`] would give for it.
    pub fn solve_unique(&self, options: &Options) -> Result<(Answer, Option<Option<Solution>>)> {
        let (answer, second) = self.solve_twice(options, &|_| {})?;
        let is_known = answer.solution.is_some() && answer.status == Status::Proved;
        Ok((answer, is_known.then_some(second)))
    }

    /// [`Puzzle::solve`] and then [`Puzzle::another`], in one run where that saves work. `settled` hears of the first
    /// answer if there are two runs.
    pub(crate) fn solve_twice(
        &self,
        options: &Options,
        settled: &dyn Fn(Answer),
    ) -> Result<(Answer, Option<Solution>)> {
        let wrap = |answer| Answer::of(&self.ground, answer);
        let (answer, second) =
            answer::solve_twice(&self.ground, &options.varied(), &|answer| settled(wrap(answer.clone())))?;
        if answer.solution.is_some() && second.is_none() {
            options.warn_of_outsider();
        }
        Ok((wrap(answer), second.map(|second| self.solution(&second))))
    }
}
