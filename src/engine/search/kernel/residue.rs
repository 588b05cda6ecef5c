//! General propagation for the constraints that the bit sets do not hold.
//!
//! It costs far more than a node does, so it is skipped at depths where it has seldom helped. It is never
//! skipped when every variable is decided, and there it is exact.

use super::super::bits::Bits;
use super::rules::{Rules, State};
use crate::compile::{Mark, Propagator};
use crate::error::Result;

/// Propagation is always tried so many times at a depth, and after that must help once in so many.
const TRIAL: u32 = 32;

#[derive(Clone)]
pub struct Residue<B> {
    propagator: Propagator,
    /// The variables whose values the propagator has not been told.
    untold: B,
    records: Vec<Record>,
}

#[derive(Clone, Copy, Default)]
struct Record {
    chances: u32,
    tries: u32,
    successes: u32,
}

pub struct Saved<B>(Mark, B);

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
            is_consistent.then(|| Residue { propagator, untold: rules.all_variables.clone(), records })
        }))
    }

    pub fn save(&self) -> Saved<B> {
        Saved(self.propagator.mark(), self.untold.clone())
    }

    pub fn restore(&mut self, Saved(mark, untold): Saved<B>) {
        self.propagator.go_back(mark);
        self.untold = untold;
    }

    pub fn consult(&mut self, rules: &Rules<B>, state: &mut State<B>, is_optional: bool) -> News {
        let depth = state.placed;
        let record = &mut self.records[depth];
        record.chances = record.chances.wrapping_add(1);
        if is_optional
            && record.tries > TRIAL * (record.successes + 1)
            && !record.chances.is_multiple_of(TRIAL)
        {
            return News::None;
        }
        let news = self.propagate(rules, state);
        let record = &mut self.records[depth];
        record.tries += u32::from(is_optional);
        record.successes += u32::from(is_optional && news != News::None);
        if record.tries == 1 << 12 {
            (record.tries, record.successes) = (record.tries / 2, record.successes / 2);
        }
        news
    }

    fn propagate(&mut self, rules: &Rules<B>, state: &mut State<B>) -> News {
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
