//! `explain`: which rules are to blame when there is no solution, and any proof by weights of a bound.

use std::sync::Arc;

use clap::Args;

use super::options::{BoundArgs, EngineArgs, OutputArgs, PictureArgs, PuzzleArgs};
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::render::json::{self, Record};
use crate::render::{Conflict, Fields, Look};
use crate::{Explanation, Model, Options, Picture, Solution, Weights};

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    bound: BoundArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Explain {
    pub fn run(self, session: &Session) -> Result<Exit> {
        self.picture.check()?;
        let (model, variant) = (Model::find(&self.puzzle.model)?, self.puzzle.variant()?);
        let options =
            Options { bound: self.bound.bound, ..self.engine.options(session.begin("explaining"))? };
        let (command, unground) = (Arc::new(self), json::heading(model.name(), &variant));
        let last_report = {
            let (command, heading) = (command.clone(), variant.heading(model.name()));
            move |session: &Session| {
                command.unsettled(session, unground, Fields::default().with("model", heading))
            }
        };
        let puzzle = match session.guard(last_report.clone(), || model.ground_under(&variant, &options)) {
            Err(Error::Stopped) => return last_report(session),
            puzzle => puzzle?,
        };
        let last_report = {
            let (command, model, puzzle) = (command.clone(), model.clone(), puzzle.clone());
            let control = options.control.clone();
            move |session: &Session| {
                command.tell(session, &model, &puzzle.ground, puzzle.explanation_so_far(&control))
            }
        };
        let explained = session.guard(last_report, || puzzle.explain(&options));
        command.tell(session, &model, &puzzle.ground, explained)
    }

    fn tell(
        &self,
        session: &Session,
        model: &Model,
        puzzle: &Puzzle,
        explained: Result<Explanation>,
    ) -> Result<Exit> {
        match explained {
            Ok(Explanation::Solution(solution)) => {
                session.print(self.solution(puzzle, &solution))?;
                self.picture.save(session, &[solution.scene()]).map(|()| Exit::Answered)
            }
            Ok(Explanation::Conflict { rules, is_minimal, weights, on_word_of }) => {
                let (file, bound) = (model.0.file(), self.bound.bound);
                let rules = rules.iter().map(|rule| &rule.origin).collect();
                let conflict = Conflict { file, puzzle, rules, is_minimal, bound, on_word_of };
                session.print(self.conflict(&conflict, weights.as_ref()))?;
                let picture = weights.as_ref().map(Weights::picture);
                self.picture.save(session, picture.as_ref().map(Picture::scene).as_slice())?;
                Ok(if is_minimal { Exit::Answered } else { Exit::Stopped })
            }
            Err(Error::Stopped) => self.unsettled(session, json::about(puzzle), Fields::about(puzzle)),
            Err(error) => Err(error),
        }
    }

    fn unsettled(&self, session: &Session, record: Record, fields: Fields) -> Result<Exit> {
        match self.output.json {
            true => session.print(record.with("status", "stopped"))?,
            false => session
                .print(fields.with("status", "stopped: it is not known whether there is a solution"))?,
        }
        Ok(Exit::Stopped)
    }

    fn solution(&self, puzzle: &Puzzle, solution: &Solution) -> String {
        let score = solution.score();
        if self.output.json {
            let record = json::about(puzzle).with("status", "proved").maybe("score", score);
            return record.with("solution", solution.json()).to_string();
        }
        let fields = Fields::about(puzzle)
            .with("status", "there is a solution, so no rules conflict")
            .maybe("score", score);
        format!("{fields}\n{}", solution.scene().text(Look::of_stdout()))
    }

    fn conflict(&self, conflict: &Conflict, weights: Option<&Weights>) -> String {
        if self.output.json {
            return conflict.json().maybe("weights", weights.map(Weights::json)).to_string();
        }
        let proof = weights.map(|weights| format!("\nA proof by weights:\n{weights}"));
        format!("{}\n{}{}", conflict.fields(), conflict.blame(), proof.unwrap_or_default())
    }
}
