//! Checks a certificate, trusting nothing in its folder and running no solver.
//!
//! The referee shows that what is claimed to exist does. The proof shows that nothing else does, and is
//! checked against a formula rebuilt from the model, never against the folder's own copy.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use itertools::{EitherOrBoth, Itertools};

use super::claim::{Claim, Format, Statement};
use super::contents::Contents;
use super::diagram::{Miter, MiterOpb, Reader};
use super::dimacs::Dimacs;
use super::drat::check_refutation;
use super::formula::Formula;
use super::name::Name;
use super::proof::{Source, check_encoding, check_proof};
use super::proof_file::{compressed_name, decompressed};
use super::{CLAIM, DIAGRAMS, ENCODING, MODEL, SOLUTIONS, version_1};
use crate::error::{Error, Result};
use crate::lang::read_text;
use crate::limits::{self, Limit};
use crate::scratch::Scratch;

/// About how much smaller gzip makes a proof.
const USUAL_RATIO: u64 = 5;

pub struct Verified {
    pub statement: Statement,
    pub name: Name,
    /// How many boards the referee passed.
    pub boards: usize,
}

pub fn verify(folder: &Path, threads: usize) -> Result<Verified> {
    if !folder.join(CLAIM).is_file() {
        return Err(Error::Input(format!("{} is not a certificate: it has no {CLAIM}", folder.display())));
    }
    let claim = Claim::parse(&text(folder, CLAIM, limits::FILE_SIZE)?)?;
    let (model, solutions) =
        (text(folder, MODEL, limits::FILE_SIZE)?, text(folder, SOLUTIONS, limits::BOARDS_SIZE)?);
    let contents = Contents::read(claim, &model, &solutions).map_err(rejection)?;
    match contents.statement.claim.diagrams {
        Some(_) => check_diagrams(folder, &contents)?,
        None => check_refutation_in(folder, &contents.formula().map_err(rejection)?, threads)?,
    }
    Ok(Verified {
        name: Name::of(&contents.model, &contents.statement)?,
        boards: contents.boards.len(),
        statement: contents.statement,
    })
}

/// Checks the formula and the proof that are in a folder.
pub fn check_refutation_in(folder: &Path, formula: &Formula, threads: usize) -> Result<()> {
    match formula.contents.statement.claim.format {
        Format::Veripb => check_veripb(folder, formula, threads),
        Format::Drat => check_drat(folder, formula),
    }
}

fn check_diagrams(folder: &Path, contents: &Contents) -> Result<()> {
    let (Statement { claim, puzzle }, scratch) = (&contents.statement, Scratch::temporary()?);
    let rebuilt = scratch.path().join(Format::Veripb.formula());
    // The checker will need the memory that the diagrams take.
    {
        let text = text(folder, DIAGRAMS, limits::BOARDS_SIZE)?;
        let mut reader = Reader::new(&text);
        let miter = Miter::new(puzzle, claim.optimum, claim.fundamental.is_some(), &mut reader);
        let miter = miter.map_err(rejection)?;
        reader.finish(&miter)?;
        contents.check_counts(&miter)?;
        let opb = MiterOpb::new(&miter).map_err(rejection)?;
        super::save(&rebuilt, |out| opb.write(puzzle, out))?;
    }
    compare_formulas(folder, scratch.path())?;
    check_proof(&rebuilt, source(folder, Format::Veripb.proof())?, "UNSAT", 1)
}

fn check_veripb(folder: &Path, formula: &Formula, threads: usize) -> Result<()> {
    let scratch = Scratch::temporary()?;
    let rebuilt = formula.save(scratch.path())?;
    compare_formulas(folder, scratch.path())?;
    check_proof(&rebuilt, source(folder, Format::Veripb.proof())?, &formula.conclusion()?, threads)
}

fn check_drat(folder: &Path, formula: &Formula) -> Result<()> {
    let (claim, name, proof) =
        (&formula.contents.statement.claim, Format::Drat.formula(), Format::Drat.proof());
    let stored = Dimacs::read(name, open(folder, name)?)?;
    let refute = |clauses: &Dimacs| check_refutation(clauses, proof, source(folder, proof)?.text);
    if claim.trusts_clauses() {
        let rebuilt = version_1::formula(&formula.bounded()?, &stored)?;
        if let Some(difference) = stored.difference(&rebuilt) {
            return Err(other_formula(name, difference));
        }
        return if claim.is_existence() { Ok(()) } else { refute(&rebuilt) };
    }
    let (scratch, conclusion) = (Scratch::temporary()?, formula.conclusion()?);
    let conclusion = (!claim.is_existence()).then_some(conclusion.as_str());
    check_encoding(&formula.save(scratch.path())?, source(folder, ENCODING)?, &stored, conclusion, refute)
}

/// Bad input within a certificate is a flaw of the certificate.
fn rejection(error: Error) -> Error {
    match error {
        Error::Diagnostic(text) => Error::Rejected(format!("the certificate is damaged\n{text}")),
        Error::Input(text) | Error::Declined(text) | Error::TooLarge(text) => Error::Rejected(text),
        other => other,
    }
}

/// A pipe or a device might never end, or read differently the second time.
fn open(folder: &Path, name: &str) -> Result<BufReader<File>> {
    let path = folder.join(name);
    if !path.is_file() {
        return Err(Error::Rejected(format!("the certificate has no file {name}")));
    }
    File::open(&path).map(|file| BufReader::with_capacity(1 << 16, file)).map_err(Error::file("read", &path))
}

/// A proof, or its compressed form if there is only that.
fn source<'a>(folder: &Path, name: &'a str) -> Result<Source<'a, Box<dyn BufRead + Send>>> {
    let length = |file: &BufReader<File>| file.get_ref().metadata().map_or(0, |file| file.len());
    let compressed = compressed_name(name);
    if folder.join(&compressed).exists() && !folder.join(name).exists() {
        let file = open(folder, &compressed)?;
        return Ok(Source { name, length: USUAL_RATIO * length(&file), text: Box::new(decompressed(file)) });
    }
    let file = open(folder, name)?;
    Ok(Source { name, length: length(&file), text: Box::new(file) })
}

fn text(folder: &Path, name: &str, limit: Limit) -> Result<String> {
    open(folder, name)?;
    read_text(&folder.join(name), limit).map_err(rejection)
}

/// Comments and line endings may differ: they are no part of the format.
fn compare_formulas(folder: &Path, rebuilt: &Path) -> Result<()> {
    let name = Format::Veripb.formula();
    let rows = |folder| -> Result<_> {
        let lines =
            open(folder, name)?.split(b'\n').map(|line| line.ok().map(|line| line.trim_ascii_end().to_vec()));
        let is_row =
            |line: &Vec<u8>| line.first().is_some_and(|&first| first != b'*') || line.contains(&b'\r');
        Ok(lines.zip(1usize..).filter(move |(line, _)| line.as_ref().is_none_or(is_row)))
    };
    let flaw = rows(folder)?.zip_longest(rows(rebuilt)?).find_map(|pair| match pair {
        EitherOrBoth::Both((found, _), (expected, _)) if found.is_some() && found == expected => None,
        EitherOrBoth::Both((_, number), _) => Some(format!("line {number} differs")),
        EitherOrBoth::Left((_, number)) => Some(format!("line {number} is extra")),
        EitherOrBoth::Right(_) => Some("it ends too soon".into()),
    });
    flaw.map_or(Ok(()), |flaw| Err(other_formula(name, flaw)))
}

fn other_formula(name: &str, difference: String) -> Error {
    Error::Rejected(format!("{name} is not the formula of the model and the claim: {difference}"))
}
