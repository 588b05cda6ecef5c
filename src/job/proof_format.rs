//! The records in the files of a proof's job, as `docs/inside-jobs.md` gives them. Every version must be read for ever.
//!
//! Version 1 has no `split.json`. Its results hold if a split with the same digest can be made again.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::checksum::{Fingerprint, damaged};
use super::format::literal;
use crate::certificate::Claim;
use crate::logic::{Inequality, Literal, Sum};
use crate::prover::{Head, Method, Split};

/// `proof.json`. Its checksum is the job's fingerprint.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub version: u64,
    pub claim: Claim,
    pub model: String,
    pub solutions: String,
    pub symmetry: bool,
    /// `None` if the proof is not split, and its one part holds every step.
    pub method: Option<MethodHint>,
    pub parts: usize,
    /// The digest of its first split.
    pub cubes_sha256: Option<Fingerprint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub work_limit: Option<usize>,
}

/// A prover's note to itself, which another may not understand.
#[derive(Clone, Serialize, Deserialize)]
pub struct MethodHint(Value);

impl MethodHint {
    pub fn of(method: Method) -> MethodHint {
        MethodHint(serde_json::to_value(method).expect("a method has a JSON form"))
    }

    pub fn method(&self) -> Option<Method> {
        Method::deserialize(&self.0).ok()
    }
}

/// `results/K.json`, which is written after `results/K.pbp`.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub job: Fingerprint,
    pub part: usize,
    /// The digest of the split that the steps fit. If it is not given, the manifest's.
    pub cubes_sha256: Option<Fingerprint>,
    pub steps_sha256: Fingerprint,
    pub seconds: f64,
}

/// `split.json`.
#[derive(Serialize, Deserialize)]
pub struct SplitRecord {
    pub job: Fingerprint,
    pub cubes_sha256: Fingerprint,
    pub method: MethodHint,
    head: String,
    last_id: usize,
    bound_id: Option<usize>,
    facts: Vec<FactRecord>,
    cubes: Vec<Vec<i64>>,
    cover: String,
}

#[derive(Serialize, Deserialize)]
struct FactRecord {
    id: usize,
    /// Each a weight and a literal.
    terms: Vec<(i64, i64)>,
    degree: i64,
}

impl SplitRecord {
    pub fn of(job: Fingerprint, method: Method, split: Split) -> SplitRecord {
        let fact = |(id, inequality): &(usize, Inequality)| FactRecord {
            id: *id,
            terms: inequality.terms().iter().map(|term| (term.weight, term.literal.dimacs())).collect(),
            degree: inequality.degree(),
        };
        SplitRecord {
            job,
            cubes_sha256: digest(&split),
            method: MethodHint::of(method),
            last_id: split.head.last_id,
            bound_id: split.head.bound_id,
            facts: split.head.facts.iter().map(fact).collect(),
            cubes: split.cubes.iter().map(|cube| cube.iter().map(|l| l.dimacs()).collect()).collect(),
            head: split.head.steps,
            cover: split.cover,
        }
    }

    /// The formula has so many `variables`.
    pub fn split(&self, parts: usize, variables: usize) -> Result<Split, String> {
        let cube = |cube: &Vec<i64>| -> Result<Vec<Literal>, String> {
            cube.iter().map(|&signed| literal(signed, variables)).collect()
        };
        let fact = |fact: &FactRecord| -> Result<_, String> {
            let terms =
                fact.terms.iter().map(|&(weight, signed)| literal(signed, variables).map(|l| (weight, l)));
            let sum = Sum::new(terms.try_collect::<_, Vec<_>, _>()?, 0);
            Ok((fact.id, sum.ok_or_else(|| damaged("its weights are too large"))?.at_least(fact.degree)))
        };
        let head = Head {
            steps: self.head.clone(),
            last_id: self.last_id,
            bound_id: self.bound_id,
            facts: self.facts.iter().map(fact).try_collect()?,
        };
        Ok(Split {
            head,
            parts,
            cubes: self.cubes.iter().map(cube).try_collect()?,
            cover: self.cover.clone(),
        })
    }
}

/// Differs for two splits whose parts would not fit together.
pub fn digest(split: &Split) -> Fingerprint {
    let mut hasher = Sha256::new_with_prefix(&split.head.steps);
    for cube in &split.cubes {
        for number in cube.iter().map(|literal| literal.dimacs()).chain([0]) {
            hasher.update(number.to_le_bytes());
        }
    }
    Fingerprint::of(hasher.finalize())
}
