//! `sweep`.

use serde_json::json;

use crate::desk::{Desk, column, run};

#[test]
fn a_b_file_holds_its_terms_and_nothing_else() {
    assert_eq!(run("sweep queens n=1..6 --bfile total").exits(0).out, "1 1\n2 0\n3 0\n4 2\n5 10\n6 4\n");
    assert_eq!(run("sweep queens n=7..8 --bfile fundamental").exits(0).out, "7 6\n8 12\n");
}

#[test]
fn a_b_file_ends_rather_than_leave_a_gap() {
    let desk = Desk::with(
        "param n = 1 board n by n piece K = king require peaceful(K) and n != 4 maximize count(K)",
    );
    assert_eq!(
        desk.run("sweep m.puzzle n=1..5 --bfile optimum").exits(2).complains("n = 4").out,
        "1 1\n2 1\n3 4\n"
    );
}

#[test]
fn each_size_has_a_row() {
    let rows = run("sweep queens n=3..5 --json").exits(0).records();
    assert_eq!(column(&rows, "params"), json!([{"n": 3}, {"n": 4}, {"n": 5}]));
    assert_eq!(column(&rows, "total"), json!([0, 2, 10]));
    let table = run("sweep queens n=4..5").exits(0).out;
    let cells: Vec<Vec<&str>> = table.lines().map(|row| row.split_whitespace().take(4).collect()).collect();
    assert_eq!(cells, [["n", "optimum", "total", "classes"], ["4", "-", "2", "1"], ["5", "-", "10", "2"]]);
}
