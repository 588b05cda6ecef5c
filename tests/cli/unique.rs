//! `solve --unique`.

use serde_json::json;

use crate::desk::{Desk, run};

#[test]
fn a_second_solution_is_shown_with_its_differences() {
    let desk = Desk::with("board 3 by 1 piece P require count(P) == 2 and b1 in P");
    let record = desk.run("solve m.puzzle --unique --json --svg two.svg").exits(0).record();
    assert_eq!([&record["unique"], &record["differences"]], [&json!(false), &json!(["a1", "c1"])]);
    assert_ne!(record["solution"], record["second"]);
    assert_eq!(desk.read("two.svg").matches("class=\"marked\"").count(), 4);
    desk.run("solve m.puzzle --unique")
        .exits(0)
        .prints("unique: no")
        .prints("differs at a1 c1")
        .prints("[P]");
}

#[test]
fn solutions_differ_as_they_do_in_a_count() {
    for (model, is_unique) in [
        ("board 3 by 3 piece K = king require peaceful(K) maximize count(K)", true),
        ("board 2 by 1 piece L[1..2] require count(l) == 1 for l in L", false),
        ("board 9 by 1 piece L[1..9] require count(l) == 1 for l in L interchangeable L", true),
        ("board 2 by 1 piece A piece B require a1 in A and b1 not in A distinct by [A]", true),
        ("board 3 by 1 route R = rook require R == squares", false),
        ("board 3 by 1 route R = rook undirected require R == squares", true),
        ("board 2 by 2 tile D = shape \"\"\"##\"\"\" require D == squares", false),
    ] {
        let record = Desk::with(model).run("solve m.puzzle --unique --json").exits(0).record();
        assert_eq!(record["unique"], is_unique, "{model}");
    }
}

#[test]
fn no_solution_is_not_a_unique_one() {
    let record = run("solve queens -p n=3 --unique --json").exits(0).record();
    assert_eq!((&record["status"], record.get("unique")), (&json!("impossible"), None));
}

#[test]
fn the_statistics_come_with_either_verdict() {
    let desk = Desk::with("param k = 1 board 2 by 1 piece P require count(P) == k");
    for k in [1, 2] {
        let command = format!("solve m.puzzle -p k={k} --unique --stats");
        desk.run(&command).exits(0).prints("2  variables");
        assert_eq!(desk.run(&format!("{command} --json")).record()["stats"]["compiler"]["variables"], 2);
    }
}
