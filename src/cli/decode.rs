//! `decode`: another solver's answer as a refereed board. Nothing here is called proved.

use std::path::PathBuf;

use clap::Args;

use super::options::{BoundArgs, OutputArgs, PictureArgs, PuzzleArgs};
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::export::{Decoded, decode};
use crate::lang::{file_name, read_text};
use crate::limits;
use crate::model::Puzzle;
use crate::render::{Fields, Look, Scene, json};

#[derive(Args)]
pub struct Decode {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// What the solver printed, as a file or `-` for standard input
    answer: PathBuf,

    #[command(flatten)]
    bound: BoundArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

impl Decode {
    pub fn run(self, session: &Session) -> Result<Exit> {
        self.picture.check()?;
        let (_, puzzle) = self.puzzle.load()?;
        let (file, text) = (file_name(&self.answer), read_text(&self.answer, limits::BOARDS_SIZE)?);
        let (status, standing, placement, score) = match decode(&puzzle, &file, &text)? {
            Decoded::Found { placement, score } => {
                ("found", "the board obeys the rules", Some(placement), score)
            }
            Decoded::Unsatisfiable => ("unsatisfiable", "on the solver's word", None, None),
        };
        self.bound.bound.map_or(Ok(()), |bound| check_bound(&puzzle, bound, score))?;
        let scene = placement.as_ref().map(|placement| Scene::new(&puzzle, placement));
        if self.output.json {
            let solution = placement.as_ref().map(|placement| json::solution(&puzzle, placement));
            let record = json::heading(&puzzle.name, &puzzle.variant).with("status", status);
            session.print(record.maybe("best", score).maybe("solution", solution))?;
        } else {
            let fields = Fields::default()
                .with("model", puzzle.heading())
                .with("status", format!("{status}: {standing}"))
                .maybe("objective", score.map(|score| format!("{score} (not checked to be the best)")));
            let board = scene.as_ref().map(|scene| format!("\n{}", scene.text(Look::of_stdout())));
            session.print(format!("{fields}{}", board.unwrap_or_default()))?;
        }
        self.picture.save(session, scene.as_slice())?;
        Ok(Exit::Answered)
    }
}

fn check_bound(puzzle: &Puzzle, bound: i64, score: Option<i64>) -> Result<()> {
    let most = puzzle.cost_limit(bound)?;
    match puzzle.objective.as_ref().zip(score) {
        Some((objective, score)) if objective.sense.orient(score) > most => {
            Err(Error::Rejected(format!("the board's objective is {score}, which falls short of {bound}")))
        }
        _ => Ok(()),
    }
}
