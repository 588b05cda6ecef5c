//! `merge`: a job's answer, in the words of `count` or `solve`, with the time that its parts took in all; or a
//! proof job's certificate.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use super::options::{OutputArgs, PictureArgs};
use super::prove::announce;
use super::{Exit, Session};
use crate::error::{Error, Result};
use crate::render::{Look, Report, json};
use crate::{Job, Merged, Options, Solution};

#[derive(Args)]
pub struct Merge {
    /// A folder that `split` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Where a job from `split --prove` puts its certificate [default: DIR/certificate]
    #[arg(short = 'o', long = "output", value_name = "CERTIFICATE")]
    certificate: Option<PathBuf>,

    /// Compress that certificate's proof with gzip
    #[arg(long)]
    compress: bool,

    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

impl Merge {
    pub fn run(self, session: &Session) -> Result<Exit> {
        self.picture.check()?;
        let job = Job::open(&self.folder)?;
        if self.certificate.is_some() && !job.is_proof() {
            return Err(Error::Input(
                "-o names a certificate, and only a job from `split --prove` gives one".into(),
            ));
        }
        let options =
            Options { control: session.begin("merging"), compress: self.compress, ..Options::default() };
        let Merged { missing, answer, certificate, seconds, bound } =
            job.merge(self.certificate.as_deref(), &options)?;
        let (puzzle, missing) = (job.ground(), Some(&missing).filter(|missing| !missing.is_empty()));
        if let Some(answer) = &answer {
            let (model, variant, answer) = (&puzzle.name, &puzzle.variant, &answer.full);
            let report = Report {
                model,
                variant,
                puzzle: Some(puzzle),
                asked_for: bound,
                symmetric: &[],
                answer,
                seconds,
            };
            match self.output.json {
                true => session.print(report.json().maybe("missing", missing))?,
                false => session.print(report.text(Look::of_stdout()))?,
            }
        } else if let Some(certificate) = &certificate {
            announce(session, certificate, self.output, None)?;
        } else if self.output.json {
            session.print(json::about(puzzle).with("status", "stopped").maybe("missing", missing))?;
        }
        if let Some(missing) = missing {
            session.note(format!("missing {} of {} parts: {}", missing.len(), job.parts(), runs(missing)));
        }
        let (exit, board) = match (answer, certificate) {
            (Some(answer), _) => (Exit::from(answer.status), answer.solution),
            (_, Some(certificate)) => (Exit::Answered, certificate.witness),
            (None, None) => return Ok(Exit::Stopped),
        };
        self.picture.save(session, board.as_ref().map(Solution::scene).as_slice()).map(|()| exit)
    }
}

/// Such as `2, 5-9, 11, 12`.
fn runs(parts: &[usize]) -> String {
    let words = |run: &[usize]| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().join(", "),
    };
    parts.chunk_by(|&part, &next| part + 1 == next).map(words).join(", ")
}
