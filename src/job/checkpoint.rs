//! Split, work and merge in one call, which can be repeated until it ends. A folder that was made for
//! another question is refused before anything is written.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::folder::Job;
use super::format::{Subject, SweepRecord, VERSION, unseal_versioned};
use super::seal::{self, refusal, seal};
use super::split::{Plan, Request, is_free, pack, within};
use super::work::Listener;
use crate::answer::{Answer, Finding, Question};
use crate::engine::Cube;
use crate::error::{Error, Result};
use crate::model::{Model, Variant};

const SWEEP: &str = "sweep.json";

/// A count that ends in this time is saved as one part.
const QUICK_COUNT: Duration = Duration::from_millis(500);
/// A part should be about a second's work, within these limits on their number.
const NODES_PER_PART: f64 = 1e7;
const FEWEST_PARTS: usize = 32;
const MOST_PARTS: usize = 1024;

impl Request<'_> {
    /// Answers the question, going on from whatever the folder holds.
    pub fn answer_in(self, folder: &Path, listen: Listener) -> Result<Answer> {
        if is_free(folder)? {
            let plan = self.plan()?;
            match self.start(&plan, folder) {
                Err(Error::Stopped) => {
                    return plan.inquiry.answer_so_far(Finding { best: plan.best, ..Finding::default() });
                }
                started => started?,
            }
        }
        let job = Job::open(folder)?;
        expect_same(folder, &job.manifest.subject, &self.subject())?;
        match job.work(self.options, listen) {
            Ok(()) | Err(Error::Stopped) => Ok(job.merge_believed()?.0.answer),
            Err(error) => Err(error),
        }
    }

    fn start(self, plan: &Plan, folder: &Path) -> Result<()> {
        let start = Instant::now();
        let whole = Vec::from_iter((!plan.is_settled).then(Cube::whole));
        if let Some(finding) = self.finish_quickly(plan, &whole)? {
            let seconds = start.elapsed().as_secs_f64();
            let is_written = plan.write(&[whole], folder)?;
            return if is_written { Job::open(folder)?.save(1, &finding, seconds) } else { Ok(()) };
        }
        let mut pieces = plan.cut(FEWEST_PARTS)?;
        let nodes: f64 = pieces.iter().map(|piece| piece.nodes).sum();
        let parts = ((nodes / NODES_PER_PART) as usize).clamp(FEWEST_PARTS, MOST_PARTS);
        if parts > FEWEST_PARTS {
            pieces = plan.cut(parts)?;
        }
        plan.write(&pack(pieces, parts), folder).map(drop)
    }

    fn finish_quickly(self, plan: &Plan, whole: &[Cube]) -> Result<Option<Finding>> {
        let Plan { inquiry, best, engine, .. } = plan;
        if plan.is_settled {
            return Ok(Some(Finding { best: best.clone(), engine, ..Finding::default() }));
        }
        if inquiry.seeks_board() && !inquiry.is_unbeatable(best.as_ref()) {
            return Ok(None);
        }
        match within(QUICK_COUNT, self.options, |options| {
            inquiry.search(whole, best.clone(), options, &|_| Ok(()))
        }) {
            Err(Error::Stopped) => Ok(None),
            finding => finding.map(Some),
        }
    }
}

/// The folder of a sweep, which holds a job for each value of the parameter.
pub struct SweepFolder<'a> {
    pub folder: &'a Path,
    pub parameter: &'a str,
}

impl SweepFolder<'_> {
    /// The job's folder for one variant. The range may change from run to run, and nothing else.
    pub fn job(&self, model: &Model, variant: &Variant, question: Question) -> Result<PathBuf> {
        let SweepFolder { folder, parameter } = *self;
        let mut subject = Subject::new(question, model, variant, None);
        let value = subject.params.remove(parameter).expect("a sweep sets its parameter");
        let path = folder.join(SWEEP);
        if seal::is_vacant(folder)? {
            let record =
                SweepRecord { version: VERSION, parameter: parameter.into(), subject: subject.clone() };
            seal::save(&path, &seal(&record).0)?;
        }
        let stranger = || Error::Input(format!("{} is neither empty nor a sweep's folder", folder.display()));
        let bytes = seal::read(&path)?.ok_or_else(stranger)?;
        let (record, _): (SweepRecord, _) = unseal_versioned(&bytes).map_err(refusal(&path))?;
        if record.subject.model_sha256 == subject.model_sha256 && record.parameter != parameter {
            return Err(other_question(folder, format!("to sweep {}, not {parameter}", record.parameter)));
        }
        expect_same(folder, &record.subject, &subject)?;
        Ok(folder.join(format!("{parameter}={value}")))
    }
}

fn expect_same(folder: &Path, made: &Subject, wanted: &Subject) -> Result<()> {
    made.difference(wanted).map_or(Ok(()), |difference| Err(other_question(folder, difference)))
}

fn other_question(folder: &Path, difference: String) -> Error {
    Error::Input(format!("the checkpoint {} was made {difference}; name another folder", folder.display()))
}
