//! The whole text of each message.

use itertools::Itertools;

use super::{parse, refusal};
use crate::model::Model;
use crate::puzzle::Variant;

fn shown(header: &str, mistakes: &[&str]) -> String {
    mistakes.iter().map(|mistake| refusal(&format!("{header}{mistake}"))).join("\n\n")
}

const HEADER: &str = "param n = 3 board n by n piece Q = queen\n";

#[test]
fn mistakes_of_syntax() {
    let mistakes = [
        "requir count(Q) == 3",
        "maximise count(Q)",
        "require count(Q) = 3",
        "require count(Q == 3\nclaim \"a\": total is 1",
        "require count(Q) ==",
        "require 1 < count(Q) < 3",
        "let r = 1..2..3",
        "require a1 in Q && a2 in Q",
        "require !peaceful(Q)",
        "require count(Q) == 3 — 1",
        "require \"three count(Q) == 3",
        "require \"three\" count(Q) == 3",
        "let d = diagram \"\"\" Q..",
        "let d = \"\"\" Q.. \"\"\"",
        "let case = 1",
        "case { }",
        "case a { board 3 x 3 }",
        "case a { board 2 by 2 by 2 by 2 }",
        "case a { board 3 by 3 tours }",
        "symmetry turn",
        "claim total is 3",
        "layer top { require true }",
        "route R = king from a1 closed",
        "require if true then false",
    ];
    insta::assert_snapshot!(shown(HEADER, &mistakes));
}

#[test]
fn mistakes_in_names_are_found_without_evaluation() {
    let mistakes = [
        "let unused = cuont(Q)",
        "let unused = q",
        "piece C = camel",
        "let unused = A1",
        "let x = y\nlet y = 1",
        "let f(x) = f(x)",
        "let f(x, x) = x",
        "let Q = 1",
        "param n = 4",
        "board 2 by 2",
        "minimize 1 maximize 2",
        "case a { } case a { }",
        "layer a { } layer a { }",
        "let k = 2 case a { param n = k }",
        "let x = count",
        "let x = count(Q, Q)",
        "let count = 1 let x = count(Q)",
        "let x = count(Q, n = 2)",
        "let x = total",
        "claim \"a\": 1 is total",
        "claim \"a\": classes_of(total) is 1",
        "claim \"a\": total(m = 2) is 1",
        "claim \"a\": total(n = 2, n = 3) is 1",
        "case b { } claim \"a\": total(case = \"c\") is 1",
        "claim \"a\": total(case = n) is 1",
        "without objective",
        "case a { without objective }",
        "require \"one\": true case a { without \"two\" }",
    ];
    assert!(mistakes.iter().all(|mistake| parse(&format!("{HEADER}{mistake}")).is_err()));
    insta::assert_snapshot!(shown(HEADER, &mistakes));
}

#[test]
fn mistakes_with_numbers_regions_and_runs() {
    let mistakes = [
        "maximize number(Q, a1)",
        "maximize number([Q], a1)",
        "maximize number(rows, a1)",
        "piece D[1..2] maximize number(D, rows[1])",
        "piece D[1..2] maximize sum(numbers(D, a1))",
        "piece D[1..2] maximize sum(numbers(D, Q))",
        "piece D[1..2] layer top { piece E[3..4] } maximize number(D + E, a1)",
        "piece D[1..2] piece E[1..number(D, a1)]",
        "require different([Q, Q])",
        "maximize count(Q) ^ -1",
        "maximize count(Q) ^ 30",
        "maximize count(region(Q, 2))",
        "maximize count(region(Q, Q, a1))",
        "maximize regions(king)",
        "maximize rows[regions(Q)]",
        "require region(Q, a1)",
        "maximize len(runs(Q, rows[1]))",
        "maximize sum(runs(Q, rows[1]))",
        "require runs(Q, rows[1]) == runs(Q, rows[2])",
        "require runs(Q, rows[1]) == [count(Q)]",
        "require runs(Q, rows[1]) == 2",
        "require runs(Q, rows) == [2]",
        "require reversed(3) == []",
        "route R[2..3] = rook",
        "route R[1..2] = rook from a1",
        "route R[1..2] = rook to [a1, a2, a3]",
        "require marked(Q, \"x\") == {}",
        "require marked(diagram \"\"\"... ... ...\"\"\", 1) == {}",
        "param p = [1, [2]]",
        "param p = [a1]",
    ];
    insta::assert_snapshot!(shown(HEADER, &mistakes));
}

#[test]
fn mistakes_of_type_and_value() {
    let mistakes = [
        "require count(Q)",
        "require Q == 3",
        "require Q == a1",
        "require Q in squares",
        "require a1 in rows",
        "require a1 in 3",
        "require a1 < a2",
        "require count(a1) == 1",
        "require count(rows) == 1",
        "require count(s in Q for s in squares) == 1",
        "require peaceful(Q & dark)",
        "require peaceful(queen)",
        "piece L[1..2] require peaceful(L)",
        "piece L[1..2] require L[\"x\"] == {}",
        "piece L[2]",
        "piece L[\"A B\"]",
        "piece R = Q",
        "piece L[1..count(Q)]",
        "maximize Q",
        "maximize count(Q + Q)",
        "maximize 6 / count(Q)",
        "maximize 2^count(Q)",
        "maximize 2^-1",
        "maximize 1 % (n - 3)",
        "maximize 2^63",
        "maximize 2^60 * count(Q)",
        "maximize max([])",
        "require s in dark for s in Q",
        "require s in dark for s in squares if s in Q",
        "require rows[count(Q)] == {}",
        "require Q <= rows[k] for k in 0..2",
        "require file(if a1 in Q then a1 else a2) == 1",
        "require d4 in Q",
        "require square(file(s) + 1, rank(s)) in Q for s in squares",
        "require square(1, 1, 2) in Q",
        "require blocks(0, 1) == []",
        "require legs(Q) == 1",
        "route R = pawn closed",
        "route R = king closed require steps(R, a1) == 1",
        "distinct by Q",
        "interchangeable [Q, Q & dark]",
        "claim \"a\": count(Q) is 1",
        "claim \"a\": total is {}",
        "claim \"a\": queen is 1",
        "claim \"a\": optimum is 1",
        "require false minimize 1 claim \"a\": optimum is 1",
        "require c3 in Q claim \"a\": total(n = 2) is 1",
        "claim \"a\": [somewhere(S, n = 4) for S in [Q & dark]] is []",
        "piece L[1..n] claim \"a\": [somewhere(P, n = 1) for P in [L[3]]] is []",
        "piece R claim \"a\": valid({a1}) is true",
        "piece R claim \"a\": valid([{a1}]) is true",
        "claim \"a\": valid(Q) is true",
        "route R = king claim \"a\": at([{}, [a1, c1]], legs(R)) is 1",
        "route R = king claim \"a\": valid([{}, {a1, b1}]) is true",
        "require parts(diagram \"\"\"\n  ...\n  ..\n  ...\n\"\"\") == []",
        "require parts(diagram \"\"\"\n  ...\n  ...\n\"\"\") == []",
        "require diagram \"\"\" ... \"\"\"[a1] == {}",
        "piece L[\"Q\"] claim \"a\": valid(diagram \"\"\"...\n.Q.\n...\"\"\") is true",
    ];
    insta::assert_snapshot!(shown(HEADER, &mistakes));
}

#[test]
fn mistakes_in_the_board() {
    let mistakes = [
        "piece Q",
        "case a { board 1 by 1 }",
        "board 1 by 1 case a { piece Q }",
        "board 0 by 3",
        "board count(squares) by 3",
        "param k = count(squares) param n = 3 board n by n",
        "board 2 by 3 require long_diagonals == []",
        "board 2 by 3 torus require lines == []",
    ];
    insta::assert_snapshot!(shown("", &mistakes));
}

#[test]
fn unknown_choices_list_the_real_ones() {
    let model = parse("param n = 1 param k = 2 board n by n case a { case b { } }").unwrap();
    let refused = |variant| model.puzzle(&variant).unwrap_err().to_string();
    let case = refused(Variant { case: Some("b".into()), ..Variant::default() });
    assert_eq!(case, "test has no case `b`; its cases are: a, a.b");
    let param = refused(Variant { case: None, params: [("m".to_string(), 1.into())].into() });
    assert_eq!(param, "test has no parameter `m`; its parameters are: n, k");
    let name = Model::find("qeens").unwrap_err().to_string();
    assert_eq!(name, "`qeens` is neither a file nor a built-in model; did you mean `queens`?");
    assert_eq!(Model::find("306").unwrap().name(), "306-crowded-chessboard");
}
