//! Tight counts, from which the counting arguments draw the most, against brute force.

use fastrand::Rng;
use itertools::Itertools;

use super::Presolved;
use crate::compile::translate;
use crate::engine::{Counting, EngineChoice, Portfolio};
use crate::ground::tests::puzzle;
use crate::logic::{Sum, Variable};
use crate::problem::{Problem, Source};
use crate::puzzle::Placement;
use crate::runtime::{Config, Context, Control, Meter};
use crate::symmetry::{Group, Task};

/// Requires some sum to be at least or at most what it is in the planted placement, or both.
fn require_tightly(problem: &mut Problem, planted: &Placement, rng: &mut Rng) {
    let all = problem.layout.variables().map(Variable::positive).collect_vec();
    let (sort, size) = (rng.u8(..12), rng.usize(2..=4));
    let mut some = |size| rng.choose_multiple(all.iter().copied(), size);
    let sum = Sum::count(match sort {
        0 => all.clone(),
        1 => some(2 * size),
        2 => some(size).into_iter().chain(some(size).into_iter().map(|literal| !literal)).collect(),
        3 => (0..=size).map(|_| problem.circuit.or(some(2))).collect(),
        _ => some(size),
    });
    let value = sum.value(&problem.evaluate(planted));
    for bound in &[sum.at_least(value), sum.at_most(value)][[0..1, 1..2, 1..2, 0..2][rng.usize(..4)].clone()]
    {
        problem.require(bound.clone(), Source::Restriction);
    }
}

#[test]
fn tight_counts_keep_all_their_placements() {
    let (free, control) = (translate(&puzzle("board 5 by 2 piece P")), &Control::default());
    let (choice, config) = (&EngineChoice::Search, &Config::EAGER);
    let portfolio = Portfolio { choice, symmetry: false, threads: 1, memory: 1 << 30, control, config };
    let placements = free.layout.variables().powerset().map(Placement::from_iter).collect_vec();
    for seed in crate::random_tests::seeds(5_000) {
        let (mut problem, mut rng) = (free.clone(), Rng::with_seed(seed));
        let planted = free.layout.variables().filter(|_| rng.u8(..5) < 2).collect();
        (0..rng.usize(3..16)).for_each(|_| require_tightly(&mut problem, &planted, &mut rng));
        let counting = Counting {
            task: Task { problem: &problem, group: &Group::default() },
            cubes: None,
            so_far: &|_| {},
        };
        let found =
            portfolio.counters().run(|search, context| search.count(counting, context)).unwrap().value;
        let found: num_bigint::BigUint = found.into_values().sum();
        let expected = placements.iter().filter(|placement| problem.admits(placement)).count();
        assert_eq!(found, expected.into(), "seed {seed}: {:?}", problem.constraints);
    }
}

#[test]
fn many_overlapping_rules_do_not_make_the_bit_sets_ever_wider() {
    for text in [
        "board 30 by 30 piece K = king require count(reach(K) & b) >= 3 for b in blocks(8, 8)",
        "board 18 by 18 piece P require s in P or squares - {s} <= P for s in squares",
    ] {
        let problem = translate(&puzzle(text));
        let (control, meter) = (Control::default(), Meter::default());
        let presolved = Presolved::of(&problem, Context::alone(&control, &meter)).unwrap();
        assert!(
            presolved.cover_bits() < Config::DEFAULT.most_cover_bits + 1_000 && !presolved.general.is_empty(),
            "{text}"
        );
    }
}
