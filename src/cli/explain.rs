//! `explain`: which rules are to blame when there is no solution, and any proof by weights of a bound.

use std::sync::Arc;

use clap::Args;
use itertools::Itertools;

use super::options::{BoundArgs, EngineArgs, OutputArgs, PictureArgs, PuzzleArgs};
use super::{Exit, Session};
use crate::answer::Outsider;
use crate::error::{Error, Result};
use crate::puzzle::{Origin, Puzzle};
use crate::render::json::{self, Record};
use crate::render::{Fields, Look, quantity, quote_rule};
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
                let (file, origins) = (model.0.file(), rules.iter().map(|rule| &rule.origin).collect_vec());
                session.print(self.conflict(
                    file,
                    puzzle,
                    &origins,
                    is_minimal,
                    weights.as_ref(),
                    on_word_of,
                ))?;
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

    fn conflict(
        &self,
        file: &str,
        puzzle: &Puzzle,
        rules: &[&Origin],
        is_minimal: bool,
        weights: Option<&Weights>,
        outsider: Option<Outsider>,
    ) -> String {
        let implied = puzzle.rules.iter().map(|rule| &rule.origin).filter(|origin| origin.implied);
        let given = implied.unique_by(|origin| (origin.line, &origin.label));
        let given = given.map(|origin| Origin { instance: None, ..origin.clone() }).collect_vec();
        if self.output.json {
            return json::about(puzzle)
                .with("status", if is_minimal { "impossible" } else { "stopped" })
                .maybe("on_word_of", outsider)
                .with("rules", rules.iter().copied().map(json::rule).collect_vec())
                .with("minimal", is_minimal)
                .with("given", given.iter().map(json::rule).collect_vec())
                .maybe("weights", weights.map(Weights::json))
                .to_string();
        }
        let within = self.bound.bound.map(|bound| format!(" of {bound} or better")).unwrap_or_default();
        let word = outsider.map(|outsider| format!(", {outsider}")).unwrap_or_default();
        let mut text = Fields::about(puzzle)
            .with("status", format!("impossible: there is no solution{within}{word}"))
            .to_string();
        text += &format!("\n{}\n", lead_in(rules.len(), is_minimal));
        for statement in rules.chunk_by(|a, b| a.span == b.span) {
            text += &format!("  {}\n", quote_rule(file, statement[0]));
            text.extend(
                statement
                    .iter()
                    .flat_map(|rule| &rule.instance)
                    .map(|values| format!("      for {values}\n")),
            );
        }
        let bound = puzzle.objective.as_ref().zip(self.bound.bound);
        let bound = bound
            .map(|(objective, _)| format!("{}, with a value{within}", quote_rule(file, &objective.origin)));
        let given = bound.into_iter().chain(given.iter().map(|origin| quote_rule(file, origin))).join("\n  ");
        if !given.is_empty() {
            text += &format!("\nGiven:\n  {given}\n");
        }
        if let Some(weights) = weights {
            text += &format!("\nA proof by weights:\n{weights}");
        }
        text
    }
}

fn lead_in(rules: usize, is_minimal: bool) -> String {
    match (rules, is_minimal) {
        (0, _) => "No `require` is to blame: there is none even without them.".to_owned(),
        (1, true) => "This rule cannot hold:".to_owned(),
        (_, true) => format!("These {rules} rules cannot hold together, but any {} of them can:", rules - 1),
        (_, false) => {
            format!("Stopped with {} in conflict; fewer may be enough:", quantity(rules, "rule", "rules"))
        }
    }
}
