//! `solve`, `count` and `list`.

use serde_json::json;

use crate::desk::{Desk, column, run};

#[test]
fn solve_gives_the_optimum_and_a_board() {
    let desk = Desk::with("board 3 by 3 piece K = king require peaceful(K) maximize count(K)");
    let answer = desk.run("solve m.puzzle --json").exits(0).record();
    assert_eq!((&answer["status"], &answer["optimum"]), (&json!("proved"), &json!(4)));
    assert_eq!(answer["solution"], json!({"K": ["a1", "a3", "c1", "c3"]}));
    assert!(answer["seconds"].is_number() && answer["engine"].is_string());
    assert_eq!(desk.run("solve m.puzzle --json --bound 5").exits(0).record()["status"], "impossible");
}

#[test]
fn count_gives_totals_and_classes() {
    let answer = run("count queens --json").exits(0).record();
    let expected = json!({"model": "queens", "params": {"n": 8}, "status": "proved", "total": 92,
        "fundamental": 12, "classes_of": {"4": 1, "8": 11}});
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&answer[key], value, "{key}");
    }
    assert_eq!(answer.get("optimum"), None);
}

#[test]
fn no_solution_is_an_answer() {
    run("solve queens -p n=3").exits(0).prints("there is no solution");
    run("list queens -p n=3").exits(0).prints("no solution");
    assert_eq!(run("list queens -p n=3 --json").exits(0).out, "");
    let answer = run("count queens -p n=3 --json").exits(0).record();
    assert_eq!((&answer["status"], &answer["total"]), (&json!("impossible"), &json!(0)));
}

#[test]
fn a_count_beyond_64_bits_is_written_in_full() {
    // 21 different pieces fill 21 squares in 21! ways.
    let desk = Desk::with("board 21 by 1 piece L[1..21] require count(l) == 1 for l in L");
    desk.run("count m.puzzle --json").exits(0).prints("\"total\":51090942171709440000,");
}

#[test]
fn list_has_one_order_whatever_the_engine() {
    let listed = run("list queens -p n=6 --json").exits(0).out;
    assert_eq!(listed.lines().count(), 4);
    for options in ["--engine sat", "--engine mip", "--engine search", "--no-symmetry", "--threads 1"] {
        assert_eq!(run(&format!("list queens -p n=6 --json {options}")).exits(0).out, listed, "{options}");
    }
    let first = run("list queens -p n=6 --json --limit 3").exits(0).out;
    assert!(first.lines().count() == 3 && listed.starts_with(&first));
}

#[test]
fn list_gives_class_sizes() {
    assert_eq!(
        column(&run("list queens -p n=5 --classes --json").exits(0).records(), "class_size"),
        json!([8, 2])
    );
}

#[test]
fn a_route_is_its_squares_in_order() {
    let desk = Desk::with("board 3 by 2 route R = leaper(0, 1) from c1 to c2 require R == squares");
    let solution = &desk.run("solve m.puzzle --json").exits(0).record()["solution"];
    assert_eq!(solution, &json!({"R": ["c1", "b1", "a1", "a2", "b2", "c2"]}));
}
