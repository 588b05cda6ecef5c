//! The records in a job's files, as `docs/inside-jobs.md` gives them. Every version must be read for ever.
//!
//! Nothing here depends on how an engine works: cubes and boards are on the variables of the exports.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use super::checksum::{Fingerprint, damaged, decode_checked};
use crate::answer::{Finding, Inquiry, Question, Tally, TallySort, Witness};
use crate::certificate::is_released;
use crate::engine::Cube;
use crate::logic::{Literal, Variable};
use crate::model::{Model, Param, Params};
use crate::puzzle::{Placement, Variant};

pub const VERSION: u64 = 2;
pub const MOST_PARTS: usize = 100_000;

/// What a job is about. A checkpoint serves only a command that has the same subject.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    pub question: Question,
    pub model_sha256: Fingerprint,
    pub case: Option<String>,
    pub params: Params,
    pub bound: Option<i64>,
}

impl Subject {
    pub fn new(question: Question, model: &Model, variant: &Variant, bound: Option<i64>) -> Subject {
        let Variant { case, params } = variant.clone();
        Subject { question, model_sha256: Fingerprint::of(model.text()), case, params, bound }
    }

    pub fn variant(&self) -> Variant {
        Variant { case: self.case.clone(), params: self.params.clone() }
    }

    /// Whether it is about this model or, if that is built in, about an earlier release's text of it.
    pub fn is_about(&self, model: &Model) -> bool {
        let is_built_in =
            || Model::builtins().is_ok_and(|all| all.iter().any(|own| own.text() == model.text()));
        self.model_sha256 == Fingerprint::of(model.text())
            || is_released(model.name(), self.model_sha256.as_str()) && is_built_in()
    }

    /// With the `given` text of each diagram that `made` has as text, as version 1 stored them all.
    pub fn stored_like(mut self, made: &Subject, given: &Params) -> Subject {
        let is_text = |name: &String| matches!(made.params.get(name), Some(Param::Diagram(_)));
        self.params.extend(
            given.iter().filter(|(name, _)| is_text(name)).map(|(name, text)| (name.clone(), text.clone())),
        );
        self
    }

    /// The first way in which this is not what was wanted of `model`, to follow "it was made".
    pub fn difference(&self, model: &Model, wanted: &Subject) -> Option<String> {
        let facts = |Subject { question, case, params, bound, .. }: &Subject| {
            let params = params.iter().map(|(name, value)| format!("{name} = {value}")).join(", ");
            [
                case.as_ref().map_or("with no case".into(), |case| format!("with case {case}")),
                format!("with {}", if params.is_empty() { "no parameters set" } else { &params }),
                bound.map_or("with no bound".into(), |bound| format!("with the bound {bound}")),
                format!("to {}", if *question == Question::Solve { "solve" } else { "count" }),
            ]
        };
        if !self.is_about(model) {
            return Some("from another model, or from this one before it was edited".into());
        }
        let mut pairs = facts(self).into_iter().zip(facts(wanted));
        let shown =
            pairs.find(|(made, wanted)| made != wanted).map(|(made, wanted)| format!("{made}, not {wanted}"));
        // The words show only the start of a diagram.
        shown.or_else(|| (self.params != wanted.params).then(|| "with another diagram".into()))
    }
}

/// `job.json`. Its checksum is the job's fingerprint.
#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u64,
    pub model: String,
    pub subject: Subject,
    /// The number of decision variables.
    pub variables: usize,
    pub tally: Option<TallySort>,
    pub parts: usize,
    /// Gives two cuts of one subject different fingerprints.
    pub cubes_sha256: Fingerprint,
    /// The board that the first search found. The cubes may leave out whatever is worse.
    pub best: Option<BoardRecord>,
    /// The value that the first search proved the objective not to beat.
    pub limit: Option<i64>,
    /// The limit on the work of grounding, if it was raised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub work_limit: Option<usize>,
}

/// `sweep.json`.
#[derive(Serialize, Deserialize)]
pub struct SweepRecord {
    pub version: u64,
    pub parameter: String,
    pub subject: Subject,
}

/// `parts/K.json`.
#[derive(Serialize, Deserialize)]
pub struct PartRecord {
    pub job: Fingerprint,
    pub part: usize,
    pub cubes: Vec<CubeRecord>,
}

/// `bound.json`.
#[derive(Serialize, Deserialize)]
pub struct BoundRecord {
    pub job: Fingerprint,
    /// A value that the objective is proved not to beat.
    pub limit: i64,
}

/// `results/K.json`.
#[derive(Serialize, Deserialize)]
pub struct ResultRecord {
    pub job: Fingerprint,
    pub part: usize,
    pub best: Option<BoardRecord>,
    weights: BTreeMap<u64, Number>,
    solutions: Vec<Vec<usize>>,
    engine: String,
    pub seconds: f64,
}

impl ResultRecord {
    pub fn of(job: Fingerprint, part: usize, finding: &Finding, seconds: f64) -> ResultRecord {
        let Finding { best, tally, engine } = finding;
        ResultRecord {
            job,
            part,
            best: best.as_ref().map(BoardRecord::of),
            weights: tally.weights.iter().map(|(&size, weight)| (size, number(weight))).collect(),
            solutions: tally.solutions.iter().sorted().map(numbers).collect(),
            engine: engine.to_string(),
            seconds,
        }
    }

    /// A solution is written on so many `variables`.
    pub fn tally(&self, variables: usize) -> Result<Tally, String> {
        if self.weights.contains_key(&0) {
            return Err(damaged("it has a class of size 0"));
        }
        let weights = self.weights.iter().map(|(&size, weight)| natural(weight).map(|weight| (size, weight)));
        let solutions = self.solutions.iter().map(|solution| placement(solution, variables));
        Ok(Tally { weights: weights.try_collect()?, solutions: solutions.try_collect()? })
    }

    pub fn engine(&self) -> &'static str {
        let names = "search frontier cdcl sat mip external local symmetric lp branch-and-bound bands lines lex-leader";
        names.split(' ').find(|&name| name == self.engine).unwrap_or("")
    }
}

#[derive(Serialize, Deserialize)]
pub struct CubeRecord {
    weight: Number,
    literals: Vec<i64>,
}

impl CubeRecord {
    pub fn of(cube: &Cube) -> CubeRecord {
        let literals = cube.literals.iter().map(|literal| literal.dimacs()).collect();
        CubeRecord { weight: number(&cube.weight), literals }
    }

    pub fn cube(&self, variables: usize) -> Result<Cube, String> {
        Ok(Cube {
            literals: self.literals.iter().map(|&signed| literal(signed, variables)).try_collect()?,
            weight: natural(&self.weight)?,
        })
    }
}

/// A board inside another record, or `best/VALUE.json`.
#[derive(Debug, Serialize, Deserialize)]
pub struct BoardRecord {
    pub value: Option<i64>,
    board: Vec<usize>,
}

impl BoardRecord {
    pub fn of(witness: &Witness) -> BoardRecord {
        BoardRecord { value: witness.value, board: numbers(&witness.board) }
    }

    /// Parts are pruned by a board's value, so the referee sees every board that is read.
    pub fn witness(&self, inquiry: Inquiry) -> Result<Witness, String> {
        let witness = inquiry.witness(placement(&self.board, inquiry.puzzle.layout.decisions())?);
        let witness = witness.ok().filter(|witness| witness.value == self.value);
        witness.ok_or_else(|| damaged("the referee rejects its board"))
    }
}

/// Reads a record that has a `version`. That is looked at first, since another may have another kind of checksum.
pub fn decode_versioned<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, Fingerprint), String> {
    match serde_json::from_slice::<Value>(bytes).ok().and_then(|record| record["version"].as_u64()) {
        Some(version) if !(1..=VERSION).contains(&version) => {
            Err(format!("has format version {version}, and this dudeney reads versions 1 to {VERSION}"))
        }
        _ => decode_checked(bytes),
    }
}

fn number(natural: &BigUint) -> Number {
    natural.to_string().parse().expect("digits make a number")
}

fn natural(number: &Number) -> Result<BigUint, String> {
    number.to_string().parse().map_err(|_| damaged(format!("{number} is not a count")))
}

fn numbers(placement: &Placement) -> Vec<usize> {
    placement.variables().iter().map(|variable| variable.index() + 1).collect()
}

fn placement(numbers: &[usize], variables: usize) -> Result<Placement, String> {
    numbers.iter().map(|&number| variable(number, variables)).collect()
}

pub fn literal(signed: i64, variables: usize) -> Result<Literal, String> {
    let number = signed.unsigned_abs().try_into().unwrap_or(usize::MAX);
    variable(number, variables).map(|variable| variable.is(signed > 0))
}

fn variable(number: usize, variables: usize) -> Result<Variable, String> {
    let is_known = (1..=variables).contains(&number);
    is_known
        .then(|| Variable::new(number - 1))
        .ok_or_else(|| damaged(format!("there is no variable {number}")))
}
