//! `solve` and `count`: one question about one puzzle, answered as far as the time allows.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use clap::Args;

use super::ask::{Show, SoFar, ask, so_far};
use super::batch::{Batch, BatchArgs, Line, Text};
use super::checkpoint::{CheckpointArgs, measure};
use super::options::{BoundArgs, EngineArgs, OutputArgs, PictureArgs, PuzzleArgs};
use super::{Exit, Session, unique};
use crate::error::{Error, Result};
use crate::lang::{file_name, read_text};
use crate::render::json::Record;
use crate::render::{Look, Report, rows, statistics};
use crate::{Answer, Control, Job, Model, Options, Puzzle, Solution, limits};

#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    query: Query,

    /// Say whether the solution is the only one, and if not show a second
    #[arg(long, conflicts_with = "checkpoint")]
    unique: bool,

    /// Do not solve: draw the grid with its regions and clues
    #[arg(long, conflicts_with_all = ["unique", "json", "checkpoint"])]
    unsolved: bool,

    #[command(flatten)]
    picture: PictureArgs,

    /// Start from the position in this file, and look for a better one
    #[arg(long, value_name = "POSITION", conflicts_with_all = ["checkpoint", "symmetric", "unique"], help_heading = "Solving")]
    from: Option<PathBuf>,

    /// Ask only for boards kept by half-turn, quarter-turn, left-right, top-bottom, diagonal or antidiagonal;
    /// `half-turn:W,B` also exchanges two kinds; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with_all = ["checkpoint", "unique"], help_heading = "Solving")]
    symmetric: Vec<String>,
}

impl Solve {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let Solve { query, from, symmetric, picture, .. } = self;
        let (model, options) = (Model::find(&query.puzzle.model)?, &query.options(session, "solving")?);
        if let Some(batch) = query.batch(session, &model, options)? {
            if from.is_some() {
                return Err(Error::Input("--from gives a board for one grid, and this is a batch".into()));
            } else if self.unsolved {
                return batch.run_unsolved(session, &picture);
            }
            return batch.run(session, query.output, &picture, &|puzzle, options, began| {
                let (answer, second) = match self.unique {
                    true => puzzle.solve_unique(options)?,
                    false => (puzzle.solve_symmetric(&symmetric, options)?, None),
                };
                Ok(query.line(puzzle, &symmetric, answer, second, began))
            });
        }
        picture.check()?;
        let variant = query.puzzle.variant()?;
        if self.unsolved {
            let puzzle = session.guard_all_or_nothing(|| model.ground(&variant))?;
            session.note_grids(&puzzle);
            let grid = puzzle.unsolved();
            session.print(grid.scene().text(Look::of_stdout()))?;
            return picture.save(session, &[grid.scene()]).map(|()| Exit::Answered);
        }
        if self.unique {
            return unique::solve(session, &model, &variant, options, query.printer(options), picture);
        }
        let solve = |puzzle: &Puzzle| match &from {
            Some(path) => puzzle.solve_from(&file_name(path), &read_text(path, limits::FILE_SIZE)?, options),
            None if !symmetric.is_empty() => puzzle.solve_symmetric(&symmetric, options),
            None => measure(session, puzzle, false, query.checkpoint.folder(), options),
        };
        ask(
            session,
            &model,
            &variant,
            options,
            &solve,
            query.so_far(false, options),
            query.show(options, symmetric.clone(), picture),
        )
    }
}

#[derive(Args)]
pub struct Count {
    #[command(flatten)]
    query: Query,

    /// Count only the total, and skip the classes
    #[arg(long)]
    total: bool,

    /// Also give the total for each value of an expression, such as `count(Q)`
    #[arg(long, value_name = "EXPRESSION", conflicts_with = "checkpoint", allow_hyphen_values = true)]
    by: Option<String>,
}

impl Count {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let query = &self.query;
        let model = query.puzzle.model(self.by.as_deref())?;
        let options = &Options { classes: !self.total, ..query.options(session, "counting")? };
        if let Some(batch) = query.batch(session, &model, options)? {
            return batch.run(session, query.output, &PictureArgs::default(), &|puzzle, options, began| {
                Ok(query.line(puzzle, &[], puzzle.count(options)?, None, began))
            });
        }
        let variant = query.puzzle.variant()?;
        let count = |puzzle: &Puzzle| measure(session, puzzle, true, query.checkpoint.folder(), options);
        ask(
            session,
            &model,
            &variant,
            options,
            &count,
            query.so_far(true, options),
            query.show(options, Vec::new(), PictureArgs::default()),
        )
    }
}

#[derive(Args)]
struct Query {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    bound: BoundArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    checkpoint: CheckpointArgs,

    /// Also tell what the compiler found and what each engine did
    #[arg(long, help_heading = "Solving")]
    stats: bool,

    #[command(flatten)]
    batch: BatchArgs,
}

impl Query {
    fn options(&self, session: &Session, activity: &str) -> Result<Options> {
        Ok(Options { bound: self.bound.bound, ..self.engine.options(session.begin(activity))? })
    }

    fn batch<'a>(
        &self,
        session: &Session,
        model: &'a Model,
        options: &'a Options,
    ) -> Result<Option<Batch<'a>>> {
        let batch = self.batch.find(session, model, &self.puzzle, options)?;
        if batch.is_some() && (self.stats || self.checkpoint.folder().is_some()) {
            return Err(Error::Input(
                "--stats and --checkpoint are for one grid, and this is a batch".into(),
            ));
        }
        Ok(batch)
    }

    /// The row of a batch. `second` is given if it is known whether there is a second solution.
    fn line(
        &self,
        puzzle: &Puzzle,
        symmetric: &[String],
        answer: Answer,
        second: Option<Option<Solution>>,
        began: Instant,
    ) -> Line {
        let (ground, is_unique) = (&*puzzle.ground, second.as_ref().map(Option::is_none));
        let text = if self.output.json {
            let (model, variant, seconds) = (&ground.name, &ground.variant, began.elapsed().as_secs_f64());
            let (puzzle, asked_for) = (Some(ground), self.bound.bound);
            let report =
                Report { model, variant, puzzle, asked_for, symmetric, answer: &answer.full, seconds };
            Text::Json(unique::record(&report, second.as_ref()))
        } else {
            Text::Words(rows::answer(ground, &answer.full, is_unique))
        };
        let picture = answer.solution.map(|solution| solution.picture());
        Line { status: answer.status, is_ambiguous: is_unique == Some(false), text, answer: picture }
    }

    /// A checkpoint knows more than the part in hand, and a stopped question only reads it.
    fn so_far(&self, count: bool, options: &Options) -> SoFar {
        let (folder, options) = (self.checkpoint.folder().map(PathBuf::from), options.clone());
        Arc::new(move |puzzle| match folder.as_ref().filter(|folder| Job::open(folder).is_ok()) {
            Some(folder) if count => puzzle.checkpoint(folder, &|_| Ok(())).count(&options),
            Some(folder) => puzzle.checkpoint(folder, &|_| Ok(())).solve(&options),
            None => so_far(&options)(puzzle),
        })
    }

    fn printer(&self, options: &Options) -> Printer {
        if self.stats {
            options.control.stats().start_timing();
        }
        Printer { as_json: self.output.json, stats_of: self.stats.then(|| options.control.clone()) }
    }

    fn show(&self, options: &Options, symmetric: Vec<String>, picture: PictureArgs) -> Show {
        let printer = self.printer(options);
        Arc::new(move |session, report| {
            let report = Report { symmetric: &symmetric, ..report };
            printer.print(session, || report.json(), || report.text(Look::of_stdout()))?;
            picture.save(session, report.scene().as_slice())
        })
    }
}

/// Prints an answer in the form that was asked for, with any statistics.
pub struct Printer {
    as_json: bool,
    stats_of: Option<Control>,
}

impl Printer {
    pub fn print(
        &self,
        session: &Session,
        json: impl FnOnce() -> Record,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        let stats = self.stats_of.as_ref().map(|control| control.stats().counters());
        match self.as_json {
            true => session.print(json().maybe("stats", stats)),
            false => session.print([text(), stats.as_ref().map(statistics).unwrap_or_default()].concat()),
        }
    }
}
