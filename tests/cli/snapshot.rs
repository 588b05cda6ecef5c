//! `snapshot`. Six queens stand peacefully in 4 ways (OEIS A000170), and 9 kings on 5 by 5 in one.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::desk::{Desk, Run, column};

const STAR: &str = r#"# A star in place
board 6 by 6
piece Q = queen
require count(Q) == 6 and peaceful(Q)
require "given": a2 in Q
claim "star.unique": total is 1
"#;

const KINGS: &str = "# No claim yet
board 5 by 5
piece K = king
require peaceful(K)
maximize count(K)
case edge { require K <= edge }
";

/// No machine counts these in a lifetime.
const HUGE: &str = "board 4 by 4 piece Q = queen require peaceful(Q) and count(Q) == len(rows)
case huge { board 40 by 40 pin total }
case corner { require a1 in Q }";

fn shell(desk: &Desk, script: &str) -> Run {
    let binaries = Path::new(env!("CARGO_BIN_EXE_dudeney")).parent().unwrap();
    let mut bash = Command::new("bash");
    bash.args(["-e", "-c", script]).current_dir(desk.path(""));
    bash.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
    bash.env("GIT_CONFIG_GLOBAL", "/dev/null").env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    bash.output().unwrap().into()
}

fn commit(desk: &Desk) {
    shell(desk, "git add puzzles && git -c user.name=test -c user.email= commit -qm models").exits(0);
}

/// A git repository with both models and their snapshots, in the folder `puzzles`.
fn repository() -> Desk {
    let desk = Desk::new();
    desk.write("puzzles/star.puzzle", STAR);
    desk.write("puzzles/kings.puzzle", KINGS);
    desk.run("snapshot . --update").exits(0).prints("2 snapshots: 2 new");
    shell(&desk, "git init -q").exits(0);
    commit(&desk);
    desk
}

fn move_the_star(desk: &Desk) {
    desk.write("puzzles/star.puzzle", &STAR.replace("a2 in", "a3 in"));
}

/// The nine kings need the centre.
fn lose_a_king(desk: &Desk) {
    desk.write("puzzles/kings.puzzle", &format!("{KINGS}require c3 not in K"));
}

fn with_snapshot(model: &str) -> Desk {
    let desk = Desk::with(model);
    desk.run("snapshot . --update").exits(0);
    desk
}

#[test]
fn a_run_with_no_change_exits_0_and_writes_nothing() {
    let desk = repository();
    let times = || {
        ["puzzles", "puzzles/star.snap"].map(|name| desk.path(name).metadata().unwrap().modified().unwrap())
    };
    let before = times();
    desk.run("snapshot .").exits(0).prints("2 snapshots: 2 unchanged");
    desk.run("snapshot . --update --engine sat --threads 1").exits(0).prints("2 snapshots: 2 unchanged");
    assert_eq!(times(), before);
    assert_eq!(shell(&desk, "git status --porcelain").exits(0).out, "");
}

#[test]
fn the_diff_shows_the_board_that_moved() {
    let desk = repository();
    move_the_star(&desk);
    desk.run("check .").exits(0);
    let run = desk.run("snapshot puzzles").exits(1).prints("CHANGED puzzles/star.puzzle");
    // The ranks of the queens were 246135, and are 362514.
    run.prints("3 [.]  .   .   .  [Q]  .")
        .prints("3 [Q]  .   .   .  [.]  .")
        .prints("1 unchanged, 1 changed");
    let record = desk.run("snapshot puzzles/star.puzzle --json").exits(1).record();
    let (before, after) = ("Q on a2 b4 c6 d1 e3 f5", "Q on a3 b6 c2 d5 e1 f4");
    assert_eq!(
        record["changes"],
        json!([{"entry": "model", "name": "board", "before": before, "after": after}])
    );
    assert_eq!(shell(&desk, "git status --porcelain").out, " M puzzles/star.puzzle\n");
}

#[test]
fn the_diff_shows_the_number_that_moved() {
    let desk = repository();
    lose_a_king(&desk);
    let run = desk.run("snapshot .").exits(1).prints("== model\n-optimum = 9\n+optimum = 8\n");
    assert!(!run.out.contains("case edge"), "{}", run.out);
    desk.run("snapshot . --update").exits(0).prints("+optimum = 8");
    desk.run("snapshot .").exits(0);
    shell(&desk, "git diff").prints("-optimum = 9").prints("+optimum = 8");
}

#[test]
fn the_summary_has_a_table_and_marked_boards() {
    let desk = repository();
    desk.run("snapshot . --markdown").exits(0).prints("### 2 snapshots: 2 unchanged");
    move_the_star(&desk);
    lose_a_king(&desk);
    desk.run("snapshot puzzles --markdown --svg moved.svg")
        .exits(1)
        .prints("| `puzzles/kings.puzzle` | `model` | `optimum` | `9` | `8` |")
        .prints("```text\nbefore: class of 1")
        .prints("2 [Q]  .  [.]");
    assert!(desk.read("moved.svg").contains("optimum: 9 → 8"));
    desk.run("snapshot puzzles/star.puzzle --svg moved.svg").exits(1);
    assert_eq!(desk.read("moved.svg").matches("class=\"marked\"").count(), 2 * 12);
}

#[test]
fn only_the_squares_that_change_are_marked() {
    // All the numbers after the detour change, but only its four squares have other steps.
    let route =
        |rule| format!("board 5 by 2 route R = leaper(0, 1) from a1 to e1 require R == rows[1] | {rule}");
    let desk = with_snapshot(&route("{}"));
    desk.write("m.puzzle", &route("{a2, b2}"));
    let run = desk.run("snapshot .").exits(1).prints("-R: a1 b1 c1").prints("+R: a1 a2 b2 b1 c1");
    assert_eq!(run.out.matches('[').count(), 2 * 4, "{}", run.out);
}

#[test]
fn boards_of_other_shapes_and_pieces_are_compared() {
    let boards = ["2 by 3", "hexagon 2", "triangle 3", "2 by 2 by 2", "3 by 3 except {b2}", "1 by 11"];
    let model = |board, kind| format!("board {board} piece {kind} require {kind} == {{a1}}");
    for (old, new) in boards.iter().zip(boards.iter().cycle().skip(1)) {
        let desk = with_snapshot(&model(old, "Old"));
        desk.write("m.puzzle", &model(new, "New"));
        desk.run("snapshot . --svg moved.svg").exits(1).prints("[Old]").prints("[New]");
        assert!(desk.read("moved.svg").contains(">Old</text>"), "{old}");
    }
}

#[test]
fn a_users_text_stays_text() {
    let model = |n| format!("board 1 by 1 piece P[\"`\"] claim \"== <b>|``@x = \u{1b}\": {n} is {n}");
    let desk = with_snapshot(&model(1));
    desk.run("snapshot .").exits(0);
    desk.write("m.puzzle", &model(2));
    let run = desk.run("snapshot m.puzzle --markdown --svg moved.svg").exits(1);
    run.prints("| `claims` | ``` == <b>\\|``@x = \u{fffd} ``` | `1` | `2` |");
    assert!(desk.read("moved.svg").contains(">== &lt;b&gt;|``@x = \u{fffd}: 1 → 2<"));
}

#[test]
fn a_long_summary_fits_a_comment() {
    let claims: String = (0..2000).map(|n| format!("claim \"number {n}\": {n} is {n}\n")).collect();
    let desk = Desk::with(&format!("board 1 by 1 piece P {claims}"));
    let run = desk.run("snapshot . --markdown").exits(1).prints("There is no room for");
    assert!(run.out.len() < 65_536);
}

#[test]
fn models_and_snapshots_go_in_pairs() {
    let desk = repository();
    fs::rename(desk.path("puzzles/star.puzzle"), desk.path("comet.puzzle")).unwrap();
    desk.write("puzzles/other.snap", "another tool's");
    let records = desk.run("snapshot . puzzles --json").exits(1).records();
    assert_eq!(column(&records, "standing"), json!(["new", "same", "orphan"]));
    desk.run("snapshot comet.puzzle").exits(1).prints("comet.puzzle has no snapshot");
    desk.run("snapshot puzzles").exits(1).prints("puzzles/star.snap has no model");
    desk.run("snapshot . --update").exits(0).prints("removed ./puzzles/star.snap");
    desk.run("snapshot .").exits(0).prints("2 snapshots: 2 unchanged");
    assert_eq!(desk.read("puzzles/other.snap"), "another tool's");
}

#[test]
fn a_folder_of_models_uses_the_folder_of_snapshots_beside_it() {
    let desk = Desk::new();
    desk.write("models/star.puzzle", STAR);
    fs::create_dir(desk.path("snapshots")).unwrap();
    desk.run("snapshot models --update").exits(0).prints("to snapshots/star.snap");
    for script in
        ["dudeney snapshot .", "cd models; dudeney snapshot .", "cd models; dudeney snapshot star.puzzle"]
    {
        shell(&desk, script).exits(0).prints("1 snapshot: 1 unchanged");
    }
    desk.run("snapshot snapshots --update").exits(2).complains("no .puzzle file");

    let front_matter = "---\nsource: a test\n---\n";
    desk.write("snapshots/star.snap", &(front_matter.to_owned() + desk.read("snapshots/star.snap").as_str()));
    desk.write("models/star.puzzle", &STAR.replace("a2 in", "a3 in"));
    desk.run("snapshot models --update").exits(0).prints("1 changed");
    assert!(desk.read("snapshots/star.snap").starts_with(front_matter));
    fs::remove_file(desk.path("models/star.puzzle")).unwrap();
    desk.run("snapshot models").exits(1).prints("snapshots/star.snap has no model");
}

#[test]
fn a_snapshot_from_windows_is_the_same() {
    let desk = with_snapshot(STAR);
    let saved = format!("\u{feff}{}\r\n", desk.read("m.snap").replace('\n', "\r\n"));
    desk.write("m.snap", &saved);
    desk.run("snapshot . --update").exits(0).prints("1 unchanged");
    assert_eq!(desk.read("m.snap"), saved);
    desk.write("m.puzzle", &STAR.replace("a2 in", "a3 in"));
    desk.run("snapshot . --update").exits(0).prints("[Q]");
}

#[test]
fn a_damaged_snapshot_differs_and_can_be_updated() {
    let desk = with_snapshot(STAR);
    let whole = desk.read("m.snap");
    for damaged in [whole.replace("total = 1\n", "<<<<<<< ours\ntotal = 1\n"), whole.replace("6 . .", "6 .")]
    {
        desk.write("m.snap", &damaged);
        desk.run("snapshot .").exits(1).prints("@@");
        desk.run("snapshot . --update").exits(0);
        assert_eq!(desk.read("m.snap"), whole);
    }
}

#[test]
fn an_update_keeps_what_it_does_not_know() {
    for (text, complaint) in
        [("my notes\n", "m.snap is no snapshot"), ("dudeney snapshot, format 2\n", "format 2")]
    {
        let desk = Desk::with(STAR);
        desk.write("m.snap", text);
        desk.run("snapshot . --update").exits(2).complains(complaint);
        fs::remove_file(desk.path("m.puzzle")).unwrap();
        desk.run("snapshot . --update").exits(2);
        assert_eq!(desk.read("m.snap"), text);
    }
}

#[test]
fn a_model_in_error_keeps_its_snapshot_and_does_not_stop_the_others() {
    let desk = repository();
    move_the_star(&desk);
    fs::remove_file(desk.path("puzzles/kings.puzzle")).unwrap();
    desk.write("puzzles/renamed.puzzle", "board 5 by");
    desk.run("snapshot . --update").exits(2).complains("renamed.puzzle:1").prints("1 in error");
    assert_eq!(shell(&desk, "git status --porcelain '*.snap'").out, " M puzzles/star.snap\n");
}

#[test]
fn what_runs_out_of_time_names_the_remedy_and_blocks_nothing() {
    let desk = with_snapshot(&HUGE.replace("pin total", "pin none"));
    let stored = desk.read("m.snap");
    assert!(!stored.contains("huge"));
    desk.write("m.puzzle", &HUGE.replace("a1 in", "a2 in"));
    desk.write("star.puzzle", STAR);
    let run = desk.run("snapshot . --update --pin-time 2 --threads 1").exits(3);
    let run = run
        .complains("m.puzzle, case huge: `total` ran out of time")
        .complains("write `pin none` in the case");
    run.prints("== case corner\n-total = 0\n+total = 1").prints("written ./star.puzzle");
    assert_eq!(desk.read("m.snap"), stored);
}

#[test]
#[cfg(unix)]
fn a_run_that_is_stopped_keeps_what_it_has_written() {
    use std::io::{BufRead, BufReader, Read};
    let desk = Desk::with(HUGE);
    desk.write("a.puzzle", STAR);
    desk.write("z.puzzle", STAR);
    let mut child = desk.command("snapshot . --update --threads 1").spawn().unwrap();
    let (mut out, mut printed) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    out.read_line(&mut printed).unwrap();
    shell(&desk, &format!("kill -TERM {}", child.id())).exits(0);
    out.read_to_string(&mut printed).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(143), "{printed}");
    assert!(printed.contains("not compared"), "{printed}");
    desk.run("snapshot a.puzzle").exits(0);
    assert_eq!(shell(&desk, "ls -A").out, "a.puzzle\na.snap\nm.puzzle\nz.puzzle\n");
}

#[test]
fn the_model_says_what_is_pinned() {
    let desk = with_snapshot(
        "param n = 2 pin total
        case rooks {
          board n by n piece R = rook require peaceful(R) maximize count(R)
          claim \"one\": total(n = 1) is 2
          case drawn { pin optimum, boards claim \"two\": optimum(n = 1) is 1 }
          case silent { pin none }
        }",
    );
    let expected = "dudeney snapshot, format 1

== claims
one = 1 (claimed as 2)
two = 1

== case rooks
param n = 2
total = 2

== case rooks.drawn
param n = 2
optimum = 2
boards = every class

class of 2
2 . R
1 R .
  a b

== case rooks.drawn, n = 1
boards = every class

class of 1
1 R
  a
";
    assert_eq!(desk.read("m.snap"), expected);
    desk.run("snapshot .").exits(0).complains("the claim \"one\" does not hold");
}

/// With too many classes to show, the first board is found by another method than that of `list`.
#[test]
fn the_first_board_is_that_of_list() {
    for model in [
        "board 9 by 9 piece Q = queen require peaceful(Q) and count(Q) == 9",
        "board 5 by 5 piece A piece B require count(A) == 2 and count(B) == 1 and count(edge & A) < 2",
        "board 4 by 4 piece L[1..3] = rook require peaceful(P) and count(P) == 3 for P in L interchangeable L",
        "board 4 by 4 piece A piece B require count(A) == 2 and count(B) == 2 and a1 not in A distinct by [B]",
        "board 4 by 4 route R = leaper(0, 1) undirected require count(R) == 9",
        "board 6 by 6 tile D = polyominoes(2) require occupied == squares",
    ] {
        let desk = with_snapshot(&format!("{model} pin boards"));
        let stored = desk.read("m.snap");
        let (_, board) = stored.split_once("the first of more than 12 classes\n\nclass of ").expect(model);
        let (size, diagram) = board.split_once('\n').unwrap();
        desk.run("list m.puzzle --classes --limit 1").prints(diagram);
        let listed = desk.run("list m.puzzle --classes --limit 1 --json").records();
        assert_eq!(listed[0]["class_size"].to_string(), size, "{model}");
    }
}

#[test]
fn every_released_format_is_read() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/snapshot-formats");
    let run = Run::from(Desk::new().command("snapshot").arg(samples).output().unwrap());
    run.exits(0).prints("1 snapshot: 1 unchanged");
}

#[test]
fn a_path_must_be_a_model_or_a_folder() {
    let desk = with_snapshot(STAR);
    desk.run("snapshot").exits(2).complains("<PATH>");
    desk.run("snapshot queens").exits(2).complains("dudeney models queens > queens.puzzle");
    desk.run("snapshot m.snap --update").exits(2).complains("neither a .puzzle file nor a folder");
    desk.run("snapshot gone.puzzle").exits(2).complains("cannot read gone.puzzle");
}

fn workflow() -> &'static str {
    let (_, rest) = include_str!("../../docs/snapshots.md").split_once("```yaml\n").unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_workflow_reports_against_the_base_and_fails_on_a_stale_snapshot() {
    let (_, step) = workflow().split_once("run: |\n").unwrap();
    let script = step.split_once("- name:").unwrap().0;
    for (is_updated, status) in [(true, 0), (false, 1)] {
        let desk = repository();
        lose_a_king(&desk);
        if is_updated {
            desk.run("snapshot . --update").exits(0);
        }
        commit(&desk);
        shell(&desk, script).exits(status);
        assert!(desk.read("moved.md").contains("| `optimum` | `9` | `8` |"));
    }
}

#[test]
#[ignore = "needs actionlint, which .ci/run installs"]
fn the_workflow_passes_actionlint() {
    let desk = Desk::new();
    desk.write("snapshots.yml", workflow());
    shell(&desk, "actionlint snapshots.yml").exits(0);
}
