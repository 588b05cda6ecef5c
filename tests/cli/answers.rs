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

#[test]
fn no_output_takes_the_place_of_a_file_that_we_did_not_write() {
    let desk = Desk::with("board 2 by 2 piece P");
    let own = [
        ("m.puzzle", "board 2 by 2 piece P"),
        ("grid", "....\n....\n....\n....\n"),
        ("logo.svg", "<svg/>"),
        ("at", "a1"),
    ];
    own.iter().for_each(|(name, text)| desk.write(name, text));
    std::fs::hard_link(desk.path("m.puzzle"), desk.path("linked")).unwrap();
    desk.run("export m.puzzle --format lp -o m.lp").exits(0);
    for command in [
        "export m.puzzle --format opb -o m.puzzle",
        "export m.puzzle --format opb -o linked",
        "solve m.puzzle --svg ./m.puzzle",
        "solve m.puzzle --svg logo.svg",
        "solve m.puzzle --svg m.lp",
        "solve sudoku -p grid=@grid --tikz grid",
        "judge m.puzzle at --svg at",
        "list m.puzzle --tikz m.puzzle",
        "explain m.puzzle --svg m.puzzle",
    ] {
        assert_eq!(desk.run(command).exits(2).complains("is in the way").out, "");
    }
    own.iter().for_each(|(name, text)| assert_eq!(desk.read(name), *text));
    desk.run("solve m.puzzle --svg both --tikz ./both").exits(2).complains("both name");
}

#[test]
fn our_own_output_and_an_empty_file_may_be_replaced() {
    let desk = Desk::new();
    desk.write("formula", "");
    for format in ["dimacs", "wcnf", "opb", "lp", "icnf", "dimacs"] {
        desk.run(&format!("export queens -p n=4 --format {format} -o formula")).exits(0);
    }
    for n in [4, 5] {
        desk.run(&format!("solve queens -p n={n} --svg q.svg --tikz q.tex")).exits(0);
    }
    assert!(["q.svg", "q.tex"].iter().all(|name| desk.read(name).contains("queens, n = 5")));
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_and_kept() {
    let desk = Desk::with("board 2 by 2 piece P");
    for (link, target) in [("model", "m.puzzle"), ("dangling", "new.svg")] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
    }
    desk.run("solve m.puzzle --svg model").exits(2).complains("is in the way");
    desk.run("solve m.puzzle --svg dangling").exits(0);
    assert!(desk.path("dangling").is_symlink() && desk.read("new.svg").starts_with("<svg"));
}

#[test]
#[cfg(unix)]
fn no_control_character_of_a_model_or_a_name_reaches_the_terminal() {
    let desk = Desk::new();
    let model = "# title \x1b[8m\nboard 2 by 1 piece L[\"xy\"]
        require \"rule \x1b[8m\x07\u{9b}\": count(l) == 1 for l in L
        show \"set \x1b[8m\": {a1}
        claim \"claim \x1b[8m\": total is 2
        case none { require \"never \x1b[8m\": occupied == {} }";
    desk.write("m\x1b[8m.puzzle", model);
    desk.write("empty", ". .\n");
    for command in [
        "solve M",
        "solve M --json",
        "list M",
        "check M",
        "check M --json",
        "explain M --case none",
        "judge M empty",
        "judge M empty --json",
        "models M",
        "prove M -o p\x1b[8m",
        "verify p\x1b[8m",
        "decode M no\x1b[8m",
        "solve M --case \x1b[8m",
        "book M -o b\x1b[8m",
        "solve M -p grid=@\x1b[8m",
    ] {
        for colour in ["0", "1"] {
            let mut command = desk.command(&command.replace('M', "m\x1b[8m.puzzle"));
            let run = crate::desk::Run::from(command.env("CLICOLOR_FORCE", colour).output().unwrap());
            let text = run.out + &run.err;
            let plain = if colour == "1" { console::strip_ansi_codes(&text) } else { text.as_str().into() };
            // Each quotes the text, but clap leaves the whole code out.
            assert!(text.contains("[8m") || text.contains("--param"), "{command:?}: {text:?}");
            assert!(!text.contains("\x1b[8m"), "{command:?}: {text:?}");
            assert!(plain.chars().all(|it| it == '\n' || !it.is_control()), "{command:?}: {text:?}");
        }
    }
    let claim = desk.run("check m\x1b[8m.puzzle --json").exits(0).record();
    assert_eq!(claim["id"], "claim \x1b[8m");
}

#[test]
#[cfg(unix)]
fn what_an_outside_solver_denies_is_on_its_word() {
    let desk = Desk::new();
    desk.write("no.sh", "echo s UNSATISFIABLE; exit 20");
    for command in ["solve", "count", "explain"] {
        let command = format!("{command} queens --solver 'sh no.sh'");
        desk.run(&command).exits(0).prints("there is no solution, on the external solver's word");
        assert_eq!(desk.run(&format!("{command} --json")).record()["on_word_of"], "external");
    }
    for command in ["list queens", "sweep queens n=8..8 --bfile total"] {
        desk.run(&format!("{command} --solver 'sh no.sh'"))
            .exits(0)
            .complains("on the external solver's word");
    }
}

#[test]
fn an_optimum_from_the_mip_engine_is_on_its_word_and_a_board_is_not() {
    let desk = Desk::with("board 3 by 3 piece K = king require peaceful(K) maximize count(K)");
    desk.run("solve m.puzzle --engine mip").exits(0).prints("on the MIP solver's word");
    let word = |command: &str| desk.run(&format!("{command} --json")).exits(0).record()["on_word_of"].clone();
    assert_eq!(word("solve m.puzzle --engine mip"), "mip");
    assert_eq!(word("solve m.puzzle --engine mip --bound 4 --unique"), "mip");
    assert!(word("solve m.puzzle --engine mip --bound 3").is_null() && word("solve m.puzzle").is_null());
}

#[test]
fn every_command_says_how_a_grid_was_read() {
    let (desk, read) = (Desk::new(), "grid: 4 by 4; skipped line 1 (note)");
    desk.write("grid.txt", "Puzzle of the day\n1234\n3412\n2143\n....\n");
    desk.write("board", "1234\n3412\n2143\n4321\n");
    desk.write("reply", "s UNSATISFIABLE\n");
    let run = |command: &str| desk.run(&format!("{command} -p grid=@grid.txt")).exits(0);
    let headed = [
        "solve sudoku",
        "solve sudoku --unique",
        "count sudoku",
        "explain sudoku",
        "judge sudoku board",
        "decode sudoku reply",
    ];
    for command in headed {
        run(command).prints(read);
    }
    for command in headed.iter().chain(&["list sudoku"]) {
        let grid = &run(&format!("{command} --json")).record()["grids"][0];
        assert_eq!([&grid["width"], &grid["height"], &grid["skipped"][0]["line"]], [4, 4, 1]);
    }
    for command in ["list sudoku", "solve sudoku --unsolved", "export sudoku --format lp"] {
        run(command).complains(read);
    }
    desk.write(
        "m.puzzle",
        "param k = 0 param grid = diagram \"\"\".\"\"\" board grid piece P require P == grid[\"x\"]",
    );
    desk.write("marks.txt", "x.\n.x\n");
    desk.run("sweep m.puzzle k=1..2 --oeis total -p grid=@marks.txt").exits(0).complains("grid: 2 by 2");
}
