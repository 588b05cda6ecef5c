//! The bounds against brute force, and against weights that are known.

use super::*;
use crate::compile::translate;
use crate::engine::samples::samples;
use crate::ground::tests::puzzle;
use crate::runtime::{Control, Meter, finish};
use crate::symmetry::{Group, detect};

fn least_cost(text: &str) -> i64 {
    dual_bound(&translate(&puzzle(text)), &|_| Ok(())).unwrap().expect(text).least_cost()
}

#[test]
fn every_placement_obeys_the_rows_the_bound_and_its_consequences() {
    for sample in samples() {
        let problem = translate(&sample.puzzle);
        let (rows, bound) = (relaxation(&problem).unwrap(), dual_bound(&problem, &|_| Ok(())).unwrap());
        for placement in &sample.valid {
            let (values, cost) = (problem.evaluate(placement), problem.cost_of(placement));
            let bound = bound.as_ref().expect(sample.text);
            assert!(rows.iter().all(|row| row.inequality.holds(&values)), "{}", sample.text);
            assert!(bound.least_cost() <= cost, "{}", sample.text);
            assert!(bound.consequences(cost).iter().all(|each| each.holds(&values)), "{}", sample.text);
        }
    }
}

#[test]
fn the_bound_is_the_optimum_where_the_relaxation_is_tight() {
    // A274616, Dudeney's No. 319, and a colour for each square of a line.
    let triangle = "board 30 by 30  piece X = queen  require peaceful(X)  maximize count(X)
        require X <= {s for s in squares if file(s) + rank(s) <= 31}";
    assert_eq!(least_cost(triangle), -20);
    assert_eq!(
        least_cost("board 8 by 8  piece N = knight  require reach(N) == squares  minimize count(N)"),
        14
    );
    let colouring = "board 5 by 5  piece C[1..7] = queen  require occupied == squares
        require peaceful(c) for c in C  minimize sum(c != {} for c in C)";
    assert_eq!(least_cost(colouring), 5);
}

#[test]
fn too_many_pieces_are_refuted_with_no_cost() {
    let kings = |count| format!("board 6 by 6  piece K = king  require peaceful(K) and count(K) == {count}");
    assert_eq!(least_cost(&kings(9)), 0);
    assert!(least_cost(&kings(10)) > 0);
}

#[test]
fn any_multipliers_give_a_true_bound() {
    let mut random = fastrand::Rng::with_seed(1);
    for sample in samples() {
        let problem = translate(&sample.puzzle);
        let rows = relaxation(&problem).unwrap().into_iter().map(|row| (random.i64(-9..3), row));
        let bound = DualBound::new(&problem.cost.clone().unwrap_or_default(), 3, rows).unwrap();
        assert!(
            sample.valid.iter().all(|each| bound.least_cost() <= problem.cost_of(each)),
            "{}",
            sample.text
        );
    }
}

/// The least cost by branch and bound alone, and its nodes.
fn branch_and_bound(text: &str, is_symmetric: bool) -> (Option<i64>, u64) {
    let (problem, incumbent, control) =
        (&translate(&puzzle(text)), &Incumbent::default(), &Control::default());
    let group = &if is_symmetric { detect(problem) } else { Group::default() };
    finish(BranchAndBound.optimize(
        Task { problem, group },
        incumbent,
        Context::alone(control, &Meter::default()),
    ))
    .unwrap();
    assert!(
        incumbent.best().is_none_or(|(best, cost)| problem.admits(&best) && problem.cost_of(&best) == cost)
    );
    (incumbent.cost(), control.stats().get("", "nodes"))
}

#[test]
fn branching_closes_the_gap_and_symmetry_shortens_it() {
    // A227133, A006075 and A219760.
    let no_square = "board 7 by 7  piece X  maximize count(X)
        require count(X & {square(x, y), square(x + k, y), square(x, y + k), square(x + k, y + k)}) <= 3
            for k in 1..6 for x in 1..7 - k for y in 1..7 - k";
    let knights =
        "board 11 by 11  piece N = knight  require N | reach(N) == squares  minimize 7 * count(N) + 1";
    let gardner = "board 5 by 5  piece X  let L = rows + columns + diagonals  minimize count(X)
        require count(X & l) <= 2 for l in L
        require s in X or any(count(X & l) == 2 for l in L if s in l) for s in squares";
    for (text, optimum) in [(no_square, -32), (knights, 7 * 21 + 1), (gardner, 6)] {
        let ((with, fewer), (without, more)) = (branch_and_bound(text, true), branch_and_bound(text, false));
        assert_eq!([with, without], [Some(optimum); 2], "{text}");
        assert!(least_cost(text) < optimum && fewer < more, "{text}");
    }
}

#[test]
fn branching_ends_with_no_board_if_there_is_none() {
    // A000170 is 0 for n = 3.
    let text =
        "board 3 by 3  piece Q = queen  require peaceful(Q) and count(Q) == 3  minimize count(Q & edge)";
    assert_eq!(branch_and_bound(text, true).0, None);
}

#[test]
fn a_cover_by_cliques_is_a_true_bound_on_a_board_of_any_size() {
    // One king to each block of 2 x 2.
    let kings = "board 100 by 100  piece K = king  require peaceful(K)  maximize count(K)";
    assert_eq!(cover_bound(&translate(&puzzle(kings))).unwrap().least_cost(), -2_500);
    for sample in samples() {
        let problem = translate(&sample.puzzle);
        for (cover, placement) in itertools::iproduct!(cover_bound(&problem), &sample.valid) {
            let (values, cost) = (problem.evaluate(placement), problem.cost_of(placement));
            assert!(cover.least_cost() <= cost, "{}", sample.text);
            assert!(cover.consequences(cost).iter().all(|each| each.holds(&values)), "{}", sample.text);
            let least = cover.least_cost();
            let is_tight = cover.consequences(least).iter().all(|each| each.holds(&values));
            assert!(cover.is_exactly(least) && is_tight == (cost == least), "{}", sample.text);
        }
    }
}

#[test]
fn a_tight_cover_is_met_without_the_simplex_method() {
    let kings = "board 100 by 100  piece K = king  require peaceful(K)  maximize count(K)";
    let (problem, incumbent, control) =
        (&translate(&puzzle(kings)), &Incumbent::default(), &Control::default());
    let task = Task { problem, group: &detect(problem) };
    let meter = &Meter::default();
    finish(Lp.optimize(task, incumbent, Context::alone(control, meter))).unwrap();
    assert!(meter.used() < 300_000_000, "{} ticks", meter.used());
    assert_eq!(incumbent.cost(), Some(-2_500));
    assert_eq!(control.stats().get("", "rows with a multiplier"), 0);
}
