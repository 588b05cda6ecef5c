//! Regions, runs and families of routes. The totals are from brute force in Python.

use fastrand::Rng;
use itertools::Itertools;

use super::{engines_confirm, puzzle};
use crate::compile::translate;
use crate::logic::Variable;
use crate::referee::confirmed;
use crate::symmetry::detect;

#[test]
fn regions_are_counted_and_measured() {
    engines_confirm("board 3 by 3 piece X ? totals_by(regions(X)) is [1, 218, 208, 78, 6, 1]");
    engines_confirm(
        "board 3 by 3 piece X param k = 0 require regions(X) == k ? [total(k = j) for j in 0..3] is [1, 218, 208, 78]",
    );
    engines_confirm("board 4 by 4 piece X require region(X, edge) == X ? total is 56560");
    engines_confirm(
        "board 4 by 4 piece X require s in X implies count(region(X, s)) == 2 for s in squares ? total is 314",
    );
}

#[test]
fn each_shortcut_agrees_with_the_region_spelt_out() {
    // A union with nothing spells a region out.
    engines_confirm(
        "board 3 by 2 piece X layer top { piece Y } let whole(T) = region(X, T) | {}
        ? all(always((count(region(X, T)) <= k) == (count(whole(T)) <= k)) for T in [a1, Y] for k in -1..7) is true
        ? all(always((count(region(X, T)) >= k) == (count(whole(T)) >= k)) for T in [a1, Y] for k in -1..7) is true
        ? all(always((region(X, T) == X) == (whole(T) == X)) for T in [a1, Y, X & Y, {}]) is true
        ? always(count(region(X, a1)) == 2 and a2 in region(X, a1) implies X & {a1, a2, b1, b2} == {a1, a2}) is true",
    );
}

#[test]
fn a_limit_on_a_region_does_not_outlast_its_conjunction() {
    engines_confirm(
        "board 4 by 1 piece X let far = d1 in region(X, a1) let is_far(s) = s in region(X, a1)
        require count(region(X, a1)) == 1 and not far and not is_far(d1) or far and is_far(d1) and d1 in region(X, a1)
        ? total is 4 + 1",
    );
}

#[test]
fn a_claim_may_carry_a_region_or_runs_into_a_measure() {
    engines_confirm(
        "board 3 by 1 piece X
        ? [totals_by(n) for n in [count(region(X, a1)), regions(X)]] is [[4, 2, 1, 1], [1, 6, 1]]
        ? [[totals_by(r == [2]), at({a1, c1}, r)] for r in [runs(X, rows[1])]] is [[[6, 2], [1, 1]]]
        ? [region(squares - {b1}, a1), regions(leaper(0, 2), squares), regions({})] is [{a1}, 2, 0]",
    );
}

/// The referee ends with a fault if the circuit and the interpreter disagree.
#[test]
fn large_regions_are_as_the_interpreter_finds_them() {
    let mut rng = Rng::with_seed(0);
    for value in ["count(region(X, d4))", "count(region(king, X, X & rising[3]) & dark)", "regions(X)"] {
        let puzzle = puzzle(&format!("board 8 by 7 piece X maximize {value}"));
        let scores = (0..40).map(|_| {
            let placement = (0..56).filter(|_| rng.bool()).map(Variable::new).collect();
            confirmed(&puzzle, &placement).unwrap().score
        });
        assert!(scores.unique().count() > 4);
    }
}

#[test]
fn symmetric_rules_keep_their_symmetries() {
    for rule in [
        "region(X, edge) == X",
        "s in X implies count(region(X, s)) == 3 for s in squares",
        "count(region(X, edge) - edge) == 2",
        "runs(X, l) == [1, 1] for l in rows + columns",
        "count(X & edge) * count(X - edge) == 6",
    ] {
        let problem = translate(&puzzle(&format!("board 4 by 4 piece X require {rule}")));
        assert_eq!(detect(&problem).geometric.len(), 7, "{rule}");
    }
}

#[test]
fn runs_are_compared_in_order() {
    engines_confirm("board 4 by 4 piece X require runs(X, l) == [1, 1] for l in rows + columns ? total is 2");
    engines_confirm(
        "board 6 by 1 cylinder piece X let r = runs(X, rows[1])
        ? [totals_by(r == p)[2] for p in [[], [6], [1, 2], [1, 1, 1], [2, 3]]] is [1, 1, 6, 4, 1]
        ? always(r != [0] and r != [3, 3] and [7] != r) is true
        ? always((reversed(r) == [2, 1]) == (r == [1, 2])) is true
        ? totals_by(r in [[5], [4, 1]]) is [61, 3]
        ? somewhere({s for s in X if r == [1, 4]}) is squares - {b1}",
    );
}

#[test]
fn a_family_of_routes_has_ends_for_each() {
    engines_confirm(
        "board 4 by 4 route R[1..2] = leaper(0, 1) from [a1, a4] to [d1, d4] require R[1] & R[2] == {} ? total is 142",
    );
    // On 3 by 1, two routes start from each square and two end on it.
    engines_confirm(
        "board 3 by 1 route Q = rook from a1 to b1 route R[1..2] = rook to [a1, {b1, c1}] route None[1..0] = rook
        ? total is 2 * 4
        ? valid([[a1, b1], [b1, a1], [b1, c1]]) is true
        ? valid([[a1, b1], [b1, c1], [b1, a1]]) is false",
    );
}
