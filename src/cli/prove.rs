//! `prove`: writes a certificate.

use std::path::PathBuf;

use clap::Args;

use super::job_progress::JobProgress;
use super::options::{EngineArgs, OutputArgs, PuzzleArgs};
use super::output::quoted;
use super::split::name_command;
use super::verify::record;
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::render::{Fields, Look, Report, statistics};
use crate::runtime::Counters;
use crate::{Certificate, Options, ProofFormat, limits};

#[derive(Args)]
pub struct Prove {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// The folder to write; an earlier certificate of the same puzzle is replaced
    #[arg(short, long = "output", value_name = "DIR")]
    output_folder: PathBuf,

    /// Also certify the numbers of solutions and of classes
    #[arg(long)]
    count: bool,

    /// The same, without the classes of a large count
    #[arg(long)]
    total: bool,

    /// The same, with the total for each value of an expression, such as `count(Q)`
    #[arg(long, value_name = "EXPRESSION", conflicts_with = "checkpoint", allow_hyphen_values = true)]
    by: Option<String>,

    /// Compress the proof with gzip
    #[arg(long)]
    compress: bool,

    /// The proof's format
    #[arg(long, value_enum, default_value_t = ProofFormat::Veripb)]
    format: ProofFormat,

    #[command(flatten)]
    output: OutputArgs,
    /// Also tell what the engines did, and which prover wrote the proof
    #[arg(long, help_heading = "Solving")]
    stats: bool,

    #[command(flatten)]
    engine: EngineArgs,

    /// Save the parts of the proof in this folder, and go on from what it holds
    #[arg(long, value_name = "DIR", help_heading = "Solving")]
    checkpoint: Option<PathBuf>,
}

impl Prove {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let usual = self.engine.options(session.begin("proving"))?;
        let options = Options { classes: !self.total, compress: self.compress, ..usual };
        let (count, folder) = (self.count || self.total || self.by.is_some(), &self.output_folder);
        let puzzle = self.puzzle.model(self.by.as_deref())?.ground(&self.puzzle.variant()?)?;
        session.note_grids(&puzzle);
        let outcome = match &self.checkpoint {
            None => puzzle.prove(folder, count, self.format, &options),
            Some(_) if self.format == ProofFormat::Drat => {
                return Err(Error::Input(
                    "a DRAT proof has no parts to save: --checkpoint needs --format veripb".into(),
                ));
            }
            Some(checkpoint) => {
                name_command();
                let progress = JobProgress::new(session, checkpoint);
                puzzle.checkpoint(checkpoint, &|event| progress.tell(&event)).prove(folder, count, &options)
            }
        };
        if let Err(Error::Stopped) = outcome {
            let (ground, answer) = (&*puzzle.ground, &puzzle.answer_so_far(&options.control)?.full);
            let (model, variant, seconds) = (&ground.name, &ground.variant, session.seconds());
            let report = Report {
                model,
                variant,
                puzzle: Some(ground),
                asked_for: None,
                symmetric: &[],
                answer,
                seconds,
            };
            session.print(if self.output.json {
                report.json().to_string()
            } else {
                report.text(Look::of_stdout())
            })?;
            session.note(match answer.best.is_some() && answer.best == answer.bound {
                true => "the engines found that best board to be optimal, but no certificate was written",
                false => "no certificate was written",
            });
            return Ok(Exit::Stopped);
        }
        let stats = self.stats.then(|| options.control.stats().counters());
        announce(session, &outcome?, self.output, stats).map(|()| Exit::Answered)
    }
}

/// Says what a new certificate claims, and how to check it.
pub fn announce(
    session: &Session,
    certificate: &Certificate,
    output: OutputArgs,
    stats: Option<Counters>,
) -> Result<()> {
    let Certificate { puzzle, statement, folder, .. } = certificate;
    if output.json {
        let record = record(certificate, session).with("certificate", folder.display().to_string());
        return session.print(record.maybe("stats", stats));
    }
    let fields = Fields::default().with("model", puzzle).with("proved", statement);
    let limit = limits::raised_work().map(|steps| format!(" --work-limit {steps}")).unwrap_or_default();
    let fields = fields.with("check it", format!("dudeney verify {}{limit}", quoted(folder)));
    session.print(format!("{fields}{}", stats.as_ref().map(statistics).unwrap_or_default()))
}
