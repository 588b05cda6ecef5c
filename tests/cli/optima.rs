//! Hard optima: the engines that bound, break symmetry and search locally, and the flags that steer them.

use serde_json::{Value, json};

use crate::desk::{Desk, run};

const ARMIES: &str = "param n = 9  board n by n  piece W = queen  piece B = queen
    require count(W) == count(B) and reach(W) & B == {}  maximize count(W)";

fn solved(model: &str, flags: &str) -> Value {
    Desk::with(model).run(&format!("solve m.puzzle --threads 1 --json --stats {flags}")).exits(0).record()
}

#[test]
fn the_linear_relaxation_bounds_queens_on_a_triangle() {
    let model = "board 30 by 30  piece X = queen  require peaceful(X)  maximize count(X)
        require X <= {s for s in squares if file(s) + rank(s) <= 31}";
    let answer = solved(model, "");
    assert_eq!(answer["optimum"], 20); // A274616
    let rows =
        [&answer["stats"]["lp"]["rows with a multiplier"], &answer["stats"]["branch-and-bound"]["rows"]];
    assert!(rows.iter().any(|rows| rows.as_u64() > Some(0)));
}

#[test]
fn rows_and_columns_that_may_be_exchanged_are_sorted() {
    let model = "param n = 7  board n by n  piece X  maximize count(X)
        require count(X & {square(a, c), square(a, d), square(b, c), square(b, d)}) <= 3
          for a in 1..n for b in a+1..n for c in 1..n for d in c+1..n";
    let answer = solved(model, "");
    assert_eq!(answer["optimum"], 21); // A072567
    assert!(answer["stats"]["lex-leader"]["generators"].as_u64() > Some(0));
    let count = Desk::with("board 5 by 5  piece R = rook  require peaceful(R)  maximize count(R)");
    assert_eq!(count.run("count m.puzzle --json").exits(0).record()["total"], 120);
}

#[test]
fn armies_are_searched_by_their_lines() {
    let answer = solved(ARMIES, "");
    assert_eq!(answer["optimum"], 12); // A250000
    assert!(answer["stats"]["lines"]["roots"].as_u64() > Some(0));
}

#[test]
fn costas_arrays_are_counted_by_their_pairs() {
    let model = "param n = 8  board n by n  piece X  require count(X & l) == 1 for l in rows + columns
        require count(X & reach(step(dx, dy), X)) <= 1 for dx in 1..n-1 for dy in 1-n..n-1 if dy != 0";
    let answer = Desk::with(model).run("count m.puzzle --engine search --json --stats").exits(0).record();
    assert_eq!((&answer["total"], &answer["fundamental"]), (&json!(444), &json!(60))); // A008404, A001441
    assert!(answer["stats"]["presolve"]["constraints on pairs"].as_u64() > Some(0));
}

#[test]
fn a_seed_picks_the_board_and_repeats_it() {
    let desk =
        Desk::with("board 12 by 12  piece N = knight  require N | reach(N) == squares and count(N) <= 30");
    let board = |seed: u32| {
        desk.run(&format!("solve m.puzzle --engine local --threads 1 --seed {seed} --json")).exits(0).record()
            ["solution"]
            .clone()
    };
    assert_eq!(board(1), board(1));
    assert_ne!(board(1), board(2));
    run("count queens --engine local").exits(2).complains("the local engine cannot count or list");
}

#[test]
fn a_run_starts_from_a_given_board_and_keeps_it_unless_it_finds_a_better() {
    let desk = Desk::with("board 4 by 4  piece R = rook  require peaceful(R)  maximize count(R)");
    let solve = |position: &str, flags: &str| {
        desk.write("start.txt", position);
        desk.run(&format!("solve m.puzzle --from start.txt --json {flags}"))
    };
    assert_eq!(
        solve("{a2, b4, c1, d3}", "").exits(0).record()["solution"]["R"],
        json!(["a2", "b4", "c1", "d3"])
    );
    assert_eq!(solve("{a2}", "--engine local").exits(0).record()["optimum"], 4);
    assert_eq!(solve("{a2}", "--bound 4").exits(0).record()["best"], 4);
    solve("{a1, a2}", "").exits(2).complains("start.txt breaks the rules");
}

#[test]
fn only_symmetric_boards_are_asked_for() {
    let queens = |flags: &str| run(&format!("solve queens {flags}"));
    queens("-p n=8 --symmetric quarter-turn").exits(0).prints("there is no symmetric solution");
    queens("-p n=8 --symmetric half-turn").exits(0).prints("boards kept by half-turn");
    queens("-p n=12 --symmetric half-turn --symmetric diagonal").exits(0).prints("impossible");
    queens("--symmetric spiral").exits(2).complains("expected one of half-turn");
    queens("--symmetric half-turn:Q,R").exits(2).complains("there is no kind `R`");
    Desk::with("board 3 by 2  piece P")
        .run("solve m.puzzle --symmetric diagonal")
        .exits(2)
        .complains("no such symmetry");

    Desk::with("board 3 by 1  route R = leaper(0, 1) undirected  require R == squares")
        .run("solve m.puzzle --symmetric half-turn")
        .exits(2)
        .complains("an undirected route");
    // The rules need not be symmetric.
    let corner =
        solved("board 3 by 3  piece P  require a1 in P  minimize count(P)", "--symmetric quarter-turn");
    assert_eq!(
        (&corner["solution"]["P"], &corner["symmetric"]),
        (&json!(["a1", "a3", "c1", "c3"]), &json!(["quarter-turn"]))
    );
    // A queen attacks its own mirror image.
    assert_eq!(solved(ARMIES, "-p n=5 --symmetric left-right:W,B")["optimum"], 0);
}
