//! Checks a VeriPB proof: whole, or its parts side by side. Every assumption that the checker is given is made here.
//!
//! One run of the checker may assume only what another run proves from the same head:
//!
//! | run | after the head, it is given | it concludes |
//! | --- | --- | --- |
//! | some parts | their steps | nothing |
//! | the cover | the constraint of each `rup` step that a part leaves standing, assumed; and its own steps | the claim |
//!
//! A part's steps are implications, so its lemmas follow from the head, and may be added to it. Comments say only where
//! a part ends. Each line is read once, so the checker sees the very text that was vetted.

use std::io::BufRead;
use std::path::Path;
use std::sync::Mutex;

use super::checker::{Checker, Excerpt};
use super::dimacs::{Dimacs, constraint};
use super::part::Part;
use super::precheck::Precheck;
use super::sections::{Section, Sections};
use crate::error::{Error, Result};
use crate::scratch::locked;
use crate::threads::in_parallel;

/// About the most bytes of parts that one run is given.
const MOST_BYTES: u64 = 128 << 20;
const MOST_THREADS: usize = 1024;

/// A proof to read, and what messages call it. Its length only guides how its parts are shared out.
pub struct Source<'a, R> {
    pub name: &'a str,
    pub text: R,
    pub length: u64,
}

pub fn check_proof(
    formula: &Path,
    proof: Source<impl BufRead + Send>,
    conclusion: &str,
    threads: usize,
) -> Result<()> {
    let mut sections = Sections::open(proof.name, proof.text, conclusion)?;
    let (head, judge) = read_head(&mut sections, formula, proof.name)?;
    if sections.next() == Section::End {
        return judge.check(head, conclusion);
    }
    let threads = threads.clamp(1, MOST_THREADS).min(sections.parts());
    let bytes = proof.length.saturating_sub(head.length());
    let wanted = bytes.div_ceil(MOST_BYTES).max(1).next_multiple_of(threads as u64);
    let runs = Runs { sections, head, bytes_each: bytes / wanted, lemmas: String::new(), highest_id: 0 };
    let runs = Mutex::new(Some(runs));
    // Once any run or line has failed, no more are handed out.
    let next = || {
        let mut runs = locked(&runs);
        runs.as_mut().map_or(Ok(None), Runs::next).inspect_err(|_| *runs = None)
    };
    let work = || {
        while let Some(run) = next()? {
            match run {
                Run::Parts(steps, first, last) => {
                    judge.check(steps, "NONE").map_err(within(format!("parts {first} to {last}")))?
                }
                Run::Cover(steps) => judge.check(steps, conclusion).map_err(within("the cover".into()))?,
            }
        }
        Ok(())
    };
    in_parallel(threads, threads, |_| work().inspect_err(|_| *locked(&runs) = None))
}

/// Checks that the steps of `encoding` lead from the formula to each of the clauses. With a conclusion, it then assumes
/// that those are contradictory, which `refute` must show.
pub fn check_encoding(
    formula: &Path,
    encoding: Source<impl BufRead>,
    clauses: &Dimacs,
    conclusion: Option<&str>,
    refute: impl FnOnce(&Dimacs) -> Result<()>,
) -> Result<()> {
    let mut sections = Sections::open(encoding.name, encoding.text, "NONE")?;
    let (mut steps, judge) = read_head(&mut sections, formula, encoding.name)?;
    if sections.next() != Section::End {
        return Err(Error::Rejected(format!("{} cannot have parts", encoding.name)));
    }
    for clause in &clauses.clauses {
        steps.add(&format!("rup {};", constraint(clause)))?;
    }
    if conclusion.is_some() {
        refute(clauses)?;
        steps.add("a >= 1;")?;
    }
    judge.check(steps, conclusion.unwrap_or("NONE")).map_err(|error| match error {
        Error::Rejected(flaw) => {
            Error::Rejected(format!("formula.cnf is not the formula of the model and the claim: {flaw}"))
        }
        other => other,
    })
}

fn read_head<'a>(
    sections: &mut Sections<impl BufRead>,
    formula: &'a Path,
    name: &'a str,
) -> Result<(Excerpt, Judge<'a>)> {
    let (mut head, mut precheck, mut weakens_at) = (Excerpt::proof()?, Precheck::default(), None);
    sections.read(|line| {
        precheck.line(line).map_err(Error::Rejected)?;
        if precheck.weakens() {
            weakens_at.get_or_insert(head.length());
        }
        head.add(line)
    })?;
    if !precheck.is_between_steps() {
        return Err(sections.flaw("this begins in the middle of a step"));
    }
    Ok((head, Judge { checker: Checker::new()?, formula, name, weakens_at }))
}

/// Cuts a proof into runs as it is read.
struct Runs<'a, R> {
    sections: Sections<'a, R>,
    head: Excerpt,
    bytes_each: u64,
    /// An assumption for each lemma of the parts that have been handed out.
    lemmas: String,
    /// The highest id of the head's that they name.
    highest_id: usize,
}

enum Run {
    /// With the numbers of the first and the last.
    Parts(Excerpt, usize, usize),
    Cover(Excerpt),
}

impl<R: BufRead> Runs<'_, R> {
    fn next(&mut self) -> Result<Option<Run>> {
        match self.sections.next() {
            Section::Part(first) => self.parts(first).map(Some),
            Section::Cover => self.cover().map(Some),
            Section::Head | Section::End => Ok(None),
        }
    }

    fn parts(&mut self, first: usize) -> Result<Run> {
        let (mut run, mut last) = (self.head.copy(self.head.length())?, first);
        run.resume_at(self.sections.line() + 1);
        loop {
            let part = self.read_part(|step| run.add(step))?;
            for lemma in part.lemmas() {
                self.lemmas.extend(["a ", lemma, ";\n"]);
            }
            // So each part meets the head alone, however the parts are shared out.
            run.add(&part.deletion())?;
            match self.sections.next() {
                Section::Part(next) if run.length() - self.head.length() < self.bytes_each => last = next,
                _ => return Ok(Run::Parts(run, first, last)),
            }
        }
    }

    fn cover(&mut self) -> Result<Run> {
        let (mut steps, first_line) = (String::new(), self.sections.line() + 1);
        self.read_part(|step| {
            steps.extend([step, "\n"]);
            Ok(())
        })?;
        let mut run = self.head.copy(self.head.length())?;
        if self.highest_id > 0 {
            // This fails unless the head has that id. A later one would be another constraint in each run.
            run.add(&format!("pol {};", self.highest_id))?;
        }
        self.lemmas.lines().try_for_each(|assumption| run.add(assumption))?;
        run.resume_at(first_line);
        steps.lines().try_for_each(|step| run.add(step))?;
        Ok(Run::Cover(run))
    }

    fn read_part(&mut self, mut keep: impl FnMut(&str) -> Result<()>) -> Result<Part> {
        let mut part = Part::default();
        self.sections.read(|line| keep(part.line(line).map_err(|flaw| Error::Rejected(flaw.into()))?))?;
        self.highest_id = self.highest_id.max(part.highest_id());
        Ok(part)
    }
}

/// Runs the checker on steps that begin with one head.
#[derive(Clone, Copy)]
struct Judge<'a> {
    checker: Checker,
    formula: &'a Path,
    name: &'a str,
    /// The first byte of the head's first change to the formula's own rows.
    weakens_at: Option<u64>,
}

impl Judge<'_> {
    fn check(self, mut steps: Excerpt, conclusion: &str) -> Result<()> {
        let Judge { checker, formula, name, weakens_at } = self;
        let Some(weakens_at) = weakens_at else { return checker.check(formula, steps, conclusion, name) };
        // With rows gone the steps still show that no placement is better, but one as good must come before that.
        match conclusion.strip_prefix("BOUNDS ").and_then(|bounds| bounds.split_once(' ')) {
            Some((lower, upper)) if upper != "INF" => {
                checker.check(
                    formula,
                    steps.copy(weakens_at)?,
                    &format!("BOUNDS {} {upper}", i64::MIN / 2),
                    name,
                )?;
                checker.allowing_deletion().check(formula, steps, &format!("BOUNDS {lower} INF"), name)
            }
            _ => checker.allowing_deletion().check(formula, steps, conclusion, name),
        }
    }
}

fn within(share: String) -> impl FnOnce(Error) -> Error {
    move |error| match error {
        Error::Rejected(flaw) => Error::Rejected(format!("{flaw}\n(in the head followed by {share})")),
        other => other,
    }
}
