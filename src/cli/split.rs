//! `split`: writes a job's folder, and says what to do with it.

use std::env;
use std::path::PathBuf;

use clap::Args;

use super::options::{BoundArgs, EngineArgs, OutputArgs, PuzzleArgs};
use super::output::quoted;
use super::{Exit, Session};
use crate::error::Result;
use crate::render::{Fields, json};
use crate::{Job, Options, job};

#[derive(Args)]
pub struct Split {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// How many parts to make
    #[arg(long, value_name = "N", value_parser = parts)]
    parts: usize,

    /// The folder to write, which must be new or empty
    #[arg(short = 'o', long = "output", value_name = "DIR")]
    folder: PathBuf,

    /// Ask only for what `solve` gives, and count nothing
    #[arg(long)]
    solve: bool,

    /// Split the proof that `prove` would write, so that `merge` gives a certificate
    #[arg(long, conflicts_with = "bound")]
    prove: bool,

    /// With --prove, also certify the number of solutions
    #[arg(long, requires = "prove", conflicts_with = "solve")]
    count: bool,

    #[command(flatten)]
    bound: BoundArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Split {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let options =
            &Options { bound: self.bound.bound, ..self.engine.options(session.begin("splitting"))? };
        let puzzle = self.puzzle.load()?;
        name_command();
        let parts = match self.prove {
            true => puzzle.split_proof(&self.folder, self.count, self.parts, options)?.parts(),
            false => puzzle.split(&self.folder, !self.solve, self.parts, options)?.parts(),
        };
        if parts < self.parts {
            session.note("a first attempt found the whole proof, so the job has one part, which is done");
        }
        let folder = quoted(&self.folder);
        match self.output.json {
            true => session.print(json::about(&puzzle.ground).with("parts", parts))?,
            false => session.print(
                Fields::about(&puzzle.ground)
                    .with("parts", parts)
                    .with("next", format!("dudeney work {folder}"))
                    .with("or", format!("sbatch --wait {}", quoted(&self.folder.join("slurm.sh"))))
                    .with("then", format!("dudeney merge {folder}")),
            )?,
        }
        Ok(Exit::Answered)
    }
}

/// Tells a job's script how to start this program. Under Python the running program is the interpreter, so the package
/// says how it was started.
pub fn name_command() {
    let module = || env::var("DUDENEY_PYTHON").ok().map(|python| vec![python, "-m".into(), "dudeney".into()]);
    let script = || env::var("DUDENEY_PROGRAM").ok().map(|script| vec![script]);
    let own = || Some(vec![env::current_exe().ok()?.to_str()?.to_owned()]);
    if let Some(words) = module().or_else(script).or_else(own) {
        job::set_command(words);
    }
}

fn parts(text: &str) -> Result<usize, String> {
    let parts = text.parse().ok().filter(|parts| (1..=Job::MOST_PARTS).contains(parts));
    parts.ok_or_else(|| format!("expected a whole number from 1 to {}", Job::MOST_PARTS))
}
