//! Each method by itself, against brute force and published optima.

use super::*;
use crate::compile::translate;
use crate::engine::samples::samples;
use crate::ground::tests::puzzle;
use crate::runtime::{Config, Control, Meter, finish};
use crate::symmetry::{Group, detect};

/// Whether a walk meets a placement of a cost within a second's work. Whatever it gives must be right.
fn reaches(mut walk: impl Walk, problem: &Problem, cost: i64) -> bool {
    let found = (0..4_000).find_map(|_| walk.run(cost, Config::DEFAULT.local_slice).0);
    found.inspect(|found| assert!(problem.admits(found) && problem.cost_of(found) <= cost)).is_some()
}

#[test]
fn each_walk_finds_the_optimum_of_every_sample() {
    for sample in samples() {
        let (problem, start, random) = (&translate(&sample.puzzle), &Placement::default(), Rng::with_seed(0));
        let Some(least) = sample.valid.iter().map(|each| problem.cost_of(each)).min() else { continue };
        if problem.has_no_connectivity() {
            assert!(
                reaches(Weighting::new(problem, start, random.clone()).unwrap(), problem, least),
                "{}",
                sample.text
            );
            assert!(reaches(Annealing::new(problem, start, random), problem, least), "{}", sample.text);
        }
    }
}

#[test]
fn weighting_finds_the_fewest_knights_that_dominate() {
    // A006075.
    let text = "board 13 by 13  piece N = knight  require N | reach(N) == squares  minimize count(N)";
    let problem = &translate(&puzzle(text));
    assert!(reaches(Weighting::new(problem, &Placement::default(), Rng::with_seed(0)).unwrap(), problem, 28));
}

#[test]
fn the_engine_ends_with_the_optimum_once_a_window_is_the_whole_board() {
    for sample in samples() {
        let (problem, incumbent) = (&translate(&sample.puzzle), &Incumbent::default());
        let task = Task { problem, group: &Group::default() };
        finish(Local.optimize(task, incumbent, Context::alone(&Control::default(), &Meter::default())))
            .unwrap();
        assert_eq!(
            incumbent.cost(),
            sample.valid.iter().map(|each| problem.cost_of(each)).min(),
            "{}",
            sample.text
        );
    }
}

#[test]
fn symmetric_boards_are_found_but_prove_nothing() {
    // Some solutions of 12 queens have a quarter turn. No colouring of 4 x 4 has a symmetry unless colours are
    // exchanged too, since the images of a corner share a line.
    let queens =
        |n: u32| format!("board {n} by {n}  piece Q = queen  require count(Q) == {n} and peaceful(Q)");
    let colours = "board 4 by 4  piece C[1..4] = queen  require occupied == squares
        require count(c & l) <= 1 for c in C for l in rows + columns
        require count(c & {a1, a4, d1, d4}) <= 1 for c in C";
    // A corner and an edge that do not touch have no symmetry, though there are such boards.
    let lopsided =
        "board 3 by 3  piece P  require count(P & {a1, a3, c1, c3}) == 1 and count(P & {a2, b1, b3, c2}) == 1
        require s in P implies reach(king, {s}) & P - {b2} == {} for s in squares";
    for (text, has_symmetric) in [(&*queens(12), true), (colours, true), (lopsided, false)] {
        let (problem, incumbent) = (&translate(&puzzle(text)), &Incumbent::default());
        incumbent.raise_bound(0);
        let task = Task { problem, group: &detect(problem) };
        let outcome = finish(Symmetric.optimize(
            task,
            incumbent,
            Context::alone(&Control::default(), &Meter::default()),
        ));
        assert_eq!(outcome.is_ok(), has_symmetric, "{text}");
        assert_eq!(incumbent.best().is_some_and(|(best, _)| problem.admits(&best)), has_symmetric, "{text}");
    }
}

#[test]
fn weighting_places_many_queens_once_their_count_is_shared_out() {
    let problem =
        &translate(&puzzle("board 60 by 60  piece Q = queen  require count(Q) == 60 and peaceful(Q)"));
    let mut walk = Weighting::new(problem, &Placement::default(), Rng::with_seed(0)).unwrap();
    assert!(walk.run(0, 10_000_000).0.is_some_and(|found| problem.admits(&found)));
}
