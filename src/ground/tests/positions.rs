//! Positions in every form, and the squares on which they break a rule.

use fastrand::Rng;
use itertools::Itertools;

use super::puzzle;
use crate::error::Error;
use crate::position::{read_attempts, read_position};
use crate::puzzle::{Placement, Puzzle};
use crate::random_tests::brute::Truth;
use crate::referee::{judge, offending_squares};

fn read(puzzle: &Puzzle, text: &str) -> Placement {
    read_position(puzzle, "position", text).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn squares(puzzle: &Puzzle, text: &str) -> String {
    let (layout, placement) = (&puzzle.layout, read(puzzle, text));
    layout.kinds().map(|kind| layout.board.names(placement.squares(layout, kind)).join(" ")).join("; ")
}

#[test]
fn every_form_gives_the_same_queens() {
    let puzzle = puzzle("board 4 by 4 piece Q = queen");
    for text in [
        ".Q..\n...Q\nQ...\n..Q.",
        "\u{feff}. Q . .\r\n. . . Q\r\n\r\nQ\t.\u{a0}. .  \r\n. . Q .",
        "4 . Q . .\n3 . . . Q\n2 Q . . .\n1 . . Q .\n  a b c d\n",
        "  A B C D\n +-------+\n4|· ♛ · ·|4\n3|· · · ♕|3\n2|♛\u{fe0e} · · ·|2\n1|· · ♛ ·|1\n +-------+",
        "1Q2/3q/Q3/2Q1 w - - 0 1",
        "1Q2/3Q/Q3/2Q1",
        "Qa2 Qb4, QC1\n♛d3",
        "{a2, B4, c1, d3}",
        r#"{"Q": ["a2", "b4", "c1", "d3"]}"#,
        "2413\n",
        "2, 4, 1, 3",
    ] {
        assert_eq!(squares(&puzzle, text), "a2 b4 c1 d3", "{text}");
    }
}

#[test]
fn lists_name_kinds_files_and_levels() {
    assert_eq!(squares(&puzzle("board 3 by 3 piece W = queen piece B = queen"), "Qq1/3/2B"), "a3; b3 c1");
    assert_eq!(squares(&puzzle("board 3 by 3 piece Q"), "Qa1\nQb2\nQc3"), "a1 b2 c3");
    assert_eq!(
        squares(&puzzle("board 30 by 2 by 2 piece L[1..2]"), "L[1]ab2:2 2c1 L[1]: aa1"),
        "aa1:1 ab2:2; c1:1"
    );
    assert_eq!(squares(&puzzle("board 30 by 2 piece A"), "ab1 Ab2 Aab2"), "b2 ab1 ab2");
}

#[test]
fn a_diagram_reads_back() {
    let mut rng = Rng::with_seed(6);
    for model in [
        "board 3 by 3 piece Q",
        "board 1 by 3 piece L[1..3]",
        "board 2 by 2 piece L[\"ab\"]",
        "board 2 by 1 by 2 piece L[1..2] piece M[1..2]",
        "board 2 by 1 layer x { piece A piece AB } layer y { piece B piece L[\"A\"] }",
        "board 2 by 1 layer x { piece L[\"ab\"] } layer y { piece M[1..2] }",
        "board 2 by 2 layer x { piece Q } layer y { piece L[\",[-\"] }",
        "board 3 by 2 route R = king",
        "board 3 by 3 route R = king closed",
        "board 2 by 2 route R = rook piece Q route S = king closed",
    ] {
        let puzzle = puzzle(model);
        let valid = Truth::of(&puzzle, 100_000).unwrap().valid;
        for placement in rng.choose_multiple(&valid, 200) {
            assert_eq!(
                read(&puzzle, &puzzle.diagram(placement)),
                *placement,
                "{model}\n{}",
                puzzle.diagram(placement)
            );
        }
    }
}

#[test]
fn a_route_is_its_squares_in_order() {
    let puzzle = puzzle("board 2 by 2 route R = rook");
    let placement = read(&puzzle, "a1-b1-b2");
    assert_eq!(puzzle.diagram(&placement), "2 . 3\n1 1 2\n  a b\nR: a1 b1 b2\n");
    assert_eq!(read(&puzzle, ". 3\n1 2"), placement);
    assert!(matches!(read_position(&puzzle, "", "a1 b2"), Err(Error::Rejected(_))));
}

#[test]
fn mistakes_in_positions() {
    let (one, two) =
        (puzzle("board 3 by 3 piece Q = queen"), puzzle("board 3 by 3 piece Q route R = rook piece K"));
    let mistakes = [
        (&one, " \n"),
        (&one, "Q..\n..\n..."),
        (&one, "Q..\n...\n...\n..."),
        (&one, "3 Q . .\n2 . .\n1 . . .\n  a b c"),
        (&one, "Q..\n.♞.\n..."),
        (&one, "queens"),
        (&one, "Qa1 Qd4"),
        (&one, "Qa1 Nb3"),
        (&one, "Qa1 and Qb3"),
        (&one, "3/3"),
        (&one, "3/Q3/3"),
        (&one, "12"),
        (&one, "124"),
        (&two, "123"),
        (&two, "a1"),
        (&two, "R: a1 b2"),
        (&two, "R: a1 a2 a1"),
    ];
    let messages =
        mistakes.map(|(puzzle, text)| read_position(puzzle, "position", text).unwrap_err().to_string());
    insta::assert_snapshot!(messages.join("\n\n"));
}

#[test]
fn the_offending_squares_are_those_a_person_would_mark() {
    for (rule, position, expected) in [
        ("peaceful(Q)", "a1 c3 d1 b4", "a1 b4 c3 d1"),
        ("peaceful(Q)", "a1 c2 d4", "a1 d4"),
        ("Q | attacks(Q) == squares", "b2", "a4 c4 d1 d3"),
        ("Q <= dark", "a1 a2", "a2"),
        ("b2 in attacks(Q)", "d1", "b2"),
        ("count(Q & rows[1]) == 1", "a1 b1 c3", "a1 b1"),
        ("count(Q & rows[1]) == 1", "c3", "a1 b1 c1 d1"),
        ("count(Q) == 2", "c3", ""),
    ] {
        let puzzle = puzzle(&format!("board 4 by 4 piece Q = queen require {rule}"));
        let placement = read(&puzzle, position);
        assert_eq!(judge(&puzzle, &placement).broken, [0]);
        let assignment = puzzle.circuit.evaluate(|variable| placement.holds(variable));
        assert_eq!(
            puzzle.layout.board.names(offending_squares(&puzzle, 0, &assignment)).join(" "),
            expected,
            "{rule}"
        );
    }
}

#[test]
fn letters_that_are_no_marks_are_never_an_empty_board() {
    let puzzle = puzzle("board 2 by 2 piece Q = queen");
    assert_eq!(squares(&puzzle, "qq\n.."), "a2 b2");
    assert_eq!(squares(&puzzle, "Qq\n.."), "a2 b2");
    for text in ["Qb\n..", "Q 1\n. .", "X Y\n. ."] {
        assert!(read_position(&puzzle, "position", text).is_err(), "{text}");
    }
}

fn notes(puzzle: &Puzzle, text: &str) -> String {
    read_attempts(puzzle, "position", text).unwrap().remove(0).notes.join("; ")
}

#[test]
fn the_one_symbol_that_stands_out_is_the_piece() {
    let puzzle = puzzle("board 3 by 2 piece N = knight");
    for (text, said) in [
        ("* . .\n. * .", "read as N: `*`"),
        ("1,0,0\n0,1,0", "read as N: `1`; read as empty: `0`"),
        ("[[True, False, False], [False, True, False]]", "read as N: `True`; read as empty: `False`"),
        ("🐴⬛⬜\n⬛🐴⬛", "read as N: `🐴`; read as empty: `⬛`, `⬜`"),
        ("■□□\n□■□", "read as N: `■`; read as empty: `□`"),
        ("|_N_|___|___|\n|___|_N_|___|", "read as empty: `___`"),
        ("♛--\n-♛-", "read as N: `♛`; read as empty: `-`"),
        ("N * *\n# N .", "read as empty: `*`, `#`"),
        ("n * .\n. n .", "read as empty: `*`"),
        ("Two knights\n[N] . .\n. N .", "skipped as no part of the board: `Two knights`"),
        ("Two knights\n\nNa2 Nb1\nThe end", "skipped as no part of the board: `Two knights`, `The end`"),
        ("N...N.", ""),
    ] {
        assert_eq!(
            (squares(&puzzle, text).as_str(), notes(&puzzle, text).as_str()),
            ("a2 b1", said),
            "{text}"
        );
    }
}

#[test]
fn a_position_with_two_readings_is_refused() {
    let puzzle = puzzle("board 4 by 2 piece Q = queen");
    for (text, why) in [
        ("x o o o\no o x o", "the piece may be `x` or `o`"),
        ("* . # .\n. . . .", "the piece may be `*` or `#`"),
        ("####\n####", "`#` may be a piece or an empty square"),
        ("■□■□\n□■□■", "`■` may be a piece or an empty square"),
        ("0 1 0 1", "0 may be the first rank, or a file with no piece"),
        ("0 1 2 1", "no rank 2, counting from 0"),
        ("(1, 2), (2, 1)", "a position is a diagram"),
        ("Q...\n....\nFen: 3Q/4 w", "the diagram or this FEN"),
        ("[FEN \"3Q/4 w - - 0 1\"]\n\n1. Qd1 *", "this game has moves"),
        ("[Event \"?\"]\n\n*", "no FEN tag"),
        ("3Q/4\n4/4", "holds 2 positions"),
        ("3Q/4\n4/5", "this rank has 5 squares"),
    ] {
        let message = read_position(&puzzle, "position", text).expect_err(text).to_string();
        assert!(message.contains(why), "{text}\n{message}");
    }
}

#[test]
fn chess_files_and_words_from_zero_are_read() {
    let puzzle = puzzle("board 4 by 4 piece Q = queen");
    for text in [
        "[Event \"A study\"]\n[Date \"1/2/3\"]\n[FEN \"1Q2/3Q/Q3/2Q1 w - - 0 1\"]\n\n{ no\nmoves } 1/2-1/2",
        "# From the book\n1Q2/3Q/Q3/2Q1 w - - id \"1/2\";",
        ".Q../...Q/Q.../..Q.",
        "1302",
        "(1, 3, 0, 2)",
        "Solution 1:\n[1, 3, 0, 2]",
        "['a2', 'b4', 'c1', 'd3']",
    ] {
        assert_eq!(squares(&puzzle, text), "a2 b4 c1 d3", "{text}");
    }
}

#[test]
fn a_route_may_be_numbered_as_programs_print_it() {
    let puzzle = puzzle("board 3 by 2 route R = rook");
    for text in [
        "0, 3, 0\n1, 2, 0",
        "[[-1, 2, -1], [0, 1, -1]]",
        "[[0. 3. 0.]\n [1. 2. 0.]]",
        "|  |03|  |\n|01|02|  |",
    ] {
        assert_eq!(read(&puzzle, text), read(&puzzle, "a1 b1 b2"), "{text}");
    }
    for text in [". 3rd .\n1 2 .", ". * .\n* * ."] {
        assert!(matches!(read_position(&puzzle, "", text), Err(Error::Diagnostic(_))), "{text}");
    }
}

#[test]
fn a_position_may_be_pasted_from_our_output_or_from_prose() {
    let puzzle = puzzle("board 4 by 2 piece Q = queen");
    for text in [
        "\nmodel:\u{a0}m\nstatus:\tproved\n\n2 . . . Q\n1 Q . . .\n  a b c d\n",
        "class\u{a0}1, of size 2\n\n...Q\nQ...",
        "{\"model\":\"m\",\"solution\":{\"Q\":[\"a1\",\"d2\"]},\"seconds\":0.1}",
        "“Qa1 Qd2”",
        "‘a1−d2’",
        "…Q\nQ…",
    ] {
        assert_eq!(squares(&puzzle, text), "a1 d2", "{text}");
    }
}
