//! The core against brute force and against varisat, with every derived clause checked from its hints.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;
use varisat::ExtendFormula;

use super::*;
use crate::logic::{Circuit, Quota, Sum, Variable};

/// No test needs nearly so much.
const MOST_TICKS: u64 = 20_000_000_000;

fn literals(rng: &mut Rng, variables: usize, length: usize) -> Vec<Literal> {
    (0..length).map(|_| Variable::new(rng.usize(..variables)).is(rng.bool())).collect()
}

/// In slices of so many ticks.
fn finish(core: &mut Core, assumptions: &[Literal], slice: u64) -> Status {
    loop {
        match core.solve(assumptions, slice) {
            Status::Paused => assert!(core.ticks < MOST_TICKS),
            status => return status,
        }
    }
}

fn holds_in(bits: u32, literal: Literal) -> bool {
    (bits >> literal.variable().index() & 1 == 1) == literal.is_positive()
}

/// Holds the solutions of what has been added to a core, and checks its answers by them.
struct BruteForce {
    variables: usize,
    solutions: Vec<u32>,
}

impl BruteForce {
    fn new(variables: usize) -> BruteForce {
        BruteForce { variables, solutions: (0..1 << variables).collect() }
    }

    fn require(&mut self, rule: impl Fn(&dyn Fn(Literal) -> bool) -> bool) {
        self.solutions.retain(|&bits| rule(&|l| l.as_constant().unwrap_or_else(|| holds_in(bits, l))));
    }

    /// Gives the solution, if there is one.
    fn check(&self, core: &mut Core, assumptions: &[Literal], slice: u64) -> Option<Vec<Literal>> {
        let agrees = |bits: u32, literals: &[Literal]| literals.iter().all(|&l| holds_in(bits, l));
        if let Status::Refuted { failed, .. } = finish(core, assumptions, slice) {
            assert!(failed.iter().all(|literal| assumptions.contains(literal)));
            assert!(!self.solutions.iter().any(|&bits| agrees(bits, &failed)), "{failed:?} can hold");
            return None;
        }
        let variables = (0..self.variables).map(Variable::new);
        let found = variables.map(|variable| variable.is(core.holds(variable.positive()))).collect_vec();
        assert!(assumptions.iter().all(|literal| found.contains(literal)));
        assert!(self.solutions.iter().any(|&bits| agrees(bits, &found)), "{found:?} is no solution");
        Some(found)
    }
}

/// Adds a random constraint to both.
type Adder = fn(&mut Rng, &mut Core, &mut BruteForce);

fn add_clause(rng: &mut Rng, core: &mut Core, truth: &mut BruteForce) {
    let length = if rng.u8(..20) == 0 { rng.usize(..3) } else { rng.usize(3..6) };
    let clause = literals(rng, truth.variables, length);
    core.add_clause(&clause, ClauseId::default());
    truth.require(|holds| clause.iter().any(|&literal| holds(literal)));
}

fn add_row(rng: &mut Rng, core: &mut Core, truth: &mut BruteForce) {
    let (heaviest, length) = ([1, 5, 1 << 40][rng.usize(..3)], rng.usize(..12));
    let literals = literals(rng, truth.variables, length + 1);
    let inactive = if rng.bool() { literals[0] } else { Literal::FALSE };
    let others = literals.iter().filter(|literal| literal.variable() != literals[0].variable());
    let sum = Sum::new(others.map(|&literal| (rng.i64(1..=heaviest), literal)), 0).unwrap();
    let row = sum.at_least(rng.i64(sum.least()..=(sum.least() + sum.greatest()) / 2 + 1));
    core.add_row(&row, inactive, ClauseId::default());
    truth.require(|holds| {
        let held = row.terms().iter().filter(|term| holds(term.literal));
        holds(inactive) || held.map(|term| term.weight).sum::<i64>() >= row.degree()
    });
}

/// Nearly a tree, with vertices that share variables or are always present.
fn add_graph(rng: &mut Rng, core: &mut Core, truth: &mut BruteForce) {
    let size = rng.usize(2..12);
    let mut vertices = literals(rng, truth.variables, size + 1);
    let guard = vertices.pop().unwrap();
    vertices[..rng.usize(..3)].fill(Literal::TRUE);
    let ends = (1..size).chain(rng.usize(1..size)..size).collect_vec();
    let graph = Graph::new(&vertices, ends.into_iter().map(|end| [rng.usize(..end), end]));
    core.add_connected(&graph, guard);
    truth.require(|holds| !holds(guard) || graph.is_connected(holds));
}

/// The truth is by the quota's plain gates, which are compared with the gate itself on the way.
fn add_quota(rng: &mut Rng, core: &mut Core, truth: &mut BruteForce) {
    let (size, guard, is_met) = (rng.usize(2..12), literals(rng, truth.variables, 1)[0], rng.bool());
    let mut vertices = literals(rng, truth.variables, size);
    vertices.iter_mut().filter(|own| own.variable() == guard.variable()).for_each(|own| *own = Literal::TRUE);
    let quota = Quota { root: Some(rng.usize(..size)), least: rng.usize(1..=size.min(5)) };
    let edges = (1..size).chain(1..size).map(|end| [rng.usize(..end), end]).collect_vec();
    let (graph, mut circuit) =
        (Graph::with_quota(&vertices, edges.clone(), Some(quota)), Circuit::new(truth.variables));
    let plain = quota.spelt_out(&mut circuit, &vertices, &edges);
    core.add_quota(&graph, guard, is_met);
    truth.require(|holds| {
        assert_eq!(
            circuit.evaluate(|variable| holds(variable.positive())).holds(plain),
            graph.is_connected(holds)
        );
        !holds(guard) || graph.is_connected(holds) == is_met
    });
}

/// Constraints come between calls, paused or not, and at the end all the solutions are listed.
fn agrees_with_brute_force(adders: &[Adder], constraints: usize) {
    let mut answers = [0, 0];
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let variables = rng.usize(1..=10);
        let (mut core, mut truth) = (Core::default(), BruteForce::new(variables));
        core.grow(variables);
        for _ in 0..constraints {
            adders[rng.usize(..adders.len())](rng, &mut core, &mut truth);
            let assumed = rng.usize(..4);
            let assumptions = literals(rng, variables, assumed);
            if rng.bool() {
                core.solve(&assumptions, rng.u64(..300));
            } else {
                answers[usize::from(truth.check(&mut core, &assumptions, rng.u64(..100)).is_some())] += 1;
            }
        }
        while let Some(found) = truth.check(&mut core, &[], 50) {
            core.add_clause(&found.iter().map(|&literal| !literal).collect_vec(), ClauseId::default());
            truth.require(|holds| !found.iter().all(|&literal| holds(literal)));
        }
    }
    assert!(answers.iter().all(|&count| count > 200), "{answers:?}");
}

#[test]
fn clauses_agree_with_brute_force() {
    agrees_with_brute_force(&[add_clause], 30);
}

#[test]
fn rows_agree_with_brute_force() {
    agrees_with_brute_force(&[add_row], 10);
}

#[test]
fn graphs_agree_with_brute_force() {
    agrees_with_brute_force(&[add_graph], 8);
}

#[test]
fn quotas_agree_with_brute_force() {
    agrees_with_brute_force(&[add_quota], 8);
}

#[test]
fn all_kinds_together_agree_with_brute_force() {
    agrees_with_brute_force(&[add_clause, add_row, add_graph, add_quota], 15);
}

/// Checks each derived clause by one pass of unit propagation over its hints.
#[derive(Default)]
struct Checker {
    clauses: Vec<Option<Vec<Literal>>>,
    deleted: usize,
}

impl Tracer for Checker {
    fn derive(&mut self, clause: &[Literal], hints: &[ClauseId]) -> ClauseId {
        let mut falsified: BTreeSet<Literal> = clause.iter().copied().collect();
        let is_tautology = clause.iter().any(|&literal| falsified.contains(&!literal));
        let is_refuted = hints.iter().any(|hint| {
            let hint = self.clauses[hint.0 as usize].as_ref().expect("no hint has been deleted");
            let left = hint.iter().filter(|literal| !falsified.contains(literal)).unique().collect_vec();
            assert!(left.len() <= 1, "{hint:?} does not propagate");
            falsified.extend(left.first().map(|&&literal| !literal));
            left.is_empty()
        });
        assert!(is_tautology || is_refuted, "{clause:?} does not follow");
        self.clauses.push(Some(clause.to_vec()));
        ClauseId(self.clauses.len() as u32 - 1)
    }

    fn delete(&mut self, _: &[Literal], id: ClauseId) {
        assert!(self.clauses[id.0 as usize].take().is_some());
        self.deleted += 1;
    }
}

/// Random 3-SAT at the threshold, which is hard enough for reductions, vivification and both modes.
fn hard_formula(rng: &mut Rng, variables: usize) -> Vec<Vec<Literal>> {
    (0..variables * 426 / 100).map(|_| literals(rng, variables, 3)).collect()
}

#[test]
fn hard_formulas_agree_with_varisat_and_every_step_follows_from_its_hints() {
    let (mut answers, mut deleted) = ([0, 0], 0);
    for seed in 0..12 {
        let (rng, variables) = (&mut Rng::with_seed(seed), 170);
        let formula = hard_formula(rng, variables);
        let mut checker = Checker { clauses: formula.iter().cloned().map(Some).collect(), deleted: 0 };
        let (mut core, mut varisat) = (Core::traced(&mut checker), varisat::Solver::new());
        let convert = |literals: &[Literal]| {
            literals.iter().map(|literal| varisat::Lit::from_dimacs(literal.dimacs() as isize)).collect_vec()
        };
        core.grow(variables);
        for (index, clause) in formula.iter().enumerate() {
            core.add_clause(clause, ClauseId(index as u32));
            varisat.add_clause(&convert(clause));
        }
        for assumed in [4, 2, 0] {
            let assumptions = literals(rng, variables, assumed);
            let status = finish(&mut core, &assumptions, 10_000);
            answers[usize::from(status == Status::Satisfiable)] += 1;
            if let Status::Refuted { failed, .. } = status {
                varisat.assume(&convert(&failed));
                assert!(!varisat.solve().unwrap());
            } else {
                assert!(formula.iter().all(|clause| clause.iter().any(|&literal| core.holds(literal))));
                assert!(assumptions.iter().all(|&literal| core.holds(literal)));
            }
        }
        deleted += checker.deleted;
    }
    assert!(answers.iter().all(|&count| count > 5) && deleted > 1000, "{answers:?}, {deleted}");
}

#[test]
fn pauses_change_nothing() {
    let formula = hard_formula(&mut Rng::with_seed(1), 170);
    let run = |slice| {
        let mut core = Core::default();
        core.grow(170);
        formula.iter().for_each(|clause| core.add_clause(clause, ClauseId::default()));
        (finish(&mut core, &[], slice), core.take_effort())
    };
    let whole = run(MOST_TICKS);
    assert!(whole.1.conflicts > 100);
    assert_eq!([run(0), run(5000)], [whole.clone(), whole]);
}
