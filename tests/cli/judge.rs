//! `judge`.

use serde_json::json;

use crate::desk::Desk;

#[test]
fn it_reads_every_form_of_a_position() {
    let desk = Desk::new();
    for position in
        [".Q..\n...Q\nQ...\n..Q.", "1Q2/3Q/Q3/2Q1", ".♕..\n...♕\n♕...\n..♕.", "Qa2 Qb4 Qc1 Qd3", "2413"]
    {
        let verdict = desk.feed("judge queens - -p n=4 --json", position).exits(0).record();
        assert_eq!((&verdict["valid"], &verdict["broken"]), (&json!(true), &json!([])), "{position}");
    }
}

#[test]
fn our_own_output_reads_back() {
    let desk = Desk::with(
        "board 4 by 3 piece K = king route R = leaper(0, 1) closed require R == squares maximize count(K)",
    );
    for model in ["queens", "m.puzzle"] {
        for command in ["solve", "explain", "list --limit 1", "list --limit 1 --classes"] {
            let board = desk.run(&format!("{command} {model}")).exits(0).out;
            desk.feed(&format!("judge {model} -"), &board).exits(0).prints("position: valid");
        }
    }
}

#[test]
fn a_broken_rule_is_shown_with_its_line_and_squares() {
    let desk =
        Desk::with("board 4 by 4 piece Q = queen\nrequire \"at peace\": peaceful(Q)\nmaximize count(Q)");
    desk.write("a position.txt", "Qa1 Qd4 Qc2");
    let verdict = desk.run("judge m.puzzle 'a position.txt' --json --svg j.svg").exits(1).record();
    let broken = &verdict["broken"][0];
    assert_eq!((&verdict["valid"], &verdict["score"]), (&json!(false), &json!(3)));
    assert_eq!((&broken["line"], &broken["label"]), (&json!(2), &json!("at peace")));
    assert_eq!(broken["squares"], json!(["a1", "d4"]));
    assert_eq!(desk.read("j.svg").matches("class=\"marked\"").count(), 2);
    let run = desk.run("judge m.puzzle 'a position.txt'").exits(1);
    run.prints("m.puzzle:2: require \"at peace\": peaceful(Q)")
        .prints("4  .  .  . [Q]\n")
        .prints("2  .  .  Q  .\n");
}
