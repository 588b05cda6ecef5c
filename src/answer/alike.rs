//! Puzzles whose rules are alike but for the pieces that they give, as the grids of a batch often are.
//!
//! Their common rules are compiled once, and one solver takes the givens as assumptions. It answers only if it soon
//! proves that there is one placement or none, so no answer depends on what it has met before.

use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use itertools::Itertools;

use super::optimum::refereed;
use super::{Answer, EngineChoice, Options, Status};
use crate::compile::normalise;
use crate::engine::sat::Standby;
use crate::error::{Error, Result};
use crate::logic::{Circuit, Gate, Literal, Variable};
use crate::presolve::{Subproblem, presolve};
use crate::problem::Source;
use crate::puzzle::{Layout, Lift, Placement, Puzzle};
use crate::runtime::{Context, Meter, Ticks, finish};
use crate::scratch::locked;

/// The work for each search. A harder grid gains little from a compiled problem, and much from the portfolio.
const WORK: Ticks = 2_000_000;
/// No more is tried once the misses outnumber the hits by this.
const MOST_MISSES: isize = 16;
/// Each question leaves a long clause behind, so after so many a solver makes way for a new one.
const MOST_USES: usize = 500;

/// What is kept between puzzles. Any thread may use it.
#[derive(Default)]
pub struct Alike {
    idle: Mutex<Vec<Common>>,
    misses: AtomicIsize,
}

/// The rules that give no piece.
struct Common {
    layout: Layout,
    circuit: Circuit,
    rules: Vec<Literal>,
    /// It is made when the rules come a second time.
    solver: Option<(Standby, Lift)>,
    uses: usize,
}

/// A refereed answer, if a puzzle like this has come before and this one has at most one placement.
pub fn settle_as_before(puzzle: &Puzzle, options: &Options) -> Result<Option<Answer>> {
    let is_plain = puzzle.objective.is_none() && options.bound.is_none() && options.symmetric.is_empty();
    let may_learn = matches!(options.engine, EngineChoice::Auto | EngineChoice::Cdcl);
    let is_worthwhile = |alike: &&Alike| is_plain && may_learn && alike.misses.load(Relaxed) < MOST_MISSES;
    let Some(alike) = options.alike.as_deref().filter(is_worthwhile) else { return Ok(None) };
    let (given, rules) = givens_and_rules(puzzle);
    let last = locked(&alike.idle).pop().filter(|last| last.uses < MOST_USES && last.layout == puzzle.layout);
    let (common, settled) = match last.and_then(|last| last.if_same(puzzle, &rules)) {
        Some(mut common) => common.settle(&given, options).map(|settled| (common, settled))?,
        None => (Common::of(puzzle, &rules), None),
    };
    locked(&alike.idle).push(common);
    alike.misses.fetch_add(if settled.is_some() { -1 } else { 1 }, Relaxed);
    let Some(solution) = settled else { return Ok(None) };
    solution.iter().try_for_each(|board| refereed(puzzle, board, None).map(drop))?;
    options.control.stats().add("cdcl", "kept solvers", 1);
    let status = if solution.is_some() { Status::Proved } else { Status::Impossible };
    Ok(Some(Answer { solution, ..Answer::new(status, EngineChoice::Cdcl.name()) }))
}

/// The decisions that the rules make outright, and the other conditions of which the rules are conjunctions.
fn givens_and_rules(puzzle: &Puzzle) -> (Vec<Literal>, Vec<Literal>) {
    let (mut given, mut rules) = (Vec::new(), Vec::new());
    let mut pending = puzzle.rules.iter().map(|rule| rule.holds).collect_vec();
    let mut is_seen = vec![false; 2 * puzzle.circuit.variables()];
    while let Some(literal) = pending.pop() {
        if literal.as_constant().is_none() && std::mem::replace(&mut is_seen[literal.index()], true) {
            continue;
        }
        match puzzle.circuit.gate(literal.variable()) {
            None => given.push(literal),
            Some(Gate::And(inputs)) if literal.is_positive() => pending.extend(inputs),
            Some(_) => rules.push(literal),
        }
    }
    (given, rules)
}

impl Common {
    fn of(puzzle: &Puzzle, rules: &[Literal]) -> Common {
        let (layout, mut circuit) = (puzzle.layout.clone(), Circuit::new(puzzle.layout.decisions()));
        Common { rules: import(&mut circuit, puzzle, rules), layout, circuit, solver: None, uses: 0 }
    }

    /// Gates are shared by structure, so the same rules become the same literals.
    fn if_same(mut self, puzzle: &Puzzle, rules: &[Literal]) -> Option<Common> {
        (rules.len() == self.rules.len() && import(&mut self.circuit, puzzle, rules) == self.rules)
            .then_some(self)
    }

    fn settle(&mut self, given: &[Literal], options: &Options) -> Result<Option<Option<Placement>>> {
        if self.solver.is_none() {
            let rules = (0..).map(Source::Rule).zip(&self.rules).map(|(source, &rule)| (rule, source));
            let problem = normalise(&self.layout, &self.circuit, &rules.collect_vec(), None, &[]).0;
            let Some(Subproblem { problem, lift }) = presolve(Subproblem::whole(problem))? else {
                return Ok(Some(None));
            };
            match finish(Standby::new(&problem, Context::alone(&options.control, &Meter::default()))) {
                Err(Error::TooLarge(_)) => return Ok(None),
                solver => self.solver = Some((solver?, lift)),
            }
        }
        let (solver, lift) = self.solver.as_mut().expect("it has just been made");
        let given = given.iter().map(|&it| lift.image(it)).filter(|&it| it != Literal::TRUE).collect_vec();
        if given.contains(&Literal::FALSE) {
            return Ok(Some(None));
        }
        self.uses += 1;
        Ok(solver.settle(&given, WORK).map(|only| only.map(|only| lift.apply(&only))))
    }
}

fn import(circuit: &mut Circuit, puzzle: &Puzzle, rules: &[Literal]) -> Vec<Literal> {
    let inputs = puzzle.layout.variables().map(Variable::positive).collect();
    let cone = puzzle.circuit.cone(rules.iter().copied());
    let images = circuit.import_with(&puzzle.circuit, inputs, &cone, Circuit::copy);
    rules.iter().map(|rule| rule.substitute(&images)).collect()
}

impl fmt::Debug for Alike {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Alike").finish_non_exhaustive()
    }
}
