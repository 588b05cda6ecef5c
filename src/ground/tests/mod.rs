//! Tests of the language, from text to verdict. Measures are answered by brute force.

mod boards;
mod diagnostics;
mod extremal;
mod fine_print;
mod limits;
mod naive;
mod numbers;
mod positions;
mod regions;
mod tiles;

use std::collections::BTreeMap;

use crate::error::Result;
use crate::model::{Checked, Model};
use crate::puzzle::{Puzzle, Variant};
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

/// Every claim holds, by the engines. `? ` is short for the start of a claim.
#[track_caller]
fn engines_confirm(text: &str) {
    let model = parse(&text.replace("? ", "claim \"\": ")).unwrap_or_else(|error| panic!("{error}"));
    assert!(!model.claims().is_empty());
    let checked =
        crate::answer::check(&[model], &|_| true, &BTreeMap::new(), &Default::default(), &mut |report| {
            let checked = report.checked.unwrap_or_else(|error| panic!("{error}"));
            assert!(checked.holds, "{} gave {}", report.claim.text, checked.value);
            std::ops::ControlFlow::Continue(())
        });
    checked.unwrap();
}

/// The first error in parsing a model, grounding it and checking its claims.
fn refusal(text: &str) -> String {
    let outcome = parse(text).and_then(|model| model.puzzle(&Variant::default())).and_then(|_| check(text));
    outcome.err().unwrap_or_else(|| panic!("this was accepted: {:.300}", text)).to_string()
}
