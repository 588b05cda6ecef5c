//! Each sentence of the manual, as a claim. The figures are counted by hand, or come from the OEIS entry named.

use std::collections::BTreeMap;

use super::{check, parse, puzzle};
use crate::puzzle::Variant;
use crate::random_tests::brute::BruteForce;

/// Every claim holds. A line that starts with `?` is short for a claim.
#[track_caller]
fn holds(text: &str) {
    let checked = check(&text.replace("? ", "claim \"\": ")).unwrap_or_else(|error| panic!("{error}"));
    assert!(!checked.is_empty());
    let failed: Vec<_> =
        checked.iter().filter(|c| !c.1.holds).map(|c| format!("{} gave {}", c.0, c.1.value)).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn operators_bind_in_the_order_of_the_table() {
    holds(
        "board 3 by 3
        ? [1 + 2 * 3, -2^2, 2^3^2, 7 - 2 - 1, 12 / 2 / 3, 2 * -3, 2 * 7 % 4] is [7, -4, 512, 4, 2, -6, 2]
        ? [true or true and false, not 1 == 2, not false and false] is [true, true, false]
        ? [false implies false implies false, true or true implies false] is [true, false]
        ? [if true then 1 else 2 + 3, 1 + if false then 1 else if true then 2 else 3] is [1, 3]
        ? [2 in 1..1 + 1, 3 not in 1..2] is [true, true]
        ? {a1} | {a2} & {a3} is {a1}
        ? {a1, a2} - {a1} & {a1} is {}
        ? [len(3..2), len(-1..1)] is [0, 3]",
    );
}

#[test]
fn integers_round_down_and_claims_are_exact() {
    holds(
        "board 1 by 1 let power(k) = 2^k
        ? [7 / 2, -7 / 2, 7 / -2, 7 % 2, -7 % 2, 7 % -2] is [3, -4, -4, 1, 1, -1]
        ? [true + true, true == 1, 0^0, (-1)^(10^30 + 1), abs(-3)] is [2, true, 1, -1, 3]
        ? power(81) is 2417851639229258349412352
        ? [2^81 / 2^80, -(2^81) % 3, max(2^81, 1) > 2^80, sum([2^63, 2^63]) - 2^64] is [2, 1, true, 0]",
    );
}

#[test]
fn what_is_settled_is_not_evaluated() {
    holds(
        "board 2 by 2 let unused = 1 / 0
        ? [false and 1 / 0 == 1, true or h8 in squares, false implies [][1]] is [false, true, true]
        ? if 1 < 2 then 5 else 1 / 0 is 5",
    );
}

#[test]
fn lists_and_sets_serve_as_each_other() {
    holds(
        "board 3 by 3 piece Q
        ? [s for s in {b1, a2, a1}] is [a1, a2, b1]
        ? [{b1, a2}[1], len({a1, a1}), count([a1, a1])] is [a2, 1, 1]
        ? [[b1, a1] == {a1, b1}, [b1, a1] == [a1, b1], [1, [2]] == [1, [2]], [1] == [1, 2]] is [true, false, true, false]
        ? [rows[1] & columns[2], rows[1] - [a1], union(rows), union([])] is [{b1}, {b1, c1}, squares, {}]
        ? [{a1} <= {a1}, {a1} < {a1}, {a1, a2} > {a1}, {a1} >= {a2}] is [true, false, true, false]
        ? [3 in [a1, 3], a1 in rows[1], {a1} in [{a1}], 1 in []] is [true, true, true, false]
        ? [[x, y] for x in 1..3 if x != 2 for y in x..3 if y > 1] is [[1, 2], [1, 3], [3, 3]]
        ? [sum([]), sum(1, 2), min(3, 1), max([3, 1]), any([]), all([]), any(false, true)] is [0, 3, 1, 3, false, true, true]
        ? at({a1, b2}, {square(file(s), 3) for s in squares if s in Q}) is {a3, b3}
        ? always({s for s in squares if s in Q and s in dark} == Q & dark) is true",
    );
}

#[test]
fn names_may_shadow() {
    holds(
        "board 2 by 2 let first = rows[1] let rows = len(rows) let a1 = 7 let total = 3 let x = 1
        let f(x, count) = x + count + a1 let route = 2 let without = route
        ? [first, rows, total, f(2, 3), [x for x in [x + 1]], without] is [[square(1, 1), b1], 2, 3, 12, [2], 2]",
    );
}

#[test]
fn lines_have_their_order() {
    holds(
        "board 3 by 2
        ? [rows, columns] is [[[a1, b1, c1], [a2, b2, c2]], [[a1, a2], [b1, b2], [c1, c2]]]
        ? rising is [[a1, b2], [a2], [b1, c2], [c1]]
        ? falling is [[a1], [a2, b1], [b2, c1], [c2]]
        ? [diagonals == rising + falling, dark, len(blocks(2, 1)), blocks(4, 1)] is [true, {a1, b2, c1}, 4, []]
        case square {
          board 3 by 3
          ? long_diagonals is [[a1, b2, c3], [a3, b2, c1]]
          ? [edge, len(lines), [a1, b3] in lines] is [squares - {b2}, 20, true] # A018808
        }
        case larger { board 4 by 4 ? len(lines) is 62 }
        case cylinder {
          board 3 by 3 cylinder
          ? [rising[3], falling[1], edge] is [[c1, a2, b3], [a3, b2, c1], squares - rows[2]]
          ? [len(blocks(2, 2)), len(blocks(3, 1))] is [6, 3]
        }
        case torus {
          board 3 by 2 torus
          ? [rising, edge, len(blocks(2, 2))] is [[[a1, b2, c1, a2, b1, c2]], {}, 3]
        }",
    );
}

#[test]
fn levels_add_an_axis() {
    holds(
        "board 3 by 3 by 3 let centre = square(2, 2, 2)
        ? [b2, level(centre), centre, centre in dark, a1:2 in light] is [b2:1, 2, b2:2, false, true]
        ? [count(reach(M, {centre})) for M in [rook, bishop, king, queen, knight, pawn]] is [6, 12, 26, 26, 0, 2]
        ? [count(reach(leaper(1, 2), {a1})), reach(step(1, 0), {a1}), reach(ray(0, 0, 1), {a1})] is [6, {b1}, {a1:2, a1:3}]
        ? [len(rows), rows[4], columns[2][1], len(blocks(2, 2)), len(long_diagonals)] is [9, [a1:2, b1:2, c1:2], b1, 12, 6]
        ? [len([l for l in lines if len(l) == 3]), edge] is [49, squares - {centre}]",
    );
}

#[test]
fn only_a_kinds_own_layer_blocks_it() {
    holds(
        "board 4 by 1 piece R = rook piece W layer above { piece X = rook }
        ? at([{a1}, {c1}, {b1}], [attacks(R), reach(R), attacks(W)]) is [{b1, c1}, {b1, c1, d1}, {}]
        ? at([{a1}, {c1}, {b1}], [attacks(X), attacks(rook, R), occupied]) is [{a1, c1, d1}, {b1}, {a1, b1, c1}]
        ? at([{a1, b1, d1}, {}, {}], [attackers(R, s) for s in squares]) is [1, 2, 2, 1]
        ? at([{a1, c1}, {b1}, {}], [peaceful(R), R & attacks(R)]) is [false, {}]
        ? [valid([{a1}, {a1}, {}]), valid([{a1}, {}, {a1}]), total] is [false, true, 3^4 * 2^4]
        case ring {
          board 4 by 1 torus
          ? at([{a1}, {}, {}], [attacks(R), attackers(R, c1), peaceful(R)]) is [{b1, c1, d1}, 1, true]
        }",
    );
}

#[test]
fn occupied_holds_kinds_declared_later() {
    holds("board 2 by 1 piece A require count(occupied) == 2 piece B ? total is 4");
}

#[test]
fn families_are_lists_of_kinds() {
    holds(
        r#"board 2 by 1 piece L[3..4] = king piece M["xy"] require all(peaceful(P) for P in L + M)
        ? [len(L), valid(diagram """33"""), valid(diagram """34""")] is [2, false, true]
        ? at(diagram """4 y""", [L[2], M[2], M["y"], union(L + M)]) is [{a1}, {b1}, {b1}, {a1, b1}]"#,
    );
}

#[test]
fn diagrams_spell_their_cells() {
    holds(
        r##"board 3 by 2 layer values { piece V["AK"] } layer suits { piece S["DH"] }
        let d = diagram """
          AD  H  #

          *   .  #
        """
        ? at(d, V + S) is [{a2}, {}, {a2}, {b2}]
        ? [d["#"], d["A"], d["."]] is [{c1, c2}, {}, {b1}]
        ? parts(d) is [{a2}, {b2}, {c1, c2}, {a1}]"##,
    );
    for (cells, why) in [("A DA", "found `DA`"), ("A 1", "found `1`"), ("* .", "found `*`")] {
        let claim = format!(r#"board 2 by 1 piece V["AD"] claim "c": valid(diagram """{cells}""") is true"#);
        assert!(super::refusal(&claim).contains(why), "{cells}");
    }
    holds("board 2 by 2 by 2 piece Q ? at(diagram \"\"\"Q.\n..\n\n..\n.Q\"\"\", Q) is {a2:1, b1:2}");
}

#[test]
fn a_case_is_all_that_is_around_it_and_then_its_own() {
    holds(
        r#"param n = 2 param m = n + 1 board n by 1 piece Q
        ? [total, m] is [4 - 1, 3]
        case wide {
          param n = 3
          ? [total, m, later] is [8 - 1, 4, 5]
          case tall { board n by 2 minimize count(Q) symmetry none
            ? [optimum, total, fundamental] is [1, 6, 6]
            case most { maximize count(Q) ? optimum is 6 }
            case all { without objective, "some" ? total is 64 }
          }
        }
        require "some": Q != {} let later = 5
        ? [total(n = k) for k in 1..3] is [1, 3, 7]
        ? [total(case = "wide.tall"), total(case = "wide", n = 4), at({}, m, n = 9)] is [6, 15, 10]"#,
    );
}

#[test]
fn a_measures_parameter_overrides_the_command_line_which_overrides_a_case() {
    let model = parse(
        "param n = 1 board n by 1 piece Q case c { param n = 2 claim \"\": [total, total(n = 4)] is 0..1 }",
    );
    let (model, params) = (model.unwrap(), BTreeMap::from([("n".to_string(), 3.into())]));
    let checked = model.check(&model.claims()[0], &params, &mut BruteForce::default()).unwrap();
    assert_eq!((checked.value.to_string().as_str(), checked.holds), ("[8, 16]", false));
    assert_eq!(
        model.puzzle(&Variant { case: Some("c".into()), params: params.clone() }).unwrap().variant.params,
        params
    );
}

#[test]
fn measures_follow_their_definitions() {
    holds(
        "param n = 4 board n by n piece Q = queen require peaceful(Q) maximize count(Q) let word = {a2, b4, c1, d3}
        ? [solvable, optimum, total, fundamental, classes_of(2), classes_of(8)] is [true, 4, 2, 1, 1, 0] # A000170
        ? [always(Q <= edge), always(a2 in Q), count(somewhere(Q))] is [true, false, 8]
        ? [valid({a1}), class_size({a1}), class_size(word), at({a1, a2}, count(attacks(Q) & Q))] is [true, 0, 2, 2]
        ? [represents([word]), represents([word, word]), represents([])] is [true, false, false]
        ? [always(count(P) == k - 1, n = k) for k in 2..3 for P in [Q]] is [true, true]
        ? [somewhere(S & rows[1]) for S in [Q & dark, Q & light]] is [{c1}, {b1}]
        case small { param n = 2 ? somewhere(Q, n = 3) is {a1, a2, a3, b1, b3, c1, c2, c3} }
        case none { require false ? [solvable, total, fundamental, always(false), somewhere(Q)] is [false, 0, 0, true, {}] }",
    );
}

#[test]
fn a_printed_figure_must_differ() {
    let checked =
        check("board 1 by 1 claim \"a\": 1 is 1 printed 2 claim \"b\": 1 is 1 printed 1 claim \"c\": 1 is 2");
    assert_eq!(checked.unwrap().iter().map(|claim| claim.1.holds).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn solutions_are_told_apart_as_declared() {
    holds(
        "board 3 by 1 piece W piece B require count(W) == 1 and count(B) == 1
        ? [total, fundamental] is [6, 3]
        case alike { interchangeable [W, B] ? [total, fundamental] is [3, 2] }
        case white { interchangeable [W, B] distinct by [W, B & squares] ? total is 6 }
        case either { distinct by [W | B] ? total is 3 }
        case ring { board 3 by 1 cylinder symmetry shifts ? fundamental is 2 }",
    );
    holds(
        "board 4 by 2 piece Q require count(Q) == 1 and Q <= {a1, b1, d1} ? [total, fundamental] is [3, 2]",
    );
}

#[test]
fn routes_are_paths_and_cycles() {
    holds(
        "param n = 3 board n by n route R = leaper(0, 1)
        let snake = [a1, b1, c1, c2, b2, a2, a3]
        ? at(snake, [R, bends(R), legs(R)]) is [squares - {b3, c3}, {c1, c2, a2}, 4]
        ? at(snake, [[steps(R, s), leg(R, s)] for s in [a1, c1, c2, a2, a3, c3]]) is [[0, 0], [2, 1], [3, 2], [5, 3], [6, 4], [0, 0]]
        ? at(snake, [linked(R, a1, b1), linked(R, b1, a1), linked(R, a1, a2)]) is [true, true, false]
        ? [valid(p) for p in [snake, [a1], [a1, c1], [a1, a2, a1], [a1, a2, b2, b1, a1]]] is [true, false, false, false, false]
        case corners { route R = leaper(0, 1) from a1 to square(n, n) ? [total(n = k) for k in 2..3] is [2, 12] } # A007764
        case whole { require R == squares ? [total, fundamental(n = 2)] is [40, 1] } # A096969
        case cycles { route R = leaper(0, 1) closed ? [total(n = k) for k in 2..4] is [1, 13, 213] # A140517
          ? [at([a1, b1, c1, c2, b2, a2], legs(R)), valid([a1, a2]), valid([a1, a2, b2, b1, a1])] is [4, false, true]
        }
        case beside { board 2 by 1 piece Q ? [total, valid([[a1, b1], {a1}])] is [2 * 4, true] }",
    );
}

#[test]
fn claims_print_as_they_are_written() {
    let checked = check("board 2 by 2 claim \"\": [2^70, true, a1, {b1, a2}] is []").unwrap();
    assert_eq!(checked[0].1.value.to_string(), "[1180591620717411303424, true, a1, {a2, b1}]");
    let json = serde_json::to_string(&checked[0].1.value).unwrap();
    assert_eq!(json, r#"[1180591620717411303424,true,"a1",["a2","b1"]]"#);
}

#[test]
fn a_rule_knows_where_it_was_written() {
    let puzzle = puzzle(
        "board 3 by 3 piece L[1..1]\nrequire \"one\": count(P & l) == 1 # each\n  for P in L for l in rows",
    );
    let origin = &puzzle.rules[1].origin;
    assert_eq!((origin.line, origin.label.as_deref()), (2, Some("one")));
    assert_eq!(origin.instance.as_deref(), Some("P = L[1], l = a2..c2"));
    assert_eq!(&*origin.text, "require \"one\": count(P & l) == 1 for P in L for l in rows");
}

#[test]
fn files_read_the_same_however_they_are_saved() {
    let clean = "# Héllo\nboard 2 by 2\npiece Q\nrequire \"é\": count(Q) <= 3 - 2\n";
    let wide =
        |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{clean}");
    let pasted = "# Héllo\nboard\t2\u{a0}by 2  \npiece Q\nrequire “é”: count(Q) ≤ 3 − 2";
    let folder = tempfile::tempdir().unwrap();
    for bytes in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        marked.clone().into_bytes(),
        wide(u16::to_le_bytes, &marked),
        wide(u16::to_be_bytes, &marked),
        clean.chars().map(|c| c as u8).collect(),
        pasted.into(),
    ] {
        let path = folder.path().join("my model.puzzle");
        std::fs::write(&path, &bytes).unwrap();
        let model = crate::model::Model::load(&path).unwrap();
        let (loaded, clean) = (model.puzzle(&Variant::default()).unwrap(), puzzle(clean));
        assert_eq!((model.name(), model.statement().as_str()), ("my model", "Héllo"));
        assert_eq!((loaded.rules[0].origin.line, loaded.rules[0].origin.label.as_deref()), (4, Some("é")));
        assert!(loaded.circuit.gates().eq(clean.circuit.gates()));
    }
}
