//! Tests of the language, from text to verdict. Measures are answered by brute force.

mod diagnostics;
mod fine_print;
mod limits;
mod naive;
mod positions;

use std::collections::BTreeMap;

use super::{Checked, Model, Puzzle, Variant};
use crate::error::Result;
use crate::random_tests::brute::BruteForce;

fn parse(text: &str) -> Result<Model> {
    Model::parse("test", "test.puzzle", text)
}

pub fn puzzle(text: &str) -> Puzzle {
    parse(text).and_then(|model| model.puzzle(&Variant::default())).unwrap_or_else(|error| panic!("{error}"))
}

fn check(text: &str) -> Result<Vec<(String, Checked)>> {
    let (model, mut measures) = (parse(text)?, BruteForce::default());
    let claims = model.claims().into_iter();
    claims
        .map(|claim| Ok((claim.text.clone(), model.check(&claim, &BTreeMap::new(), &mut measures)?)))
        .collect()
}

/// The first error in parsing a model, grounding it and checking its claims.
fn refusal(text: &str) -> String {
    let outcome = parse(text).and_then(|model| model.puzzle(&Variant::default())).and_then(|_| check(text));
    outcome.err().unwrap_or_else(|| panic!("this was accepted: {:.300}", text)).to_string()
}
