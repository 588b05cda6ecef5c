//! `--checkpoint`: the measures of `solve`, `count` and `sweep`, with their work kept in a job's folder.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Session;
use super::job_progress::JobProgress;
use super::split::name_command;
use crate::error::Result;
use crate::{Answer, Options, Puzzle};

#[derive(Args)]
pub struct CheckpointArgs {
    /// Save the work in this folder, and go on from what it holds
    #[arg(long, value_name = "DIR", help_heading = "Solving")]
    checkpoint: Option<PathBuf>,
}

impl CheckpointArgs {
    pub fn folder(&self) -> Option<&Path> {
        self.checkpoint.as_deref()
    }
}

/// Counts or solves.
pub fn measure(
    session: &Session,
    puzzle: &Puzzle,
    count: bool,
    folder: Option<&Path>,
    options: &Options,
) -> Result<Answer> {
    let Some(folder) = folder else {
        return if count { puzzle.count(options) } else { puzzle.solve(options) };
    };
    name_command();
    let progress = JobProgress::new(session, folder);
    let listen = |event: crate::JobEvent| progress.tell(&event);
    let checkpoint = puzzle.checkpoint(folder, &listen);
    if count { checkpoint.count(options) } else { checkpoint.solve(options) }
}
