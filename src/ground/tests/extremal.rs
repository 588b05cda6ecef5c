//! `maximal`, `minimal`, undirected routes and the built-ins that go with them.

use super::{engines_confirm, puzzle, refusal};
use crate::random_tests::brute::Truth;
use crate::referee::judge;

#[test]
fn maximal_and_minimal_sets_have_their_published_counts() {
    engines_confirm("board 6 by 6 piece Q = queen maximal Q require peaceful(Q) ? total is 348  # A146303");
    engines_confirm(
        "board 4 by 4 piece X = leaper(0, 1) require X | attacks(X) == squares minimal \"lean\": X
        ? total is 306  # A290382
        case any { without \"lean\" ? total is 28661 }  # A133515",
    );
    engines_confirm("board 3 by 3 tile D = {a1, a2} maximal D ? total is 22  # A287595");
}

#[test]
fn maximal_and_minimal_mean_what_trying_each_change_gives() {
    let rules = "board 3 by 2 piece Q = rook piece X
        require count(X) <= 1 and count(Q) != 3 require Q & attacks(Q) == {} or a1 in Q require count(attacks(Q)) > 2";
    let plain = puzzle(rules);
    let valid = Truth::of(&plain, 1000).unwrap().valid;
    for (word, adds) in [("maximal", true), ("minimal", false)] {
        let is_extreme = |placement: &&crate::puzzle::Placement| {
            plain.layout.variables().take(6).filter(|&queen| placement.holds(queen) != adds).all(|queen| {
                let changed = plain.layout.variables().filter(|&v| placement.holds(v) != (v == queen));
                !judge(&plain, &changed.collect()).is_valid()
            })
        };
        let expected: Vec<_> = valid.iter().filter(is_extreme).cloned().collect();
        assert!(!expected.is_empty() && expected.len() < valid.len());
        assert_eq!(Truth::of(&puzzle(&format!("{rules} {word} Q")), 1000).unwrap().valid, expected);
    }
}

#[test]
fn an_undirected_route_is_the_same_as_its_reverse() {
    engines_confirm(
        "board 4 by 4 route R = leaper(0, 1) undirected
        case snake {
          require s in R and t in R implies linked(R, s, t) for s in squares for t in reach(leaper(0, 1), {s})
          maximize count(R)
          ? [optimum, total] is [11, 84]  # A331968
        }
        case tour { require R == squares ? [total, fundamental] is [276, 38] }  # A120443, A265914",
    );
    assert!(refusal("board 2 by 2 route R = king undirected maximize steps(R, a1)").contains("has no start"));
    assert!(refusal("board 2 by 2 route R = pawn undirected").contains("must also go backwards"));
    assert!(refusal("board 2 by 2 route R = king from a1 undirected").contains("or `undirected`"));
}

#[test]
fn subsets_distances_and_attackers_of_a_set() {
    engines_confirm(
        "board 4 by 4 piece X
        ? [subsets(1..3, 2), subsets({b1, a1}, 1)] is [[[1, 2], [1, 3], [2, 3]], [[a1], [b1]]]
        ? [subsets(1..3, 0), subsets(1..3, 4), dist2(a1, c4)] is [[[]], [], 13]
        ? at({b1}, [attackers(rook, {a1, d4}, s) for s in [b1, d1, a4]]) is [1, 1, 2]
        ? attackers(knight, squares, a1) is 2",
    );
}
