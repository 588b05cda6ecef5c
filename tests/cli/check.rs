//! `check`.

use serde_json::json;

use crate::desk::{Desk, column};

/// Two rooks stand peacefully on n by n squares in n^2 (n - 1)^2 / 2 ways.
pub const ROOKS: &str = r#"# Two rooks
param n = 3
board n by n
piece R = rook
require count(R) == 2 and peaceful(R)
claim "rooks.total": total is 18 printed 36
claim "rooks.small": somewhere(R, n = 2) is {a1, a2, b1, b2}
case corner {
  require a1 in R
  claim "corner.total": total is 4
}
"#;

#[test]
fn claims_that_hold_come_out_with_their_values() {
    let claims = Desk::with(ROOKS).run("check m.puzzle --json").exits(0).records();
    assert_eq!(column(&claims, "id"), json!(["rooks.total", "rooks.small", "corner.total"]));
    assert_eq!(column(&claims, "value"), json!([18, ["a1", "a2", "b1", "b2"], 4]));
    assert_eq!(column(&claims, "expected"), column(&claims, "value"));
    assert_eq!(column(&claims, "printed"), json!([36, null, null]));
    assert_eq!(column(&claims, "holds"), json!([true, true, true]));
}

#[test]
fn claims_can_be_chosen() {
    let desk = Desk::with(ROOKS);
    let chosen = |options| column(&desk.run(&format!("check . --json {options}")).exits(0).records(), "id");
    assert_eq!(chosen("--errata"), json!(["rooks.total"]));
    assert_eq!(chosen("--only rooks."), json!(["rooks.total", "rooks.small"]));
    assert_eq!(chosen("--case corner"), json!(["corner.total"]));
}

#[test]
fn a_false_claim_exits_1_and_the_rest_are_still_checked() {
    let run = Desk::with(&ROOKS.replace("is 18", "is 19")).run("check m.puzzle").exits(1);
    run.prints("is 18, but m.puzzle:6 claims 19").prints("3 claims: 2 hold, 1 failed");
}

#[test]
fn a_claim_that_cannot_be_computed_is_bad_input() {
    let desk = Desk::with(&ROOKS.replace("total is 18", "optimum is 18"));
    desk.run("check m.puzzle").exits(2).complains("m.puzzle:6").prints("2 hold, 1 in error");
}

#[test]
fn a_folder_is_searched_in_depth_and_must_hold_a_model() {
    let desk = Desk::new();
    desk.write("all/notes.txt", "not a model");
    desk.run("check all").exits(2).complains("no .puzzle file");
    desk.write("all/inner folder/rooks.puzzle", ROOKS);
    desk.run("check all").exits(0).prints("3 claims: 3 hold");
}

/// Rooks on 3 by 3: at most 3, in 3! ways.
#[test]
fn proving_certifies_what_it_can_and_says_why_not_the_rest() {
    let desk = Desk::with(
        "param n = 3 board n by n piece R = rook require peaceful(R) maximize count(R)
        claim \"most\": [optimum(n = k) for k in 2..3] is [2, 3]
        claim \"ways\": total is 6
        claim \"shown\": valid(diagram \"\"\"
            . . R
            . R .
            R . .
        \"\"\") is true
        claim \"never\": always(a1 in R) is false
        claim \"wrong\": optimum is 4",
    );
    let records = desk.run("check m.puzzle --prove -o kept --json").exits(1).records();
    assert_eq!(column(&records, "certified"), json!([true, true, true, false, null]));
    assert_eq!(records[0]["certificates"].as_array().unwrap().len(), 2);
    desk.run(&format!("verify {}", records[1]["certificates"][0]))
        .exits(0)
        .prints("exactly 6 best solutions");
    desk.run("check m.puzzle --prove")
        .exits(1)
        .prints("(not certified: a certificate does not state `always`")
        .prints("2 certified, 1 settled by the referee alone, 1 not certified");
    let letters = "board 3 by 3 piece L[1..9] require count(P) == 1 for P in L interchangeable L";
    desk.write("many.puzzle", &format!("{letters} claim \"one\": total is 1"));
    desk.run("check many.puzzle --prove").exits(0).prints("(not certified: too many solutions");
}

#[test]
fn a_model_that_does_not_parse_does_not_stop_the_others() {
    let desk = Desk::with(ROOKS);
    desk.write("broken.puzzle", "board 3 by");
    let run = desk.run("check . gone.puzzle").exits(2).complains("broken.puzzle:1").complains("gone.puzzle");
    run.prints("broken.puzzle cannot be read").prints("3 claims: 3 hold; 2 models not read");
    let records = desk.run("check broken.puzzle m.puzzle --json").exits(2).records();
    assert_eq!(column(&records, "file"), json!(["broken.puzzle", null, null, null]));
    assert_eq!(column(&records, "holds"), json!([null, true, true, true]));
}

#[test]
fn a_model_with_no_claim_is_named() {
    let desk = Desk::with(ROOKS);
    desk.write("bare.puzzle", "board 3 by 3 piece R = rook");
    desk.run("check .").exits(0).prints("bare.puzzle has no claim").prints("3 hold; 1 model with no claim");
    assert_eq!(desk.run("check . --json").exits(0).complains("bare.puzzle has no claim").records().len(), 3);
}

#[test]
fn a_failed_list_or_set_names_the_entries_that_differ() {
    let differences = |claim: &str| {
        let desk = Desk::with(&format!("{ROOKS} claim \"x\": {claim}"));
        let found = desk.run("check m.puzzle --only x --json").exits(1).record()["differences"].clone();
        desk.run("check m.puzzle --only x").prints(found[0].as_str().unwrap());
        found
    };
    assert_eq!(differences("[total(n = k) for k in 2..4] is [2, 19, 72]"), json!(["entry 2 is 18, not 19"]));
    assert_eq!(
        differences("[[true, 2], [3]] is [[1, 5], [3, 4]]"),
        json!(["entry 1.2 is 2, not 5", "entry 2.2 is missing, not 4"])
    );
    assert_eq!(differences("[1, 2] is [1]"), json!(["entry 2 is 2, and is not claimed"]));
    assert_eq!(differences("{a1, b2} is {a1, c3}"), json!(["it also has b2", "it lacks c3"]));
}

#[test]
fn with_no_path_it_says_that_it_checks_the_built_in_models() {
    Desk::with(ROOKS).run("check --only 296.").exits(0).complains("checking the built-in models");
    assert_eq!(Desk::with(ROOKS).run("check .").exits(0).err, "");
}
