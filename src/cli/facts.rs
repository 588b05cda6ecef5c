//! `facts`: what each square holds in every solution, and what it may hold.

use std::path::PathBuf;

use clap::Args;

use super::batch::{BatchArgs, Line, Text};
use super::options::{BoundArgs, EngineArgs, OutputArgs, PictureArgs, PuzzleArgs};
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::lang::{file_name, read_text};
use crate::puzzle::Variant;
use crate::render::json::Record;
use crate::render::{Report, rows};
use crate::{Model, Options, Puzzle, Status, answer, limits};

#[derive(Args)]
pub struct Facts {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// Speak only of the solutions that finish the half-filled board in this file
    #[arg(long, value_name = "POSITION")]
    from: Option<PathBuf>,

    #[command(flatten)]
    bound: BoundArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    batch: BatchArgs,
}

/// How the facts are told.
#[derive(Clone)]
struct Teller {
    model: String,
    /// For a run that stops before the rules are ground.
    variant: Variant,
    asked_for: Option<i64>,
    is_started: bool,
    as_json: bool,
}

impl Facts {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let model = Model::find(&self.puzzle.model)?;
        let options = &Options { bound: self.bound.bound, ..self.engine.options(session.begin("solving"))? };
        let read = |path: &PathBuf| Ok::<_, Error>((file_name(path), read_text(path, limits::FILE_SIZE)?));
        let from = session.guard_all_or_nothing(|| self.from.as_ref().map(read).transpose())?;
        let ask = |puzzle: &Puzzle, options: &Options| match &from {
            Some((name, position)) => puzzle.facts_from(name, position, options),
            None => puzzle.facts(options),
        };
        let teller = |variant| Teller {
            model: model.name().to_owned(),
            variant,
            asked_for: options.bound,
            is_started: from.is_some(),
            as_json: self.output.json,
        };
        if let Some(batch) = self.batch.find(session, &model, &self.puzzle, options)? {
            let teller = teller(Variant::default());
            return batch.run(session, self.output, &self.picture, &|puzzle, options, began| {
                let (facts, seconds) = (ask(puzzle, options)?, began.elapsed().as_secs_f64());
                let text = match teller.as_json {
                    true => Text::Json(teller.record(Some(puzzle), &facts.full, &facts.notes, seconds)),
                    false => Text::Words(rows::facts(&puzzle.ground, &facts.full)),
                };
                Ok(Line { status: facts.status, is_ambiguous: false, text, answer: facts.picture() })
            });
        }
        self.picture.check()?;
        let teller = teller(self.puzzle.variant()?);
        let last_report = {
            let teller = teller.clone();
            move |session: &Session| {
                teller.tell(session, None, &answer::Facts::none(Status::Stopped, ""), &[])
            }
        };
        let found = session.guard(last_report.clone(), || {
            let puzzle = model.ground_under(&teller.variant, options)?;
            ask(&puzzle, options).map(|facts| (puzzle, facts))
        });
        let (puzzle, facts) = match found {
            Err(Error::Stopped) => return last_report(session),
            found => found?,
        };
        let exit = teller.tell(session, Some(&puzzle), &facts.full, &facts.notes)?;
        self.picture.save(session, facts.picture().as_ref().map(|picture| picture.scene()).as_slice())?;
        Ok(exit)
    }
}

impl Teller {
    fn tell(
        &self,
        session: &Session,
        puzzle: Option<&Puzzle>,
        facts: &answer::Facts,
        notes: &[String],
    ) -> Result<Exit> {
        let seconds = session.seconds();
        match self.as_json {
            true => session.print(self.record(puzzle, facts, notes, seconds)),
            false => session.print(
                self.report(puzzle, facts, seconds, |report| facts.text(report, notes, self.is_started)),
            ),
        }?;
        Ok(Exit::from(facts.status))
    }

    fn record(
        &self,
        puzzle: Option<&Puzzle>,
        facts: &answer::Facts,
        notes: &[String],
        seconds: f64,
    ) -> Record {
        let outsider = crate::Outsider::named(facts.engine).filter(|_| facts.status != Status::Stopped);
        (self.report(puzzle, facts, seconds, |report| facts.json(report)))
            .maybe("on_word_of", outsider)
            .maybe("notes", Some(notes).filter(|notes| !notes.is_empty()))
    }

    fn report<T>(
        &self,
        puzzle: Option<&Puzzle>,
        facts: &answer::Facts,
        seconds: f64,
        write: impl FnOnce(&Report) -> T,
    ) -> T {
        let answer = &facts.answer();
        let (puzzle, asked_for) = (puzzle.map(|puzzle| &*puzzle.ground), self.asked_for);
        let variant = puzzle.map_or(&self.variant, |puzzle| &puzzle.variant);
        write(&Report { model: &self.model, variant, puzzle, asked_for, symmetric: &[], answer, seconds })
    }
}
