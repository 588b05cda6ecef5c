//! What `count` gives besides the classes: the total alone, totals by a value, and statistics.

use serde_json::json;

use crate::desk::{Desk, run};

#[test]
fn the_total_alone_skips_the_classes() {
    let answer = run("count queens --total --stats --json").exits(0).record();
    assert_eq!((&answer["total"], answer.get("fundamental")), (&json!(92), None));
    assert_eq!(
        (answer["stats"].get("classes"), &answer["stats"]["compiler"]["variables"]),
        (None, &json!(64))
    );
    run("count queens --stats").exits(0).prints("symmetric counts").prints("nodes");
    let answer = run("count queens --engine cdcl --stats --json").exits(0).record();
    assert!(answer["stats"]["cdcl"]["conflicts"].as_u64() > Some(0));
}

#[test]
fn a_total_is_given_when_only_the_classes_are_cut_short() {
    // The total is 2^143, at once. The rule has 1,152 images, so the classes could only be listed.
    let desk = Desk::with("board 12 by 12 torus piece P symmetry turns, reflections, shifts require a1 in P");
    let answer = desk.run("count m.puzzle --time-limit 3 --json").exits(3).record();
    assert_eq!(answer["total"].to_string(), "11150372599265311570767859136324180752990208");
    assert_eq!(
        (&answer["status"], answer.get("at_least"), answer.get("fundamental")),
        (&json!("stopped"), None, None)
    );
    desk.run("count m.puzzle --time-limit 3")
        .exits(3)
        .prints("the total is proved, but the classes are missing");
}

#[test]
fn symmetries_that_do_not_keep_the_rules_are_told() {
    let desk = Desk::with("board 3 by 3 piece P require a1 in P");
    assert_eq!(desk.run("count m.puzzle --json").record()["symmetries"], json!({"declared": 8, "kept": 2}));
    desk.run("count m.puzzle").prints("only 2 of the 8 declared");
    assert_eq!(run("count queens --json").record().get("symmetries"), None);
}

#[test]
fn totals_by_a_value() {
    // OEIS A193580.
    let desk = Desk::with(
        "board 3 by 3 case kings { piece K = king require peaceful(K) claim \"c\": totals_by(count(K)) is [1, 9, 16, 8, 1] }",
    );
    desk.run("check m.puzzle").exits(0);
    for engine in ["auto", "search", "frontier", "cdcl", "sat"] {
        let words = format!("count m.puzzle --case kings --by 2*count(K)-4 --engine {engine} --json");
        let answer = desk.run(&words).exits(0).record();
        assert_eq!(answer["totals_by"], json!({"-4": 1, "-2": 9, "0": 16, "2": 8, "4": 1}), "{engine}");
    }
    desk.run("count m.puzzle --case kings --by count(Z)").exits(2).complains("`Z`");
    let negative = Desk::with("board 2 by 2 piece K claim \"c\": totals_by(count(K) - 1) is [1]");
    assert!(
        format!("{:?}", negative.run("check m.puzzle --json").record())
            .contains("this is -1 in some solution")
    );
}

#[test]
fn a_value_that_a_solution_does_not_settle_is_refused() {
    let desk = Desk::with("board 2 by 2 piece A piece B interchangeable [A, B] require count(occupied) == 3");
    desk.run("count m.puzzle --by count(A)").exits(2).complains("one value for each solution");
    // An empty square, and then the three pieces all alike or one of them different.
    let answer = desk.run("count m.puzzle --by max(count(A),count(B)) --json").exits(0).record();
    assert_eq!(answer["totals_by"], json!({"2": 12, "3": 4}));
}

#[test]
fn a_lack_of_memory_is_told_and_the_other_engines_go_on() {
    let desk = Desk::with("board 14 by 14 piece X = leaper(0, 1) require X | reach(X) == squares");
    desk.run("count m.puzzle --memory 1M --engine frontier").exits(2).complains("`--memory ");
    desk.run("count m.puzzle --memory 1M --time-limit 5")
        .exits(3)
        .complains("going on without the frontier engine");
    desk.run("count m.puzzle --memory lots").exits(2).complains("such as 500M");
}

#[test]
fn a_checkpoint_of_the_total_alone_is_not_taken_for_one_with_classes() {
    let desk = Desk::new();
    let answer = desk.run("count queens --total --checkpoint job --json").exits(0).record();
    assert_eq!((&answer["total"], answer.get("fundamental")), (&json!(92), None));
    assert_eq!(desk.run("merge job --json").exits(0).record().get("fundamental"), None);
    desk.run("count queens --checkpoint job").exits(2).complains("for the total alone");
}

#[test]
fn a_checkpoint_of_a_long_strip_is_one_part() {
    let desk = Desk::with("board 3 by 300 piece K = king require K | attacks(K) == squares");
    let plain = desk.run("count m.puzzle --json").exits(0).record();
    assert_eq!(desk.run("count m.puzzle --checkpoint job --json").exits(0).record()["total"], plain["total"]);
    assert!(desk.path("job/results/1.json").exists() && !desk.path("job/parts/2.json").exists());
}

#[test]
fn a_count_that_some_readers_would_round_is_also_given_in_digits() {
    let desk = Desk::with("param n = 1 board n by 1 piece P");
    let count = |n| desk.run(&format!("count m.puzzle -p n={n} --total --by 0 --json")).exits(0).record();
    assert_eq!(count(52).get("total_digits"), None);
    assert_eq!(count(53)["total_digits"], (1u64 << 53).to_string());
    assert_eq!(count(100)["totals_by_digits"]["0"], (1u128 << 100).to_string());
}
