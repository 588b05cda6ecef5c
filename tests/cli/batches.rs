//! Many grids in one run. The empty sudoku of 4 by 4 has 288 solutions (OEIS A107739).

use serde_json::json;

use crate::desk::{Desk, column};

/// With one solution, with 288, with a cell missing, with none, and with a digit that does not exist.
const FIVE: &str =
    "1.3434.22.4343.1 easy\n................\n1.3434.22.4343.\n11..............\nx...............\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("five.txt", FIVE);
    desk
}

#[test]
fn each_grid_has_a_row_and_a_bad_one_fails_alone() {
    let desk = desk();
    let rows = |command: &str| desk.run(&format!("{command} -p grid=@five.txt --json")).exits(2).records();
    let solved = rows("solve sudoku --unique");
    assert_eq!(
        column(&solved, "source"),
        (1..=5).map(|line| format!("five.txt:{line}")).collect::<serde_json::Value>()
    );
    assert_eq!(column(&solved, "status"), json!(["proved", "proved", null, "impossible", null]));
    assert_eq!(column(&solved, "unique"), json!([true, false, null, null, null]));
    assert_eq!(solved[0]["title"], "easy");
    assert!(solved[2]["error"].as_str().unwrap().contains("15 cells"));
    assert_eq!(column(&rows("count sudoku"), "total"), json!([1, 288, null, 0, null]));
    assert_eq!(rows("facts sudoku")[1]["open"].as_array().unwrap().len(), 16);
    (desk.run("solve sudoku -p grid=@five.txt --unique").exits(2))
        .prints("five.txt:1 (easy)  proved  unique      1234341221434321\n")
        .prints("five.txt:5  error: no rule reads the cell `x` on a4")
        .complains("5 grids: 1 proved, 1 not unique, 1 impossible, 2 failed");
}

#[test]
fn the_rows_do_not_depend_on_the_threads() {
    let desk = Desk::new();
    let full = "1234341221434321".chars().enumerate();
    let grid = |mask: usize| {
        full.clone()
            .map(|(at, digit)| if mask >> (at % 6) & 1 == 1 { digit } else { '.' })
            .collect::<String>()
    };
    desk.write("many.txt", &(0..64).map(|mask| grid(mask) + "\n").collect::<String>());
    let rows = |threads| {
        desk.run(&format!("solve sudoku -p grid=@many.txt --unique --threads {threads}")).exits(0).out
    };
    assert_eq!((rows(1).lines().count(), rows(1)), (64, rows(3)));
}

#[test]
fn a_folder_gives_its_files_in_order_and_sheets_of_any_sizes() {
    let desk = Desk::new();
    desk.write("in/a.txt", "1\n");
    desk.write("in/b.txt", "Monday 1\n1 . 3 4\n3 4 . 2\n2 . 4 3\n4 3 . 1\n\nMonday 2\n1 2\n. .\n");
    desk.write("in/c.bin", "\0");
    desk.write("in/.hidden", "?");
    let rows = desk.run("solve sudoku -p grid=@in --json --svg s.svg --tikz s.tex").exits(2).records();
    assert_eq!(column(&rows, "source"), json!(["in/a.txt", "in/b.txt:2", "in/b.txt:8", "in/c.bin"]));
    assert_eq!(column(&rows, "status"), json!(["proved", "proved", "proved", null]));
    for (puzzles, answers) in [("s.svg", "s-answers.svg"), ("s.tex", "s-answers.tex")] {
        let [puzzles, answers] = [puzzles, answers].map(|name| desk.read(name));
        assert!(
            puzzles.contains("3. Monday 2")
                && answers.contains("3. Monday 2")
                && answers.len() > puzzles.len()
        );
    }
    desk.run("solve sudoku -p grid=@in/b.txt --unsolved --svg set.svg").exits(0).complains("2 grids: 2 read");
    assert!(desk.read("set.svg").contains("2. Monday 2") && !desk.path("set-answers.svg").exists());
    desk.run("list sudoku -p grid=@in").exits(2).complains("in is a folder");
}

#[test]
fn what_the_model_takes_as_one_grid_stays_one() {
    let desk = Desk::with(
        "param d = diagram \"\"\"x .\n. .\n\n. .\n. .\"\"\" board 2 by 2 by 2 piece P require P == d[\"x\"]",
    );
    desk.write("cube.txt", ". x\n. .\n\nx .\n. .");
    assert_eq!(desk.run("count m.puzzle -p d=@cube.txt --json").exits(0).record().get("source"), None);
    desk.write("one.txt", "................");
    assert_eq!(desk.run("count sudoku -p grid=@one.txt --json --batch").record()["source"], "one.txt");
}

#[test]
fn several_parameters_are_paired_in_order() {
    let own = "diagram \"\"\"x .\n. .\"\"\"";
    let desk = Desk::with(&format!(
        "param a = {own} param b = {own} board a piece P require P <= a[\"x\"] | b[\"x\"]"
    ));
    desk.write("a.txt", "x.\n..\n\nxx\n..");
    desk.write("b.txt", "x.\n..\n\n..\nxx");
    desk.write("one.txt", "..\n.x");
    let totals = |b| {
        column(&desk.run(&format!("count m.puzzle -p a=@a.txt -p b=@{b} --json")).exits(0).records(), "total")
    };
    assert_eq!([totals("b.txt"), totals("one.txt")], [json!([2, 16]), json!([4, 8])]);
    desk.write("three.txt", &["x.\n.."; 3].join("\n\n"));
    desk.run("count m.puzzle -p a=@a.txt -p b=@three.txt").exits(2).complains("`a` has 2; `b` has 3");
}

#[test]
fn a_slow_grid_is_stopped_and_never_impossible() {
    let desk = Desk::new();
    desk.write("slow.txt", &format!("{}\n{}", ".".repeat(81), ".".repeat(16)));
    let statuses = |limit| {
        let run = desk.run(&format!("count sudoku -p grid=@slow.txt --total --json --threads 1 {limit}"));
        column(&run.exits(3).records(), "status")
    };
    assert_eq!(statuses("--each-limit 3"), json!(["stopped", "proved"]));
    assert_eq!(statuses("--time-limit 1"), json!(["stopped", "stopped"]));
}
