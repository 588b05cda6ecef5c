//! `solve` and `count`: one question about one puzzle, answered as far as the time allows.

use std::sync::Arc;

use clap::Args;

use super::checkpoint::CheckpointArgs;
use super::options::{BoundArgs, EngineArgs, OutputArgs, PictureArgs, PuzzleArgs};
use super::{Exit, Session};
use crate::answer::{self, Answer, Options, Question, Status};
use crate::engine::Control;
use crate::error::Result;
use crate::model::{Model, Puzzle, Variant};
use crate::render::{Look, Report};

#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    picture: PictureArgs,
}

impl Solve {
    pub fn run(self, session: &Session) -> Result<Exit> {
        self.picture.check()?;
        self.query.run(session, "solving", Question::Solve, self.picture)
    }
}

#[derive(Args)]
pub struct Count {
    #[command(flatten)]
    query: Query,
}

impl Count {
    pub fn run(self, session: &Session) -> Result<Exit> {
        self.query.run(session, "counting", Question::Count, PictureArgs::default())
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
}

impl Query {
    fn run(
        self,
        session: &Session,
        activity: &str,
        question: Question,
        picture: PictureArgs,
    ) -> Result<Exit> {
        let model = Model::find(&self.puzzle.model)?;
        let options = Options { bound: self.bound.bound, ..self.engine.options(session.begin(activity))? };
        let show = move |session: &Session, report: &Report| {
            match self.output.json {
                true => session.print(report.json())?,
                false => session.print(report.text(Look::of_stdout()))?,
            }
            picture.save(session, report.scene().as_slice())
        };
        let measure = self.checkpoint.measure(session, &model, question);
        ask(session, &model, &self.puzzle.variant(), &options, measure, show)
    }
}

/// Grounds the model, measures it, and shows exactly one report, even if neither step heeds a stop.
pub fn ask(
    session: &Session,
    model: &Model,
    variant: &Variant,
    options: &Options,
    measure: impl FnOnce(&Puzzle, &Options) -> Result<Answer>,
    show: impl Fn(&Session, &Report) -> Result<()> + Clone + Send + 'static,
) -> Result<Exit> {
    let started = session.seconds();
    let (name, variant_asked, asked_for) = (model.name().to_owned(), variant.clone(), options.bound);
    let tell = move |session: &Session, puzzle: Option<&Puzzle>, answer: &Answer| {
        let variant = puzzle.map_or(&variant_asked, |puzzle| &puzzle.variant);
        let seconds = session.seconds() - started;
        show(session, &Report { model: &name, variant, puzzle, asked_for, answer, seconds })?;
        Ok(Exit::from(answer.status))
    };
    let farewell = |puzzle: Option<Arc<Puzzle>>| {
        let (tell, control) = (tell.clone(), options.control.clone());
        move |session: &Session| tell(session, puzzle.as_deref(), &so_far(puzzle.as_deref(), &control)?)
    };
    let puzzle = Arc::new(session.guard(farewell(None), || model.puzzle(variant))?);
    let answer = session.guard(farewell(Some(puzzle.clone())), || measure(&puzzle, options))?;
    tell(session, Some(&puzzle), &answer)
}

/// What a run that has not returned has found.
fn so_far(puzzle: Option<&Puzzle>, control: &Control) -> Result<Answer> {
    let (bound, solution) = (control.progress().bound, control.best_placement());
    let score = puzzle.zip(solution.as_ref()).map(|(puzzle, board)| answer::refereed(puzzle, board, None));
    Ok(Answer { best: score.transpose()?.flatten(), bound, solution, ..Answer::new(Status::Stopped, "") })
}
