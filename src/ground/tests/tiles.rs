//! Shapes and tiles. The counts of tilings come from a separate brute force, or from the OEIS entry named.

use super::{engines_confirm, puzzle, refusal};
use crate::position::read_position;

#[test]
fn tilings_have_their_known_totals_and_classes() {
    engines_confirm(
        r#####"param w = 4 param h = w board w by h require occupied == squares
        case dominoes {
          tile D = shape """##"""
          ? [total, fundamental, total(w = 6), fundamental(w = 6)] is [36, 9, 6728, 930]
          case holed { board 5 by 5 except {c3} ? [total, fundamental] is [196, 30] }
        }
        case tetrominoes { tile T = polyominoes(4) ? [total, fundamental] is [117, 22] }
        case pentominoes {
          tile P = polyominoes(5) require tiles(p) == 1 for p in P
          ? [total(w = 20, h = 3), fundamental(w = 20, h = 3)] is [8, 2]
        }"#####,
    );
}

#[test]
fn shapes_are_turned_reflected_and_moved() {
    engines_confirm(
        r#####"board 3 by 3
        let L = shape """
          #.
          #.
          ##"""
        tile Free = L tile Sided = L one_sided tile Fixed = L fixed
        ? [len(polyominoes(k)) for k in 1..8] is [1, 1, 2, 5, 12, 35, 108, 369]  # A000105
        ? [len(copies(L)), count(L), L in polyominoes(4), shape({a1, b1, c1, c2}) == L] is [16, 4, true, true]
        ? [count(somewhere(Fixed)), somewhere(Fixed) & {c2, c3}] is [7, {}]
        ? [valid([{}, S, {}]) for S in [{a1, b1, c1, c2}, {a1, b1, c1, a2}]] is [true, false]
        ? at([[{a1, b1, c1, c2}, {a2, a3, b3, c3}], {}, {}], [tiles(Free), squares - occupied]) is [2, {b2}]
        ? [congruent({a1, b2}, {c1, b2}), congruent({a1, b2}, {a1, a2}), congruent({}, {})] is [true, false, true]
        case ring { board 4 by 1 cylinder ? len(copies({a1, b1, c1})) is 4 }
        case cube { board 2 by 2 by 2 ? len(copies({a1, b1})) is 12 }"#####,
    );
    engines_confirm(
        r#####"board hexagon 2 ? copies(shape """
           # #
          # . #
           # #""") is [edge]"#####,
    );
    assert!(refusal("board 3 by 3 torus require congruent({a1}, {a2})").contains("does not wrap"));
    assert!(refusal("board 3 by 3 tile D = shape \"\"\"##\n #\"\"\"").contains("on a line of its own"));
    assert!(refusal("board 3 by 3 tile D = shape \"\"\"..\"\"\"").contains("has no squares"));
}

#[test]
fn spaces_in_a_shape_are_gaps_unless_they_only_set_its_cells_apart() {
    for (drawn, squares) in [
        (" ##\n##", "{a1, b1, b2, c2}"),
        ("  # #\n  ###", "{a1, b1, c1, a2, c2}"),
        ("#\n###", "{a1, b1, c1, a2}"),
        ("  # #\n# #", "{a1, b1, b2, c2}"),
        ("#   #\n# # #", "{a1, b1, c1, a2, c2}"),
        ("# # #", "{a1, b1, c1}"),
        ("\t.##\n  ##.", "{a1, b1, b2, c2}"),
    ] {
        engines_confirm(&format!("board 3 by 2 ? shape \"\"\"\n{drawn}\n\"\"\" == shape({squares}) is true"));
    }
}

#[test]
fn open_sets_may_be_congruent() {
    engines_confirm(
        r#####"board 3 by 3 piece A
        case fixed { require congruent(A, {a1, a2, b1}) ? total is 16 }
        case shaped { require congruent(shape """####""", A) ? total is 0 }
        case halves { board 2 by 2 require congruent(A, squares - A) ? total is 6 }
        case pairs { board 3 by 1 layer l { piece B } require congruent(A, B) ? total is 1 + 9 + 4 + 1 + 1 }"#####,
    );
}

#[test]
fn tiles_block_rays_and_may_be_interchanged() {
    engines_confirm(
        r#####"board 4 by 1 piece R = rook tile T[1..2] = shape """##"""
        ? [at([{a1}, {b1, c1}, {}], attacks(R)), valid([{b1}, {b1, c1}, {}])] is [{b1}, false]
        ? at([{}, [{a1, b1}, {c1, d1}], {}], [c in T[1] for c in copies({a1, b1})]) is [true, false, true]
        case full { require R == {} and occupied == squares ? [total, fundamental] is [4, 3]
          case alike { interchangeable T ? [total, fundamental] is [2, 2] }
          case flat { distinct by [occupied] ? total is 1 } }"#####,
    );
}

#[test]
fn a_diagram_tells_copies_apart_by_their_labels() {
    let puzzle = puzzle("board 4 by 2 tile D = {a1, b1} tile T[\"xy\"] = {a1} layer top { piece Q }");
    let placement = read_position(&puzzle, "", "D: a1 a2 b1 b2  T[1]: c1 d1  T[2]: c2  Qa1").unwrap();
    let diagram = puzzle.diagram(&placement);
    assert_eq!(
        diagram.split_whitespace().collect::<Vec<_>>().join(" "),
        "2 a b y . 1 Q&a b T[1].c T[1].d a b c d"
    );
    assert_eq!(read_position(&puzzle, "", &diagram).unwrap(), placement);
    assert_eq!(read_position(&puzzle, "", "o p o o\no p . .").unwrap().variables().len(), 3);
    let refused = |text| read_position(&puzzle, "", text).unwrap_err().to_string();
    assert!(refused("o o o .\n. . . .").contains("a2 b2 c2 is no copy of any tile"));
    assert!(refused("o . . .\n. . . .").contains("may be a copy of T[1] or of T[2]"));
    assert!(refused("D: a1 b2").contains("a1 b2 is no copy of D"));
}
