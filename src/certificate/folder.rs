//! Writes a certificate's folder, whole or not at all, and over nothing but a certificate of the same puzzle.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::claim::{Claim, Format};
use super::contents::Contents;
use super::diagram::{Miter, MiterOpb, write_diagrams};
use super::formula::Formula;
use super::meaning::is_same_puzzle;
use super::proof_file::{ProofFile, compressed_name};
use super::sections::{HEADER, footer};
use super::{CLAIM, DIAGRAMS, ENCODING, MODEL, README, SOLUTIONS, readme, save};
use crate::error::{Error, Result};
use crate::lang::{printable, read_text};
use crate::limits::FILE_SIZE;
use crate::model::Model;
use crate::platform::files;
use crate::puzzle::Puzzle;
use crate::scratch::{Scratch, expect_writable_folder};

/// Where a certificate goes, and whether its proof is compressed.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub folder: &'a Path,
    pub compress: bool,
}

/// A certificate that is being written in a hidden folder.
pub struct Draft<'a> {
    pub folder: &'a Path,
    destination: Destination<'a>,
}

impl Draft<'_> {
    /// The file for a refutation.
    pub fn create_proof(&self, format: Format) -> Result<ProofFile> {
        let file = ProofFile::create(self.folder, format.proof(), self.destination.compress);
        file.map_err(Error::file("write", &self.destination.folder.join(format.proof())))
    }

    /// Writes `proof.pbp`, for a formula of so many rows.
    fn write_proof(&self, rows: usize, conclusion: &str, steps: impl WriteSteps) -> Result<()> {
        self.frame(Format::Veripb.proof(), self.create_proof(Format::Veripb)?, rows, conclusion, steps)
    }

    /// Writes `encoding.pbp`, whose steps derive the clauses of a DRAT certificate.
    pub fn write_encoding(&self, formula: &Formula, steps: impl WriteSteps) -> Result<()> {
        let file = ProofFile::create(self.folder, ENCODING, false);
        let file = file.map_err(Error::file("write", &self.destination.folder.join(ENCODING)))?;
        self.frame(ENCODING, file, formula.opb()?.rows(), "NONE", steps)
    }

    /// Writes `formula.opb` and `proof.pbp`.
    pub fn write_veripb(&self, formula: &Formula, steps: impl WriteSteps) -> Result<()> {
        formula.save(self.folder)?;
        self.write_proof(formula.opb()?.rows(), &formula.conclusion()?, steps)
    }

    /// Writes those and `diagrams.txt`.
    pub fn write_count(
        &self,
        puzzle: &Puzzle,
        miter: &Miter,
        opb: &MiterOpb,
        steps: impl WriteSteps,
    ) -> Result<()> {
        save(&self.folder.join(DIAGRAMS), |out| write_diagrams(miter, out))?;
        save(&self.folder.join(Format::Veripb.formula()), |out| opb.write(puzzle, out))?;
        self.write_proof(opb.rows, "UNSAT", steps)
    }

    fn frame(
        &self,
        name: &str,
        mut file: ProofFile,
        rows: usize,
        conclusion: &str,
        steps: impl WriteSteps,
    ) -> Result<()> {
        let unwritable = Error::file("write", &self.destination.folder.join(name));
        file.write_all(format!("{HEADER}\nf {rows};\n").as_bytes()).map_err(&unwritable)?;
        steps(&mut file)?;
        file.write_all(footer(conclusion).as_bytes()).map_err(unwritable)
    }
}

/// Writes the steps between a proof's header and its footer.
pub trait WriteSteps: FnOnce(&mut ProofFile) -> Result<()> {}

impl<F: FnOnce(&mut ProofFile) -> Result<()>> WriteSteps for F {}

impl Contents {
    /// `write_proof` writes the formula and the proof. `conclusion` is what VeriPB concludes, or would.
    pub fn save(
        &self,
        destination: Destination,
        conclusion: &str,
        write_proof: impl FnOnce(&Draft) -> Result<()>,
    ) -> Result<()> {
        replace(destination.folder, |folder| {
            write_proof(&Draft { folder, destination })?;
            let json = serde_json::to_string_pretty(&self.statement.claim).expect("a claim has a JSON form");
            let readme = readme::text(&self.statement, conclusion, destination.compress);
            let texts = [
                (MODEL, self.model.text()),
                (SOLUTIONS, &self.solutions()),
                (README, &readme),
                (CLAIM, &(json + "\n")),
            ];
            texts
                .into_iter()
                .try_for_each(|(name, text)| save(&folder.join(name), |out| out.write_all(text.as_bytes())))
        })
    }
}

/// The files that go with a format.
fn proof_names(format: Format) -> [String; 3] {
    [format.formula().into(), format.proof().into(), compressed_name(format.proof())]
}

/// The files of a certificate in any format. The claim comes last.
fn file_names() -> impl Iterator<Item = String> {
    let proofs = [Format::Veripb, Format::Drat].into_iter().flat_map(proof_names);
    proofs.chain([ENCODING, DIAGRAMS, MODEL, SOLUTIONS, README, CLAIM].map(String::from))
}

/// The folder must be new, or empty, or hold just a certificate of this puzzle. Hidden files are let be, and so are
/// those of the `job` that makes the certificate.
pub fn expect_room(folder: &Path, puzzle: &Puzzle, job: Option<&Path>) -> Result<()> {
    // In WebAssembly no user's file can be in the way, and the tables for reading one would add to the page's download.
    if cfg!(target_family = "wasm") {
        return Ok(());
    }
    if let Some(file) = folder.ancestors().find(|path| path.exists()).filter(|path| !path.is_dir()) {
        return Err(Error::Input(format!("{} is a file, and a certificate is a folder", file.display())));
    }
    let text = |name| {
        let path = Some(folder.join(name)).filter(|path| path.is_file())?;
        read_text(&path, FILE_SIZE).ok()
    };
    let earlier = text(CLAIM).and_then(|text| Claim::parse(&text).ok());
    let is_its_own = |name: &str| match &earlier {
        None => false,
        Some(_) if name == README => text(README).is_some_and(|text| text.starts_with(readme::OPENING)),
        Some(claim) if name == ENCODING => claim.format == Format::Drat,
        Some(claim) if name == DIAGRAMS => claim.diagrams.is_some(),
        Some(claim) => {
            [CLAIM, MODEL, SOLUTIONS].contains(&name)
                || proof_names(claim.format).iter().any(|own| own == name)
        }
    };
    let real = |path: &Path| fs::canonicalize(path).ok();
    let job = job.and_then(real);
    let is_of_job = |path: &Path| {
        job.as_ref().is_some_and(|job| {
            real(folder).as_ref() == Some(job) || real(path).is_some_and(|path| job.starts_with(path))
        })
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        let may_stay = match file_names().any(|own| own.eq_ignore_ascii_case(&name)) {
            true => is_its_own(&name),
            false => name.starts_with('.') || is_of_job(&path),
        };
        if !may_stay {
            return Err(Error::Input(format!(
                "{} is in the way, and is not part of a certificate: choose another folder",
                path.display()
            )));
        }
    }
    if let Some(claim) = earlier {
        let certified = text(MODEL).and_then(|text| Model::parse(&claim.model, MODEL, &text).ok());
        let certified = certified.and_then(|model| model.stored_puzzle(&claim.variant()).ok());
        if !certified.is_some_and(|certified| is_same_puzzle(&certified, puzzle, claim.total.is_some())) {
            return Err(Error::Input(format!(
                "{} certifies another puzzle ({}, as its {MODEL} gives it): remove it, or choose another folder",
                folder.display(),
                printable(&claim.variant().heading(&claim.model))
            )));
        }
    }
    expect_writable_folder(folder)
}

/// Has the files written in a draft folder, and moves them into place if that succeeds.
fn replace(folder: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let is_new = !files::exists(folder);
    files::create_dir_all(folder).map_err(Error::file("create", folder))?;
    let draft = Scratch::folder(folder).map_err(Error::file("write in", folder))?;
    let sync = |name: String| {
        let path = draft.path().join(&name);
        let synced = files::exists(&path).then(|| files::sync(&path));
        synced.unwrap_or(Ok(())).map_err(Error::file("write", &folder.join(name)))
    };
    if let Err(error) = write(draft.path()).and_then(|()| file_names().try_for_each(sync)) {
        drop(draft);
        if is_new {
            files::remove_dir(folder).ok();
        }
        return Err(error);
    }
    file_names().try_for_each(|name| {
        let (from, to) = (draft.path().join(&name), folder.join(&name));
        let moved = match files::exists(&from) {
            true => files::rename(from, &to),
            false if files::exists(&to) => files::remove_file(&to),
            false => Ok(()),
        };
        moved.map_err(Error::file("replace", &to))
    })
}
