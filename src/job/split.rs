//! Makes a job's folder. The manifest is written last, so a folder that has one is complete.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::checksum::{self, Fingerprint, with_checksum};
use super::folder::{MANIFEST, MODEL, PARTS, numbered};
use super::format::{BoardRecord, CubeRecord, Manifest, PartRecord, Subject, VERSION};
use super::slurm;
use crate::answer::{self, Inquiry, Options, Question, Status, TallySort, Witness};
use crate::engine::{Cube, WorkUnit};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::Model;
use crate::puzzle::Puzzle;
use crate::scratch::expect_writable_folder;

/// How long the search for a first board may take. The better that is, the less the parts have to do.
const FIRST_SEARCH: Duration = Duration::from_secs(2);
/// The search is cut this much finer than into parts, so that errors in the units' estimates cancel.
const UNITS_PER_PART: usize = 4;
/// Lies in a folder from before its first file until after its manifest. A draft, by its name.
const UNFINISHED: &str = ".dudeney-splitting";

/// The question that a job is to answer. A bound is in the options.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub model: &'a Model,
    pub puzzle: &'a Puzzle,
    pub question: Question,
    pub options: &'a Options,
}

/// A request, and what a first search of the whole has shown.
pub struct Plan<'a> {
    pub request: Request<'a>,
    pub inquiry: Inquiry<'a>,
    /// As [`Inquiry::tally_sort`] gives it, for a count.
    pub tally: Option<(TallySort, usize)>,
    best: Option<Witness>,
    /// Whether that search has left nothing to do.
    is_settled: bool,
}

impl<'a> Request<'a> {
    /// Cuts the question into so many parts, in a folder that must be new or empty.
    pub fn split(self, parts: usize, folder: &Path) -> Result<()> {
        let taken = || Error::Input(format!("{} holds a job already", folder.display()));
        if !is_free(folder)? {
            return Err(taken());
        }
        let plan = self.search_first()?;
        let units = plan.cut(parts * UNITS_PER_PART)?;
        plan.write(&pack(units, parts), folder)?.then_some(()).ok_or_else(taken)
    }

    pub(super) fn subject(self) -> Subject {
        Subject::new(self.question, self.model, &self.puzzle.settled_variant(), self.options.bound)
    }

    /// Nothing is known yet.
    pub(super) fn plan(self) -> Result<Plan<'a>> {
        let Request { puzzle, question, options, .. } = self;
        let inquiry =
            Inquiry { puzzle, question, bound: options.bound, limit: None, classes: options.classes };
        let tally = (question == Question::Count).then(|| inquiry.tally_sort()).transpose()?;
        Ok(Plan { request: self, inquiry, tally, best: None, is_settled: false })
    }

    /// Searches the whole for a short while, if a board is wanted.
    fn search_first(self) -> Result<Plan<'a>> {
        let plan = self.plan()?;
        let Plan { request: Request { puzzle, options, .. }, inquiry, .. } = plan;
        if !inquiry.seeks_board() {
            return Ok(plan);
        }
        let first = answer::solve(puzzle, &options.within(FIRST_SEARCH))?;
        let inquiry = Inquiry { limit: first.optimum.or(first.bound), ..inquiry };
        let best = first.solution.map(|board| inquiry.witness(board)).transpose()?;
        let is_settled = first.status == Status::Impossible || inquiry.is_settled_by(best.as_ref());
        Ok(Plan { inquiry, best, is_settled, ..plan })
    }
}

impl Plan<'_> {
    /// Whether it is a count, with no optimum to find, that has to meet every solution.
    pub fn must_list(&self) -> bool {
        let is_remembered = matches!(self.tally, Some((TallySort::Solutions { .. }, _)));
        !self.inquiry.seeks_board() && (is_remembered || self.request.options.engine.counts_by_listing())
    }

    pub fn cut(&self, units: usize) -> Result<Vec<WorkUnit>> {
        match self.is_settled {
            true => Ok(Vec::new()),
            false => self.inquiry.cut(self.best.as_ref(), units, self.request.options),
        }
    }

    /// Says whether it wrote the job, which it does not if another process has just put one there.
    pub fn write(&self, parts: &[Vec<Cube>], folder: &Path) -> Result<bool> {
        let marker = folder.join(UNFINISHED);
        let lock = fs::create_dir_all(folder).and_then(|()| File::create(&marker));
        let lock = lock.map_err(Error::file("write", folder))?;
        // Where there are no locks, two writers can spoil a folder, but the fingerprints would show it.
        let _ = lock.lock();
        let is_first = !folder.join(MANIFEST).exists();
        if is_first {
            self.fill(parts, folder)?;
        }
        let _ = fs::remove_file(marker);
        Ok(is_first)
    }

    fn fill(&self, parts: &[Vec<Cube>], folder: &Path) -> Result<()> {
        let parts = parts.iter().map(|cubes| cubes.iter().map(CubeRecord::of).collect_vec()).collect_vec();
        let (manifest, job) = with_checksum(&self.manifest(&parts));
        let script = slurm::script(parts.len());
        let records = (1..).zip(parts).map(|(part, cubes)| PartRecord { job: job.clone(), part, cubes });
        write_parts(&folder.join(PARTS), records)?;
        checksum::save(&folder.join(MODEL), self.request.model.text())?;
        checksum::save(&folder.join(slurm::SCRIPT), &script)?;
        checksum::save(&folder.join(MANIFEST), &manifest)
    }

    fn manifest(&self, parts: &[Vec<CubeRecord>]) -> Manifest {
        let Plan { request, inquiry, tally, best, .. } = self;
        Manifest {
            version: VERSION,
            model: request.model.name().into(),
            subject: request.subject(),
            variables: request.puzzle.layout.decisions(),
            tally: tally.map(|(sort, _)| sort),
            parts: parts.len(),
            cubes_sha256: Fingerprint::of(serde_json::to_vec(parts).expect("cubes have a JSON form")),
            best: best.as_ref().map(BoardRecord::of),
            limit: inquiry.limit,
            work_limit: limits::raised_work(),
        }
    }
}

/// Whether a job is yet to be made in the folder. One that holds other things, or is read-only, is refused.
pub fn is_free(folder: &Path) -> Result<bool> {
    // In this order, so that a folder that another process is filling is never taken for a stranger's.
    let is_ours = checksum::is_vacant(folder)? || folder.join(UNFINISHED).exists();
    match folder.join(MANIFEST).exists() {
        true => Ok(false),
        false if is_ours => expect_writable_folder(folder).map(|()| true),
        false => Err(Error::Input(format!("{} is neither empty nor a job's folder", folder.display()))),
    }
}

/// Gives each unit, largest first, to the part that has least so far.
pub fn pack(units: Vec<WorkUnit>, parts: usize) -> Vec<Vec<Cube>> {
    let whole = units.iter().map(|unit| unit.ticks).sum::<f64>().max(1.0);
    let mut packed = vec![Vec::new(); parts];
    let mut loads: BinaryHeap<_> = (0..parts).map(|part| Reverse((0u64, part))).collect();
    for unit in units.into_iter().sorted_by(|a, b| b.ticks.total_cmp(&a.ticks)) {
        let mut lightest = loads.peek_mut().expect("a job has a part");
        let Reverse((load, part)) = &mut *lightest;
        *load += 1 + (unit.ticks / whole * 1e15) as u64;
        packed[*part].push(unit.cube);
    }
    packed
}

/// Writes them all before it waits for any, which spares the disk most of its trips.
fn write_parts(folder: &Path, records: impl Iterator<Item = PartRecord>) -> Result<()> {
    // An earlier attempt may have left some, numbered from 1.
    let _ = (1..).try_for_each(|part: usize| fs::remove_file(numbered(folder, part)));
    fs::create_dir_all(folder).map_err(Error::file("write", folder))?;
    let write = |record: PartRecord| {
        let path = numbered(folder, record.part);
        let written =
            File::create(&path).and_then(|mut file| file.write_all(with_checksum(&record).0.as_bytes()));
        written.map_err(Error::file("write", &path)).map(|()| path)
    };
    let paths: Vec<PathBuf> = records.map(write).try_collect()?;
    let sync = |path: &Path| -> io::Result<()> { File::options().write(true).open(path)?.sync_all() };
    paths.iter().try_for_each(|path| sync(path).map_err(Error::file("write", path)))
}
