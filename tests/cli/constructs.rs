//! Tiles, holes, regions, families of routes, and diagrams and lists as parameters, through the commands.

use serde_json::json;

use crate::desk::Desk;

const DOMINOES: &str = r##"param grid = diagram """ . . """
    board grid except grid["#"] tile D = polyominoes(2)[1] require occupied == squares"##;

#[test]
fn a_certificate_and_a_job_keep_a_given_diagram() {
    let desk = Desk::with(DOMINOES);
    desk.write("ring.txt", "\u{feff}...\r\n.#.\r\n...\r\n");
    let counted = desk.run("count m.puzzle -p grid=@ring.txt --json").exits(0).record();
    assert_eq!((&counted["total"], &counted["fundamental"]), (&json!(2), &json!(1)));
    assert_eq!(counted["params"]["grid"], "...\n.#.\n...\n");
    desk.run("prove m.puzzle -p grid=@ring.txt --count -o proof").exits(0);
    desk.run("split m.puzzle -p grid=@ring.txt --parts 2 -o job").exits(0);
    std::fs::remove_file(desk.path("ring.txt")).unwrap();
    assert_eq!(desk.run("verify proof --json").exits(0).record()["total"], 2);
    desk.run("work job").exits(0);
    assert_eq!(desk.run("merge job --json").exits(0).record()["total"], 2);
    desk.run("count m.puzzle -p grid=@ring.txt").exits(2).complains("cannot read ring.txt");
}

#[test]
fn a_tiling_is_a_list_of_copies_and_is_judged_and_explained() {
    let desk = Desk::with("board 4 by 1 tile D = {a1, b1} require occupied == squares");
    let solved = desk.run("solve m.puzzle --json").exits(0).record();
    assert_eq!(solved["solution"], json!({"D": [["a1", "b1"], ["c1", "d1"]]}));
    desk.feed("judge m.puzzle -", &desk.run("solve m.puzzle").out).exits(0);
    desk.feed("judge m.puzzle -", "x x x y").exits(1).prints("a1 b1 c1 is no copy of D");
    desk.feed("judge m.puzzle -", "D: a1 b1 b1 c1").exits(1).prints("at most one piece or tile");
    desk.run("export m.puzzle --format opb").exits(0).prints("D on b1 c1");
    desk.write("m.puzzle", "board 3 by 1 tile D = {a1, b1} require \"full\": occupied == squares");
    desk.run("explain m.puzzle").exits(0).prints("full");
}

#[test]
fn the_limit_on_work_can_be_changed() {
    let desk = Desk::new();
    desk.run("solve queens --work-limit 100")
        .exits(2)
        .complains("limit of 100 steps")
        .complains("--work-limit 1000");
    desk.run("solve queens --work-limit 1e9").exits(0);
    let output = desk.command("solve queens").env("DUDENEY_WORK_LIMIT", "100").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
}

const NONOGRAM: &str = "param across = [[2], [1]] param down = [[1], [2]]
    board len(down) by len(across) piece Black
    require runs(Black, reversed(rows)[i]) == across[i] for i in 1..len(across)
    require runs(Black, reversed(columns[i])) == down[i] for i in 1..len(down)
    claim \"own\": somewhere(Black) is {a2, b1, b2}
    claim \"other\": total(across = [[1], [1]], down = [[1], [1]]) is 2";

#[test]
fn a_list_is_read_from_json_or_from_lines_and_is_kept() {
    let desk = Desk::with(NONOGRAM);
    desk.run("check m.puzzle").exits(0);
    desk.write("across.txt", "1, 1\r\n\r\n3\r\n");
    desk.write("down.json", "[[1, 1], [1], [1, 1]]");
    let given = "m.puzzle -p across=@across.txt -p down=@down.json";
    let solved = desk.run(&format!("solve {given} --unique --json")).exits(0).record();
    assert_eq!(solved["params"]["across"], json!([[1, 1], [], [3]]));
    assert_eq!(solved["solution"], json!({"Black": ["a1", "a3", "b1", "c1", "c3"]}));
    desk.run(&format!("prove {given} --count -o proof")).exits(0);
    desk.run(&format!("split {given} --parts 2 -o job")).exits(0);
    std::fs::remove_file(desk.path("across.txt")).unwrap();
    assert_eq!(desk.run("verify proof --json").exits(0).record()["total"], 1);
    desk.run("work job").exits(0);
    assert_eq!(desk.run("merge job --json").exits(0).record()["total"], 1);
}

#[test]
fn a_bad_list_is_refused_with_its_cause() {
    let desk = Desk::with(&format!("{NONOGRAM} param sizes = [1]"));
    for (name, text, cause) in [
        ("across", "1\n2 x\n", "`x` in line 2 is not an integer"),
        ("across", "[[1], [2]", "EOF while parsing a list at line 1"),
        ("across", "[1, 2]", "each item must be a list of integers"),
        ("across", "[[1.5]]", "it is not a list of integers, or of such lists"),
        ("sizes", "[[1]]", "each item must be an integer"),
    ] {
        desk.write("list.txt", text);
        desk.run(&format!("solve m.puzzle -p {name}=@list.txt")).exits(2).complains(cause);
    }
    desk.run("solve m.puzzle -p across=3").exits(2).complains("`across` is a list, but an integer was given");
}

#[test]
fn a_given_cell_is_kept_if_its_numbers_or_its_signs_are_read() {
    let desk = Desk::with(
        r#"param grid = diagram """ . . """ board grid piece X
        require X == marked(grid, "→") and count(X) == sum(sum(numbers(grid, s)) for s in squares)"#,
    );
    desk.write("grid.txt", "1,1→ .\n→ 0\\0\n");
    let solved = desk.run("solve m.puzzle -p grid=@grid.txt --json").exits(0).record();
    assert_eq!(solved["solution"], json!({"X": ["a1", "a2"]}));
    desk.write("grid.txt", "1→ .\n← .\n");
    desk.run("solve m.puzzle -p grid=@grid.txt").exits(2).complains("no rule reads the cell `←` on a1");
}

#[test]
fn numbers_regions_and_families_of_routes_are_proved_and_judged() {
    // The totals are from brute force in Python.
    for (model, total) in [
        ("board 3 by 1 piece D[1..6] require number(D, a1) * number(D, b1) == number(D, c1)", 27),
        ("board 3 by 3 piece X require regions(X) == 4", 6),
        ("board 3 by 3 piece X require region(X, {a1, c3}) == X and count(region(X, a1)) == 2", 14),
        ("board 3 by 2 route R[1..2] = leaper(0, 1) from [a1, a2] to [c1, c2] require R[1] & R[2] == {}", 1),
    ] {
        let desk = Desk::with(model);
        desk.run("prove m.puzzle --count -o proof").exits(0);
        assert_eq!(desk.run("verify proof --json").exits(0).record()["total"], total, "{model}");
        desk.feed("judge m.puzzle -", &desk.run("solve m.puzzle").out).exits(0);
        for format in ["dimacs", "opb", "lp"] {
            desk.run(&format!("export m.puzzle --format {format}")).exits(0);
        }
    }
}

#[test]
fn large_regions_on_a_large_board_are_counted_by_every_engine_and_proved() {
    let desk = Desk::with(
        "board 8 by 5 piece X require X <= blocks(4, 3)[1]
        require s in X implies count(region(X, s)) in [2, 6] for s in squares",
    );
    desk.run("export m.puzzle --format opb").exits(0).prints("a region of 7 or more");
    // The total is from brute force in Python.
    for engine in ["auto", "cdcl", "search", "sat"] {
        let counted = desk.run(&format!("count m.puzzle --engine {engine} --json")).exits(0).record();
        assert_eq!(counted["total"], 298, "{engine}");
    }
    desk.run("prove m.puzzle --count -o proof").exits(0);
    assert_eq!(desk.run("verify proof --json").exits(0).record()["total"], 298);
}
