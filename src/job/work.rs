//! Does parts, and saves each result as it comes. A part that is done twice gives two results that each
//! hold, under one name.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::folder::{Job, RESULTS, Saved, announce};
use super::lock::lock_part;
use super::notes::PartNotes;
use crate::answer::Options;
use crate::engine::Cube;
use crate::error::{Error, Result};
use crate::runtime::Notebook;
use crate::scratch::expect_writable_folder;

/// What happens during the work on a job.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A saved result is not believed, so its part will be done again.
    Refused(&'a Error),
    /// How far the job has come, before each part that is done in turn.
    Pace(Pace),
    /// A part goes on from what an earlier run saved of it.
    Resumed {
        /// From 1.
        part: usize,
    },
    /// A part's result has been saved.
    Done {
        /// From 1.
        part: usize,
        /// How long it took.
        seconds: f64,
    },
}

pub type Listener<'a> = &'a mut dyn FnMut(Event) -> Result<()>;

/// How far a job has come.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// How many parts are finished.
    pub done: usize,
    /// How many there are.
    pub parts: usize,
    /// What the finished parts took between them.
    seconds: f64,
}

impl Pace {
    pub(super) fn new(parts: usize) -> Pace {
        Pace { done: 0, parts, seconds: 0.0 }
    }

    /// From 0 to 1.
    pub fn share(self) -> f64 {
        self.done as f64 / self.parts as f64
    }

    /// An estimate, from the parts' having been cut to one size.
    pub fn seconds_left(self) -> Option<f64> {
        (self.done > 0).then(|| self.seconds / self.done as f64 * (self.parts - self.done) as f64)
    }

    pub(super) fn add(&mut self, seconds: f64) {
        (self.done, self.seconds) = (self.done + 1, self.seconds + seconds);
    }
}

impl Job {
    /// Does a part unless it is finished. Says whether it did.
    pub fn work_on(&self, part: usize, options: &Options, listen: Listener) -> Result<bool> {
        expect_part(&self.folder, part, self.parts())?;
        let is_due = self.finished_in(part, listen)?.is_none();
        if is_due {
            let _lock = lock_part(&self.folder, part);
            self.search(part, options, listen)?;
        }
        Ok(is_due)
    }

    /// Does every unfinished part. Those that another process is at are left until last.
    pub fn work(&self, options: &Options, listen: Listener) -> Result<()> {
        let (mut pace, mut pending) = (Pace::new(self.parts()), Vec::new());
        for part in 1..=self.parts() {
            match self.finished_in(part, listen)? {
                Some(seconds) => pace.add(seconds),
                None => pending.push(part),
            }
        }
        for defers in [true, false] {
            for part in std::mem::take(&mut pending) {
                let lock = lock_part(&self.folder, part);
                if let Saved::Done { seconds, .. } = self.saved(part)? {
                    pace.add(seconds);
                } else if defers && lock.is_err() {
                    pending.push(part);
                } else if self.latest_inquiry().is_settled_by(self.best_known().as_ref()) {
                    return Ok(());
                } else {
                    listen(Event::Pace(pace))?;
                    pace.add(self.search(part, options, listen)?);
                }
            }
        }
        Ok(())
    }

    /// The seconds that a part took, if it has a result that is believed.
    fn finished_in(&self, part: usize, listen: Listener) -> Result<Option<f64>> {
        match self.saved(part)? {
            Saved::Done { seconds, .. } => Ok(Some(seconds)),
            Saved::Refused(why) => listen(Event::Refused(&why)).map(|()| None),
            Saved::Missing => Ok(None),
        }
    }

    /// Gives the seconds that it took.
    fn search(&self, part: usize, options: &Options, listen: Listener) -> Result<f64> {
        options.control.check()?;
        expect_writable_folder(&self.folder.join(RESULTS))?;
        let (start, cubes) = (Instant::now(), self.cubes(part)?);
        let (inquiry, best) = (self.latest_inquiry(), self.best_known());
        let is_whole = self.parts() == 1 && cubes == [Cube::whole()];
        let notes =
            Arc::new(PartNotes::new(self, part, best.as_ref(), is_whole && options.outsider().is_none()));
        if !notes.was_blank() || is_whole && inquiry.limit != self.manifest.limit {
            listen(Event::Resumed { part })?;
        }
        let options = &Options { control: options.control.with_notebook(notes.clone()), ..options.clone() };
        let finding = inquiry.search(&cubes, best, options, &|best| announce(&self.folder, best));
        if is_whole && matches!(finding, Err(Error::Stopped)) {
            notes.save_standing(&options.control)?;
        }
        let finding = finding?;
        let seconds = start.elapsed().as_micros() as f64 / 1e6;
        self.save(part, &finding, seconds)?;
        notes.discard();
        listen(Event::Done { part, seconds }).map(|()| seconds)
    }
}

pub(super) fn expect_part(folder: &Path, part: usize, parts: usize) -> Result<()> {
    let absent =
        || Error::Input(format!("there is no part {part}: {} has the parts 1 to {parts}", folder.display()));
    (1..=parts).contains(&part).then_some(()).ok_or_else(absent)
}
