//! `decode`: another solver's answer as a refereed board. Nothing here is called proved.

use std::path::PathBuf;

use clap::Args;

use super::options::{BoundArgs, OutputArgs, PictureArgs, PuzzleArgs};
use super::{Exit, Session};
use crate::error::Result;
use crate::lang::{file_name, read_text};
use crate::render::{Fields, Look, json};
use crate::{Solution, limits};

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
        let (puzzle, found) = session.guard_all_or_nothing(|| {
            let puzzle = self.puzzle.load()?;
            let (file, text) = (file_name(&self.answer), read_text(&self.answer, limits::BOARDS_SIZE)?);
            puzzle.decode(&file, &text, self.bound.bound).map(|found| (puzzle, found))
        })?;
        let (status, standing) = match found {
            Some(_) => ("found", "the board obeys the rules"),
            None => ("unsatisfiable", "on the solver's word"),
        };
        let (score, scene) = (found.as_ref().and_then(Solution::score), found.as_ref().map(Solution::scene));
        if self.output.json {
            let solution = found.as_ref().map(Solution::json);
            let record = json::about(&puzzle.ground).with("status", status);
            session.print(record.maybe("best", score).maybe("solution", solution))?;
        } else {
            let fields = Fields::about(&puzzle.ground)
                .with("status", format!("{status}: {standing}"))
                .maybe("objective", score.map(|score| format!("{score} (not checked to be the best)")));
            let board = scene.as_ref().map(|scene| format!("\n{}", scene.text(Look::of_stdout())));
            session.print(format!("{fields}{}", board.unwrap_or_default()))?;
        }
        self.picture.save(session, scene.as_slice())?;
        Ok(Exit::Answered)
    }
}
