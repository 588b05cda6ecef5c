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
