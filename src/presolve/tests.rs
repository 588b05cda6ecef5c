//! What is derived, against what a person would find.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::{Blocks, reduce};
use crate::compile::translate;
use crate::engine::samples::samples;
use crate::ground::tests::puzzle;
use crate::presolve::Subproblem;
use crate::puzzle::Placement;

/// A floor that is too high would be a wrong answer, and one that is too low only a slow one.
#[test]
fn the_highest_floor_gives_the_most_pieces() {
    for (rules, most) in [
        ("piece P = rook require peaceful(P)", 6),
        ("piece P = king require peaceful(P)", 9),
        ("piece P = knight require peaceful(P)", 18),
        ("piece P = king require P & attacks(P) == {}", 9),
        ("piece P require count(P & l) <= 2 for l in rows", 12),
        ("piece P[1..2] = rook require peaceful(K) for K in P", 12),
        ("piece P[1..3] = rook require peaceful(K) for K in P", 18),
    ] {
        let text = format!("board 6 by 6 {rules} maximize count(occupied)");
        let problem = translate(&puzzle(&text));
        let cost = problem.cost.as_ref().unwrap();
        assert_eq!(
            cost.least() + Blocks::new(&problem).partitions(cost.terms())[0].floor(),
            -most,
            "{rules}"
        );
    }
}

/// Otherwise the count of the inputs may be less than the conjunction, and a limit on it too weak.
#[test]
fn a_conjunction_is_unfolded_only_if_no_two_of_its_inputs_can_fail() {
    let layers = "layer a { piece A } layer b { piece B } layer c { piece C }";
    for (goal, rule, is_unfolded) in [
        ("A & B", "A | B == squares", true),
        ("A & B", "count(A) >= 3", false),
        ("A & B & C", "(s in A) + (s in B) + (s in C) >= 2 for s in squares", true),
        ("A & B & C", "count(A) >= 3", false),
        ("A & B & C", "(s in A) + (s in B) + (s in C) >= 1 for s in squares", false),
    ] {
        let text = format!("board 4 by 1 {layers} require {rule} minimize count({goal})");
        let problem = translate(&puzzle(&text));
        let partitions = Blocks::new(&problem).partitions(problem.cost.as_ref().unwrap().terms());
        assert_eq!(partitions.iter().any(|partition| !partition.unfolded.is_empty()), is_unfolded, "{rule}");
    }
}

#[test]
fn a_tight_count_is_shared_out_among_the_lines() {
    let shared = |rooks: usize| {
        let text = format!("board 3 by 3  piece R = rook  require peaceful(R)  require count(R) >= {rooks}");
        let problem = translate(&puzzle(&text));
        let count = problem.inequalities().find(|row| row.terms().len() == 9).unwrap();
        Blocks::new(&problem).share_out(count)
    };
    let rows = shared(3).unwrap();
    assert_eq!(rows.iter().unique().count(), 6);
    assert!(
        rows.iter().all(|row| row.is_clause() && row.literals().filter(|l| l.is_positive()).count() == 3)
    );
    assert_eq!(shared(2), None);
}

/// The placements of a subproblem, by brute force, as placements of the whole with their costs.
fn lifted(Subproblem { problem, lift }: &Subproblem) -> BTreeSet<(Placement, i64)> {
    let all = problem.layout.variables().powerset().map(Placement::from_iter);
    all.filter(|each| problem.admits(each)).map(|each| (lift.apply(&each), problem.cost_of(&each))).collect()
}

#[test]
fn a_subproblem_has_the_placements_that_it_stands_for_and_fewer_variables() {
    let (mut rng, mut placements) = (Rng::with_seed(0), 0);
    for sample in samples().iter().filter(|sample| !sample.valid.is_empty()) {
        let whole = translate(&sample.puzzle);
        let planted = rng.choice(&sample.valid).unwrap();
        let variables = whole.layout.variables().collect_vec();
        let fixed = rng.choose_multiple(variables.iter().copied(), variables.len() / 3);
        let pairs = variables.iter().copied().tuples().filter(|&(a, b)| planted.holds(a) == planted.holds(b));
        let pairs = pairs.collect_vec();
        let expected = |is_kept: &dyn Fn(&Placement) -> bool| -> BTreeSet<_> {
            let kept = sample.valid.iter().filter(|each| is_kept(each));
            kept.map(|each| (each.clone(), whole.cost_of(each))).collect()
        };
        let fixing = whole.fixing(|variable| fixed.contains(&variable).then(|| planted.holds(variable)));
        let quotient = whole.quotient(pairs.iter().copied());
        for (subproblem, gone, expected) in [
            (fixing, fixed.len(), expected(&|each| fixed.iter().all(|&v| each.holds(v) == planted.holds(v)))),
            (
                quotient,
                pairs.len(),
                expected(&|each| pairs.iter().all(|&(a, b)| each.holds(a) == each.holds(b))),
            ),
        ] {
            let left = subproblem.problem.layout.decisions();
            assert!(left == variables.len() - gone || !whole.connected.is_empty(), "{}", sample.text);
            assert_eq!(lifted(&subproblem), expected, "{}", sample.text);
            assert_eq!(lifted(&reduce(subproblem).unwrap().unwrap()), expected, "{}", sample.text);
            placements += expected.len();
        }
    }
    assert!(placements > 50);
}
