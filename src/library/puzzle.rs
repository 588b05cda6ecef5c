//! The questions that can be put to a puzzle.

use std::ops::ControlFlow;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use itertools::Itertools;

use super::solution::Subject;
use super::{Answer, Explanation, Picture, Progress, Rule, Solution, Verdict, Weights};
use crate::answer::{self, Options, Outsider, SolutionSet, Status};
use crate::error::{Error, Result};
use crate::lang::syntax::StatementKind;
use crate::model;
use crate::position::{Attempt, read_attempt, read_attempts, read_position};
use crate::puzzle::{GridRead, Placement};
use crate::referee::{self, Ruling};
use crate::runtime::{Control, Known};

/// How often [`Puzzle::watch`] reports.
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// A model with its case and parameters settled.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) model: model::Model,
    pub(crate) ground: Arc<crate::puzzle::Puzzle>,
}

impl Puzzle {
    /// The model's name, with its case and parameters.
    pub fn heading(&self) -> String {
        self.ground.heading()
    }

    /// How each diagram that was given as a parameter was read: its size, and the lines that were skipped.
    pub fn grids(&self) -> &[GridRead] {
        &self.ground.grids
    }

    /// The names of the kinds of piece, then of the tiles, then of the routes.
    pub fn kinds(&self) -> Vec<&str> {
        let kinds = self.ground.kinds.iter().chain(&self.ground.tiles).map(|kind| kind.name.as_str());
        kinds.chain(self.ground.layout.routes.iter().map(|route| route.name.as_str())).collect()
    }

    /// One solution; given an objective, a proved best one.
    pub fn solve(&self, options: &Options) -> Result<Answer> {
        answer::solve(&self.ground, &options.varied()).map(|answer| Answer::of(&self.ground, answer))
    }

    /// The same, among the boards that some symmetries keep, named as for `dudeney solve --symmetric`.
    pub fn solve_symmetric(&self, symmetries: &[String], options: &Options) -> Result<Answer> {
        self.solve(&Options { symmetric: symmetries.into(), ..options.clone() })
    }

    /// The same as `solve`, starting from a position that obeys the rules. `name` stands for it in messages.
    pub fn solve_from(&self, name: &str, position: &str, options: &Options) -> Result<Answer> {
        let start = read_position(&self.ground, name, position).map_err(|error| match error {
            Error::Rejected(why) => Error::Input(format!("{name} breaks the rules: {why}")),
            error => error,
        })?;
        let start = answer::complete(&self.ground, &start)?.unwrap_or(start);
        if !referee::judge(&self.ground, &start).is_valid() {
            return Err(Error::Input(format!(
                "{name} breaks the rules, so it cannot be a start; `dudeney judge` says which"
            )));
        }
        self.solve(&Options { start: Some(start), ..options.clone() })
    }

    /// The number of solutions and of classes; given an objective, of the best ones.
    pub fn count(&self, options: &Options) -> Result<Answer> {
        answer::count(&self.ground, options).map(|answer| Answer::of(&self.ground, answer))
    }

    /// A solution other than one of this puzzle's, and at least as good. `None` proves that there is none.
    pub fn another(&self, first: &Solution, options: &Options) -> Result<Option<Solution>> {
        match Arc::ptr_eq(&self.ground, &first.puzzle) {
            true => self.other_than(&first.placement, options),
            false => self.other_than_diagram(&first.to_string(), options),
        }
    }

    pub(crate) fn other_than_diagram(&self, first: &str, options: &Options) -> Result<Option<Solution>> {
        self.other_than(&read_position(&self.ground, "the first solution", first)?, options)
    }

    fn other_than(&self, first: &Placement, options: &Options) -> Result<Option<Solution>> {
        let value = options.bound.or(referee::judge(&self.ground, first).score);
        let second = answer::another(&self.ground, first, value, options)?;
        if second.is_none() {
            options.warn_of_outsider();
        }
        Ok(second.map(|second| self.solution(&second)))
    }

    /// Visits every solution in canonical order, until the visitor breaks.
    pub fn list(&self, options: &Options, mut visit: impl FnMut(Solution) -> ControlFlow<()>) -> Result<()> {
        options.warn_of_outsider();
        answer::list(&self.ground, options, false, &mut |placement, _| visit(self.solution(placement)))
    }

    /// Visits the first solution of every class, with the size of the class, until the visitor breaks.
    pub fn list_classes(
        &self,
        options: &Options,
        mut visit: impl FnMut(Solution, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        options.warn_of_outsider();
        if let Some(asymmetry) =
            SolutionSet::new(&self.ground, None, options)?.asymmetry(self.ground.symmetries)
        {
            options.control.warn(asymmetry.to_string());
        }
        answer::list(&self.ground, options, true, &mut |placement, size| {
            visit(self.solution(placement), size.unwrap_or(1))
        })
    }

    /// Whether a position obeys the rules. It may be written in any form that `dudeney judge` reads.
    pub fn is_valid(&self, position: &str) -> Result<bool> {
        let placement = read_position(&self.ground, "position", position)?;
        let placement = answer::complete(&self.ground, &placement)?.unwrap_or(placement);
        Ok(referee::confirmed(&self.ground, &placement)?.is_valid())
    }

    /// A position's score, and the rules that it breaks.
    pub fn judge(&self, position: &str) -> Result<Verdict> {
        self.verdict(read_attempt(&self.ground, "position", position)?)
    }

    /// The same for each position in a text, as FEN, EPD and PGN may hold several. `name` stands for it in messages.
    pub fn judge_all(&self, name: &str, text: &str) -> Result<Vec<Verdict>> {
        read_attempts(&self.ground, name, text)?.into_iter().map(|attempt| self.verdict(attempt)).collect()
    }

    fn verdict(&self, Attempt { line, mut outcome, mut notes }: Attempt) -> Result<Verdict> {
        if let Ok(drawn) = &mut outcome
            && let Some(completed) = answer::complete(&self.ground, drawn)?
        {
            *drawn = completed;
            notes.push("filled in the kinds that `distinct by` disregards".to_owned());
        }
        let Ruling { placement, score, breaches } = Ruling::on(&self.ground, outcome)?;
        let marked = breaches.iter().flat_map(|breach| breach.squares.clone()).collect();
        let broken: Vec<_> = breaches
            .into_iter()
            .map(|breach| Rule::of(&self.ground, breach.origin, breach.squares))
            .collect();
        let picture = Picture { puzzle: self.ground.clone(), subject: Subject::Board(placement, marked) };
        Ok(Verdict { line, valid: broken.is_empty(), score, broken, notes, picture })
    }

    /// A set of rules that cannot hold together, or a solution if there is one.
    pub fn explain(&self, options: &Options) -> Result<Explanation> {
        let (puzzle, control) = (&self.ground, &options.control);
        control.begin(options.engine.name());
        let weights = options.bound.map(|bound| answer::weigh(puzzle, bound, control)).transpose()?.flatten();
        if weights.is_some() {
            let written = puzzle.rules.iter().positions(|rule| !rule.origin.implied);
            control.learn(|known| known.conflict = Some(written.collect()));
        }
        let (rules, is_minimal) = match answer::explain(puzzle, options) {
            Ok(answer::Explanation::Solution(placement)) => {
                referee::confirmed(puzzle, &placement)?;
                return Ok(Explanation::Solution(self.solution(&placement)));
            }
            Ok(answer::Explanation::Conflict { rules, is_minimal }) => (rules, is_minimal),
            Err(Error::Stopped) => (control.known().conflict.ok_or(Error::Stopped)?, false),
            Err(error) => return Err(error),
        };
        let weights = weights.map(|weights| Weights { puzzle: puzzle.clone(), weights });
        Ok(self.conflict(&rules, is_minimal, weights, options.outsider()))
    }

    /// The conflict that `explain` has found so far under `control`, for a caller that will wait for it no longer.
    pub(crate) fn explanation_so_far(&self, control: &Control) -> Result<Explanation> {
        let Known { conflict, engine, .. } = control.known();
        Ok(self.conflict(&conflict.ok_or(Error::Stopped)?, false, None, Outsider::named(engine)))
    }

    fn conflict(
        &self,
        rules: &[usize],
        is_minimal: bool,
        weights: Option<Weights>,
        on_word_of: Option<Outsider>,
    ) -> Explanation {
        let rule = |&rule: &usize| Rule::of(&self.ground, self.ground.rules[rule].origin.clone(), Vec::new());
        Explanation::Conflict { rules: rules.iter().map(rule).collect(), is_minimal, weights, on_word_of }
    }

    /// Whether the model says which symmetries define the classes, and does not leave it to the default.
    pub(crate) fn declares_symmetry(&self) -> bool {
        let statements = self.model.statements_in_force(self.ground.variant.case.as_deref());
        statements.is_ok_and(|statements| {
            statements.iter().any(|statement| matches!(statement.kind, StatementKind::Symmetry(_)))
        })
    }

    /// The grid as it is set, with its regions and clues.
    pub fn unsolved(&self) -> Picture {
        Picture { puzzle: self.ground.clone(), subject: Subject::Unsolved }
    }

    /// How far the run has come that is working on this puzzle under `control`. Any thread may ask.
    pub fn progress(&self, control: &Control) -> Progress {
        let (progress, found) = (control.progress(), self.answer_so_far(control).ok());
        let (best, solution) =
            found.map_or((None, None), |answer| (answer.best.or(answer.optimum), answer.solution));
        Progress { best, bound: progress.bound, share: progress.share, solution }
    }

    /// What that run has found, as a stopped answer, for a caller that will wait for it no longer.
    pub fn answer_so_far(&self, control: &Control) -> Result<Answer> {
        let is_ours = |board: &Placement| {
            board.variables().iter().all(|it| it.index() < self.ground.layout.decisions())
        };
        let (bound, solution) = (control.progress().bound, control.best_placement().filter(is_ours));
        let score = solution.as_ref().map(|board| answer::refereed(&self.ground, board, None));
        let (best, Known { engine, optimum, so_far, totals, .. }) =
            (score.transpose()?.flatten(), control.known());
        let stopped = answer::Answer { solution, ..answer::Answer::new(Status::Stopped, engine) };
        let answer = match totals {
            Some(totals) => answer::Answer {
                optimum,
                total: Some(totals.values().sum()),
                totals_by: self.ground.count_by.as_ref().map(|_| totals),
                ..stopped
            },
            None => answer::Answer { best, bound, at_least: so_far.map(|so_far| so_far.value()), ..stopped },
        };
        Ok(Answer::of(&self.ground, answer))
    }

    /// Does `work`, and meanwhile reports its progress ten times a second from another thread.
    ///
    /// ```
    /// let (puzzle, options) = (dudeney::Model::find("306")?.puzzle(None, &[])?, dudeney::Options::default());
    /// let report = |progress: dudeney::Progress| eprintln!("{:?} so far", progress.best);
    /// assert_eq!(puzzle.watch(&options.control, report, || puzzle.solve(&options))?.optimum, Some(21));
    /// # Ok::<(), dudeney::Error>(())
    /// ```
    pub fn watch<T>(
        &self,
        control: &Control,
        mut report: impl FnMut(Progress) + Send,
        work: impl FnOnce() -> T,
    ) -> T {
        thread::scope(|scope| {
            let (_working, finished) = mpsc::channel::<()>();
            scope.spawn(move || {
                while finished.recv_timeout(REPORT_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
                    report(self.progress(control));
                }
            });
            work()
        })
    }

    pub(super) fn solution(&self, placement: &Placement) -> Solution {
        Solution::of(&self.ground, placement)
    }
}

impl Options {
    /// Starts the random choices from this number. With any but 0, it also picks the board that `solve` gives.
    pub fn with_seed(mut self, seed: u64) -> Options {
        self.config.seed = seed;
        self
    }
}
