//! Numbers on squares, products and powers. The totals are from brute force in Python, unless a source is named.

use super::{engines_confirm, puzzle};
use crate::compile::translate;

#[test]
fn products_sums_and_different_numbers() {
    engines_confirm(
        "board 3 by 1 piece D[1..6] require number(D, a1) * number(D, b1) == number(D, c1) ? total is 27",
    );
    engines_confirm(
        "board 4 by 1 piece D[1..9]
        require occupied == squares and different(numbers(D, squares)) and sum(numbers(D, squares)) == 20
        ? total is 288",
    );
}

#[test]
fn a_number_is_a_mark_and_two_zeros_are_equal() {
    // Each square is empty or has one of three marks, one of which is 0 too.
    engines_confirm(
        "board 2 by 1 piece D[[-2, 0, 7]] let n(s) = number(D, s)
        case apart { require different(numbers(D, squares)) ? total is 16 - 4 - 1 - 1 }
        case mixed { require different(n(a1), 7, 7 * count(D[3])) ? total is 3 }
        ? totals_by(n(a1) + 2) is [4, 0, 8, 0, 0, 0, 0, 0, 0, 4]
        ? totals_by(n(a1) * n(b1) < 0) is [14, 2]
        ? at([{a1}, {}, {b1}], [numbers(D, reversed(rows[1])), n(a1) ^ 3]) is [[7, -2], -8]",
    );
    engines_confirm("board 3 by 1 tile T[[5, 8]] = {a1, b1} ? totals_by(number(T, a1) / 4) is [3, 1, 1]");
}

#[test]
fn open_integers_of_any_width_are_multiplied() {
    engines_confirm(
        "board 3 by 2 piece X let k = count(X) let wide = sum(7 ^ file(s) * (s in X) for s in squares) - 99
        ? totals_by((k - 3) ^ 2) is [20, 30, 0, 0, 12, 0, 0, 0, 0, 2]
        ? totals_by(count(X & rows[1]) * count(X & rows[2])) is [15, 9, 18, 6, 9, 0, 6, 0, 0, 1]
        ? always(k ^ 0 == 1 and k ^ 3 == k * k * k and (a1 in X) ^ (2 ^ 40) == (a1 in X)) is true
        ? always(wide ^ 2 - k ^ 2 == (wide - k) * (wide + k)) is true",
    );
}

#[test]
fn a_sum_of_numbers_is_the_sum_of_counts() {
    let problem =
        |sum| translate(&puzzle(&format!("board 3 by 3 piece D[1..9] require {sum} == 15 for l in rows")));
    let (short, long) = (problem("sum(numbers(D, l))"), problem("sum(k * count(D[k] & l) for k in 1..9)"));
    assert!(short.inequalities().eq(long.inequalities()));
}

#[test]
fn a_cell_may_hold_several_numbers_and_signs() {
    engines_confirm(
        r#"let d = diagram """
          1,1,3 14\7 2→
          -3    \05  →
        """
        board d
        ? [numbers(d, s) for s in rows[2] + rows[1]] is [[1, 1, 3], [14, 7], [2], [-3], [5], []]
        ? [marked(d, "→"), marked(d, "\"), marked(d, "1,")] is [{c1, c2}, {b1, b2}, {a2}]"#,
    );
}

#[test]
fn the_newer_built_ins_may_be_shadowed() {
    engines_confirm(
        "board 2 by 1 piece X param runs = 1 let regions = rows let marked = {a1} let numbers = [2]
        let region(s) = {s} let different(a, b) = a != b let reversed(S) = squares - S
        require different(count(X & region(a1)), runs) and reversed(marked) <= X | regions[numbers[1] - 1]
        ? total is 2",
    );
}
