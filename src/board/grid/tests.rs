use itertools::Itertools;

use super::{Sought, readings};

/// Each reading, with ` / ` between its rows.
fn all(text: &str, sought: Sought) -> Result<Vec<String>, String> {
    let found = readings(text, sought).map_err(|misfit| misfit.message)?;
    Ok(found.iter().map(|reading| reading.grid.rows.iter().map(|row| row.join(" ")).join(" / ")).collect())
}

fn read(files: usize, ranks: usize, text: &str) -> Result<String, String> {
    all(text, Sought::Sized { files, ranks, levels: 1 }).map(|readings| readings.join(" or "))
}

#[test]
fn every_way_of_writing_a_grid_gives_the_same_cells() {
    let mut failures = Vec::new();
    for text in [
        "A, ., ., B\n., ., ., .\n., C, ., .",
        "A, ., ., B,\n., ., ., .,\n., C, ., .",
        "A,,,B\n,,,\n,C,,",
        "A;;;B\n;;;\n;C;;",
        "A\t\t\tB\n\t\t\t\n\tC\t\t",
        "\"A\",\"\",\"\",\"B\"\n\"\",\"\",\"\",\"\"\n\"\",\"C\",\"\",\"\"",
        ",a,b,c,d\n3,A,,,B\n2,,,,\n1,,C,,",
        "[[A . . B]\n [. . . .]\n [. C . .]]",
        "[['A' '.' '.' 'B']\n ['.' '.' '.' '.']\n ['.' 'C' '.' '.']]",
        "grid = [\n  ['A', '', '', 'B'],\n  ['', '', '', ''],\n  ['', 'C', '', ''],\n]",
        "array([['A', '.', '.', 'B'],\n ['.', '.', '.', '.'],\n ['.', 'C', '.', '.']], dtype=object)",
        "{{A,.,.,B},{.,.,.,.},{.,C,.,.}}",
        "[[\"A\",\" \",\" \",\"B\"],[\" \",\" \",\" \",\" \"],[\" \",\"C\",\" \",\" \"]]",
        "[\n[\n\"A\",\n\".\",\n\".\",\n\"B\"\n],\n[\".\",\n\".\",\".\",\".\"],[\".\",\"C\",\".\",\".\"]]",
        "['A..B', '....', '.C..']",
        "[\n \"A..B\",\n \"....\",\n \".C..\"\n]",
        "A..B .... .C..",
        "A..B.....C..",
        "An easy one\nA..B.....C..\n",
        "A,.,.,B,.,.,.,.,.,C,.,.",
        "|A . . B|\n|. . . .|\n|. C . .|",
        "A.|.B\n..|..\n--+--\n.C|..",
        "+----+\n|A  B|\n|    |\n| C  |\n+----+",
        "| A     B |\n|         |\n|   C     |",
        "A| | |B\n-+-+-+-\n | | | \n-+-+-+-\n |C| | ",
        "[A][ ][ ][B]\n[ ][ ][ ][ ]\n[ ][C][ ][ ]",
        "╔═╤═╦═╤═╗\n║A│ ║ │B║\n╟─┼─╫─┼─╢\n║ │ ║ │ ║\n║ │C║ │ ║\n╚═╧═╩═╧═╝",
        "|   | a | b | c | d |\n|:-:|---|---|---|---|\n| 3 | A | | | B |\n| 2 | | | | |\n| 1 | | C | | |",
        "*-------*\n|A . . B| 3\n|. . . .| 2\n|. C . .| 1\n*-------*",
        "3A..B\n2....\n1.C..\n abcd",
        "3: A..B\n2: ....\n1: .C..",
        "  d c b a\n1 . . C . 1\n2 . . . . 2\n3 B . . A 3\n  d c b a",
        "  A B C D\n1 . C . .\n2 . . . .\n3 A . . B",
        "   0  1  2  3\n0  A  .  .  B\n1  .  .  .  .\n2  .  C  .  .",
        "Mine\nA..B\n....\n.C..\nfound in 3 ms",
        "Here is my answer\n\n```\nA . . B\n. . . .\n. C . .\n```\nn = 4",
        "4 3\nA . . B\n. . . .\n. C . .",
        "\t\tA..B\n\t\t....\n\t\t.C..",
        "[A . . B; . . . .; . C . .]",
        "{\"name\": \"mine\", \"grid\": [[\"A\", null, null, \"\\u0042\"], [null, null, null, null], [null, \"C\", null, null]]}",
        "[\"A . . B\", \". . . .\", \". C . .\"]",
        "\\begin{tabular}{|c|c|c|c|}\n\\hline\nA & . & . & B \\\\ \\hline\n. & . & . & . \\\\\n. & C & . & .\n\\end{tabular}",
        "sep=;\nA;;;B\n;;;\n;C;;",
        "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",A,,,B\n\"2\",,,,\n\"3\",,C,,",
        "My grid,,,\n,,,\nA,.,.,B\n.,.,.,.\n.,C,.,.\n,,,",
    ] {
        let expected = "A . . B / . . . . / . C . .";
        let (sized, given) = (read(4, 3, text), all(text, Sought::Given));
        // One line does not say where the rows end, unless it makes a square.
        let is_flat = text.contains("A..B.") || text.contains("B,.,.,.") || text.contains("B ....");
        if sized.as_deref() != Ok(expected)
            || !is_flat && !given.as_ref().is_ok_and(|all| all.iter().contains(&expected.to_owned()))
        {
            failures.push(format!("{text}\n{sized:?}\n{given:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn what_looks_like_a_frame_or_a_label_may_be_cells() {
    for (text, cells) in [
        ("+-+\n|,|", "+ - + / | , |"),
        ("1,2 (3) 3\nA' A L[1]", "1,2 (3) 3 / A' A L[1]"),
        ("2 1,2 (3) 3\n1 A' A .", "1,2 (3) 3 / A' A ."),
        ("A', A, L[1]\nA, A, B", "A' A L[1] / A A B"),
        ("1 1 (1)\n1 . (1)", "1 1 (1) / 1 . (1)"),
        ("+--+\n| , # , |\n| . . . |\n+--+", ", # , / . . ."),
        ("+--+\n| = = = |\n| . . . |\n+--+", "= = = / . . ."),
        ("a, b, c\nc, b, a", "a b c / c b a"),
        ("2, 1, 3\n1, 3, 2", "2 1 3 / 1 3 2"),
        (" _____\n|_|_|_|\n|_|Q|_|", "_ _ _ / _ Q _"),
        ("-----\n|---|\n|-Q-|\n-----", "- - - / - Q -"),
    ] {
        assert_eq!(read(3, 2, text).as_deref(), Ok(cells), "\n{text}");
    }
}

#[test]
fn a_grid_of_the_wrong_size_is_never_trimmed_to_fit() {
    for (text, why) in [
        ("A, A, B, B\nA, A, B, B\nC, C, D, D", "has 3 rows"),
        ("aabb\naabb\nccdd", "has 3 rows"),
        ("1 2 4 3\n5 6 7 8\n9 10 11", "row 3 of the diagram has 3 cells"),
        ("- Q - -\n- - - -\nQ - - -", "has 3 rows"),
        ("Q .\n. . Q .\n. . . .", "row 1 of the diagram has 2 cells"),
        ("10 . .\n. . . .", "row 1 of the diagram has 3 cells"),
        ("| Q |   |   |\n|   | Q |   |", "row 1 of the diagram has"),
        ("A title\n. . Q .\n. . .\nThe end", "row 2 of the diagram has 3 cells"),
        (". . Q .\nand then\n. . . .", "not between its rows"),
        ("a b c d\n2 . . . Q\n1 . . . .\nd c b a", "labels or notes"),
    ] {
        let message = read(4, 2, text).expect_err(text);
        assert!(message.contains(why), "{text}\n{message}");
    }
}

#[test]
fn every_reading_of_a_doubtful_text_is_given() {
    for (text, expected) in [
        ("1 Q . .\n2 . . .", ". . . / Q . . or . . . / . . Q"),
        ("Q . .\n. . .\nc b a", ". . Q / . . . or . . . / . . Q"),
        ("2 7 8 2\n1 9 6 1", "7 8 2 / 9 6 1 or 2 7 8 / 1 9 6"),
        ("1 2 3\n3 1 2\n1 2 3", "1 2 3 / 3 1 2 or 3 1 2 / 1 2 3"),
    ] {
        assert_eq!(read(3, 2, text).as_deref(), Ok(expected), "\n{text}");
    }
    for (text, expected) in [
        ("1,,\n,2,", &["1 . . / . 2 .", "1 . / . 2"][..]),
        ("a b c\n. 1 .\n2 . .", &["a b c / . 1 . / 2 . .", ". 1 . / 2 . ."]),
        (
            "12 34\n56 78\n11 22\n33 44",
            &["12 34 / 56 78 / 11 22 / 33 44", "1 2 3 4 / 5 6 7 8 / 1 1 2 2 / 3 3 4 4"],
        ),
        // A square grid is not cut down for what its cells happen to be.
        ("1 2 3\n2 3 1\n3 1 2", &["1 2 3 / 2 3 1 / 3 1 2"]),
        (",,\n1,,\n,2,", &[". . . / 1 . . / . 2 ."]),
        ("AD KS\nQC JH", &["AD KS / QC JH"]),
        ("#..\n1..\n..2", &["# . . / 1 . . / . . 2"]),
    ] {
        assert_eq!(all(text, Sought::Given).unwrap(), expected, "\n{text}");
    }
}

#[test]
fn with_no_size_to_go_by_no_line_is_dropped() {
    for (text, why) in [
        ("-1-\n--2\n--", "row 3 of the diagram has 2 cells"),
        ("#.\n1..\n..2", "this is no row"),
        ("AAB\nCCCD\nEEDD\nEEDD", "this is no row"),
        ("3 3 1\n1...\n....\n..2.", "this is no row"),
        ("4\n1..\n...\n..2", "this is no row"),
        ("1..\nand then\n..2\n...", "not between its rows"),
        ("1,,2\n,3\n4,,", "row 2 of the diagram has 2 cells"),
        ("1..\n...\n..2\n\n3..\n...\n..4", "holds 2 grids"),
        ("1..\n...\n..2\n=====\n3..\n...\n..4", "holds 2 grids"),
        ("[[[1, 0], [0, 2]], [[3, 0], [0, 4]]]", "holds 2 grids"),
        ("{\"puzzle\": [[1, 0], [0, 2]], \"answer\": [[1, 2], [1, 2]]}", "holds 2 grids"),
        ("1..............2\n3..............4\n................", "holds 3 grids of 16 cells"),
        ("1..............2 easy", "must be alone"),
    ] {
        let message = all(text, Sought::Given).expect_err(text);
        assert!(message.contains(why), "{text}\n{message}");
    }
}

#[test]
fn a_reading_names_each_line_that_it_skips() {
    let text = "An easy one\n  a b\n +---+\n2|1 .|\n1|. 2|\n +---+";
    let [reading] = &readings(text, Sought::Given).unwrap()[..] else { panic!() };
    let skipped = reading.skipped.iter().map(|line| (line.line, line.role)).collect_vec();
    assert_eq!(skipped, [(1, "note"), (2, "labels"), (3, "frame"), (6, "frame")]);
}
