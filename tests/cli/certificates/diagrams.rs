//! Counts that are certified by decision diagrams.

use std::process::Command;

use itertools::Itertools;
use serde_json::{Value, json};

use super::proved;
use crate::desk::Desk;

const KINGS: &str = "param n = 5 board n by n piece K = king require peaceful(K)";
const GRID: &str = "param n = 5 board n by n piece X = leaper(0, 1)";

/// The totals are from OEIS A063443, A133515, A004003, A018807, A059525 and A140517.
fn counts() -> Vec<(String, &'static str, Value)> {
    let dominoes = "board 6 by 6 tile D = shape \"\"\"##\"\"\" require D == squares";
    vec![
        (KINGS.into(), "--count", json!({"total": 6427, "diagrams": 5})),
        (KINGS.into(), "-p n=8 --total", json!({"total": 1_355_115_601, "fundamental": null, "diagrams": 1})),
        (format!("{GRID} require X | reach(X) == squares"), "--count -p n=4", json!({"total": 28661})),
        (dominoes.into(), "--count", json!({"total": 6728})),
        (format!("{KINGS} maximize count(K)"), "--count -p n=6", json!({"optimum": 9, "total": 3600})),
        (format!("{GRID} require connected(X) and X != {{}}"), "--count -p n=4", json!({"total": 11506})),
        ("board 5 by 5 route R = leaper(0, 1) closed".into(), "--count", json!({"total": 9349})),
    ]
}

#[test]
fn local_rules_counters_tiles_and_routes_are_counted() {
    for (model, arguments, expected) in counts() {
        let desk = proved(&model, &format!("m.puzzle {arguments}"));
        desk.verifies(expected);
        assert!(desk.path("c/diagrams.txt").exists(), "{model}");
    }
}

/// The classes are counted another way by `count`, which the random tests hold to brute force.
#[test]
fn classes_allow_for_asymmetric_rules_and_interchanges() {
    for model in [
        format!("{} require not (a1 in K) or c3 in K", KINGS.replace('5', "4")),
        "board 4 by 3 piece C[1..3] = leaper(0, 1) require peaceful(P) for P in C interchangeable C".into(),
    ] {
        let desk = proved(&model, "m.puzzle --by count(occupied)");
        let counted = desk.run("count m.puzzle --json").record();
        desk.verifies(json!({"total": counted["total"], "fundamental": counted["fundamental"]}));
        assert!(desk.path("c/diagrams.txt").exists(), "{model}");
    }
}

/// OEIS A193580.
#[test]
fn totals_by_a_value_are_certified() {
    let desk = proved(KINGS, "m.puzzle -p n=4 --by count(K)");
    desk.verifies(json!({"total": 314, "totals_by": {"0": 1, "1": 16, "2": 78, "3": 140, "4": 79}}));
    assert_eq!(desk.read("c/model.puzzle"), KINGS);
    let claim = desk.read("c/claim.json");
    desk.alter("claim.json", |_| claim.replace("count(K)", "count(K) + 1")).is_rejected("the weights");
    desk.alter("claim.json", |_| claim.replace("count(K)", "count(K)) require (true"))
        .is_rejected("is not one expression");
    desk.run("prove m.puzzle --by count(K) --format drat -o d").exits(2).complains("--format veripb");
}

#[test]
fn an_edited_diagram_or_count_is_rejected() {
    let desk = proved(KINGS, "m.puzzle --total");
    let (diagram, claim) = (desk.read("c/diagrams.txt"), desk.read("c/claim.json"));
    let lines = diagram.lines().collect_vec();
    let is_fork =
        |line: &&&str| line.split(' ').skip(2).filter(|&child| child.len() > 2).unique().count() == 2;
    let node = lines[2..].iter().find(is_fork).unwrap();
    let [number, variable, low, high] = node.split(' ').collect_array().unwrap();
    let with = |new: &str| diagram.replace(&format!("\n{node}\n"), &format!("\n{new}\n"));
    for (text, reason) in [
        (
            with(&format!("{number} {variable} {low} {low}")),
            "is not what the 1 diagrams of diagrams.txt give",
        ),
        (with(&format!("{number} {variable} {high} {low}")), "formula.opb is not the formula"),
        (with(&format!("{node}\n{node}")), "a node is missing or doubled"),
        (
            with(&format!("{number} {variable} {low} {number}")),
            "an edge must lead to 0, or to a node of the next",
        ),
        (with(&format!("{number} {variable} {low} 1")), "an edge must lead to 0, or to a node of the next"),
        (with(&format!("{number} x1 {low} {high}")), "each variable in turn"),
        (diagram.replace("order x1 ", "order x2 "), "each decision variable once"),
        (diagram.replace("diagram 1 0", "diagram 2 0"), "expected `diagram 1 0`"),
        (diagram.replace(lines[lines.len() - 1], &format!("root {number}")), "the root must decide"),
        (diagram.repeat(2), "needs no more diagrams"),
    ] {
        desk.alter("diagrams.txt", |_| text).is_rejected(reason);
    }
    desk.alter("diagrams.txt", |_| format!("\u{feff}{}\r\n", diagram.replace('\n', "\r\n")));
    desk.verifies(json!({"total": 6427}));
    desk.alter("claim.json", |_| claim.replace("6427", "6428")).is_rejected("exactly 6427 solutions");
}

/// A sceptic has `veripb`, and the program in the certificate's README.
#[test]
#[ignore = "needs veripb and python3"]
fn stock_tools_give_the_count() {
    for (model, arguments, expected) in counts() {
        let desk = proved(&model, &format!("m.puzzle {arguments}"));
        desk.passes("veripb", &["formula.opb", "proof.pbp"]);
        let printed = count_paths(&desk);
        assert!(printed.contains(&format!("total {} classes", expected["total"])), "{model}: {printed}");
        let classes = &desk.run("verify c --json").record()["fundamental"];
        assert!(classes.is_null() || printed.contains(&format!("classes {classes}")), "{model}: {printed}");
    }
    let desk = proved(KINGS, "m.puzzle -p n=4 --by count(K)");
    desk.passes("veripb", &["formula.opb", "proof.pbp", "--elaborate", "kernel.pbp"]);
    assert!(count_paths(&desk).contains("{0: 1, 1: 16, 2: 78, 3: 140, 4: 79}"));
}

fn count_paths(desk: &Desk) -> String {
    let readme = desk.read("c/README.txt");
    let lines = readme.lines().skip_while(|line| !line.ends_with("counts the paths:")).skip(1);
    let program =
        lines.map_while(|line| line.strip_prefix("    ").or(line.is_empty().then_some(""))).join("\n");
    let output = Command::new("python3").args(["-c", &program]).current_dir(desk.path("c")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}
