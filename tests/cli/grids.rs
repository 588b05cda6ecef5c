//! Grids and positions as people keep them. The values in `tests/files/cases.tsv` are from separate programs.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::desk::Desk;

#[test]
fn each_file_is_read_rightly_or_refused_for_its_cause() {
    let (folder, desk) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files"), Desk::new());
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), desk.path(entry.file_name().to_str().unwrap())).unwrap();
    }
    for case in desk.read("cases.tsv").lines().skip(1) {
        let [command, field, value] = case.split('\t').collect::<Vec<_>>()[..] else { panic!("{case}") };
        let run = desk.run(&format!("{command} --json"));
        if field == "refusal" {
            run.exits(2).complains(value);
        } else {
            assert_eq!(run.record()[field].to_string(), value, "{command}");
        }
    }
}

/// Counts the placements of one piece on a numbered square.
const NUMBERS: &str = r#"param grid = diagram """
    1 .
    . x
    """
    board grid piece P
    require count(P) == 1 and P <= numbered(grid)"#;

fn count(model: &str, grid: &str) -> crate::desk::Run {
    let desk = Desk::with(model);
    desk.write("grid.txt", grid);
    desk.run("count m.puzzle -p grid=@grid.txt --json")
}

#[test]
fn expect_chooses_among_readings() {
    let grid = "1,,2,\n,3,,";
    count(NUMBERS, grid).exits(2).complains("as 4 by 2").complains("as 3 by 2");
    for (files, holds) in [(4, true), (3, true), (5, false)] {
        let run = count(&format!("{NUMBERS} expect \"so many files\": len(columns) == {files}"), grid);
        if holds {
            assert_eq!(run.exits(0).record()["grids"][0]["width"], files);
        } else {
            run.exits(2).complains("not as the model expects: so many files");
        }
    }
}

#[test]
fn an_expect_is_fixed_and_never_impossible() {
    let desk =
        Desk::with("param n = 2 expect \"even\": n % k == 0 for k in [1, 2] board n by n piece expect");
    desk.run("solve m.puzzle").exits(0);
    desk.run("solve m.puzzle -p n=3").exits(2).complains("even").complains("where k = 2");
    Desk::with("board 2 by 2 piece Q expect count(Q) == 1")
        .run("solve m.puzzle")
        .exits(2)
        .complains("must be fixed");
}

#[test]
fn a_cell_is_empty_or_read_or_known_to_the_model() {
    for (grid, total) in [("7 x\n. 05", 2), ("7.0 -\n_ -", 1), ("[[7, null], [null, 3]]", 2)] {
        assert_eq!(count(NUMBERS, grid).exits(0).record()["total"], total, "{grid}");
    }
    count(NUMBERS, "7 .\n. y").exits(2).complains("no rule reads the cell `y` on b1");
    count(&format!("{NUMBERS} show grid[\"y\"]"), "7 .\n. y").exits(2).complains("the cell `y`");
    count(&format!("{NUMBERS} require P & grid[\"y\"] == {{}}"), "7 .\n. y").exits(0);
    count(NUMBERS, "7 0\n0 0").exits(2).complains("0 for an empty cell").complains("0 as a number");
}

#[test]
fn it_says_what_size_it_read_and_what_it_skipped() {
    let grid = "Week one\n1 - -\n- - 2\n=====";
    let expected = json!([{
        "param": "grid", "width": 3, "height": 2, "read_as_empty": ["-"],
        "skipped": [{"line": 1, "role": "note", "text": "Week one"}, {"line": 4, "role": "frame", "text": "====="}],
    }]);
    assert_eq!(count(NUMBERS, grid).exits(0).record()["grids"], expected);
    let desk = Desk::with(NUMBERS);
    desk.write("grid.txt", grid);
    desk.run("solve m.puzzle -p grid=@grid.txt")
        .exits(0)
        .prints("3 by 2; skipped line 1 (note), line 4 (frame)");
}

#[test]
fn an_answer_may_keep_its_clues() {
    let desk = Desk::new();
    for (model, answer, status) in [
        ("nurikabe", "#.3.#\n#####\n#..#1\n#.###\n#4#2.", 0),
        ("nurikabe", "x.3.x\nxxxxx\nx..x1\nx.xxx\nx4x2.", 0),
        ("nurikabe", "#.3.#\n#####\n#..#1\n#.###\n#4.2.", 1),
        (
            "akari",
            ". # . * . # *\n* . 0 . 0 . #\n. # . . . * .\n. . . . . . *\n. . . . * 2 .\n# * # . 2 * .\n* # * . . 1 .",
            0,
        ),
        (
            "akari",
            ". # . * . # *\n* . 0 . 0 . #\n. # . . . * .\n. . . . . . *\n. . . . * 2 .\n# * # . 2 * .\n. # * . . 1 .",
            1,
        ),
        ("star-battle", "AABCCCC\nAA*BCDC\n*ABECDD\nAFB*DDD\nF*EEDDG\nGGDD*DG\nGGGGGG*", 1),
        ("star-battle", "AABCC*C\nAA*BCDC\n*ABECDD\nAFB*DDD\nF*EEDDG\nGGDD*DG\nGGGGGG*", 0),
    ] {
        desk.feed(&format!("judge {model} -"), answer).exits(status);
    }
}

#[test]
fn an_epd_comment_may_hold_a_web_address() {
    let line = "1Q2/3Q/Q3/2Q1 w - - c0 \"https://example.org/a/b/c/d/e\"; c1 \"a/b/c/d/e/f\";";
    Desk::new().feed("judge queens - -p n=4", line).exits(0);
}
