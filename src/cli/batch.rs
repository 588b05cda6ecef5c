//! Batches: a row for each grid of a file or a folder, and sheets of the puzzles and of their answers.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use clap::Args;
use itertools::Itertools;

use super::exit::complaint;
use super::options::{OutputArgs, PictureArgs, PuzzleArgs, seconds};
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::render::json::Record;
use crate::render::quantity;
use crate::{Model, Options, Picture, Puzzle, Row, Status};

/// The most boards on one sheet.
const MOST_DRAWN: usize = 1000;

#[derive(Args)]
pub struct BatchArgs {
    /// Give a row for each grid, even if the file could be one grid
    #[arg(long, help_heading = "Many grids")]
    batch: bool,

    /// Give up on a grid after this long, mark it, and go on
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Many grids")]
    each_limit: Option<Duration>,
}

/// What a question makes of one grid.
pub struct Line {
    pub status: Status,
    /// Whether it was asked for a second solution, and has one.
    pub is_ambiguous: bool,
    pub text: Text,
    pub answer: Option<Picture>,
}

pub enum Text {
    Words(String),
    Json(Record),
}

/// Answers for one grid. It is told when it began.
pub type Question<'a> = &'a (dyn Fn(&Puzzle, &Options, Instant) -> Result<Line> + Sync);

pub struct Batch<'a> {
    grids: crate::Batch,
    model: &'a str,
    options: &'a Options,
    each_limit: Option<Duration>,
}

impl BatchArgs {
    /// `None` if each diagram is one grid.
    pub fn find<'a>(
        &self,
        session: &Session,
        model: &'a Model,
        puzzle: &PuzzleArgs,
        options: &'a Options,
    ) -> Result<Option<Batch<'a>>> {
        let (variant, grids) = puzzle.with_grids();
        let is_asked = self.batch || self.each_limit.is_some() || puzzle.variant().is_err();
        if grids.is_empty() && is_asked {
            return Err(Error::Input("a batch needs grids: give them as `-p grid=@FILE`".into()));
        } else if grids.is_empty() {
            return Ok(None);
        }
        let found = session.guard_all_or_nothing(|| model.batch_under(variant, &grids, self.batch, options));
        match found {
            Ok(grids) if is_asked || grids.len() > 1 => {
                Ok(Some(Batch { grids, model: model.name(), options, each_limit: self.each_limit }))
            }
            Ok(_) => Ok(None),
            Err(Error::Stopped) if !is_asked => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl Batch<'_> {
    pub fn run(
        &self,
        session: &Session,
        output: OutputArgs,
        picture: &PictureArgs,
        ask: Question,
    ) -> Result<Exit> {
        let answer_sheet = picture.for_answers();
        [picture, &answer_sheet].into_iter().try_for_each(PictureArgs::check)?;
        let (mut puzzles, mut answers, mut tally) = (Vec::new(), Vec::new(), Tally::default());
        self.each(session, picture, ask, |row| {
            tally.add(&row.outcome);
            if picture.is_wanted() && tally.rows <= MOST_DRAWN {
                let caption = caption(&row, tally.rows);
                puzzles.extend(row.puzzle.as_ref().map(|puzzle| (caption.clone(), puzzle.unsolved())));
                answers
                    .extend(row.outcome.as_ref().ok().and_then(|line| Some((caption, line.answer.clone()?))));
            }
            self.print(session, row, output)
        })?;
        session.note(tally.summary(session.seconds()));
        self.draw(session, picture, &puzzles)?;
        answer_sheet.save(session, &Picture::scenes(&answers))?;
        Ok(tally.exit)
    }

    /// Prints and draws each grid as it is set.
    pub fn run_unsolved(&self, session: &Session, picture: &PictureArgs) -> Result<Exit> {
        picture.check()?;
        let (mut puzzles, mut number, mut exit) = (Vec::new(), 0, Exit::Answered);
        self.each(session, picture, &|puzzle, _, _| Ok(puzzle.unsolved()), |row| {
            number += 1;
            match &row.outcome {
                Ok(grid) => {
                    puzzles.extend((number <= MOST_DRAWN).then(|| (caption(&row, number), grid.clone())));
                    session.print(format!("{}\n{grid}\n", name(&row)))
                }
                Err(error) => {
                    exit = exit.max(Exit::from(error));
                    session.note(format!("{}: {}", row.source, complaint(error)));
                    Ok(())
                }
            }
        })?;
        self.draw(session, picture, &puzzles).map(|()| exit)
    }

    fn each<T: Send>(
        &self,
        session: &Session,
        picture: &PictureArgs,
        ask: &(dyn Fn(&Puzzle, &Options, Instant) -> Result<T> + Sync),
        mut take: impl FnMut(Row<T>) -> Result<()>,
    ) -> Result<()> {
        let ask = |puzzle: &Puzzle, options: &Options| match self.each_limit {
            Some(limit) => ask(puzzle, &options.within(limit), Instant::now()),
            None => ask(puzzle, options, Instant::now()),
        };
        let mut outcome = Ok(());
        session.guard_all_or_nothing(|| {
            self.grids.each(self.options, ask, |row| {
                outcome = session.unguarded(|| take(row));
                let is_wanted = !session.is_unheard() || picture.is_wanted();
                if outcome.is_ok() && is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        outcome
    }

    fn print(&self, session: &Session, row: Row<Line>, output: OutputArgs) -> Result<()> {
        let start = Record::default().with("source", &row.source).maybe("title", row.title.as_ref());
        let name = name(&row);
        match row.outcome {
            Ok(Line { text: Text::Json(record), .. }) => session.print(start.followed_by(record)),
            Ok(Line { text: Text::Words(words), status, .. }) => {
                session.print(format!("{name}  {}  {words}", word(status)).trim_end())
            }
            Err(Error::Stopped) if output.json => {
                session.print(start.with("model", self.model).with("status", word(Status::Stopped)))
            }
            Err(Error::Stopped) => session.print(format!("{name}  {}", word(Status::Stopped))),
            Err(error) if output.json => {
                session.print(start.with("model", self.model).with("error", error.to_string()))
            }
            Err(error) => session.print(format!("{name}  {}", on_one_line(&error))),
        }
    }

    fn draw(&self, session: &Session, picture: &PictureArgs, puzzles: &[(String, Picture)]) -> Result<()> {
        if picture.is_wanted() && self.grids.len() > MOST_DRAWN {
            session.note(format!("a sheet holds only the first {MOST_DRAWN} grids"));
        }
        picture.save(session, &Picture::scenes(puzzles))
    }
}

fn name<T>(row: &Row<T>) -> String {
    format!("{}{}", row.source, row.title.as_ref().map(|title| format!(" ({title})")).unwrap_or_default())
}

/// The number pairs a puzzle with its answer.
fn caption<T>(row: &Row<T>, number: usize) -> String {
    format!("{number}{}", row.title.as_ref().map(|title| format!(". {title}")).unwrap_or_default())
}

fn word(status: Status) -> &'static str {
    match status {
        Status::Proved => "proved",
        Status::Impossible => "impossible",
        Status::Stopped => "stopped",
    }
}

/// A diagnostic's message and notes, without its drawing of the model's line.
fn on_one_line(error: &Error) -> String {
    let drawn = complaint(error);
    let notes = drawn.lines().filter_map(|line| line.trim_start().strip_prefix("= "));
    drawn.lines().take(1).chain(notes).join("; ")
}

struct Tally {
    rows: usize,
    by_outcome: BTreeMap<(u8, &'static str), usize>,
    exit: Exit,
}

impl Default for Tally {
    fn default() -> Tally {
        Tally { rows: 0, by_outcome: BTreeMap::new(), exit: Exit::Answered }
    }
}

impl Tally {
    fn add(&mut self, outcome: &Result<Line>) {
        let (sort, exit) = match outcome {
            Ok(line) if line.is_ambiguous => ((1, "not unique"), Exit::Answered),
            Ok(Line { status: Status::Proved, .. }) => ((0, "proved"), Exit::Answered),
            Ok(Line { status: Status::Impossible, .. }) => ((2, "impossible"), Exit::Answered),
            Ok(_) | Err(Error::Stopped) => ((3, "stopped"), Exit::Stopped),
            Err(error) => ((4, "failed"), Exit::from(error)),
        };
        *self.by_outcome.entry(sort).or_default() += 1;
        (self.rows, self.exit) = (self.rows + 1, self.exit.max(exit));
    }

    fn summary(&self, seconds: f64) -> String {
        let outcomes = self.by_outcome.iter().map(|((_, word), rows)| format!("{rows} {word}")).join(", ");
        format!("{}: {outcomes} ({})", quantity(self.rows, "grid", "grids"), crate::render::duration(seconds))
    }
}
