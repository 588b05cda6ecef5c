//! Adds up the results. It writes nothing, so it may run at any time.

use itertools::Itertools;

use super::folder::{Job, Saved};
use crate::answer::{Answer, Finding};
use crate::error::{Error, Result};

pub struct Merged {
    pub answer: Answer,
    /// The parts that the answer still waits for.
    pub missing: Vec<usize>,
    /// What the finished parts took between them.
    pub seconds: f64,
}

impl Job {
    /// Fails, naming them all, if any results are damaged or are not this job's.
    pub fn merge(&self) -> Result<Merged> {
        let (merged, refused) = self.merge_believed()?;
        if refused.is_empty() {
            return Ok(merged);
        }
        let these = if refused.len() == 1 { "that part" } else { "those parts" };
        let advice = format!("`dudeney work {}` will do {these} again", self.folder.display());
        Err(Error::Input(format!("{}\n{advice}", refused.iter().format("\n"))))
    }

    /// Takes the parts whose results are refused to be missing.
    pub(super) fn merge_believed(&self) -> Result<(Merged, Vec<Error>)> {
        let inquiry = self.latest_inquiry();
        let mut sum = Finding { best: self.best_known(), ..Finding::default() };
        let (mut missing, mut refused, mut total_seconds) = (Vec::new(), Vec::new(), 0.0);
        for part in 1..=self.parts() {
            match self.saved(part)? {
                Saved::Done { finding, seconds } => {
                    inquiry.add(&mut sum, finding);
                    total_seconds += seconds;
                }
                Saved::Missing => missing.push(part),
                Saved::Refused(why) => {
                    missing.push(part);
                    refused.push(why);
                }
            }
        }
        if inquiry.is_settled_by(sum.best.as_ref()) {
            missing.clear();
        }
        let answer = if missing.is_empty() { inquiry.answer(sum)? } else { inquiry.answer_so_far(sum)? };
        Ok((Merged { answer, missing, seconds: total_seconds }, refused))
    }
}
