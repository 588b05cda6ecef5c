//! Writes a certificate's folder, whole or not at all, and over nothing but a certificate of the same puzzle.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use super::claim::{Claim, Format};
use super::formula::Formula;
use super::meaning::is_same_puzzle;
use super::sections::{HEADER, footer};
use super::{CLAIM, ENCODING, MODEL, README, SOLUTIONS, readme, save};
use crate::error::{Error, Result};
use crate::lang::{printable, read_text};
use crate::limits::FILE_SIZE;
use crate::model::Model;
use crate::puzzle::Puzzle;
use crate::scratch::{Scratch, expect_writable_folder};

impl Formula<'_> {
    /// `write_steps` is given the file for VeriPB steps, and the draft folder. For DRAT, the steps derive the clauses,
    /// and it writes those and their proof in that folder.
    pub fn save_certificate(
        &self,
        folder: &Path,
        write_steps: impl FnOnce(&mut File, &Path) -> Result<()>,
    ) -> Result<()> {
        let (contents, conclusion) = (self.contents, self.conclusion()?);
        let claim = &contents.statement.claim;
        replace(folder, |draft| {
            let (name, concluded) = match claim.format {
                Format::Veripb => self.save(draft).map(|_| (claim.format.proof(), conclusion.as_str()))?,
                Format::Drat => (ENCODING, "NONE"),
            };
            let unwritable = Error::file("write", &folder.join(name));
            let mut file = File::create(draft.join(name)).map_err(&unwritable)?;
            writeln!(file, "{HEADER}\nf {};", self.opb()?.rows()).map_err(&unwritable)?;
            write_steps(&mut file, draft)?;
            file.write_all(footer(concluded).as_bytes()).map_err(unwritable)?;
            let json = serde_json::to_string_pretty(claim).expect("a claim has a JSON form") + "\n";
            let readme = readme::text(&contents.statement, &conclusion);
            let texts = [
                (MODEL, contents.model.text()),
                (SOLUTIONS, &contents.solutions()),
                (README, &readme),
                (CLAIM, &json),
            ];
            texts
                .into_iter()
                .try_for_each(|(name, text)| save(&draft.join(name), |out| out.write_all(text.as_bytes())))
        })
    }
}

/// The files of a certificate in any format. The claim comes last.
fn file_names() -> impl Iterator<Item = &'static str> {
    let proofs =
        [Format::Veripb, Format::Drat].into_iter().flat_map(|format| [format.formula(), format.proof()]);
    proofs.chain([ENCODING, MODEL, SOLUTIONS, README, CLAIM])
}

/// The folder must be new, or empty, or hold just a certificate of this puzzle. Hidden files are let be, and so are
/// those of the `job` that makes the certificate.
pub fn expect_room(folder: &Path, puzzle: &Puzzle, job: Option<&Path>) -> Result<()> {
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
        Some(claim) => {
            [CLAIM, MODEL, SOLUTIONS, claim.format.formula(), claim.format.proof()].contains(&name)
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
    let is_new = !folder.exists();
    fs::create_dir_all(folder).map_err(Error::file("create", folder))?;
    let draft = Scratch::folder(folder).map_err(Error::file("write in", folder))?;
    let sync = |name| {
        let path = draft.path().join(name);
        let synced = path.exists().then(|| File::options().write(true).open(&path)?.sync_all());
        synced.unwrap_or(Ok(())).map_err(Error::file("write", &folder.join(name)))
    };
    if let Err(error) = write(draft.path()).and_then(|()| file_names().try_for_each(sync)) {
        drop(draft);
        if is_new {
            fs::remove_dir(folder).ok();
        }
        return Err(error);
    }
    file_names().try_for_each(|name| {
        let (from, to) = (draft.path().join(name), folder.join(name));
        let moved = match from.exists() {
            true => fs::rename(from, &to),
            false if to.exists() => fs::remove_file(&to),
            false => Ok(()),
        };
        moved.map_err(Error::file("replace", &to))
    })
}
