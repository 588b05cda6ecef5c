//! `claim.json`: what a certificate says, and of which puzzle.

use serde::{Deserialize, Serialize};

use super::CLAIM;
use crate::error::{Error, Result};
use crate::lang::printable;
use crate::model::Params;
use crate::puzzle::{Puzzle, Sense, Variant};

/// Raised whenever a folder that was valid would be read differently. Every earlier one is still read.
pub const VERSION: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Veripb,
    Drat,
}

impl Format {
    pub fn formula(self) -> &'static str {
        if self == Format::Veripb { "formula.opb" } else { "formula.cnf" }
    }

    pub fn proof(self) -> &'static str {
        if self == Format::Veripb { "proof.pbp" } else { "proof.drat" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Proved,
    Impossible,
}

/// A field that is not understood is refused, since nothing would have checked it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub version: u64,
    pub format: Format,
    pub model: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    pub params: Params,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optimum: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fundamental: Option<usize>,
}

impl Claim {
    pub fn parse(text: &str) -> Result<Claim> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let damaged = |cause| Error::Rejected(printable(&format!("{CLAIM} is damaged: {cause}")));
        let Versioned { version } = serde_json::from_str(text).map_err(damaged)?;
        if !(1..=VERSION).contains(&version) {
            return Err(Error::Input(format!(
                "{CLAIM} has format version {version}, and this dudeney reads versions 1 to {VERSION}"
            )));
        }
        let claim: Claim = serde_json::from_str(text).map_err(damaged)?;
        if claim.model.chars().any(char::is_control) {
            return Err(Error::Rejected(format!(
                "{CLAIM} is damaged: the model's name has a control character"
            )));
        }
        Ok(claim)
    }

    pub fn variant(&self) -> Variant {
        Variant { case: self.case.clone(), params: self.params.clone() }
    }

    /// Whether its clauses come with no derivation from the plain translation.
    pub fn trusts_clauses(&self) -> bool {
        self.format == Format::Drat && self.version == 1
    }

    /// Whether it says only that there is a solution, which a board shows by itself.
    pub fn is_existence(&self) -> bool {
        self.status == Status::Proved && self.optimum.is_none() && self.total.is_none()
    }
}

/// A claim, with the puzzle that it is about.
pub struct Statement {
    pub claim: Claim,
    pub puzzle: Puzzle,
}

impl Statement {
    /// The claim in a sentence or two.
    pub fn words(&self) -> String {
        let Statement { claim, puzzle } = self;
        if claim.status == Status::Impossible {
            return "No placement obeys the rules.".into();
        }
        let optimum = claim.optimum.zip(puzzle.objective.as_ref()).map(|(optimum, objective)| {
            let beyond = if objective.sense == Sense::Maximize { "more" } else { "less" };
            format!(
                "The optimum of `{}` is {optimum}: a placement reaches it, and none gives {beyond}.",
                printable(&objective.origin.text)
            )
        });
        let count = claim.total.zip(claim.fundamental).map(|(total, classes)| {
            let best = if optimum.is_some() { "best " } else { "" };
            let solutions = if total == 1 {
                format!("is exactly 1 {best}solution")
            } else {
                format!("are exactly {total} {best}solutions")
            };
            format!("There {solutions}, in {classes} {}.", if classes == 1 { "class" } else { "classes" })
        });
        let sentences: Vec<String> = optimum.into_iter().chain(count).collect();
        if sentences.is_empty() { "Some placement obeys the rules.".into() } else { sentences.join(" ") }
    }
}
