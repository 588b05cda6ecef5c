//! Long runs: checkpoints, and jobs for many processes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::certificate::expect_no_bound;
use super::{Answer, Certificate, Puzzle};
use crate::answer::{Options, Question};
use crate::certificate::expect_room;
use crate::error::{Error, Result};
use crate::job::{self, Event, ProofJob, ProofRequest, Request, SweepFolder};
use crate::puzzle::Variant;

/// Hears how a job is going, perhaps from several threads. An error ends the work; `&|_| Ok(())` ignores it all.
pub type Listener<'a> = &'a (dyn Fn(Event) -> Result<()> + Sync);

impl Puzzle {
    /// The same questions, with their work saved in a folder, and going on from what that holds.
    pub fn checkpoint<'a>(&'a self, folder: &'a Path, listen: Listener<'a>) -> Checkpoint<'a> {
        Checkpoint { puzzle: self, folder, listen }
    }

    /// Cuts what `solve` does or, with `count`, what `count` does into independent parts, in a new folder.
    pub fn split(&self, folder: &Path, count: bool, parts: usize, options: &Options) -> Result<Job> {
        expect_parts(parts)?;
        self.request(count, options)?.split(parts, folder)?;
        Job::open(folder)
    }

    /// The same for what `prove` does. If a first attempt finds the whole proof, there is one part, which is done.
    pub fn split_proof(&self, folder: &Path, count: bool, parts: usize, options: &Options) -> Result<Job> {
        expect_parts(parts)?;
        let job = self.proof_request(count, options)?.split(parts, folder)?;
        Ok(Job { folder: folder.into(), kind: Kind::Proof(job.into()) })
    }

    /// The checkpoint of this puzzle, as `asked` for, in the folder of a sweep over some parameters.
    pub(crate) fn folder_in_sweep(
        &self,
        folder: &Path,
        parameters: &[&str],
        asked: &Variant,
        count: bool,
    ) -> Result<PathBuf> {
        SweepFolder { folder, parameters }.job(&self.model, asked, question(count))
    }

    fn request<'a>(&'a self, count: bool, options: &'a Options) -> Result<Request<'a>> {
        if self.ground.count_by.is_some() {
            return Err(Error::Input("a job or a checkpoint cannot keep totals by an expression".into()));
        }
        Ok(Request { model: &self.model, puzzle: &self.ground, question: question(count), options })
    }

    fn proof_request<'a>(&'a self, count: bool, options: &'a Options) -> Result<ProofRequest<'a>> {
        expect_no_bound(options)?;
        Ok(ProofRequest { model: &self.model, puzzle: (*self.ground).clone(), count, options })
    }
}

fn question(count: bool) -> Question {
    if count { Question::Count } else { Question::Solve }
}

fn expect_parts(parts: usize) -> Result<()> {
    match parts {
        1..=Job::MOST_PARTS => Ok(()),
        _ => Err(Error::Input(format!("a job has from 1 to {} parts", Job::MOST_PARTS))),
    }
}

/// A puzzle and a folder, from [`Puzzle::checkpoint`]. A folder that was made for another question is refused.
#[derive(Clone, Copy)]
pub struct Checkpoint<'a> {
    puzzle: &'a Puzzle,
    folder: &'a Path,
    listen: Listener<'a>,
}

impl Checkpoint<'_> {
    /// As [`Puzzle::solve`].
    pub fn solve(self, options: &Options) -> Result<Answer> {
        self.answer(false, options)
    }

    /// As [`Puzzle::count`].
    pub fn count(self, options: &Options) -> Result<Answer> {
        self.answer(true, options)
    }

    /// As [`Puzzle::prove`] in the VeriPB format, since a DRAT proof has no parts to save.
    pub fn prove(self, certificate: &Path, count: bool, options: &Options) -> Result<Certificate> {
        let request = self.puzzle.proof_request(count, options)?;
        expect_room(certificate, &self.puzzle.ground, Some(self.folder))?;
        let job = Job { folder: self.folder.into(), kind: Kind::Proof(request.resume(self.folder)?.into()) };
        job.work(None, options, self.listen)?;
        let gone = || Error::Input(format!("parts have gone from {} during the run", self.folder.display()));
        job.merge(Some(certificate), options)?.certificate.ok_or_else(gone)
    }

    fn answer(self, count: bool, options: &Options) -> Result<Answer> {
        let Checkpoint { puzzle, folder, mut listen } = self;
        Ok(Answer::of(&puzzle.ground, puzzle.request(count, options)?.answer_in(folder, &mut listen)?))
    }
}

/// A folder of independent parts, which any number of processes may work on.
pub struct Job {
    folder: PathBuf,
    kind: Kind,
}

enum Kind {
    Answer(Box<job::Job>),
    Proof(Box<ProofJob>),
}

/// What a job's finished parts add up to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The parts that are still needed.
    pub missing: Vec<usize>,
    /// From a job of [`Puzzle::split`]. It is stopped while parts are missing.
    pub answer: Option<Answer>,
    /// From a job of [`Puzzle::split_proof`], once no part is missing.
    pub certificate: Option<Certificate>,
    /// What the parts of an answer took between them, and the bound that it was asked for.
    pub(crate) seconds: f64,
    pub(crate) bound: Option<i64>,
}

impl Job {
    /// The most parts that a job can have.
    pub const MOST_PARTS: usize = job::MOST_PARTS;

    /// Opens a folder that a split or a checkpoint wrote.
    pub fn open(folder: &Path) -> Result<Job> {
        let kind = match ProofJob::is_in(folder) {
            true => Kind::Proof(ProofJob::open(folder)?.into()),
            false => Kind::Answer(job::Job::open(folder)?.into()),
        };
        Ok(Job { folder: folder.into(), kind })
    }

    /// How many parts it has. They are numbered from 1.
    pub fn parts(&self) -> usize {
        match &self.kind {
            Kind::Answer(job) => job.parts(),
            Kind::Proof(job) => job.parts(),
        }
    }

    /// Does one part, or every unfinished one. Gives false if the one part was done already.
    pub fn work(&self, part: Option<usize>, options: &Options, mut listen: Listener) -> Result<bool> {
        match (&self.kind, part) {
            (Kind::Answer(job), Some(part)) => job.work_on(part, options, &mut listen),
            (Kind::Answer(job), None) => job.work(options, &mut listen).map(|()| true),
            (Kind::Proof(job), _) => Ok(job.work(part, options, listen)? || part.is_none()),
        }
    }

    /// Adds up the parts. A proof's job writes its `certificate`, by default in a folder of that name within its own.
    pub fn merge(&self, certificate: Option<&Path>, options: &Options) -> Result<Merged> {
        match &self.kind {
            Kind::Answer(_) if certificate.is_some() => {
                Err(Error::Input("only a job that splits a proof gives a certificate".into()))
            }
            Kind::Answer(job) => {
                let merged = job.merge()?;
                let answer = Some(Answer::of(&Arc::new(job.puzzle().clone()), merged.answer));
                let (missing, seconds, bound) = (merged.missing, merged.seconds, job.inquiry().bound);
                Ok(Merged { missing, answer, certificate: None, seconds, bound })
            }
            Kind::Proof(job) => {
                let folder = certificate.map_or_else(|| self.folder.join("certificate"), Path::to_owned);
                let missing = job.merge(&folder, options)?;
                let certificate = missing.is_empty().then(|| Certificate::written(&folder, &job.contents));
                Ok(Merged {
                    missing,
                    answer: None,
                    certificate: certificate.transpose()?,
                    seconds: 0.0,
                    bound: None,
                })
            }
        }
    }

    /// Whether its parts are those of a proof.
    pub fn is_proof(&self) -> bool {
        matches!(self.kind, Kind::Proof(_))
    }

    pub(crate) fn ground(&self) -> &crate::puzzle::Puzzle {
        match &self.kind {
            Kind::Answer(job) => job.puzzle(),
            Kind::Proof(job) => &job.contents.statement.puzzle,
        }
    }
}
