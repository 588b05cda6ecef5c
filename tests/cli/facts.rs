//! `facts` and `judge --partial`. The 4 queens have the solutions 2413 and 3142, and the 6 queens 246135, 362514,
//! 415263 and 531642 (Ball, Mathematical Recreations).

use serde_json::json;

use crate::desk::{Desk, run};

#[test]
fn each_square_has_its_facts() {
    let desk = Desk::new();
    let record = desk.run("facts queens -p n=4 --json --svg facts.svg --tikz facts.tex").exits(0).record();
    assert_eq!(record["open"], json!(["a2", "a3", "b1", "b4", "c1", "c4", "d2", "d3"]));
    assert_eq!(
        record["squares"]["a1"],
        json!({"holds": [], "may_hold": [], "may_be_empty": true, "open": false})
    );
    assert_eq!(record["squares"]["a2"]["may_hold"], json!(["Q"]));
    assert!(desk.read("facts.svg").contains(">open<") && desk.read("facts.tex").contains("open"));
    desk.run("facts queens -p n=4").prints("4 . ? ? .").prints("open: Q or nothing at a2 a3 b1");
}

#[test]
fn an_objective_leaves_only_the_best_solutions() {
    let desk = Desk::with("board 3 by 3 piece K = king require peaceful(K) maximize count(K)");
    desk.run("facts m.puzzle").exits(0).prints("every best solution").prints("3 K . K\n2 . . .\n1 K . K");
    desk.run("facts m.puzzle --bound 3").exits(0).prints("3 ? ? ?\n2 ? . ?\n1 ? ? ?");
    let record = desk.feed("facts m.puzzle --from - --json", "Kb1").exits(0).record();
    assert_eq!([&record["optimum"], &record["open"]], [&json!(3), &json!([])]);
}

#[test]
fn no_solution_and_no_time_give_no_fact() {
    let record = run("facts queens -p n=3 --json").exits(0).record();
    assert_eq!((&record["status"], record.get("squares")), (&json!("impossible"), None));
    let record = run("facts peaceable-queens -p n=14 --json --time-limit 0.5").exits(3).record();
    assert_eq!((&record["status"], record.get("squares")), (&json!("stopped"), None));
    let desk = Desk::new();
    let stopped = desk.feed("judge queens - --partial -p n=200 --time-limit 0.01", "Qa1").exits(3);
    assert_eq!(stopped.out, "");
}

#[test]
fn a_half_filled_board_can_be_finished_or_cannot() {
    let desk = Desk::new();
    let judge = |position| desk.feed("judge queens - -p n=6 --partial --json", position);
    assert_eq!(judge("Qa2").exits(0).record()["solution"]["Q"], json!(["a2", "b4", "c6", "d1", "e3", "f5"]));
    assert_eq!(judge("Qa1").exits(1).record()["finishable"], false);
    assert_eq!(judge("Qa2 Qb6").exits(1).record()["finishable"], false);
    desk.feed("facts queens -p n=6 --from -", "Qa1").exits(0).prints("no solution from this position");
}

#[test]
fn a_diagram_with_question_marks_is_open_only_there() {
    let desk = Desk::new();
    let facts = |position: &str| desk.feed("facts queens -p n=4 --from - --json", position).exits(0).record();
    assert_eq!(facts("....\n....\n....\n....")["open"].as_array().unwrap().len(), 8);
    assert_eq!(facts("????\n.???\n????\n????")["squares"]["a2"]["holds"], json!(["Q"]));
    assert_eq!(facts(&run("facts queens -p n=4").out)["open"].as_array().unwrap().len(), 8);
}

#[test]
fn a_route_is_given_and_told_in_stretches() {
    // There are two such loops: one dips to the middle rank from the top, and the other from the bottom.
    let desk = Desk::with("board 4 by 3 route R = leaper(0, 1) closed require R == squares");
    let record = desk.run("facts m.puzzle --json").exits(0).record();
    let step = |from: &str, to: &str| {
        let steps = record["steps"].as_array().unwrap().iter();
        { steps }.find(|step| step["from"] == from && step["to"] == to).map(|step| step["always"].clone())
    };
    assert_eq!(
        [step("a1", "a2"), step("b1", "b2"), step("a2", "b2")],
        [Some(json!(true)), Some(json!(false)), None]
    );
    desk.feed("facts m.puzzle --from -", "R: b1 b2").exits(0).prints("0 squares of 12");
    desk.feed("judge m.puzzle - --partial", "R: b1 b2\nR: b3 b2").exits(1);
    desk.feed("judge m.puzzle - --partial", "R: a1 c1").exits(1).prints("cannot step from a1 to c1");
    desk.feed("judge m.puzzle - --partial", "R: a1").exits(2).complains("two squares or more");
    desk.feed("judge m.puzzle - --partial", ". . . .\n. . . .\n1 2 . .")
        .exits(2)
        .complains("part of a route");
}
