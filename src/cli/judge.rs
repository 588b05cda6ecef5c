//! `judge`: the referee's verdict on each position of a file, rule by rule.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use super::options::{OutputArgs, PictureArgs, PuzzleArgs};
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::lang::{file_name, read_text};
use crate::render::escapes::style;
use crate::render::{Fields, Look, json, quantity, quote_rule};
use crate::{Completion, Model, Options, Puzzle, Rule, Solution, Status, Verdict, limits};

/// Of one statement, this many broken instances are spelt out. The board marks them all, and JSON has them all.
const MOST_INSTANCES: usize = 8;

#[derive(Args)]
pub struct Judge {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// A file, or `-` for standard input, holding a diagram, FEN, a list such as `Qa1 Qb5`, or a word such as
    /// `15863724`
    position: PathBuf,

    /// The board is half filled: say whether it can still be finished
    #[arg(long)]
    partial: bool,

    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

impl Judge {
    pub fn run(self, session: &Session) -> Result<Exit> {
        self.picture.check()?;
        if self.partial {
            return self.finish(session);
        }
        let (model, puzzle, verdicts) = session.guard_all_or_nothing(|| {
            let model = Model::find(&self.puzzle.model)?;
            let puzzle = model.ground(&self.puzzle.variant()?)?;
            let text = read_text(&self.position, limits::FILE_SIZE)?;
            puzzle.judge_all(&file_name(&self.position), &text).map(|verdicts| (model, puzzle, verdicts))
        })?;
        for (index, verdict) in verdicts.iter().enumerate() {
            let gap = if index > 0 { "\n" } else { "" };
            session.print(match self.output.json {
                true => record(&puzzle, verdict),
                false => gap.to_owned() + text(model.0.file(), &puzzle, verdict).as_str(),
            })?;
        }
        if self.picture.is_wanted() {
            self.picture
                .save(session, &verdicts.iter().map(|verdict| verdict.picture.scene()).collect_vec())?;
        }
        Ok(if verdicts.iter().all(|verdict| verdict.valid) { Exit::Answered } else { Exit::Failed })
    }

    fn finish(self, session: &Session) -> Result<Exit> {
        let options = &Options { control: session.begin("finishing"), ..Options::default() };
        let (puzzle, Completion { status, solution, notes }) = session.guard_all_or_nothing(|| {
            let puzzle = Model::find(&self.puzzle.model)?.ground_under(&self.puzzle.variant()?, options)?;
            let text = read_text(&self.position, limits::FILE_SIZE)?;
            puzzle.finish(&file_name(&self.position), &text, options).map(|found| (puzzle, found))
        })?;
        if status == Status::Stopped {
            return Err(Error::Stopped);
        }
        let scene = solution.as_ref().map(Solution::scene);
        if self.output.json {
            let record = json::about(&puzzle.ground).with("finishable", solution.is_some());
            let record = record.maybe("notes", Some(&notes).filter(|notes| !notes.is_empty()));
            session.print(record.maybe("solution", solution.as_ref().map(Solution::json)))?;
        } else {
            let standing = match solution {
                Some(_) => style("can be finished, as below").green(),
                None => style("cannot be finished").red(),
            };
            let fields = Fields::about(&puzzle.ground).with("position", standing);
            let fields = notes.iter().fold(fields, |fields, note| fields.with("note", note));
            let board = scene.as_ref().map(|scene| format!("\n{}", scene.text(Look::of_stdout())));
            session.print(format!("{fields}{}", board.unwrap_or_default()))?;
        }
        self.picture.save(session, scene.as_slice())?;
        Ok(if solution.is_some() { Exit::Answered } else { Exit::Failed })
    }
}

fn record(puzzle: &Puzzle, verdict: &Verdict) -> String {
    let broken = verdict.broken.iter().map(|rule| json::rule(&rule.origin).with("squares", &rule.squares));
    json::about(&puzzle.ground)
        .maybe("line", verdict.line)
        .with("valid", verdict.valid)
        .maybe("score", verdict.score)
        .with("broken", broken.collect_vec())
        .maybe("notes", Some(&verdict.notes).filter(|notes| !notes.is_empty()))
        .to_string()
}

fn text(file: &str, puzzle: &Puzzle, verdict: &Verdict) -> String {
    let is_one_statement = |a: &Rule, b: &Rule| (&a.origin.span, &a.label) == (&b.origin.span, &b.label);
    let statements = verdict.broken.chunk_by(is_one_statement).collect_vec();
    let standing = match statements.len() {
        0 => style("valid".to_owned()).green(),
        broken => style(format!("not valid: it breaks {}", quantity(broken, "rule", "rules"))).red(),
    };
    let fields = Fields::about(&puzzle.ground)
        .maybe("line", verdict.line)
        .with("position", standing)
        .maybe("score", verdict.score);
    let fields = verdict.notes.iter().fold(fields, |fields, note| fields.with("note", note));
    let board = |rules: &[Rule]| {
        verdict
            .picture
            .scene()
            .marking(rules.iter().flat_map(|rule| rule.marked.clone()))
            .text(Look::of_stdout())
    };
    if statements.is_empty() {
        return format!("{fields}\n{}", board(&[]));
    }
    let mut statements =
        statements.iter().map(|rules| format!("{}\n{}", statement(file, rules), board(rules)));
    format!("{fields}\n{}", statements.join("\n"))
}

fn statement(file: &str, rules: &[Rule]) -> String {
    let mut text = quote_rule(file, &rules[0].origin) + "\n";
    for rule in rules.iter().take(MOST_INSTANCES) {
        // An implied rule's instance is only the square that follows.
        let instance = rule.instance.as_ref().filter(|_| !rule.origin.implied);
        let instance = instance.map(|values| format!(" for {values}"));
        let squares = (!rule.squares.is_empty()).then(|| format!(" at {}", rule.squares.join(" ")));
        text += &format!("  broken{}\n", instance.into_iter().chain(squares).join(","));
    }
    if rules.len() > MOST_INSTANCES {
        text += &format!("  and {} more\n", rules.len() - MOST_INSTANCES);
    }
    text
}
