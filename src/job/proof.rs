//! A job whose parts are those of a proof, and whose answer is a certificate.
//!
//! Its manifest holds the claim and the boards, and `split.json` the head, the cubes and the cover. So merging needs no
//! prover, and any prover can write the parts that are left.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use itertools::Itertools;

use super::checkpoint::{expect_same, expect_same_puzzle};
use super::checksum::{self, Fingerprint, damaged, decode_checked, refusal, with_checksum};
use super::folder::{RESULTS, numbered};
use super::format::{Subject, VERSION, decode_versioned};
use super::lock::lock_part;
use super::proof_format::{Manifest, MethodHint, Receipt, SplitRecord, digest};
use super::slurm;
use super::work::{Event, Pace, expect_part};
use crate::answer::{Options, Question};
use crate::certificate::{self, Claim, Contents, Destination, Format, Formula, ProofFile, expect_room};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::Model;
use crate::platform::files;
use crate::prover::{self, Lead, Parts, Plan, Split, choose_method, with_goal};
use crate::puzzle::Puzzle;
use crate::scratch::{Scratch, expect_writable_folder, locked};
use crate::threads::in_parallel;

const MANIFEST: &str = "proof.json";
const SPLIT: &str = "split.json";
/// Every worker reads all the cubes.
const MOST_PARTS: usize = 10_000;
/// The rounds of clause learning on the whole, which cannot be saved, before a proof is split all the same.
const SPLIT_ROUNDS: i32 = 1;
const CHECKPOINT_ROUNDS: i32 = 2;
const NO_DIAGRAMS: &str =
    "a proof by decision diagrams has no parts, so it needs `prove` without --checkpoint";

pub type SharedListener<'a> = &'a (dyn Fn(Event) -> Result<()> + Sync);

pub struct ProofJob {
    folder: PathBuf,
    manifest: Manifest,
    fingerprint: Fingerprint,
    pub contents: Contents,
}

/// What a proof job is to certify.
pub struct ProofRequest<'a> {
    pub model: &'a Model,
    pub puzzle: Puzzle,
    pub count: bool,
    pub options: &'a Options,
}

impl ProofRequest<'_> {
    /// Makes a job in a new or empty folder. It has one part, already done, if a first attempt finds the proof.
    pub fn split(self, parts: usize, folder: &Path) -> Result<ProofJob> {
        if parts > MOST_PARTS {
            return Err(Error::Input(format!("a proof has at most {MOST_PARTS} parts")));
        }
        self.create(Some(parts), folder)
    }

    /// Opens the job that an earlier run left in the folder, or else makes one.
    pub fn resume(self, folder: &Path) -> Result<ProofJob> {
        if !ProofJob::is_in(folder) {
            return self.create(None, folder);
        }
        let subject = |count: bool, model: &Model, puzzle: &Puzzle| {
            Subject::new(
                if count { Question::Count } else { Question::Solve },
                model,
                &puzzle.settled_variant(),
                None,
            )
        };
        let job = ProofJob::open(folder)?;
        let Contents { model, statement, .. } = &job.contents;
        let made = subject(statement.claim.total.is_some(), model, &statement.puzzle);
        let wanted =
            subject(self.count, self.model, &self.puzzle).stored_like(&made, &self.puzzle.variant.params);
        expect_same(folder, &made, self.model, &wanted)?;
        expect_same_puzzle(folder, &statement.puzzle, &self.puzzle, self.count)?;
        Ok(job)
    }

    fn create(self, parts: Option<usize>, folder: &Path) -> Result<ProofJob> {
        let ProofRequest { model, puzzle, count, options } = self;
        if !checksum::is_vacant(folder)? {
            return Err(Error::Input(format!(
                "{} is not empty: a proof's job needs a folder of its own",
                folder.display()
            )));
        }
        expect_writable_folder(folder)?;
        if count && puzzle.count_by.is_some() {
            return Err(Error::Input(format!(
                "totals by a value are certified by decision diagrams; {NO_DIAGRAMS}"
            )));
        }
        let (mut contents, lead) = prover::claim_answer(model, puzzle, Format::Veripb, options)?;
        if count {
            prover::list(&mut contents, NO_DIAGRAMS, options)?;
        }
        fs::create_dir_all(folder).map_err(Error::file("create", folder))?;
        let (formula, start) = (contents.formula()?, Instant::now());
        let rounds = if parts.is_some() { SPLIT_ROUNDS } else { CHECKPOINT_ROUNDS };
        let lead = if parts.is_some() || count { Lead::NONE } else { lead };
        let plan = prover::plan(&formula, lead, rounds, options, folder)?;
        let mut manifest = Manifest {
            version: VERSION,
            claim: contents.statement.claim.clone(),
            model: model.text().into(),
            solutions: contents.solutions(),
            symmetry: options.symmetry,
            method: None,
            parts: 1,
            cubes_sha256: None,
            work_limit: limits::raised_work(),
        };
        let mut split = None;
        if let Plan::InParts(method, planned) = plan {
            (manifest.method, manifest.parts) = (Some(MethodHint::of(method)), parts.unwrap_or(planned));
            let made = with_goal(&formula, options.symmetry, |goal| {
                Parts::new(goal, method, manifest.parts, &options.control).map(|parts| parts.split)
            })?;
            manifest.cubes_sha256 = Some(digest(&made));
            split = Some((method, made));
        }
        checksum::save(&folder.join(MANIFEST), &with_checksum(&manifest).0)?;
        checksum::save(&folder.join(slurm::SCRIPT), &slurm::script(manifest.parts))?;
        let job = ProofJob::open(folder)?;
        if let Some((method, split)) = split {
            job.save_split(&SplitRecord::of(job.fingerprint.clone(), method, split))?;
        } else if let Plan::Proved(steps) = plan {
            job.save(1, None, steps, start.elapsed().as_secs_f64())?;
        }
        Ok(job)
    }
}

impl ProofJob {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(MANIFEST).exists()
    }

    pub fn open(folder: &Path) -> Result<ProofJob> {
        let path = folder.join(MANIFEST);
        let bytes = fs::read(&path).map_err(Error::file("read", &path))?;
        let (manifest, fingerprint): (Manifest, _) = decode_versioned(&bytes).map_err(refusal(&path))?;
        if !(1..=if manifest.method.is_some() { MOST_PARTS } else { 1 }).contains(&manifest.parts) {
            return Err(refusal(&path)(damaged(format!("the proof cannot have {} parts", manifest.parts))));
        }
        limits::allow_work(manifest.work_limit);
        // The certificate will be written in today's format.
        let claim = Claim { version: certificate::VERSION, ..manifest.claim.clone() };
        let contents = Contents::read(claim, &manifest.model, &manifest.solutions)?;
        Ok(ProofJob { folder: folder.into(), manifest, fingerprint, contents })
    }

    pub fn parts(&self) -> usize {
        self.manifest.parts
    }

    /// Does one part or, on all the threads, every part, unless it is finished. Says whether any was not.
    pub fn work(&self, only: Option<usize>, options: &Options, listen: SharedListener) -> Result<bool> {
        only.map_or(Ok(()), |part| expect_part(&self.folder, part, self.parts()))?;
        let formula = self.contents.formula()?;
        let record = match self.stored_split()? {
            None if self.is_split() => Some(self.split_again(&formula, options)?),
            stored => stored,
        };
        let cubes = record.as_ref().map(|record| &record.cubes_sha256);
        let (mut pace, mut pending) = (Pace::new(self.parts()), Vec::new());
        for part in only.map_or(1..=self.parts(), |part| part..=part) {
            match self.finished_in(part, cubes) {
                Ok(Some(seconds)) => pace.add(seconds),
                Ok(None) => pending.push(part),
                Err(why) => listen(Event::Refused(&why)).map(|()| pending.push(part))?,
            }
        }
        if pending.is_empty() {
            return Ok(false);
        }
        let pace = Mutex::new(pace);
        let mut do_parts = |parts: Option<&Parts>| {
            // The parts that another process is at are left until last.
            for defers in [true, false] {
                let deferred = Mutex::new(Vec::new());
                in_parallel(pending.len(), options.threads, |index| {
                    let (part, lock) = (pending[index], lock_part(&self.folder, pending[index]));
                    if defers && lock.is_err() {
                        locked(&deferred).push(part);
                    } else if let Ok(Some(seconds)) = self.finished_in(part, cubes) {
                        locked(&pace).add(seconds);
                    } else {
                        only.map_or_else(|| listen(Event::Pace(*locked(&pace))), |_| Ok(()))?;
                        let seconds = self.prove(part, cubes, &formula, parts, options)?;
                        locked(&pace).add(seconds);
                        listen(Event::Done { part, seconds })?;
                    }
                    Ok(())
                })?;
                pending = std::mem::take(&mut *locked(&deferred));
            }
            Ok(true)
        };
        let Some(record) = &record else { return do_parts(None) };
        let split = self.read_split(record, &formula)?;
        with_goal(&formula, self.manifest.symmetry, |goal| {
            match Parts::resume(goal, record.method.method(), split, &options.control)? {
                Some(parts) => do_parts(Some(&parts)),
                None => self.split_again(&formula, options).and_then(|_| self.work(only, options, listen)),
            }
        })
    }

    /// Writes the certificate, or gives the parts that are missing. Fails, naming them all, if any are damaged.
    pub fn merge(&self, certificate: &Path, options: &Options) -> Result<Vec<usize>> {
        let formula = self.contents.formula()?;
        let record = match self.stored_split()? {
            None if self.is_split() => Some(self.new_split(&formula, options)?),
            stored => stored,
        };
        let cubes = record.as_ref().map(|record| &record.cubes_sha256);
        let (found, refused): (Vec<_>, Vec<_>) =
            (1..=self.parts()).map(|part| self.finished_in(part, cubes)).partition_result();
        if !refused.is_empty() {
            let advice = format!("`dudeney work {}` will do these again", self.folder.display());
            return Err(Error::Input(format!("{}\n{advice}", refused.iter().format("\n"))));
        }
        let missing = found.iter().positions(Option::is_none).map(|index| index + 1).collect_vec();
        if missing.is_empty() {
            expect_room(certificate, &self.contents.statement.puzzle, Some(&self.folder))?;
            let split = record.as_ref().map(|record| self.read_split(record, &formula)).transpose()?;
            let assemble = |out: &mut ProofFile| {
                let written = match split {
                    Some(split) => split.assemble(out, |part| self.steps_path(part)),
                    None => out.append(&self.steps_path(1)),
                };
                written.map_err(Error::file("write in", certificate))
            };
            let destination = Destination { folder: certificate, compress: options.compress };
            self.contents
                .save(destination, &formula.conclusion()?, |draft| draft.write_veripb(&formula, assemble))?;
        }
        Ok(missing)
    }

    fn is_split(&self) -> bool {
        self.manifest.method.is_some()
    }

    /// A file that is damaged, or is another job's, is as good as none: the split can be made again.
    fn stored_split(&self) -> Result<Option<SplitRecord>> {
        let bytes = checksum::read(&self.folder.join(SPLIT))?;
        let record = bytes.and_then(|bytes| decode_checked::<SplitRecord>(&bytes).ok());
        Ok(record.map(|(record, _)| record).filter(|record| record.job == self.fingerprint))
    }

    fn read_split(&self, record: &SplitRecord, formula: &Formula) -> Result<Split> {
        record
            .split(self.parts(), formula.problem.circuit.variables())
            .map_err(refusal(&self.folder.join(SPLIT)))
    }

    /// The split that this prover makes. Every worker of one build makes the same.
    fn new_split(&self, formula: &Formula, options: &Options) -> Result<SplitRecord> {
        with_goal(formula, self.manifest.symmetry, |goal| {
            let known = self.manifest.method.as_ref().and_then(MethodHint::method);
            let method = known.map_or_else(|| choose_method(goal, &options.control), Ok)?;
            let parts = Parts::new(goal, method, self.parts(), &options.control)?;
            Ok(SplitRecord::of(self.fingerprint.clone(), method, parts.split))
        })
    }

    fn split_again(&self, formula: &Formula, options: &Options) -> Result<SplitRecord> {
        let record = self.new_split(formula, options)?;
        self.save_split(&record).map(|()| record)
    }

    fn save_split(&self, record: &SplitRecord) -> Result<()> {
        let path = self.folder.join(SPLIT);
        if checksum::read(&path)?.is_some_and(|bytes| !checksum::begins_as_ours(&bytes)) {
            return Err(refusal(&path)("is in the way, and is not the job's: move it".into()));
        }
        checksum::save(&path, &with_checksum(record).0)
    }

    /// Gives the seconds that it took. `cubes` is the digest of the split, if there is one.
    fn prove(
        &self,
        part: usize,
        cubes: Option<&Fingerprint>,
        formula: &Formula,
        parts: Option<&Parts>,
        options: &Options,
    ) -> Result<f64> {
        let (start, results, path) = (Instant::now(), self.folder.join(RESULTS), self.steps_path(part));
        let draft = fs::create_dir_all(&results).and_then(|()| Scratch::draft_of(&path));
        let (draft, file) = draft.map_err(Error::file("write", &path))?;
        match parts {
            Some(parts) => parts.write(part, file, &options.control)?,
            None => prover::write_steps(formula, Lead::NONE, options, &results, &mut ProofFile::plain(file))?,
        }
        let seconds = start.elapsed().as_micros() as f64 / 1e6;
        self.save(part, cubes, draft, seconds).map(|()| seconds)
    }

    fn save(&self, part: usize, cubes: Option<&Fingerprint>, steps: Scratch, seconds: f64) -> Result<()> {
        let (results, path) = (self.folder.join(RESULTS), self.steps_path(part));
        let put_in_place = || {
            fs::create_dir_all(&results)?;
            files::sync(steps.path())?;
            let digest = Fingerprint::of_file(steps.path())?;
            steps.rename(&path).map(|()| digest)
        };
        let steps_sha256 = put_in_place().map_err(Error::file("write", &path))?;
        let receipt = Receipt {
            job: self.fingerprint.clone(),
            part,
            cubes_sha256: cubes.cloned(),
            steps_sha256,
            seconds,
        };
        checksum::save(&numbered(&results, part), &with_checksum(&receipt).0)
    }

    /// The seconds that a part took, if it has a result. An error says why its result is not believed.
    fn finished_in(&self, part: usize, cubes: Option<&Fingerprint>) -> Result<Option<f64>> {
        let (path, steps) = (numbered(&self.folder.join(RESULTS), part), self.steps_path(part));
        let Some(bytes) = checksum::read(&path)?.filter(|_| steps.exists()) else { return Ok(None) };
        let (receipt, _): (Receipt, _) = decode_checked(&bytes).map_err(refusal(&path))?;
        if receipt.job != self.fingerprint {
            Err(refusal(&path)("is from another job".into()))
        } else if receipt.part != part {
            Err(refusal(&path)(format!("belongs to part {}", receipt.part)))
        } else if receipt.cubes_sha256.as_ref().or(self.manifest.cubes_sha256.as_ref()) != cubes {
            Err(refusal(&path)("was written by a dudeney that split the proof in another way".into()))
        } else if Fingerprint::of_file(&steps).map_err(Error::file("read", &steps))? != receipt.steps_sha256 {
            Err(refusal(&steps)(damaged("its checksum does not match")))
        } else {
            Ok(Some(receipt.seconds))
        }
    }

    fn steps_path(&self, part: usize) -> PathBuf {
        self.folder.join(RESULTS).join(format!("{part}.pbp"))
    }
}
