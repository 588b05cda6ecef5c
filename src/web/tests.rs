use serde_json::{Value, json};

use super::host::SENT;
use crate::Model;

const QUEENS: &str = "param n = 4\nboard n by n\npiece Q = queen\nrequire count(Q) == n\nrequire peaceful(Q)";

fn ask(text: &str, params: Value, task: Value) -> Vec<Value> {
    let subject = json!({"name": "mine", "text": text, "case": "", "params": params});
    super::respond(&json!({"subject": subject, "task": task}).to_string());
    SENT.take().into_iter().filter(|message| message["type"] != "progress").collect()
}

/// The table after some clicks, each written as `BRUSH SQUARE`.
fn play(text: &str, clicks: &[&str]) -> Value {
    let turn = |position: &Value, pending: &Value, click: Value| {
        ask(text, json!({}), json!({"play": {"position": position, "pending": pending, "click": click}}))
            .remove(0)
    };
    clicks.iter().fold(turn(&json!(""), &json!([]), Value::Null), |table, click| {
        let (brush, square) = click.split_once(' ').unwrap();
        turn(&table["figure"]["position"], &table["pending"], json!({"brush": brush, "square": square}))
    })
}

fn faults(table: &Value) -> Value {
    let faults = table["faults"].as_array().unwrap().iter();
    faults.map(|fault| json!([fault["line"], fault["isBroken"], fault["squares"]])).collect()
}

#[test]
fn every_built_in_has_help_and_nothing_else_does() {
    let helped = super::editing::all_words().filter(|word| !word.help.is_empty()).map(|word| word.name);
    let built_in = crate::model::builtin::builtins().map(|(name, ..)| name);
    assert_eq!(helped.collect::<Vec<_>>(), built_in.collect::<Vec<_>>());
}

#[test]
fn places_are_counted_as_javascript_counts_them() {
    let text = "# 🙂\nboard 4 by 4\npiece Q = queen\nrequire \"é🙂\": peacefull(Q)";
    let units: Vec<u16> = text.encode_utf16().collect();
    let part = |from: &Value, to: &Value| {
        String::from_utf16(&units[from.as_u64().unwrap() as usize..to.as_u64().unwrap() as usize]).unwrap()
    };
    let reading = &ask(text, json!({}), json!("read"))[0];
    assert_eq!(part(&reading["mistake"]["from"], &reading["mistake"]["to"]), "peacefull");
    assert!(reading["mistake"]["message"].as_str().unwrap().ends_with("did you mean `peaceful`?"));
    let last = reading["highlights"].as_array().unwrap().last().unwrap();
    assert_eq!(part(&last[0], &last[1]), "\"é🙂\"");
}

#[test]
fn a_mistake_in_a_position_is_not_put_in_the_model() {
    let failure = &ask(QUEENS, json!({}), json!({"finish": "Qz9"}))[0];
    assert_eq!((&failure["type"], &failure["mistake"]), (&json!("failure"), &Value::Null));
}

#[test]
fn a_field_that_is_no_integer_is_refused() {
    let failure = &ask(QUEENS, json!({"n": "8x"}), json!("solve"))[0];
    assert_eq!(failure["text"], "n must be an integer of at most 64 bits, not `8x`");
}

#[test]
fn a_rule_is_broken_only_if_no_more_pieces_can_mend_it() {
    assert_eq!(faults(&play(QUEENS, &["Q a1"])), json!([[4, false, []]]));
    assert_eq!(faults(&play(QUEENS, &["Q a1", "Q c3"])), json!([[5, true, ["a1", "c3"]], [4, false, []]]));
    assert_eq!(play(QUEENS, &["Q a1", "Q a2", "Q a1", "Q b4", "Q c1", "Q d3"])["isValid"], true);
}

#[test]
fn givens_are_placed_and_stay() {
    let text = format!("{QUEENS}\nrequire a2 in Q");
    assert_eq!(play(&text, &["Q a2"])["notes"], json!(["what is on a2 is given"]));
    assert_eq!(play(&text, &["Q b4", "Q c1", "Q d3"])["isValid"], true);
}

#[test]
fn a_clue_is_given_but_is_no_part_of_the_position_and_a_deduction_is_not_given() {
    let filled = |name| {
        let table = play(Model::find(name).unwrap().text(), &[]);
        assert_eq!(table["figure"]["position"], "", "{name}");
        table["squares"].as_array().unwrap().iter().any(|square| square["holds"] != ".")
    };
    assert!(filled("sudoku"));
    for name in ["nonogram", "slitherlink", "akari"] {
        assert!(!filled(name), "{name}");
    }
}

#[test]
fn a_square_that_is_taken_can_give_no_other_piece() {
    let text = "board 3 by 1 piece A piece B require count(B) >= 2";
    assert_eq!(faults(&play(text, &["A a1", "A b1"]))[0][1], true);
    assert_eq!(faults(&play(text, &["A a1"]))[0][1], false);
}

#[test]
fn a_position_that_no_longer_fits_leaves_a_board_to_play_on() {
    let position = &play(QUEENS, &["Q a1"])["figure"]["position"];
    let table = &ask(QUEENS, json!({"n": "6"}), json!({"play": {"position": position, "pending": []}}))[0];
    assert_eq!(table["squares"].as_array().unwrap().len(), 36);
    assert!(table["notes"][0].as_str().unwrap().starts_with("The position does not fit this board."));
}

#[test]
fn a_pasted_grid_may_start_with_a_byte_order_mark() {
    let text = Model::find("sudoku").unwrap().text().to_owned();
    let board = |grid: &str| ask(&text, json!({"grid": grid}), json!("solve"))[0]["figures"].clone();
    let grid = "123.\n34.2\n2.43\n.321";
    assert!(board(grid).is_array());
    assert_eq!(board(&format!("\u{feff}{grid}")), board(grid));
}

#[test]
fn an_empty_list_names_its_bound() {
    let text = "board 2 by 2 piece K = king require peaceful(K) maximize count(K)";
    let subject = json!({"name": "mine", "text": text, "case": "", "params": {}});
    let task = json!({"list": {"skip": 0, "take": 3, "classes": false}});
    super::respond(&json!({"subject": subject, "task": task, "bound": 2}).to_string());
    assert!(SENT.take().last().unwrap().to_string().contains("there is no solution of 2 or better"));
}

#[test]
fn tiles_are_laid_square_by_square() {
    let text = "board 2 by 2 tile D = polyominoes(2)[1] require D == squares";
    assert_eq!(play(text, &["D a1", "D b2"])["pending"], json!(["b2"]));
    assert_eq!(play(text, &["D a1", "D b2"])["notes"], json!(["the tile cannot cover a1 b2"]));
    assert_eq!(play(text, &["D a1", "D a2", "D b2", "D b1"])["isValid"], true);
    assert_eq!(play(text, &["D a1", "D a2", "D a1"])["figure"]["position"], "");
}

#[test]
fn a_route_is_drawn_step_by_step_and_cannot_fork() {
    let text = "board 3 by 2 route R = leaper(0, 1) closed require R == squares";
    let open = ["R a1", "R b1", "R c1", "R c2", "R b2", "R a2"];
    assert_eq!(play(text, &open)["isValid"], false);
    assert_eq!(play(text, &[&open[..], &["R a1"]].concat())["isValid"], true);
    assert_eq!(play(text, &["R a1", "R b1", "R a1"])["figure"]["position"], "");
    let forked = play(text, &[&open[..5], &["R b1"]].concat());
    assert_eq!(forked["figure"]["position"], "R: a1 b1 c1 c2 b2\n");
}

#[test]
fn the_answer_to_each_built_in_grid_reads_back_as_a_valid_position() {
    for name in ["sudoku", "slitherlink", "numberlink", "nurikabe", "pentominoes", "304", "321"] {
        let text = Model::find(name).unwrap().text().to_owned();
        let position = &ask(&text, json!({}), json!("solve"))[0]["figures"][0]["position"];
        let table = &ask(&text, json!({}), json!({"play": {"position": position, "pending": []}}))[0];
        assert_eq!(table["isValid"], true, "{name}");
    }
}

/// Six queens stand in 4 ways (OEIS A000170).
#[test]
fn a_list_comes_in_pages() {
    let page =
        |skip| ask(QUEENS, json!({"n": "6"}), json!({"list": {"skip": skip, "take": 3, "classes": false}}));
    assert_eq!((page(0).len(), &page(0)[3]["hasMore"]), (4, &json!(true)));
    assert_eq!(
        (&page(3)[0]["figure"]["caption"], &page(3)[1]["hasMore"]),
        (&json!("solution 4"), &json!(false))
    );
}

#[test]
fn a_sweep_gives_its_terms_in_order() {
    let rows = ask(QUEENS, json!({}), json!({"sweep": {"ranges": "n = 3..6", "measure": "total"}}));
    let terms: Value =
        rows.iter().filter(|row| row["type"] == "term").map(|row| row["term"].clone()).collect();
    assert_eq!(terms, json!(["0", "2", "10", "4"]));
}
