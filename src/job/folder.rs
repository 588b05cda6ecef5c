//! An open job: where its files are, and what must hold of each before it is believed.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::checksum::{self, Fingerprint, damaged, decode_checked, refusal, with_checksum};
use super::format::{
    BoardRecord, BoundRecord, MOST_PARTS, Manifest, PartRecord, ResultRecord, decode_versioned,
};
use super::split::Plan;
use crate::answer::{Finding, Inquiry, Question, Witness};
use crate::engine::Cube;
use crate::error::{Error, Result};
use crate::limits;
use crate::model::Model;
use crate::puzzle::Puzzle;

pub const MANIFEST: &str = "job.json";
pub const MODEL: &str = "model.puzzle";
pub const PARTS: &str = "parts";
pub const RESULTS: &str = "results";
pub const BOUND: &str = "bound.json";
const BEST: &str = "best";

pub struct Job {
    pub(super) folder: PathBuf,
    pub(super) manifest: Manifest,
    pub(super) fingerprint: Fingerprint,
    puzzle: Puzzle,
    /// The manifest's board.
    first: Option<Witness>,
    /// The number of variables that a remembered solution is written on.
    solution_variables: usize,
}

/// What the folder holds of one part's result.
pub enum Saved {
    Missing,
    /// Names the file, and says why it is not believed.
    Refused(Error),
    Done {
        finding: Finding,
        seconds: f64,
    },
}

impl Job {
    pub fn open(folder: &Path) -> Result<Job> {
        Job::open_with(folder, None)
    }

    /// If the job is the one that was planned, what the plan has worked out is not worked out again.
    pub(super) fn open_with(folder: &Path, plan: Option<&Plan>) -> Result<Job> {
        let (path, model_path) = (folder.join(MANIFEST), folder.join(MODEL));
        let no_job =
            || Error::Input(format!("{} is not a job's folder: it has no {MANIFEST}", folder.display()));
        let bytes = checksum::read(&path)?.ok_or_else(no_job)?;
        let (manifest, fingerprint): (Manifest, _) = decode_versioned(&bytes).map_err(refusal(&path))?;
        let text = fs::read(&model_path).map_err(Error::file("read", &model_path))?;
        if Fingerprint::of(&text) != manifest.subject.model_sha256 {
            return Err(refusal(&model_path)("has changed since the job was split".into()));
        }
        let model = Model::parse(
            &manifest.model,
            &model_path.display().to_string(),
            &String::from_utf8_lossy(&text),
        )?;
        limits::allow_work(manifest.work_limit);
        let plan = plan.filter(|plan| {
            plan.request.subject() == manifest.subject && plan.tally.map(|(sort, _)| sort) == manifest.tally
        });
        let puzzle = match plan {
            Some(plan) => plan.request.puzzle.clone(),
            None => model.stored_puzzle(&manifest.subject.variant())?,
        };
        let job =
            Job { folder: folder.into(), manifest, fingerprint, puzzle, first: None, solution_variables: 0 };
        job.checked(plan)
    }

    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub fn parts(&self) -> usize {
        self.manifest.parts
    }

    pub fn inquiry(&self) -> Inquiry<'_> {
        let Manifest { subject, limit, tally, .. } = &self.manifest;
        Inquiry {
            puzzle: &self.puzzle,
            question: subject.question,
            bound: subject.bound,
            limit: *limit,
            classes: *tally != Some(crate::answer::TallySort::Total),
        }
    }

    /// The same, with the bound that the work on a job of one part has proved so far, if that is tighter.
    pub(super) fn latest_inquiry(&self) -> Inquiry<'_> {
        let bytes = fs::read(self.folder.join(BOUND)).unwrap_or_default();
        match decode_checked::<BoundRecord>(&bytes) {
            Ok((record, _)) if record.job == self.fingerprint => self.inquiry().limited_by(record.limit),
            _ => self.inquiry(),
        }
    }

    /// Makes sure that the cubes and tallies mean to this program what they meant to the one that split.
    fn checked(self, plan: Option<&Plan>) -> Result<Job> {
        let (manifest, inquiry, path) = (&self.manifest, self.inquiry(), self.folder.join(MANIFEST));
        if !(1..=MOST_PARTS).contains(&manifest.parts) {
            return Err(refusal(&path)(damaged(format!("a job cannot have {} parts", manifest.parts))));
        }
        let (sort, solution_variables) = match plan {
            Some(plan) => plan.tally.unzip(),
            None => (inquiry.question == Question::Count).then(|| inquiry.tally_sort()).transpose()?.unzip(),
        };
        if manifest.variables != self.puzzle.layout.decisions() || manifest.tally != sort {
            let flaw =
                "was written by a dudeney that reads the model in another way: finish the job with that one";
            return Err(refusal(&path)(flaw.into()));
        }
        let first = self.witness(manifest.best.as_ref()).map_err(refusal(&path))?;
        Ok(Job { first, solution_variables: solution_variables.unwrap_or(0), ..self })
    }

    fn part_path(&self, part: usize) -> PathBuf {
        numbered(&self.folder.join(PARTS), part)
    }

    pub(super) fn cubes(&self, part: usize) -> Result<Vec<Cube>> {
        let path = self.part_path(part);
        let bytes = fs::read(&path).map_err(Error::file("read", &path))?;
        let cubes = decode_checked(&bytes).and_then(|(record, _): (PartRecord, _)| {
            self.expect_own(&record.job, record.part, part)?;
            record.cubes.iter().map(|cube| cube.cube(self.manifest.variables)).try_collect()
        });
        cubes.map_err(refusal(&path))
    }

    pub(super) fn saved(&self, part: usize) -> Result<Saved> {
        let path = numbered(&self.folder.join(RESULTS), part);
        let Some(bytes) = checksum::read(&path)? else { return Ok(Saved::Missing) };
        let done = decode_checked(&bytes).and_then(|(record, _): (ResultRecord, _)| {
            self.expect_own(&record.job, record.part, part)?;
            let (best, tally) = (self.witness(record.best.as_ref())?, record.tally(self.solution_variables)?);
            Ok(Saved::Done {
                finding: Finding { best, tally, engine: record.engine() },
                seconds: record.seconds,
            })
        });
        Ok(done.map_err(refusal(&path)).unwrap_or_else(Saved::Refused))
    }

    pub(super) fn save(&self, part: usize, finding: &Finding, seconds: f64) -> Result<()> {
        let record = ResultRecord::of(self.fingerprint.clone(), part, finding, seconds);
        checksum::save(&numbered(&self.folder.join(RESULTS), part), &with_checksum(&record).0)
    }

    /// The best board that any part has announced. Any that the referee passes will do, whoever wrote it,
    /// and to miss one costs only time.
    pub(super) fn best_known(&self) -> Option<Witness> {
        let inquiry = self.inquiry();
        let read = |entry: fs::DirEntry| {
            let (record, _): (BoardRecord, _) = decode_checked(&fs::read(entry.path()).ok()?).ok()?;
            Some(record)
        };
        let entries = fs::read_dir(self.folder.join(BEST)).into_iter().flatten().flatten();
        let records = entries.filter(|_| inquiry.seeks_board()).filter_map(read);
        let best_first = records.sorted_by_key(|record| inquiry.cost(record.value));
        let announced = best_first.filter_map(|record| record.witness(inquiry).ok()).take(1);
        self.first
            .clone()
            .into_iter()
            .chain(announced)
            .min_by(|a, b| self.inquiry().compare(Some(a), Some(b)))
    }

    fn witness(&self, record: Option<&BoardRecord>) -> Result<Option<Witness>, String> {
        record.map(|record| record.witness(self.inquiry())).transpose()
    }

    fn expect_own(&self, job: &Fingerprint, found: usize, part: usize) -> Result<(), String> {
        match *job == self.fingerprint {
            false => Err("is from another job".into()),
            true if found != part => Err(format!("belongs to part {found}")),
            true => Ok(()),
        }
    }
}

/// Tells the other parts of a board.
pub fn announce(folder: &Path, best: &Witness) -> Result<()> {
    let path = numbered(&folder.join(BEST), best.value.unwrap_or(0));
    checksum::save(&path, &with_checksum(&BoardRecord::of(best)).0)
}

pub fn numbered(folder: &Path, number: impl std::fmt::Display) -> PathBuf {
    folder.join(format!("{number}.json"))
}
