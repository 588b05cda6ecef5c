//! Holes, twists, hexagons and diagrams as parameters. Figures are counted by hand, or come from the OEIS entry named.

use super::{engines_confirm, parse, puzzle, refusal};
use crate::model::Param;
use crate::position::read_position;
use crate::puzzle::{Overlay, Variant};

#[test]
fn a_hole_is_in_no_set_ends_a_ray_and_lets_a_leap_pass() {
    engines_confirm(
        "board 5 by 3 except {c2, a1} piece Q = queen
        ? [count(squares), count(edge), count(dark), len(rising), len(blocks(2, 2))] is [13, 11, 7, 7, 3]
        ? [rows[1], rows[2]] is [[b1, c1, d1, e1], [a2, b2, d2, e2]]
        ? [reach(ray(1, 0), {a2}), attacks(ray(1, 0), {a2}), reach(step(2, 0), {b2})] is [{b2}, {b2}, {d2}]
        ? [at({a2, e2}, peaceful(Q)), at({a2, e2}, attackers(Q, d2))] is [true, 1]
        ? lines_of(ray(1, 0)) is [[a2, b2], rows[3], rows[1], [d2, e2]]
        ? [[a2, b2, d2, e2] in lines, [c1, c3] in lines, all(len(l) > 1 for l in lines)] is [true, true, true]",
    );
    engines_confirm(
        "board 3 by 3 except {a1, c3} piece X require count(X) == 1 ? [total, fundamental] is [7, 3]",
    );
    assert!(
        refusal("board 3 by 3 except {b2} piece X require b2 in X").contains("b2 is a hole in the 3 by 3")
    );
    assert!(refusal("let h = {b2} board 3 by 3 except h piece X require X == h").contains("b2 is a hole"));
    assert!(refusal("board 1 by 1 except squares").contains("leave no square"));
}

#[test]
fn a_twisted_board_exchanges_up_and_down() {
    engines_confirm(
        "board 4 by 3 mobius piece P = ray(1, 1) piece X route R = king
        ? [reach(step(1, 0), {d1}), reach(ray(1, 1), {d1}), reach(step(0, 1), {a3})] is [{a3}, {a2, b1}, {}]
        ? [rows, len(diagonals), edge] is [[[a1, b1, c1, d1, a3, b3, c3, d3], [a2, b2, c2, d2]], 8, rows[1]]
        ? [at([{d1, b1}, {}, []], [peaceful(P), attackers(P, b1)]), dist2(d1, a3)] is [[false, 1], 1]
        ? at([{d1}, {a2}, []], [attacks(P), attackers(P, b1)]) is [{a2}, 0]
        ? [at([{}, {}, [d1, a2, b1]], bends(R)), at([{}, {}, [d1, a2, b3]], bends(R))] is [{}, {a2}]
        case k { board 4 by 3 klein ? [reach(step(0, 1), {a3}), reach(step(1, 1), {d3}), edge] is [{a1}, {a3}, {}] }",
    );
    engines_confirm(
        "param n = 1 board n by n mobius piece Q = queen require peaceful(Q) and count(Q) == (n + 1) / 2
        ? [total(n = k) for k in 1..7] is [1, 4, 0, 16, 40, 192, 560]  # A137279",
    );
}

#[test]
fn hexagons_have_the_moves_of_glinskis_chess() {
    engines_confirm(
        "board hexagon 6
        ? [count(squares), count(edge), len(rows), len(lines_of(rook)), len(rows[1])] is [91, 30, 11, 33, 6]
        ? [count(reach(M, {f6})) for M in [leaper(0, 1), rook, bishop, queen, king, knight]] is [6, 30, 12, 42, 12, 12]
        ? [{s for s in squares if dist2(s, f6) == d} for d in [1, 3, 7]]
          is [reach(M, {f6}) for M in [leaper(0, 1), leaper(1, 1), knight]]
        ? [len(polyominoes(k)) for k in 1..6] is [1, 1, 3, 7, 22, 82]  # A000228
        case t { board triangle 4 piece X require count(X) == 1 ? [total, fundamental] is [10, 3] }",
    );
    engines_confirm(
        "param n = 1 board hexagon n piece R = rook require peaceful(R) and count(R) == 2*n - 1
        ? [total(n = k) for k in 1..6] is [1, 2, 6, 28, 244, 2544]  # A002047
        ? [fundamental(n = k) for k in 1..6] is [1, 1, 1, 5, 29, 224]  # A309260",
    );
}

#[test]
fn the_new_words_may_still_be_names() {
    engines_confirm(
        "param hexagon = 3 let triangle(k) = k let shape = 1 let tile = 2 let show = 3 let maximal = 4 let tiles = 5
        board hexagon - 1 by 2 ? [count(squares), shape + tile + show + maximal + tiles] is [4, 15]
        case t { board triangle(3) by 1 ? count(squares) is 3 }",
    );
}

#[test]
fn hexagons_are_drawn_in_staggered_rows_and_read_with_or_without_their_holes() {
    let puzzle = puzzle("board hexagon 2 except {b2} piece R = rook");
    let placement = read_position(&puzzle, "", "a1 c2").unwrap();
    assert_eq!(puzzle.diagram(&placement), "3  . .\n2 . # R\n1  R .\n    a b\n");
    for text in [". .\n. # R\nR .", "..\n.R\nR.", "...#RR.", &puzzle.diagram(&placement)] {
        assert_eq!(read_position(&puzzle, "", text).unwrap(), placement, "{text}");
    }
    let refused = |text| read_position(&puzzle, "", text).unwrap_err().to_string();
    assert!(refused(". .\n. R .\n. .").contains("b2 is a hole in the hexagon 2 board"));
    assert!(refused(". .\n. # . .\n. .").contains("row 2 of the diagram needs 3 cells, but has 4"));
}

const CLUES: &str = r##"param grid = diagram """
    1 . #
    . 12 x """
    board grid except grid["#"] piece X show grid
    require count(X) == sum(number(grid, s) for s in numbered(grid)) % 4
    "##;

#[test]
fn a_diagram_gives_a_board_its_size_holes_and_clues() {
    engines_confirm(&format!(
        r##"{CLUES}
        ? [squares, grid["#"], grid[12], numbered(grid)] is [{{a1, a2, b1, b2, c1}}, {{}}, {{b1}}, {{a2, b1}}]
        ? [total, total(grid = diagram """2...""")] is [5, 6]"##
    ));
    assert!(refusal(&format!("{CLUES} maximize number(grid, c1)")).contains("the cell on c1 is `x`"));
}

#[test]
fn a_given_diagram_may_be_saved_in_any_way() {
    let given = |value| {
        parse(CLUES).unwrap().puzzle(&Variant { case: None, params: [("grid".into(), value)].into() })
    };
    for text in [
        "2...\n....\n....\n...#",
        "2,,,\n,,,\n,,,\n,,,#\n",
        "2, ., ., .,\n., ., ., .,\n., ., ., .,\n., ., ., #,",
        "[[2, \".\", \".\", \".\"],\n [\".\", \".\", \".\", \".\"],\n [\".\", \".\", \".\", \".\"],\n [\".\", \".\", \".\", \"#\"]]",
        "4 2 . . .\n3 . . . .\n2 . . . .\n1 . . . #\n  a b c d",
        "Level one\n+---------+\n| 2 . . . |\n| . . . . |\n| . . . . |\n| . . . # |\n+---------+",
        "2..............#\n",
    ] {
        let puzzle = given(Param::Diagram(text.into())).unwrap_or_else(|error| panic!("{text}\n{error}"));
        let board = puzzle.layout.board;
        assert_eq!((board.size().as_str(), board.area()), ("4 by 4", 15), "{text}");
        assert_eq!(
            puzzle.shows[0].overlay,
            Overlay::Clues(vec![(board.square([0, 3, 0]).unwrap(), "2".into())])
        );
    }
    let refused = |value| given(value).unwrap_err().to_string();
    assert!(
        refused(Param::Diagram("...\n..\n...".into()))
            .contains("in line 2 of the diagram given for this: ..")
    );
    assert!(refused(Param::Diagram(" ".into())).contains("this diagram has no cells"));
    assert!(refused(Param::Integer(3)).contains("`-p grid=@FILE`"));
}

#[test]
fn show_gives_marks_and_regions_and_leaves_the_formula_alone() {
    let rules =
        "board 3 by 2 piece Q = queen piece X SHOW require attacks(Q) & X != {} and X <= reach(king, Q)";
    let plain = puzzle(&rules.replace("SHOW", ""));
    let shown = puzzle(&rules.replace("SHOW", "show \"near\": reach(king, Q) show [Q, {c1, c2}]"));
    let formula = |puzzle| format!("{:?}", crate::compile::translate(puzzle));
    assert_eq!(formula(&plain), formula(&shown));
    let [near, regions] = &shown.shown(&read_position(&shown, "", "Qa1").unwrap())[..] else { panic!() };
    let (Overlay::Marks(marks), Overlay::Regions(regions)) = (&near.overlay, &regions.overlay) else {
        panic!()
    };
    let names = |squares: &Vec<_>| shown.layout.board.names(squares.clone()).join(" ");
    assert_eq!((near.label.as_deref(), names(marks).as_str()), (Some("near"), "a2 b1 b2"));
    assert_eq!(regions.iter().map(names).collect::<Vec<_>>(), ["a1", "c1 c2"]);
}
