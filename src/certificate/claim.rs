//! `claim.json`: what a certificate says, and of which puzzle.

use std::collections::BTreeMap;

use num_traits::One;
use serde::{Deserialize, Serialize};

use super::diagram::Miter;
use super::{CLAIM, Count};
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
    pub total: Option<Count>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fundamental: Option<Count>,
    /// The expression that `totals_by` is by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub totals_by: Option<BTreeMap<i64, Count>>,
    /// How many decision diagrams stand for the solutions. With none, they are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagrams: Option<usize>,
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

    /// The same claim, with the figures that some diagrams give.
    pub fn with_counts(self, Miter { counts, sides, .. }: &Miter) -> Claim {
        let totals = counts.by_value.iter().map(|(&value, total)| (value, Count(total.clone())));
        Claim {
            total: Some(Count(counts.total())),
            fundamental: counts.classes.clone().map(Count),
            totals_by: self.by.is_some().then(|| totals.collect()),
            diagrams: Some(sides.len()),
            ..self
        }
    }

    pub fn lists_solutions(&self) -> bool {
        self.total.is_some() && self.diagrams.is_none()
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
        let count = claim.total.as_ref().map(|total| {
            let best = if optimum.is_some() { "best " } else { "" };
            let solutions = if total.0.is_one() {
                format!("is exactly 1 {best}solution")
            } else {
                format!("are exactly {total} {best}solutions")
            };
            match &claim.fundamental {
                Some(classes) if classes.0.is_one() => format!("There {solutions}, in 1 class."),
                Some(classes) => format!("There {solutions}, in {classes} classes."),
                None => format!("There {solutions}."),
            }
        });
        let by = claim.by.as_ref().zip(claim.totals_by.as_ref()).map(|(by, totals)| {
            let totals: Vec<_> = totals.iter().map(|(value, total)| format!("{total} at {value}")).collect();
            format!("By `{}`, they are {}.", printable(by), totals.join(", "))
        });
        let sentences: Vec<String> = optimum.into_iter().chain(count).chain(by).collect();
        if sentences.is_empty() { "Some placement obeys the rules.".into() } else { sentences.join(" ") }
    }
}
