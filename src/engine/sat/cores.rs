//! Optimising from below, by cores: the OLL algorithm (Andres, Kaufmann, Matheis and Schaub).
//!
//! The cost is kept as a bound plus penalties, and the solver is asked to avoid every penalty. A set that
//! cannot all be avoided raises the bound by one of them, and a counter charges for each further one.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::counter::Counter;
use super::proof::Fact;
use super::solver::{Outcome, Solver};
use crate::engine::Incumbent;
use crate::error::Result;
use crate::logic::{Literal, Sum, Term};

/// "The counter reaches this value", which costs `weight`, as does each value after it.
#[derive(Clone, Copy)]
struct Rung {
    counter: Counter,
    value: i64,
    weight: i64,
}

struct Ascent<'a> {
    solver: Solver<'a>,
    bound: i64,
    penalties: BTreeMap<Literal, i64>,
    /// The rung above a penalty, which is not charged until that penalty has been in a core.
    above: BTreeMap<Literal, Vec<Rung>>,
    /// Rungs wait here until the solver finds a placement, so that the cores until then are disjoint.
    waiting: Vec<Rung>,
}

pub fn ascend(solver: Solver, cost: &Sum, incumbent: &Incumbent) -> Result<()> {
    let mut ascent = Ascent::new(solver, cost);
    // Only penalties of this weight or more are assumed, so that heavy cores come first.
    let mut least_weight = i64::MAX;
    loop {
        incumbent.raise_bound(ascent.bound);
        if incumbent.is_optimal() {
            return Ok(());
        }
        let heavy = ascent.penalties.iter().filter(|&(_, &weight)| weight >= least_weight);
        match ascent.solver.solve(&heavy.map(|(&penalty, _)| !penalty).collect_vec())? {
            Outcome::Core(core) if core.is_empty() => return Ok(()),
            Outcome::Core(core) => {
                ascent.relax(&core);
                if super::knob("V", 0) > 0 {
                    eprintln!("{:?} core {} bound {}", super::T.elapsed(), core.len(), ascent.bound);
                }
            }
            Outcome::Found(placement) => {
                let cost = ascent.solver.encoder.problem.cost_of(&placement);
                if super::knob("V", 0) > 0 {
                    eprintln!("{:?} found {cost}", super::T.elapsed());
                }
                incumbent.offer(placement, cost);
                let is_level_done = ascent.waiting.is_empty() || least_weight == i64::MAX;
                ascent.charge_waiting()?;
                let lighter = ascent.penalties.values().filter(|&&weight| weight < least_weight).max();
                if is_level_done {
                    least_weight = lighter.map_or(1, |weight| weight / 2 + 1);
                }
            }
        }
    }
}

impl<'a> Ascent<'a> {
    /// Starts as if the blocks of the cost's tightest partition had been found as cores.
    fn new(mut solver: Solver<'a>, cost: &Sum) -> Ascent<'a> {
        let budget = solver.encoder.budget(cost.terms());
        let partition = budget.tightest();
        let waiting = partition.blocks.iter().map(|(weight, block)| Rung {
            counter: solver.encoder.block(1, block),
            value: block.least as i64 + 1,
            weight: *weight,
        });
        Ascent {
            waiting: waiting.collect(),
            solver,
            bound: cost.least() + partition.floor(),
            penalties: partition.loose.iter().map(|term| (term.literal, term.weight)).collect(),
            above: BTreeMap::new(),
        }
    }

    fn relax(&mut self, core: &[Literal]) {
        let weight = core.iter().map(|&avoided| self.penalties[&!avoided]).min().expect("a core has members");
        self.bound += weight;
        let terms = core.iter().map(|&avoided| Term { literal: !avoided, weight: 1 }).collect_vec();
        for term in &terms {
            self.penalties.entry(term.literal).and_modify(|left| *left -= weight);
            self.waiting.extend(self.above.remove(&term.literal).into_iter().flatten());
        }
        self.penalties.retain(|_, left| *left > 0);
        let encoder = &mut self.solver.encoder;
        let counter =
            encoder.counters.block(&mut encoder.clauses, &encoder.locality, terms, 1, Fact::UNSTATED);
        self.waiting.push(Rung { counter, value: 2, weight });
    }

    fn charge_waiting(&mut self) -> Result<()> {
        let encoder = &mut self.solver.encoder;
        for rung in self.waiting.drain(..) {
            let penalty = encoder.counters.reaches(&mut encoder.clauses, rung.counter, rung.value)?;
            if penalty != Literal::FALSE {
                *self.penalties.entry(penalty).or_default() += rung.weight;
                self.above.entry(penalty).or_default().push(Rung { value: rung.value + 1, ..rung });
            }
        }
        Ok(())
    }
}
