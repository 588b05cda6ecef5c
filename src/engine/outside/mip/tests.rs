use std::collections::BTreeSet;
use std::time::Duration;

use itertools::Itertools;

use super::*;
use crate::compile::{translate, translate_watching};
use crate::engine::samples::{Sample, samples};
use crate::ground::tests::puzzle;
use crate::logic::Variable;
use crate::runtime::{Meter, finish};
use crate::symmetry::{Group, detect};

fn visited(task: Task, shown: Option<&[Literal]>) -> Vec<Placement> {
    let mut found = Vec::new();
    let mut visit = |placement| {
        found.push(placement);
        ControlFlow::Continue(())
    };
    finish(Mip.list(task, shown, Context::alone(&Control::default(), &Meter::default()), &mut visit))
        .unwrap();
    found
}

fn optimize(text: &str, control: &Control) -> (Result<()>, Incumbent) {
    let (problem, incumbent) = (translate(&puzzle(text)), Incumbent::default());
    (
        finish(Mip.optimize(
            Task { problem: &problem, group: &detect(&problem) },
            &incumbent,
            Context::alone(control, &Meter::default()),
        )),
        incumbent,
    )
}

#[test]
fn optima_agree_with_brute_force() {
    for Sample { text, puzzle, valid, .. } in samples() {
        let problem = translate(puzzle);
        let costs =
            valid.iter().map(|placement| (problem.cost_of(placement), placement)).sorted().collect_vec();
        // Another engine may have left the worst board there, or the best.
        let starts = [None, costs.last(), costs.first()];
        for (group, start) in [Group::default(), detect(&problem)].iter().cartesian_product(starts) {
            let incumbent = Incumbent::default();
            start.into_iter().for_each(|&(cost, placement)| incumbent.offer(placement.clone(), cost));
            finish(Mip.optimize(
                Task { problem: &problem, group },
                &incumbent,
                Context::alone(&Control::default(), &Meter::default()),
            ))
            .unwrap();
            assert_eq!(incumbent.cost(), costs.first().map(|&(cost, _)| cost), "{text}");
            if let Some((best, cost)) = incumbent.best() {
                assert!(valid.contains(&best), "{text}");
                assert_eq!(incumbent.bound(), Some(cost), "{text}");
            }
        }
    }
}

#[test]
fn enumeration_agrees_with_brute_force() {
    for Sample { text, puzzle, valid, .. } in samples() {
        let problem = translate(puzzle);
        let all = visited(Task { problem: &problem, group: &Group::default() }, None);
        assert!(all.iter().sorted().eq(valid), "{text}");

        let group = detect(&problem);
        let some = visited(Task { problem: &problem, group: &group }, None);
        assert!(some.iter().all_unique() && some.iter().all(|placement| valid.contains(placement)), "{text}");
        assert!(valid.iter().all(|each| some.contains(&group.canonical(&puzzle.layout, each))), "{text}");
    }
}

#[test]
fn enumeration_shows_each_pattern_of_some_gates_once() {
    for Sample { text, puzzle, valid, .. } in samples() {
        let gates = puzzle.circuit.gates().map(|(gate, _)| gate.positive()).step_by(3).take(5).collect_vec();
        let (problem, shown) = translate_watching(puzzle, &gates);
        let pattern = |placement: &Placement| {
            let values = problem.evaluate(placement);
            shown.iter().map(|&literal| values.holds(literal)).collect_vec()
        };
        let found = visited(Task { problem: &problem, group: &Group::default() }, Some(&shown));
        assert!(
            found.iter().map(pattern).sorted().eq(BTreeSet::from_iter(valid.iter().map(pattern))),
            "{text}"
        );
    }
}

#[test]
fn a_stop_is_not_an_answer() {
    let amazons = "board 12 by 12  piece Q = queen  require count(Q) == 12
                   maximize count(squares - Q - attacks(Q))";
    let (outcome, incumbent) = optimize(amazons, &Control::with_time_limit(Some(Duration::from_millis(300))));
    assert!(matches!(outcome, Err(Error::Stopped)));
    assert!(!incumbent.is_optimal());
}

#[test]
fn weights_too_large_for_floats_are_refused_unless_they_share_a_factor() {
    let weighted =
        |weight: &str| format!("board 2 by 1  piece P  maximize 10^17 * (a1 in P) + {weight} * (b1 in P)");
    let (outcome, _) = optimize(&weighted("1"), &Control::default());
    assert!(
        matches!(outcome, Err(Error::Input(message)) if message.contains("too large for the mip engine"))
    );
    let (outcome, incumbent) = optimize(&weighted("2 * 10^17"), &Control::default());
    assert!(outcome.is_ok() && incumbent.is_optimal());
    assert_eq!(incumbent.cost(), Some(-3 * 10_i64.pow(17)));
}

#[test]
fn the_rows_that_cover_conflicts_allow_exactly_what_the_conflicts_do() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut flags, mut cliques) = (0, 0);
    for round in 0..60 {
        let literals = (0..7).map(|index| Variable::new(index).is(rng.u8(..4) > 0)).collect_vec();
        // Every other graph has two sides, and so no clique.
        let is_edge = |[a, b]: &[usize; 2]| (round % 2 == 0 || (a + b) % 2 == 1) && rng.u8(..6) > round % 3;
        let edges = (0..7).array_combinations().filter(is_edge).map(|ends| ends.map(|end| literals[end]));
        let edges = edges.collect_vec();
        let (rows, columns) = crate::presolve::Conflicts::new(7, &edges).cover();
        flags += columns - 7;
        cliques += rows.iter().filter(|row| row.terms().len() > 2).count();
        let values =
            |bits: usize| Circuit::new(columns).evaluate(|variable| bits >> variable.index() & 1 == 1);
        for bits in 0..1 << 7 {
            let mut points = (0..1 << (columns - 7)).map(|flags| values(flags << 7 | bits));
            let is_peaceful = edges.iter().all(|edge| !edge.iter().all(|&end| values(bits).holds(end)));
            assert_eq!(
                points.any(|point| rows.iter().all(|row| row.holds(&point))),
                is_peaceful,
                "{edges:?}"
            );
        }
    }
    assert!(flags > 5 && cliques > 5, "{flags} flags and {cliques} cliques");
}

#[test]
fn a_bound_that_needs_both_of_two_literals_is_no_conflict() {
    let problem = translate(&puzzle("board 2 by 1  piece P  minimize count(P)")).bounded(0);
    assert_eq!(visited(Task { problem: &problem, group: &Group::default() }, None), [Placement::default()]);
}
