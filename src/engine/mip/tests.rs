use std::collections::BTreeSet;
use std::time::Duration;

use itertools::Itertools;

use super::*;
use crate::compile::{translate, translate_watching};
use crate::engine::samples::{Sample, samples};
use crate::model::tests::puzzle;
use crate::symmetry::{Group, detect};

fn visited(task: Task, shown: Option<&[Literal]>) -> Vec<Placement> {
    let mut found = Vec::new();
    let mut visit = |placement| {
        found.push(placement);
        ControlFlow::Continue(())
    };
    Mip.enumerate(task, shown, &Control::default(), &mut visit).unwrap();
    found
}

fn optimize(text: &str, control: &Control) -> (Result<()>, Incumbent) {
    let (problem, incumbent) = (translate(&puzzle(text)), Incumbent::default());
    (Mip.optimize(Task { problem: &problem, group: &detect(&problem) }, &incumbent, control), incumbent)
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
            Mip.optimize(Task { problem: &problem, group }, &incumbent, &Control::default()).unwrap();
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
