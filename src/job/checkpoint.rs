//! Split, work and merge in one call, which can be repeated until it ends. A folder that was made for
//! another question is refused before anything is written.

use std::path::Path;
use std::time::{Duration, Instant};

use super::folder::Job;
use super::format::Subject;
use super::split::{Plan, Request, is_free, pack, within};
use super::work::Listener;
use crate::answer::{Answer, Finding, Question};
use crate::certificate::is_same_puzzle;
use crate::engine::{Cube, WorkUnit};
use crate::error::{Error, Result};
use crate::model::{Model, Puzzle};

/// A part should take about a second, within these limits on their number.
const TICKS_PER_SECOND: f64 = 1e9;
const FEWEST_PARTS: usize = 32;
const MOST_PARTS: usize = 1024;
/// Work that is over in this time is saved as one part.
const FIRST_TRIAL: Duration = Duration::from_millis(500);
/// Clause learning can be far quicker than the estimate, and cutting spoils it. So the whole
/// gets a second trial, for this share of the estimate.
const TRIAL_SHARE: f64 = 0.01;
const LONGEST_TRIAL: Duration = Duration::from_secs(2);
/// If parts would each take longer than this, none would be saved in time to help.
const LONGEST_PART: f64 = 86_400.0;

impl<'a> Request<'a> {
    /// Answers the question, going on from whatever the folder holds.
    pub fn answer_in(self, folder: &Path, listen: Listener) -> Result<Answer> {
        if is_free(folder)? {
            let mut plan = self.plan(FIRST_TRIAL)?;
            match self.start(&mut plan, folder) {
                Err(Error::Stopped) => {
                    return plan.inquiry.answer_so_far(Finding { best: plan.best, ..Finding::default() });
                }
                started => started?,
            }
        }
        let job = Job::open(folder)?;
        let made = &job.manifest.subject;
        expect_same(
            folder,
            made,
            self.model,
            &self.subject().stored_like(made, &self.puzzle.variant.params),
        )?;
        expect_same_puzzle(folder, job.puzzle(), self.puzzle, self.question == Question::Count)?;
        if self.options.classes && !job.inquiry().classes {
            return Err(other_question(folder, "for the total alone, not for the classes".into()));
        }
        match job.work(self.options, listen) {
            Ok(()) | Err(Error::Stopped) => Ok(job.merge_believed()?.0.answer),
            Err(error) => Err(error),
        }
    }

    fn start(self, plan: &mut Plan<'a>, folder: &Path) -> Result<()> {
        if self.finish_within(FIRST_TRIAL, plan, folder)? {
            return Ok(());
        }
        // The frontier engine would take as long over each part as over the whole.
        let is_indivisible = || self.options.control.is_indivisible();
        let estimate =
            |units: &[WorkUnit]| units.iter().map(|unit| unit.ticks).sum::<f64>() / TICKS_PER_SECOND;
        let seconds = if is_indivisible() { 0.0 } else { estimate(&plan.cut(FEWEST_PARTS)?) };
        let trial = Duration::from_secs_f64((seconds * TRIAL_SHARE).min(LONGEST_TRIAL.as_secs_f64()));
        if trial > 2 * FIRST_TRIAL {
            if plan.is_open() {
                *plan = self.plan(trial)?;
            }
            if self.finish_within(trial, plan, folder)? {
                return Ok(());
            }
        }
        if is_indivisible() || seconds > LONGEST_PART * MOST_PARTS as f64 {
            return plan.write(&[vec![Cube::whole()]], folder).map(drop);
        }
        let parts = (seconds as usize).clamp(FEWEST_PARTS, MOST_PARTS);
        plan.write(&pack(plan.cut(parts)?, parts), folder).map(drop)
    }

    /// Tries to do the whole as one part, and says whether the folder now holds a job.
    fn finish_within(self, limit: Duration, plan: &Plan, folder: &Path) -> Result<bool> {
        let Plan { inquiry, best, engine, is_settled, .. } = plan;
        let (start, whole) = (Instant::now(), Vec::from_iter((!is_settled).then(Cube::whole)));
        let finding = match is_settled {
            true => Ok(Finding { best: best.clone(), engine, ..Finding::default() }),
            false if plan.is_open() => return Ok(false),
            false => within(limit, self.options, |options| {
                inquiry.search(&whole, best.clone(), options, &|_| Ok(()))
            }),
        };
        if matches!(finding, Err(Error::Stopped)) {
            return Ok(false);
        }
        let (finding, seconds) = (finding?, start.elapsed().as_secs_f64());
        if plan.write(&[whole], folder)? {
            Job::open(folder)?.save(1, &finding, seconds)?;
        }
        Ok(true)
    }
}

pub fn expect_same(folder: &Path, made: &Subject, model: &Model, wanted: &Subject) -> Result<()> {
    made.difference(model, wanted).map_or(Ok(()), |difference| Err(other_question(folder, difference)))
}

/// A release may reword a built-in model, and the checkpoint then serves if the puzzle is the same.
pub fn expect_same_puzzle(folder: &Path, made: &Puzzle, wanted: &Puzzle, counted: bool) -> Result<()> {
    let is_same_text = made.model.as_ref().map(Model::text) == wanted.model.as_ref().map(Model::text);
    if is_same_text || is_same_puzzle(made, wanted, counted) {
        return Ok(());
    }
    Err(other_question(
        folder,
        "from an earlier release's model, which `dudeney work` can still finish".into(),
    ))
}

pub fn other_question(folder: &Path, difference: String) -> Error {
    Error::Input(format!("the checkpoint {} was made {difference}; name another folder", folder.display()))
}
