//! Batches: a row for each grid of a file or a folder, and sheets of the puzzles and of their answers.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use clap::Args;
use itertools::Itertools;

use super::exit::complaint;
use super::options::{OutputArgs, PictureArgs, PuzzleArgs, seconds};
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::render::json::Record;
use crate::render::{duration, quantity};
use crate::scratch::locked;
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
    /// The grid as it is set, when nothing is asked.
    Grid(String),
}

/// Answers for one grid. It is told when it began.
pub type Question<'a> = &'a (dyn Fn(&Puzzle, &Options, Instant) -> Result<Line> + Sync);

pub struct Batch<'a> {
    grids: Arc<crate::Batch>,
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
        let has_folder = puzzle.variant().is_err();
        let is_asked = self.batch || self.each_limit.is_some() || has_folder;
        if grids.is_empty() && is_asked {
            return Err(Error::Input("a batch needs grids: give them as `-p grid=@FILE`".into()));
        } else if grids.is_empty() {
            return Ok(None);
        }
        match session.guard_all_or_nothing(|| model.batch_under(variant, &grids, self.batch, options)) {
            Ok(grids) if is_asked || grids.len() > 1 => Ok(Some(Batch {
                grids: grids.into(),
                model: model.name(),
                options,
                each_limit: self.each_limit,
            })),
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
        self.print(session, output, [picture.clone(), picture.for_answers()], ask)
    }

    /// Prints and draws each grid as it is set.
    pub fn run_unsolved(&self, session: &Session, picture: &PictureArgs) -> Result<Exit> {
        let sheets = [picture.clone(), PictureArgs::default()];
        self.print(session, OutputArgs { json: false }, sheets, &|puzzle, _, _| {
            let text = Text::Grid(puzzle.unsolved().to_string());
            Ok(Line { status: Status::Proved, is_ambiguous: false, text, answer: None })
        })
    }

    fn print(
        &self,
        session: &Session,
        output: OutputArgs,
        sheets: [PictureArgs; 2],
        ask: Question,
    ) -> Result<Exit> {
        sheets.iter().try_for_each(PictureArgs::check)?;
        let (model, is_drawn) = (self.model.to_owned(), sheets[0].is_wanted());
        let table = Table {
            model,
            output,
            sheets,
            rows: 0,
            outcomes: BTreeMap::new(),
            exit: Exit::Answered,
            drawn: Default::default(),
        };
        let table = Arc::new(Mutex::new(table));
        let last_report = {
            let (table, grids) = (table.clone(), self.grids.clone());
            move |session: &Session| {
                let mut table = locked(&table);
                grids.stopped_rows(table.rows).try_for_each(|row| table.add(session, row))?;
                table.finish(session)
            }
        };
        let ask = |puzzle: &Puzzle, options: &Options| match self.each_limit {
            Some(limit) => ask(puzzle, &options.within(limit), Instant::now()),
            None => ask(puzzle, options, Instant::now()),
        };
        let mut outcome = Ok(());
        session.guard(last_report, || {
            self.grids.each(self.options, ask, |row| {
                outcome = session.unguarded(|| locked(&table).add(session, row));
                let is_wanted = is_drawn || !session.is_unheard();
                if outcome.is_ok() && is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        outcome.and_then(|()| locked(&table).finish(session))
    }
}

/// The rows so far.
struct Table {
    model: String,
    output: OutputArgs,
    rows: usize,
    /// How many rows each word sums up. The number puts the words in order.
    outcomes: BTreeMap<(u8, &'static str), usize>,
    exit: Exit,
    /// Where the puzzles go, and where the answers do.
    sheets: [PictureArgs; 2],
    /// The boards of each sheet, with their captions.
    drawn: [Vec<(String, Picture)>; 2],
}

impl Table {
    fn add(&mut self, session: &Session, Row { source, title, puzzle, outcome }: Row<Line>) -> Result<()> {
        let (summary, exit) = match &outcome {
            Ok(Line { text: Text::Grid(_), .. }) => ((0, "read"), Exit::Answered),
            Ok(Line { is_ambiguous: true, .. }) => ((1, "not unique"), Exit::Answered),
            Ok(Line { status: Status::Proved, .. }) => ((0, "proved"), Exit::Answered),
            Ok(Line { status: Status::Impossible, .. }) => ((2, "impossible"), Exit::Answered),
            Ok(_) | Err(Error::Stopped) => ((3, "stopped"), Exit::Stopped),
            Err(error) => ((4, "failed"), Exit::from(error)),
        };
        *self.outcomes.entry(summary).or_default() += 1;
        (self.rows, self.exit) = (self.rows + 1, self.exit.max(exit));
        if self.sheets[0].is_wanted() && self.rows <= MOST_DRAWN {
            // The number pairs a puzzle with its answer.
            let caption = [self.rows.to_string()].iter().chain(&title).join(". ");
            let boards =
                [puzzle.map(|it| it.unsolved()), outcome.as_ref().ok().and_then(|it| it.answer.clone())];
            for (sheet, board) in self.drawn.iter_mut().zip(boards) {
                sheet.extend(board.map(|board| (caption.clone(), board)));
            }
        }
        let start = || Record::default().with("source", &source).maybe("title", title.as_ref());
        let name = format!("{source}{}", title.as_ref().map(|it| format!(" ({it})")).unwrap_or_default());
        match outcome {
            Ok(Line { text: Text::Json(record), .. }) => session.print(start().followed_by(record)),
            Ok(Line { text: Text::Grid(grid), .. }) => session.print(format!("{name}\n{grid}\n")),
            Ok(Line { text: Text::Words(words), is_ambiguous, .. }) => {
                let status = if is_ambiguous { "proved" } else { summary.1 };
                session.print(format!("{name}  {status}  {words}").trim_end())
            }
            Err(error) if self.output.json => session.print(match error {
                Error::Stopped => start().with("model", &self.model).with("status", summary.1),
                error => start().with("model", &self.model).with("error", error.to_string()),
            }),
            Err(Error::Stopped) => session.print(format!("{name}  {}", summary.1)),
            Err(error) => session.print(format!("{name}  {}", on_one_line(&error))),
        }
    }

    fn finish(&self, session: &Session) -> Result<Exit> {
        let outcomes = self.outcomes.iter().map(|((_, word), rows)| format!("{rows} {word}")).join(", ");
        let (grids, time) = (quantity(self.rows, "grid", "grids"), duration(session.seconds()));
        session.note(format!("{grids}: {outcomes} ({time})"));
        if self.sheets[0].is_wanted() && self.rows > MOST_DRAWN {
            session.note(format!("a sheet holds only the first {MOST_DRAWN} grids"));
        }
        for (sheet, boards) in self.sheets.iter().zip(&self.drawn) {
            sheet.save(session, &Picture::scenes(boards))?;
        }
        Ok(self.exit)
    }
}

/// A diagnostic's message, notes and place, without its drawing of the model's line.
fn on_one_line(error: &Error) -> String {
    let drawn = complaint(error);
    let after = |start| drawn.lines().filter_map(move |line| line.trim_start().strip_prefix(start));
    let words = drawn.lines().take(1).chain(after("= ")).join("; ");
    after("--> ").fold(words, |words, place| format!("{words} ({place})"))
}
