//! Boards on a terminal and in SVG.

use crate::desk::{Desk, run};

#[test]
fn a_board_is_plain_in_a_pipe_and_chequered_in_colour() {
    assert!(
        run("solve queens").exits(0).out.chars().all(|letter| letter == '\n' || matches!(letter, ' '..='~'))
    );
    let board = Desk::new().in_colour("solve queens");
    assert_eq!(board.matches('♛').count(), 8);
    assert!(board.contains("\x1b[48;5;223m") && board.contains("\x1b[48;5;180m"));
}

#[test]
fn a_route_is_a_line() {
    let desk = Desk::with("board 3 by 2 route R = leaper(0, 1) from c1 to c2 require R == squares");
    let board = desk.in_colour("solve m.puzzle --svg r.svg");
    assert!(console::strip_ansi_codes(&board).contains("2  ╭─────● \n1  ╰─────○ \n"), "{board}");
    assert_eq!(desk.read("r.svg").matches("class=\"route\"").count(), 1);
}

#[test]
fn two_armies_have_two_colours_and_need_no_font() {
    let desk = Desk::with(
        "board 3 by 3 piece Black = queen piece White = queen require Black == {a1} and White == {b3, c2}",
    );
    desk.run("solve m.puzzle --svg a.svg").exits(0);
    let svg = desk.read("a.svg");
    assert_eq!([svg.matches("#black-queen").count(), svg.matches("#white-queen").count()], [1, 2]);
    assert!(svg.is_ascii());
}

#[test]
fn a_list_is_one_sheet() {
    let desk = Desk::new();
    desk.run("list queens --classes --svg all.svg").exits(0);
    assert_eq!(desk.read("all.svg").matches("<use ").count(), 12 * 8);
}

#[test]
fn marks_stay_text() {
    let desk = Desk::with("board 2 by 1 piece L[\"<&\"] require count(l) == 1 for l in L");
    desk.run("solve m.puzzle --svg m.svg").exits(0);
    let svg = desk.read("m.svg");
    assert!(svg.contains(">&lt;</text>") && svg.contains(">&amp;</text>"), "{svg}");
}

const STARS: &str = "board 3 by 2 piece S require S == {a1}
    show [{a1, a2}, squares - {a1, a2}]
    show diagram \"\"\"7 . .\n. . #\"\"\"
    show \"beside 100%\": reach(king, S)";

#[test]
fn what_is_shown_is_in_every_picture_and_still_reads_back() {
    let desk = Desk::with(STARS);
    let plain = desk.run("solve m.puzzle --svg s.svg").exits(0).prints("shown: beside 100%: a2 b1 b2").out;
    let svg = desk.read("s.svg");
    assert!(
        svg.contains("class=\"shown\"") && svg.contains(">7</text>") && svg.contains(">beside 100%</text>")
    );
    let coloured = console::strip_ansi_codes(&desk.in_colour("solve m.puzzle")).into_owned();
    assert!(
        coloured.contains("2  7  ×  · \n1  S  ×  # \n") && coloured.contains("× beside 100%"),
        "{coloured}"
    );
    for board in [plain, coloured] {
        desk.feed("judge m.puzzle -", &board).exits(0);
    }
}

#[test]
fn the_unsolved_grid_has_only_what_is_fixed() {
    let desk = Desk::with(STARS);
    desk.run("solve m.puzzle --unsolved --svg s.svg").exits(0).prints("2  7  .  .\n1  .  .  #\n");
    let svg = desk.read("s.svg");
    assert!(svg.contains(">7</text>") && !svg.contains("<use") && !svg.contains("class=\"shown\""));
}

#[test]
fn a_second_diagram_or_list_of_regions_is_seen_beside_the_first() {
    let desk = Desk::with(
        "board 2 by 2 piece P require P == {}
        show diagram \"\"\"7 .\n. .\"\"\" show diagram \"\"\"8 9\n. .\"\"\"
        show rows show \"files\": columns",
    );
    desk.run("solve m.puzzle --unsolved --svg s.svg").exits(0).prints("7/8").prints("files: a1 a2 | b1 b2");
    let svg = desk.read("s.svg");
    assert!(["7", "8", "9"].iter().all(|clue| svg.contains(&format!(">{clue}</text>"))), "{svg}");
    // The second list, and its sign in the legend.
    assert_eq!(svg.lines().filter(|line| line.contains("dasharray")).count(), 2, "{svg}");
    let coloured = console::strip_ansi_codes(&desk.in_colour("solve m.puzzle")).into_owned();
    assert!(coloured.contains("7/8") && coloured.contains("files: a1 a2 | b1 b2"), "{coloured}");
}

#[test]
fn tiles_holes_and_hexagons_are_drawn_and_read_back() {
    for (model, tiles) in [
        ("board 3 by 3 except {b2} tile D = shape \"\"\"##\"\"\" require D == squares", 4),
        ("board triangle 3 tile D = polyominoes(2) require occupied == squares", 3),
        ("board hexagon 3 piece R = rook require peaceful(R) and count(R) == 5", 0),
    ] {
        let desk = Desk::with(model);
        let board = desk.in_colour("solve m.puzzle --svg t.svg");
        assert!(board.contains("\x1b[48;5;"));
        assert_eq!(desk.read("t.svg").matches("class=\"tile\"").count(), tiles);
        desk.feed("judge m.puzzle -", &console::strip_ansi_codes(&board)).exits(0);
    }
}

#[test]
fn black_and_white_has_only_greys() {
    let desk = Desk::with(STARS);
    desk.run("solve m.puzzle --svg s.svg --tikz s.tex --black-and-white").exits(0);
    let svg = desk.read("s.svg");
    let colours: Vec<&str> =
        svg.split("=\"#").skip(1).map(|rest| &rest[..6]).filter(|&it| it != "token-").collect();
    assert!(
        colours.len() > 9 && colours.iter().all(|hex| hex[..2] == hex[2..4] && hex[2..4] == hex[4..]),
        "{svg}"
    );
    assert!(!desk.read("s.tex").contains("rgb"));
}

#[test]
#[ignore = "needs pdflatex and TikZ: apt install texlive-latex-base texlive-pictures"]
fn latex_compiles_the_tikz() {
    let desk = Desk::with(STARS);
    desk.write("marks.puzzle", "board 9 by 1 piece L[\"$%&_{}^~<\"] require count(l) == 1 for l in L");
    let strange =
        ('\u{a0}'..'\u{530}').chain('\u{2010}'..'\u{2070}').chain("≤≥♛中😀\u{feff}\u{fffd}".chars());
    let labels: Vec<char> = strange.filter(|letter| !"“”„".contains(*letter)).collect();
    let shows = labels.chunks(4).map(|label| format!("show \"{}\": {{}}\n", String::from_iter(label)));
    let shows: Vec<String> = shows.collect();
    let mut strange = Vec::new();
    for (index, page) in shows.chunks(16).enumerate() {
        desk.write(&format!("é{index}.puzzle"), &format!("board 2 by 1 piece L[\"α中\"]\n{}", page.concat()));
        strange.push(format!("solve é{index}.puzzle"));
    }
    let commands = [
        "solve m.puzzle",
        "solve marks.puzzle",
        "solve 306 --black-and-white",
        "list queens -p n=6",
        "solve knights-tour",
        "solve pentominoes",
        "solve hexagonal-rooks",
    ];
    let mut paper = "\\documentclass{article}\\usepackage{tikz}\\begin{document}\n".to_owned();
    for (index, command) in commands.map(String::from).into_iter().chain(strange).enumerate() {
        desk.run(&format!("{command} --tikz {index}.tex")).exits(0);
        paper += &format!("\\begin{{center}}\\input{{{index}}}\\end{{center}}\n");
    }
    desk.write("paper.tex", &format!("{paper}\\end{{document}}\n"));
    let mut latex = std::process::Command::new("pdflatex");
    latex.args(["-halt-on-error", "-interaction=nonstopmode", "paper.tex"]).current_dir(desk.path(""));
    let run = latex.output().expect("pdflatex is installed: apt install texlive-latex-base texlive-pictures");
    let log = String::from_utf8_lossy(&run.stdout);
    assert!(run.status.success() && !log.contains("Overfull"), "{log}");
    assert!(!desk.read("paper.log").contains("Missing character"));
}

/// The words of an SVG picture, each with its place.
fn words(svg: &str) -> Vec<(String, [i64; 2])> {
    let word = |element: &str| {
        let number = |name: &str| element.split(name).nth(1)?.split('"').next()?.parse().ok();
        Some((element.split(['>', '<']).nth(1)?.to_owned(), [number("x=\"")?, number(" y=\"")?]))
    };
    let (_, page) = svg.split_once("</defs>").unwrap_or(("", svg));
    page.split("<text ").skip(1).map(|element| word(element).unwrap()).collect()
}

fn drawn(model: &str) -> String {
    let desk = Desk::with(model);
    desk.run("solve m.puzzle --svg m.svg --tikz m.tex --no-coordinates").exits(0);
    desk.read("m.svg")
}

#[test]
fn a_kind_is_drawn_in_the_style_that_is_asked_for() {
    let model = "board 2 by 1 piece D[7..7] require occupied == {a1}";
    let count = |show: &str, part: &str| drawn(&format!("{model} {show}")).matches(part).count();
    assert_eq!(count("", "<use "), 1);
    for (style, part) in [
        ("shading", "class=\"shading\""),
        ("outline", "class=\"border\""),
        ("text", "class=\"mark\""),
        ("rings", "r=\"32\""),
    ] {
        assert_eq!([count(&format!("show D as {style}"), part), count("", part)], [1, 0], "{style}");
        assert_eq!(count(&format!("show D as {style}"), "<use "), 0, "{style}");
    }
    assert_eq!(count("show D as nothing", "<use ") + count("show D as nothing", "class="), 0);
}

#[test]
fn lists_stand_beside_their_rows_and_columns() {
    let model = "board 2 by 2 piece X minimize count(X) show [[1, 2], [3]] at left show [4, 5] at top
        show [6, 7] at left show [[8], []] at bottom";
    let places: std::collections::BTreeMap<_, _> = words(&drawn(model)).into_iter().collect();
    assert_eq!(places.len(), 8, "there are no coordinates");
    let [x, y] =
        [0, 1].map(|axis| (1..=8).map(|number| places[&number.to_string()][axis]).collect::<Vec<_>>());
    assert!(
        x[5] < x[0] && x[0] < x[1] && x[1] == x[2] && x[2] < x[3] && x[3] < x[4] && x[7] == x[3],
        "{x:?}"
    );
    assert!(y[3] < y[0] && y[0] == y[1] && y[1] == y[5] && y[1] < y[2] && y[2] < y[7], "{y:?}");
    Desk::with(model).run("solve m.puzzle --unsolved").prints("shown: left: 1 2 | 3");
}

#[test]
fn no_show_hides_another() {
    let svg = drawn(
        "board 1 by 1 piece D[1..1] require a1 in occupied show D as text show D as shading show squares as shading
        show diagram \"\"\"2\"\"\" show diagram \"\"\"3\"\"\" as corners show diagram \"\"\"4\"\"\" as corners
        show [squares] as cages show squares as outline show [squares]",
    );
    let written = words(&svg);
    let places: std::collections::BTreeSet<_> = written.iter().map(|word| word.1).collect();
    assert_eq!([written.len(), places.len()], [4, 4], "{written:?}");
    let paths = |class: &str| {
        let groups = svg.lines().filter(|line| line.contains(&format!("class=\"{class}\"")));
        groups.collect::<std::collections::BTreeSet<_>>().len()
    };
    assert_eq!([paths("shading"), paths("border")], [2, 2]);
}

#[test]
fn a_style_must_suit_its_value() {
    for (show, complaint) in [
        ("show edge as text", "a kind of piece"),
        ("show X as corners", "a diagram"),
        ("show 3 as shading", "a set or a list of sets"),
        ("show [1, 2] at left", "needs one for each row: 3"),
        ("show [count(X), 2] at top", "a clue beside the board"),
        ("show X as fancy", "`shading`"),
        ("show [1, 2] at above", "`top`"),
    ] {
        Desk::with(&format!("board 2 by 3 piece X {show}"))
            .run("solve m.puzzle")
            .exits(2)
            .complains(complaint);
    }
    Desk::with("board 1 by 1 piece as let shading = as show shading as shading")
        .run("solve m.puzzle")
        .exits(0);
}
