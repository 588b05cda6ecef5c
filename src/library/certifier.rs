//! Works a claim out again, taking each measure only from a certificate that has been verified.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::Duration;

use num_bigint::BigUint;
use sha2::{Digest, Sha256};

use crate::answer::Options;
use crate::certificate::{self, Format, Status};
use crate::error::{Error, Result};
use crate::ground::Measures;
use crate::logic::{Literal, Sum};
use crate::model::{Claim, Model, Params};
use crate::prover::{self, Request};
use crate::puzzle::{Placement, Puzzle, Variant};
use crate::referee;
use crate::scratch::{Scratch, expect_writable_folder};

const OUT_OF_TIME: &str = "no proof was found within --prove-time";

/// How to certify claims.
#[derive(Clone, Copy, Debug)]
pub struct Proving<'a> {
    /// Where the certificates are kept. Without one, each is removed once it has been verified.
    pub folder: Option<&'a Path>,
    /// How long to look for each proof.
    pub time: Duration,
}

/// Whether verified certificates establish a claim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Certification {
    /// The folders that establish the claim. None, if the referee settles it alone.
    By(Vec<PathBuf>),
    /// Why it has no certificate.
    Lacking(String),
}

/// A model's name, its case and parameters, and what is asked of it.
type Question = (String, Variant, Extent);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Extent {
    Optimum,
    /// For a count whose classes cannot be certified.
    Total,
    Classes,
}

pub struct Certifier<'a> {
    folder: PathBuf,
    /// The folder, if it is temporary.
    scratch: Option<Scratch>,
    /// The time for each proof.
    limit: Duration,
    options: &'a Options,
    /// Each certificate's claim, or why there is none.
    known: HashMap<Question, Result<certificate::Claim, String>>,
}

/// The measures of one claim.
struct Certified<'a, 'b> {
    certifier: &'b mut Certifier<'a>,
    model: &'b Model,
    used: Vec<PathBuf>,
    lack: Option<String>,
}

impl<'a> Certifier<'a> {
    pub fn new(Proving { folder, time }: Proving, options: &'a Options) -> Result<Certifier<'a>> {
        let (folder, scratch) = match folder {
            Some(folder) => expect_writable_folder(folder).map(|()| (folder.into(), None))?,
            None => Scratch::temporary().map(|scratch| (scratch.path().into(), Some(scratch)))?,
        };
        Ok(Certifier { folder, scratch, limit: time, options, known: HashMap::new() })
    }

    /// The claim must hold by the engines' answers.
    pub fn certify(&mut self, model: &Model, claim: &Claim, params: &Params) -> Result<Certification> {
        let mut measures = Certified { certifier: self, model, used: Vec::new(), lack: None };
        match (model.check(claim, params, &mut measures), measures.lack) {
            (_, Some(reason)) => Ok(Certification::Lacking(reason)),
            (Ok(checked), None) if checked.holds => Ok(Certification::By(measures.used)),
            (Ok(checked), None) => {
                Err(Error::Fault(format!("certificates give {} for {}", checked.value, claim.id)))
            }
            (Err(error), None) => Err(error),
        }
    }

    /// Such as `queens,n=8,count`.
    fn path(&self, (model, variant, extent): &Question) -> PathBuf {
        let count = match extent {
            Extent::Optimum => None,
            Extent::Total => Some("total".into()),
            Extent::Classes => Some("count".into()),
        };
        let params = variant.params.iter().map(|(name, value)| format!("{name}={value}"));
        let words = [model.clone()].into_iter().chain(variant.case.clone()).chain(params);
        let name = words.chain(count).collect::<Vec<_>>().join(",");
        let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_.,=".contains(character);
        let plain: String = name.chars().take(100).take_while(|&character| is_plain(character)).collect();
        // A diagram, or an odd name, is replaced by the start of its checksum.
        let digest = format!("{:x}", Sha256::digest(serde_json::json!([name, variant.params]).to_string()));
        self.folder.join(if plain == name { name } else { format!("{plain},{digest:.12}") })
    }

    fn make(&self, model: &Model, question: &Question) -> Result<Result<certificate::Claim, String>> {
        let (puzzle, path) = (model.puzzle(&question.1)?, self.path(question));
        certificate::expect_room(&path, &puzzle, None)?;
        let request = Request { count: question.2 != Extent::Optimum, format: Format::Veripb };
        let options = Options { classes: question.2 == Extent::Classes, ..self.options.within(self.limit) };
        match prover::prove(model, puzzle, request, &options, &path) {
            Ok(_) => {}
            Err(Error::Stopped) => {
                let reason = format!("{OUT_OF_TIME}, {} s", self.limit.as_secs_f64());
                return self.options.control.check().map(|()| Err(reason));
            }
            Err(Error::Input(reason)) => return Ok(Err(reason)),
            Err(error) => return Err(error),
        }
        let verified = certificate::verify(&path, self.options.threads)?;
        if self.scratch.is_some() {
            let _ = std::fs::remove_dir_all(path);
        }
        Ok(Ok(verified.statement.claim))
    }
}

impl Certified<'_, '_> {
    /// The first certificate that can be made. The last one's reason is given if none can.
    fn claim(&mut self, puzzle: &Puzzle, extents: &[Extent]) -> Result<certificate::Claim> {
        let mut reason = String::new();
        for &extent in extents {
            let question = (self.model.name().to_owned(), puzzle.variant.clone(), extent);
            if !self.certifier.known.contains_key(&question) {
                let made = self.certifier.make(self.model, &question)?;
                self.certifier.known.insert(question.clone(), made);
            }
            match &self.certifier.known[&question] {
                Err(why) => reason.clone_from(why),
                Ok(claim) => {
                    let path = self.certifier.path(&question);
                    if !self.used.contains(&path) {
                        self.used.push(path);
                    }
                    return Ok(claim.clone());
                }
            }
            // What has run out of time would do so again.
            if reason.starts_with(OUT_OF_TIME) {
                break;
            }
        }
        self.lacking(reason)
    }

    fn lacking<T>(&mut self, reason: String) -> Result<T> {
        Err(Error::Input(self.lack.insert(reason).clone()))
    }

    fn unstated<T>(&mut self, measure: &str) -> Result<T> {
        self.lacking(format!("a certificate does not state {measure}"))
    }
}

impl Measures for Certified<'_, '_> {
    fn solvable(&mut self, puzzle: &Puzzle) -> Result<bool> {
        Ok(self.claim(puzzle, &[Extent::Optimum])?.status == Status::Proved)
    }

    fn optimum(&mut self, puzzle: &Puzzle) -> Result<Option<i64>> {
        Ok(self.claim(puzzle, &[Extent::Optimum])?.optimum)
    }

    fn total(&mut self, puzzle: &Puzzle) -> Result<BigUint> {
        Ok(self.claim(puzzle, &[Extent::Classes, Extent::Total])?.total.expect("a count has a total").0)
    }

    fn fundamental(&mut self, puzzle: &Puzzle) -> Result<BigUint> {
        Ok(self.claim(puzzle, &[Extent::Classes])?.fundamental.expect("they were asked for").0)
    }

    fn valid(&mut self, puzzle: &Puzzle, placement: &Placement) -> Result<bool> {
        Ok(referee::confirmed(puzzle, placement)?.is_valid())
    }

    fn classes_of(&mut self, _: &Puzzle, _: u64) -> Result<BigUint> {
        self.unstated("`classes_of`")
    }

    fn possible(&mut self, _: &Puzzle, _: &[Literal]) -> Result<Vec<bool>> {
        self.unstated("`always` or `somewhere`")
    }

    fn totals_by(&mut self, _: &Puzzle, _: &Sum) -> Result<BTreeMap<i64, BigUint>> {
        self.unstated("`totals_by`")
    }

    fn class_size(&mut self, _: &Puzzle, _: &Placement) -> Result<u64> {
        self.unstated("`class_size`")
    }

    fn represents(&mut self, _: &Puzzle, _: &[Placement]) -> Result<bool> {
        self.unstated("`represents`")
    }
}
