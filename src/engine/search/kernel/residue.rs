//! General propagation for the constraints that the bit sets do not hold.
//!
//! It costs far more than a node does. So at each depth the search tries some subtrees with it and some
//! without, and keeps to whichever has been cheaper. Either way, a full placement is checked exactly.

use super::super::bits::Bits;
use super::rules::{Rules, State};
use crate::compile::{Mark, Propagator};
use crate::error::Result;
use crate::logic::Variable;

/// The work of a node, in the propagator's units.
const NODE_WORK: u64 = 32;
/// Each way is tried on so many subtrees before it is judged.
const TRIAL: u32 = 12;
/// After that, trying the worse way again may add about one part in so many to the work at a depth.
const THRIFT: f32 = 128.0;

#[derive(Clone)]
pub struct Residue<B> {
    propagator: Propagator,
    /// The variables whose values the propagator has not been told.
    untold: B,
    /// The work of nodes and evaluations.
    other_work: u64,
    /// No node propagates until the work reaches this.
    lazy_until: u64,
    /// By depth.
    records: Vec<Record>,
}

#[derive(Clone, Copy, Default)]
struct Record {
    /// Without propagation, and with it.
    ways: [Way; 2],
    /// The subtrees since the worse way was last tried.
    rested: u32,
}

#[derive(Clone, Copy, Default)]
struct Way {
    subtrees: u32,
    /// The running mean of a subtree's work.
    work: f32,
}

impl Record {
    fn should_propagate(&mut self) -> bool {
        let [without, with] = self.ways;
        if with.subtrees < TRIAL || without.subtrees < TRIAL {
            return with.subtrees < TRIAL;
        }
        let loss = (with.work - without.work).abs() / with.work.min(without.work);
        let tries_again = self.rested as f32 > TRIAL as f32 + THRIFT * loss;
        self.rested = if tries_again { 0 } else { self.rested.saturating_add(1) };
        (with.work <= without.work) != tries_again
    }
}

/// What is needed to leave a node again.
pub struct Entry<B> {
    mark: Mark,
    untold: B,
    /// The depth, if the node chose for itself and so adds to the record.
    depth: Option<usize>,
    work_before: u64,
    pub propagates: bool,
}

#[derive(PartialEq, Eq)]
pub enum News {
    None,
    /// Some variables were decided.
    Decided,
    Refuted,
}

impl<B: Bits> Residue<B> {
    /// `None` if the residue is refuted from the start.
    pub fn new(rules: &Rules<B>) -> Result<Option<Residue<B>>> {
        let problem = rules.problem;
        let disallowed =
            problem.layout.variables().filter(|variable| rules.item_of[variable.index()].is_none());
        let propagator = Propagator::new(&problem.circuit, rules.residue.iter().copied())?;
        Ok(propagator.and_then(|mut propagator| {
            let records = vec![Record::default(); rules.variables.len() + 1];
            let is_consistent = propagator.assume(disallowed.map(|variable| variable.is(false)));
            is_consistent.then(|| Residue {
                propagator,
                untold: rules.all_variables.clone(),
                other_work: 0,
                lazy_until: 0,
                records,
            })
        }))
    }

    pub fn work(&self) -> u64 {
        self.propagator.work() + self.other_work
    }

    pub fn enter(&mut self, state: &State<B>) -> Entry<B> {
        let (mark, untold, work_before) = (self.propagator.mark(), self.untold.clone(), self.work());
        self.other_work += NODE_WORK;
        let depth = (work_before >= self.lazy_until).then_some(state.placed);
        let propagates = depth.is_some_and(|depth| self.records[depth].should_propagate());
        // Skipping one node would only put its work off, so the whole subtree goes without, unless that
        // turns out much dearer.
        if let Some(depth) = depth.filter(|_| !propagates) {
            self.lazy_until = work_before + 2 * self.records[depth].ways[1].work as u64;
        }
        Entry { mark, untold, depth, work_before, propagates }
    }

    pub fn leave(&mut self, entry: Entry<B>) {
        let work = (self.work() - entry.work_before) as f32;
        if let Some(depth) = entry.depth {
            let way = &mut self.records[depth].ways[usize::from(entry.propagates)];
            way.subtrees = (way.subtrees + 1).min(4 * TRIAL);
            way.work += (work - way.work) / way.subtrees as f32;
            self.lazy_until = 0;
        }
        self.propagator.go_back(entry.mark);
        self.untold = entry.untold;
    }

    /// Whether the residue holds in a state with nothing undecided. One pass over the gates is much less
    /// work than propagating a whole placement, and taking it back.
    pub fn holds(&mut self, rules: &Rules<B>, state: &State<B>) -> bool {
        let circuit = &rules.problem.circuit;
        self.other_work += (circuit.variables() + circuit.wires() / 4) as u64;
        let holds =
            |variable: Variable| rules.item_of[variable.index()].is_some_and(|item| state.ones.has(item));
        let assignment = circuit.evaluate(holds);
        rules.residue.iter().all(|inequality| inequality.holds(&assignment))
    }

    pub fn propagate(&mut self, rules: &Rules<B>, state: &mut State<B>) -> News {
        let decided = self.untold.minus(&state.live);
        self.untold.keep(&state.live);
        // Those that hold come first, since a contradiction is likeliest to follow from them.
        let (ones, zeros) = (decided.and(&state.ones), decided.minus(&state.ones));
        let ones = ones.members().map(|item| rules.variables[item].is(true));
        if !self.propagator.assume(ones.chain(zeros.members().map(|item| rules.variables[item].is(false)))) {
            return News::Refuted;
        }
        let mut news = News::None;
        for variable in self.untold.members().map(|item| rules.variables[item]) {
            if let Some(value) = self.propagator.value(variable) {
                if !rules.assume(state, variable.is(value)) {
                    return News::Refuted;
                }
                news = News::Decided;
            }
        }
        news
    }
}
