//! `export`: a puzzle as a file for another solver.

use std::path::PathBuf;

use clap::Args;

use super::options::{BoundArgs, PuzzleArgs};
use super::output::expect_writable;
use super::{Exit, Session};
use crate::ExportFormat;
use crate::error::Result;

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// The file's format
    #[arg(long, value_enum)]
    format: ExportFormat,

    #[command(flatten)]
    bound: BoundArgs,

    /// Leave out symmetric copies of boards, but keep at least one of each
    #[arg(long)]
    break_symmetry: bool,

    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Export {
    pub fn run(self, session: &Session) -> Result<Exit> {
        self.output.as_deref().map_or(Ok(()), |path| expect_writable(path, is_export))?;
        let path = self.output.unwrap_or_else(|| "-".into());
        let puzzle = self.puzzle.load()?;
        session.note_grids(&puzzle);
        puzzle.export_by(self.format, self.bound.bound, self.break_symmetry, &mut |contents| {
            session.save(&path, is_export, contents)
        })?;
        Ok(Exit::Answered)
    }
}

/// In every format, the first or second line is a comment that names the model.
fn is_export(text: &str) -> bool {
    let mut comments = text.lines().take(2).filter_map(|line| line.strip_prefix(['c', '*', '\\']));
    comments.any(|comment| comment.starts_with(" dudeney model "))
}
