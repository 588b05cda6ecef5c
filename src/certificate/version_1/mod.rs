//! FROZEN: the clauses of a DRAT certificate of format version 1.
//!
//! Such a certificate holds no reasons for its clauses, so they are believed only if they are the ones that this
//! encoder gives. Change nothing in this folder that could change a clause or its place. It reads the plain translation
//! alone, and only `verify` uses it.

mod adder;
mod clauses;
mod counter;
mod encoder;
mod locality;
mod matching;
mod pairs;
mod partition;

use itertools::Itertools;

use super::dimacs::Dimacs;
use crate::error::Result;
use crate::problem::Problem;

/// The file ends in a unit clause on each of so many further variables, whose signs name the puzzle.
const NAMING_VARIABLES: usize = 32;

/// The formula that `stored` must equal. Only the naming signs are taken from it: no rule reads those variables, so
/// any signs will do.
pub fn formula(problem: &Problem, stored: &Dimacs) -> Result<Dimacs> {
    let encoded = encoder::encode(problem)?;
    let ending = &stored.clauses[stored.clauses.len().saturating_sub(NAMING_VARIABLES)..];
    let naming = (0..NAMING_VARIABLES).map(|place| {
        let variable = (encoded.variables + place + 1) as i32;
        if ending.get(place) == Some(&vec![-variable]) { -variable } else { variable }
    });
    let naming = naming.collect_vec();
    let rules = encoded.list.into_iter().map(|clause| match clause.is_empty() {
        // The denial of a unit clause stands for the empty one.
        true => vec![-naming[0]],
        false => clause.iter().map(|literal| literal.dimacs() as i32).collect(),
    });
    Ok(Dimacs {
        variables: encoded.variables + NAMING_VARIABLES,
        clauses: rules.chain(naming.iter().map(|&literal| vec![literal])).collect(),
    })
}
