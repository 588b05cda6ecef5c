//! `explain`.

use serde_json::json;

use crate::desk::{Desk, column, run};

#[test]
fn it_names_only_the_rules_and_instances_to_blame() {
    let desk = Desk::with(
        "board 4 by 4 piece P
        require \"few\": count(P) <= 9
        require \"one a rank\": count(P & rows[r]) <= 1 for r in 1..4
        require \"two corners\": a4 in P and d4 in P",
    );
    let answer = desk.run("explain m.puzzle --json").exits(0).record();
    let rules = answer["rules"].as_array().unwrap();
    assert_eq!(answer["status"], "impossible");
    assert_eq!(column(rules, "label"), json!(["one a rank", "two corners"]));
    assert_eq!(column(rules, "line"), json!([3, 4]));
    assert_eq!(column(rules, "instance"), json!(["r = 4", null]));
    desk.run("explain m.puzzle").exits(0).prints("m.puzzle:3:").prints("for r = 4");
}

#[test]
fn a_bound_can_be_explained() {
    let desk =
        Desk::with("board 3 by 3 piece R = rook\nrequire a1 in R\nrequire peaceful(R)\nmaximize count(R)");
    let answer = desk.run("explain m.puzzle --bound 4 --json").exits(0).record();
    assert_eq!(column(answer["rules"].as_array().unwrap(), "line"), json!([3]));
    assert_eq!(desk.run("explain m.puzzle --bound 10 --json").exits(0).record()["rules"], json!([]));
    assert_eq!(desk.run("explain m.puzzle --bound 3 --json").exits(0).record()["score"], 3);
}

#[test]
fn a_puzzle_with_a_solution_shows_one() {
    run("explain queens").exits(0).prints("there is a solution");
    assert_eq!(run("explain queens --json").record()["solution"]["Q"].as_array().unwrap().len(), 8);
}
