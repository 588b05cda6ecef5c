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

/// With m >= n, the best are n rooks, in m! / (m - n)! ways.
const ROOKS: &str =
    "param m = 1 param n = 1 board m by n piece R = rook require peaceful(R) maximize count(R)";

#[test]
fn ranges_have_lists_and_steps_and_may_use_earlier_parameters() {
    let desk = Desk::with(ROOKS);

    assert_eq!(desk.run("sweep m.puzzle m=1..3 n=1..m --oeis total").exits(0).out, "1, 2, 2, 3, 6, 6\n");
    assert_eq!(desk.run("sweep m.puzzle m=1..2 n=1..m --bfile total").exits(0).out, "1 1\n2 2\n3 2\n");
    assert_eq!(
        desk.run("sweep m.puzzle m=2..7:2,9 --bfile total --offset 0").exits(0).out,
        "0 2\n1 4\n2 6\n3 9\n"
    );
    assert_eq!(desk.run("sweep m.puzzle m=3,5 'n=(m+1)/2' --oeis total").exits(0).out, "6, 60\n");
    for (ranges, why) in [
        ("m=1..n n=1..3", "`n` is neither an integer nor an earlier parameter"),
        ("m=1..3:0", "the step must be 1 or more"),
        ("m=1 m=2", "m has two ranges"),
        ("m=1 n=2..m", "the ranges are empty"),
        ("m=1..3 n=1..m --antidiagonals", "two ranges, neither in terms of the other"),
    ] {
        desk.run(&format!("sweep m.puzzle {ranges}")).exits(2).complains(why);
    }
}

#[test]
fn antidiagonals_end_before_the_first_entry_that_is_out_of_range() {
    let desk = Desk::with("param m = 1 param n = 1 board 10 * m + n by 1 piece P require count(P) == 1");
    let line = |way| desk.run(&format!("sweep m.puzzle m=1..3 n=1..3 --oeis total {way}")).exits(0).out;
    assert_eq!(line("--antidiagonals"), "11, 12, 21, 13, 22, 31\n");
    assert_eq!(line("--antidiagonals --upwards"), "11, 21, 12, 31, 22, 13\n");
}

#[test]
fn a_table_has_the_last_parameter_across() {
    let desk = Desk::with(ROOKS);
    let out = |options| desk.run(&format!("sweep m.puzzle m=2..3 n=1..m {options}")).exits(0).out;
    assert_eq!(out("--table total"), "m  n=1  n=2  n=3\n2    2    2\n3    3    6    6\n");
    assert_eq!(out("--table optimum --csv"), "m,n=1,n=2,n=3\n2,1,2,\n3,1,2,3\n");
    assert!(out("--csv").starts_with("m,n,status,optimum,total,fundamental,seconds\n2,1,proved,1,2,1,"));
    assert!(out("--csv --total").contains("\n2,1,proved,1,2,,"));
}

#[test]
fn a_slow_entry_is_marked_and_the_sweep_goes_on() {
    let rows = run("sweep queens n=30,4 --each-limit 1 --json").exits(3).records();
    assert_eq!(column(&rows, "status"), json!(["stopped", "proved"]));
    assert_eq!(
        run("sweep queens n=4,30,5 --each-limit 1 --oeis total").exits(3).complains("n = 30").out,
        "2\n"
    );
    assert_eq!(
        run("sweep queens n=4,30 --time-limit 1 --table total").exits(3).out,
        "n=4  n=30\n  2     ?\n"
    );
}

#[test]
fn a_checkpoint_keeps_a_job_for_each_entry() {
    let desk = Desk::with(ROOKS);
    desk.run("sweep m.puzzle m=2..3 n=1..m --checkpoint saved").exits(0);
    assert_eq!(desk.run("merge saved/m=3,n=2 --json").exits(0).record()["total"], 6);
    desk.run("sweep m.puzzle m=2..3 --checkpoint saved").exits(2).complains("to sweep m,n, not m");
}

#[test]
fn a_fit_finds_dudeneys_formula_for_two_knights() {
    let desk = Desk::with("param n = 8 board n by n piece N = knight require count(N) == 2 and peaceful(N)");
    let run = desk.run("sweep m.puzzle n=1..8 --fit total").exits(0);
    run.prints("conjecture: a(n) = (n^4 - 9*n^2 + 24*n - 16)/2\n")
        .prints("n >= 1")
        .prints("confirmed by 3 more");
    desk.run("sweep m.puzzle n=1..5 --fit total").exits(0).prints("conjecture: none");
}

#[test]
fn each_row_has_a_fit_of_its_own() {
    let desk = Desk::with("param m = 1 param n = 1 board m by n piece K = king require peaceful(K)");
    let records = desk.run("sweep m.puzzle m=1..2 n=1..7 --fit total --json").exits(0).records();
    let fits: Vec<_> =
        records[14..].iter().map(|fit| json!([fit["params"]["m"], fit["conjecture"]["formula"]])).collect();
    // The Fibonacci and Jacobsthal numbers.
    assert_eq!(fits, [json!([1, "a(n) = a(n-1) + a(n-2)"]), json!([2, "a(n) = a(n-1) + 2*a(n-2)"])]);
    assert!(records.iter().all(|record| record.get("fundamental").is_none()));
}

/// A kind for the left half of a level domino, and one for the foot of an upright one. No turn exchanges them.
const DOMINOES: &str = "param n = 2 board n by n piece H piece V
    require H & {square(n, y) for y in 1..n} == {} and V & {square(x, n) for x in 1..n} == {}
    require count((H | V) & {s}) + count(H & {t for t in squares if file(t) == file(s) - 1 and rank(t) == rank(s)})
      + count(V & {t for t in squares if file(t) == file(s) and rank(t) == rank(s) - 1}) == 1 for s in squares
    case meant { symmetry turns, reflections }";

#[test]
fn classes_under_symmetries_that_the_rules_do_not_keep_are_no_sequence_unless_meant() {
    let (desk, caveat) = (Desk::with(DOMINOES), "known to keep the rules");
    for form in ["--oeis", "--bfile"] {
        let command = format!("sweep m.puzzle n=2,4 {form} fundamental");
        assert_eq!(desk.run(&command).exits(2).complains(caveat).complains("`symmetry").out, "");
        desk.run(&format!("{command} --case meant")).exits(0).complains(caveat);
    }
    for form in ["", "--csv", "--table fundamental", "--fit fundamental"] {
        desk.run(&format!("sweep m.puzzle n=2,4 {form}")).exits(0).complains(caveat);
    }
    desk.run("list m.puzzle --classes").exits(0).complains(caveat);
    desk.run("book m.puzzle -o site --gallery-time 60").exits(0);
    assert!(desk.read("site/m.html").contains(caveat));
    // OEIS A004003.
    assert_eq!(desk.run("sweep m.puzzle n=2,4 --oeis total").exits(0).prints("2, 36").err, "");
}
