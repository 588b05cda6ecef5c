//! Certificates, written and checked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use num_bigint::BigUint;

use super::{Puzzle, Solution};
use crate::answer::{Options, Status};
use crate::certificate::{self, Contents, Name, Statement};
use crate::error::{Error, Result};
use crate::prover;

/// The format of a certificate's proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum ProofFormat {
    /// Derives everything from the plain rules.
    #[default]
    Veripb,
    /// For SAT checkers; takes the encoding on trust.
    Drat,
}

/// What a certificate establishes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Certificate {
    /// The model's name, with its case and parameters.
    pub puzzle: String,
    /// Whether the model is the built-in one of that name. If not, the name is only a label.
    pub built_in: bool,
    /// Proved or impossible.
    pub status: Status,
    /// The objective's best value.
    pub optimum: Option<i64>,
    /// The number of solutions, if they were counted.
    pub total: Option<BigUint>,
    /// The number of their classes.
    pub fundamental: Option<BigUint>,
    /// The number of solutions for each value that they were [counted by](super::Model::counting_by).
    pub totals_by: Option<BTreeMap<i64, BigUint>>,
    /// All this in words.
    pub statement: String,
    /// Where it is.
    pub folder: PathBuf,
    pub(crate) claim: certificate::Claim,
    pub(crate) name: Name,
    /// How many boards the referee has passed.
    pub(crate) boards: usize,
    /// The first of them, in a certificate that has just been written.
    pub(crate) witness: Option<Solution>,
}

impl Certificate {
    fn of(folder: &Path, statement: &Statement, name: Name, boards: usize) -> Certificate {
        let claim = statement.claim.clone();
        Certificate {
            puzzle: claim.variant().heading(&claim.model),
            built_in: name == Name::BuiltIn,
            status: match claim.status {
                certificate::Status::Proved => Status::Proved,
                certificate::Status::Impossible => Status::Impossible,
            },
            optimum: claim.optimum,
            total: claim.total.clone().map(|total| total.0),
            fundamental: claim.fundamental.clone().map(|classes| classes.0),
            totals_by: claim
                .totals_by
                .clone()
                .map(|totals| totals.into_iter().map(|(by, it)| (by, it.0)).collect()),
            statement: statement.words(),
            folder: folder.into(),
            claim,
            name,
            boards,
            witness: None,
        }
    }

    pub(super) fn written(folder: &Path, contents: &Contents) -> Result<Certificate> {
        let Contents { model, statement, boards } = contents;
        let witness = boards.first().map(|board| Solution::of(&Arc::new(statement.puzzle.clone()), board));
        Ok(Certificate {
            witness,
            ..Certificate::of(folder, statement, Name::of(model, statement)?, boards.len())
        })
    }
}

/// Checks a certificate, without running a solver. One that fails gives [`Error::Rejected`].
pub fn verify(folder: impl AsRef<Path>) -> Result<Certificate> {
    verify_with(folder.as_ref(), Options::default().threads)
}

/// The same, with at most so many parts of the proof checked at once.
pub fn verify_with(folder: &Path, threads: usize) -> Result<Certificate> {
    let verified = certificate::verify(folder, threads.max(1))?;
    Ok(Certificate::of(folder, &verified.statement, verified.name, verified.boards))
}

impl Puzzle {
    /// Writes a certificate of what `solve` gives or, with `count`, of the number of solutions too.
    /// Without [`Options::classes`], a count by decision diagrams leaves the classes out.
    pub fn prove(
        &self,
        folder: impl AsRef<Path>,
        count: bool,
        format: ProofFormat,
        options: &Options,
    ) -> Result<Certificate> {
        expect_no_bound(options)?;
        let format = match format {
            ProofFormat::Veripb => certificate::Format::Veripb,
            ProofFormat::Drat => certificate::Format::Drat,
        };
        let (request, puzzle, folder) =
            (prover::Request { count, format }, (*self.ground).clone(), folder.as_ref());
        Certificate::written(folder, &prover::prove(&self.model, puzzle, request, options, folder)?)
    }
}

pub(super) fn expect_no_bound(options: &Options) -> Result<()> {
    match options.bound {
        Some(_) => Err(Error::Input("a certificate is of the optimum, so it takes no bound".into())),
        None => Ok(()),
    }
}
