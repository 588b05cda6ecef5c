//! `solve` and `count`: one question about one puzzle, answered as far as the time allows.

use clap::Args;

use super::ask::ask;
use super::checkpoint::CheckpointArgs;
use super::options::{BoundArgs, EngineArgs, OutputArgs, PictureArgs, PuzzleArgs};
use super::{Exit, Session};
use crate::answer::{Options, Question};
use crate::error::Result;
use crate::model::Model;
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
