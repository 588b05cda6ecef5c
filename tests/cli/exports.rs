//! `export`, `decode` and `--solver`, through the binary. The ignored tests put each format to real readers.
//!
//! The expected values are Dudeney's (21 knights, 14 guards, 92 queens in 12 classes).
#![cfg(unix)]

use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use crate::desk::{Desk, Run};

const WEIGHTED: &str = "
    board 4 by 4
    piece R = rook
    require count(R) == 2
    maximize 3 * count(squares - R - attacks(R)) + 100";

/// Two rooks on one line leave 3 x 2 squares free, and on two lines only 2 x 2.
const WEIGHTED_OPTIMUM: i64 = 3 * 6 + 100;

const ROOK_TOURS: &str = "board 4 by 4  route R = leaper(0, 1) closed  require R == squares";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("weighted.puzzle", WEIGHTED);
    desk.write("tours.puzzle", ROOK_TOURS);
    desk
}

/// Runs another program at the desk, and gives what it prints.
fn outside(desk: &Desk, program: &str, arguments: &str) -> String {
    let output = Command::new(program).args(arguments.split(' ')).current_dir(desk.path(".")).output();
    let advice = "install Debian's cadical, minisat, coinor-cbc and glpk-utils, and pip's python-sat";
    Run::from(output.unwrap_or_else(|cause| panic!("cannot run {program}: {cause}; {advice}"))).out
}

fn succeed(desk: &Desk, arguments: &str) -> String {
    desk.run(arguments).exits(0).out
}

fn json(desk: &Desk, arguments: &str) -> Value {
    desk.run(&format!("{arguments} --json")).exits(0).record()
}

#[track_caller]
fn fail(desk: &Desk, arguments: &str, status: i32, message: &str) {
    assert_eq!(desk.run(arguments).complains(message).exits(status).out, "");
}

/// Exports a model, runs a solver on the file, and decodes what it prints.
fn round_trip(desk: &Desk, model: &str, options: &str, solver: &str, arguments: &str) -> Value {
    succeed(desk, &format!("export {model} {options}"));
    desk.write("answer", &outside(desk, solver, arguments));
    json(desk, &format!("decode {model} answer"))
}

#[test]
fn many_large_counters_do_not_use_up_the_clauses_of_an_export() {
    let desk = desk();
    let rules = "board 3 by 3 torus  tile D = polyominoes(3)[2]  minimize abs(tiles(D) * count(D) - 1)";
    desk.write("product.puzzle", rules);
    succeed(&desk, "export product.puzzle --format dimacs --bound 1 -o product.cnf");
    assert!(desk.read("product.cnf").lines().any(|line| line.starts_with("p cnf ")));
}

#[test]
fn an_export_is_the_same_bytes_each_time() {
    let desk = desk();
    for format in ["dimacs", "wcnf", "opb", "lp", "icnf"] {
        let command = format!("export 306 --format {format} --bound 21 --break-symmetry");
        succeed(&desk, &format!("{command} -o file"));
        assert!(succeed(&desk, &command) == desk.read("file"), "{format}");
    }
}

#[test]
fn a_dimacs_file_names_and_shows_the_pieces() {
    let file = succeed(&desk(), "export queens -p n=2 --format dimacs");
    for line in
        ["c t pmc", "c 1 says: Q on a1", "c 2 says: Q on b1", "c 3 says: Q on a2", "c p show 1 2 3 4 0"]
    {
        assert!(file.lines().any(|found| found == line), "{line} is not in {file}");
    }
}

#[test]
fn a_refused_export_leaves_the_file_alone() {
    let desk = desk();
    desk.run("export queens --format dimacs -o kept").exits(0);
    let earlier = desk.read("kept");
    fail(&desk, "export queens --format dimacs --bound 3 -o kept", 2, "a bound needs an objective");
    assert_eq!(desk.read("kept"), earlier);
}

#[test]
fn decode_tells_boards_from_bad_boards_and_bad_files() {
    let desk = desk();
    desk.write("good", "s SATISFIABLE\nv 2 8 9 15 0\n");
    let answer = json(&desk, "decode queens -p n=4 good");
    assert_eq!(answer["status"], "found");
    assert_eq!(answer["solution"]["Q"], serde_json::json!(["a3", "b1", "c4", "d2"]));
    desk.write("none", "s UNSATISFIABLE\n");
    assert_eq!(json(&desk, "decode queens none")["status"], "unsatisfiable");
    fail(&desk, "decode queens -p n=5 good", 1, "the board in good breaks the rules");
    desk.write("short", "s SATISFIABLE\nv 2 8 9 15");
    fail(&desk, "decode queens -p n=4 short", 2, "cannot decode short: it was cut short");
    desk.write("rooks", "s SATISFIABLE\nv 1 6 0\n");
    assert_eq!(json(&desk, "decode weighted.puzzle rooks --bound 112")["best"], 112);
    fail(&desk, "decode weighted.puzzle rooks --bound 113", 1, "objective is 112, which falls short of 113");
}

/// The files in `tests/answers` are what each solver wrote for our LP export. Five knights fit on 3 by 3.
#[test]
fn the_solution_files_of_mip_solvers_decode() {
    let (desk, knights) = (desk(), "decode non-attacking --case knights -p n=3 answer");
    let samples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/answers")).unwrap();
    let samples: Vec<_> = samples.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(samples.len(), 13);
    for path in samples {
        let text = std::fs::read_to_string(&path).unwrap();
        desk.write("answer", &text);
        if path.file_stem().unwrap() == "infeasible" {
            assert_eq!(json(&desk, "decode queens -p n=3 answer")["status"], "unsatisfiable", "{path:?}");
            continue;
        }
        assert_eq!(json(&desk, knights)["best"], 5, "{path:?}");
        let lines: Vec<&str> = text.lines().collect();
        for kept in 0..lines.len() {
            desk.write("answer", &lines[..kept].join("\n"));
            let run = desk.run(&format!("{knights} --json"));
            assert!(run.status == Some(2) || run.record()["best"] == 5, "{path:?} cut to {kept} lines");
        }
    }
}

#[test]
fn a_solver_may_write_its_result_file_as_glucose_does() {
    let desk = desk();
    desk.write("solver.sh", "echo s SATISFIABLE; [ -z \"$2\" ] || echo -1 2 8 9 15 0 > \"$2\"; exit 10");
    assert_eq!(json(&desk, "solve queens -p n=4 --solver 'sh solver.sh'")["status"], "proved");
}

#[test]
fn a_bad_solver_is_an_error_and_never_no_solution() {
    let desk = desk();
    fail(
        &desk,
        "solve queens --solver ./absent",
        2,
        "cannot run the solver `./absent`: there is no such program",
    );
    fail(&desk, "solve queens --solver ' '", 2, "the command is empty");
    for (script, status, message) in [
        ("", 2, "gave no usable answer: it is empty"),
        ("echo hello", 2, "line 1 is no part of a solver's answer: \"hello\""),
        ("echo s UNKNOWN", 2, "the solver gave up"),
        ("echo out of memory >&2; exit 1", 2, "failed (exit status: 1); it said \"out of memory\""),
        ("echo s UNSATISFIABLE; kill -s KILL $$", 2, "failed (signal: 9"),
        ("echo s UNSATISFIABLE; exit 10", 2, "disagrees with its exit status: 10"),
        ("echo s SATISFIABLE; echo v 1 2; exit 10", 2, "cut short"),
        ("echo s SATISFIABLE; echo v 1 2 0; exit 10", 1, "gave values that break its formula"),
    ] {
        desk.write("solver.sh", script);
        fail(&desk, "solve queens --solver 'sh solver.sh'", status, message);
    }
}

#[test]
fn a_solver_that_repeats_a_board_is_caught() {
    let desk = desk();
    desk.write("solver.sh", "echo s SATISFIABLE; echo v 2 8 9 15 0");
    assert_eq!(json(&desk, "solve queens -p n=4 --solver 'sh solver.sh'")["status"], "proved");
    fail(&desk, "count queens -p n=4 --solver 'sh solver.sh'", 1, "gave values that break its formula");
}

#[test]
fn the_time_limit_ends_the_solver_and_its_children() {
    let desk = desk();
    desk.write("solver.sh", "(while echo beat >> pulse; do sleep 0.02; done) & wait");
    assert_eq!(desk.run("solve queens --solver 'sh solver.sh' --time-limit 2").status, Some(3));
    let pulse = || {
        std::thread::sleep(Duration::from_millis(500));
        desk.read("pulse").len()
    };
    assert_eq!(pulse(), pulse());
}

#[test]
#[ignore = "needs cadical"]
fn cadical_finds_21_knights_and_refutes_22() {
    let desk = desk();
    for symmetry in ["", "--break-symmetry"] {
        let options = |bound| format!("--format dimacs --bound {bound} {symmetry} -o f.cnf");
        assert_eq!(round_trip(&desk, "306", &options(22), "cadical", "f.cnf")["status"], "unsatisfiable");
        assert_eq!(round_trip(&desk, "306", &options(21), "cadical", "f.cnf")["best"], 21);
        fail(&desk, "decode 316 answer", 2, "belongs to another model");
    }
}

#[test]
#[ignore = "needs cadical"]
fn cadical_conquers_the_cubes() {
    let desk = desk();
    let options = |bound| format!("--format icnf --bound {bound} -o f.icnf");
    let answer = round_trip(&desk, "weighted.puzzle", &options(WEIGHTED_OPTIMUM), "cadical", "f.icnf");
    assert_eq!(answer["best"], WEIGHTED_OPTIMUM);
    let answer = round_trip(&desk, "weighted.puzzle", &options(WEIGHTED_OPTIMUM + 1), "cadical", "f.icnf");
    assert_eq!(answer["status"], "unsatisfiable");
}

#[test]
#[ignore = "needs minisat"]
fn minisat_writes_a_result_that_decodes() {
    let desk = desk();
    for (model, status) in
        [("queens", "found"), ("queens -p n=3", "unsatisfiable"), ("tours.puzzle", "found")]
    {
        succeed(&desk, &format!("export {model} --format dimacs -o f.cnf"));
        outside(&desk, "minisat", "f.cnf result");
        assert_eq!(json(&desk, &format!("decode {model} result"))["status"], status);
    }
}

#[test]
#[ignore = "needs PySAT's rc2.py"]
fn rc2_finds_the_optimum() {
    let desk = desk();
    for (model, optimum) in [("319", 14), ("weighted.puzzle", WEIGHTED_OPTIMUM)] {
        for arguments in ["-vv f.wcnf", "-vv --vnew f.wcnf"] {
            assert_eq!(
                round_trip(&desk, model, "--format wcnf -o f.wcnf", "rc2.py", arguments)["best"],
                optimum
            );
        }
    }
}

#[test]
#[ignore = "needs cbc and glpsol"]
fn cbc_and_glpsol_find_the_optimum() {
    let desk = desk();
    for (model, optimum) in [
        ("319", Some(14)),
        ("319 --bound 13", None),
        ("weighted.puzzle --break-symmetry", Some(WEIGHTED_OPTIMUM)),
        ("queens", Some(0)),
        ("queens -p n=3", None),
        ("tours.puzzle", Some(0)),
    ] {
        succeed(&desk, &format!("export {model} --format lp -o f.lp"));
        outside(&desk, "cbc", "f.lp solve solution cbc.txt");
        outside(&desk, "glpsol", "--lp f.lp --output glpsol.txt");
        let (cbc, glpsol) = (desk.read("cbc.txt"), desk.read("glpsol.txt"));
        let agreed = match optimum {
            Some(optimum) => {
                cbc.starts_with(&format!("Optimal - objective value {optimum}.0"))
                    && glpsol.contains(&format!("INTEGER OPTIMAL\nObjective:  objective = {optimum} "))
            }
            None => cbc.to_lowercase().contains("infeasible - ") && glpsol.contains("INTEGER EMPTY"),
        };
        assert!(agreed, "{model}:\n{cbc:.200}\n{glpsol:.300}");
        for file in ["cbc.txt", "glpsol.txt"] {
            let answer =
                json(&desk, &format!("decode {} {file}", model.trim_end_matches(" --break-symmetry")));
            assert_eq!(answer["status"] == "found", optimum.is_some(), "{model}");
            assert_eq!(answer["best"].as_i64().unwrap_or(0), optimum.unwrap_or(0), "{model}");
        }
    }
}

#[test]
#[ignore = "needs cadical and minisat"]
fn real_solvers_serve_as_engines() {
    let desk = desk();
    for solver in ["cadical", "minisat"] {
        outside(&desk, solver, "--help");
        let ask = |question: &str| json(&desk, &format!("{question} --solver {solver}"));
        assert_eq!(ask("solve 306")["optimum"], 21);
        assert_eq!(ask("solve weighted.puzzle")["optimum"], WEIGHTED_OPTIMUM);
        assert_eq!(ask("solve queens -p n=3")["status"], "impossible");
        assert_eq!(ask("count queens")["fundamental"], 12);
        assert_eq!(ask("count queens --no-symmetry")["total"], 92);
        // OEIS A003763.
        assert_eq!(ask("count tours.puzzle")["total"], 6);
    }
}
