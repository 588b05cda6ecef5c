//! Optima, totals, classes, lists and claims, from calls of the portfolio.
//!
//! Every board that leaves this stage has been refereed.

mod alike;
pub mod claims;
mod complete;
mod count;
mod cubes;
mod explain;
mod facts;
mod list;
mod optimum;
mod part;
mod partial;
mod possible;
mod solutions;
mod symmetric;
#[cfg(test)]
mod tests;
mod trust;
mod unique;
mod varied;
mod weights;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;

pub use crate::engine::EngineChoice;
pub use crate::runtime::CountSoFar;
pub use claims::{ClaimReport, check};
pub use complete::complete;
pub use count::count;
pub use count::tally::Tally;
pub use cubes::cubes;
pub use explain::{Explanation, explain};
pub use facts::{Facts, SquareFacts, StepFacts, facts};
pub use list::list;
pub use optimum::{refereed, solve};
pub use part::{Finding, Inquiry, Question, TallySort, Witness};
pub use partial::{finish, starting_from};
pub use solutions::SolutionSet;
pub use symmetric::named_motion;
pub use trust::Outsider;
pub use unique::{Essence, another, essence, solve_twice};
pub use weights::{Weights, weigh};

use crate::engine::Portfolio;
use crate::memory;
use crate::puzzle::Placement;
use crate::runtime::{Config, Control};

/// How to work an answer out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The solver to use.
    pub engine: EngineChoice,
    /// Whether detected symmetries may prune the search. It changes no answer.
    pub symmetry: bool,
    /// The most threads that may work at once.
    pub threads: usize,
    /// Asks for an objective of this value or better, in place of the best.
    pub bound: Option<i64>,
    /// The time limit, and a way to stop the run.
    pub control: Control,
    /// Whether a count also sorts its solutions into classes, which can take far longer than the total.
    pub classes: bool,
    /// The most bytes for the process, as `--memory` gives them: see [`Allocator`](crate::Allocator). By default,
    /// what the machine's limits allow.
    pub memory: Option<usize>,
    /// Whether a certificate's proof is compressed by gzip.
    pub compress: bool,
    /// The names of symmetries that must keep the board that `solve` gives.
    pub(crate) symmetric: Vec<String>,
    /// A placement that obeys the rules, for `solve` to beat.
    pub(crate) start: Option<Placement>,
    /// Whether the seed picks the board that `solve` gives.
    pub(crate) is_varied: bool,
    /// Given where many puzzles of one model are solved in turn.
    pub(crate) alike: Option<Arc<alike::Alike>>,
    pub(crate) config: Config,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            engine: EngineChoice::Auto,
            symmetry: true,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            bound: None,
            control: Control::default(),
            classes: true,
            memory: None,
            compress: false,
            symmetric: Vec::new(),
            start: None,
            is_varied: false,
            alike: None,
            config: Config::DEFAULT,
        }
    }
}

impl Options {
    fn portfolio(&self) -> Portfolio<'_> {
        let Options { engine: choice, control, config, .. } = self;
        let threads = self.threads.min(memory::most_threads());
        Portfolio { choice, symmetry: self.symmetry, threads, memory: self.allowance(), control, config }
    }

    /// The same, for a piece of work that is stopped after `limit` while the run goes on.
    pub(crate) fn within(&self, limit: std::time::Duration) -> Options {
        Options { control: self.control.child_with_deadline(limit), ..self.clone() }
    }

    /// The same, for a board that will be shown. A search from a given board, or by local search, has its own ways.
    pub(crate) fn varied(&self) -> Options {
        let is_varied = self.config.seed != 0 && self.start.is_none() && self.engine != EngineChoice::Local;
        Options { is_varied, ..self.clone() }
    }

    /// The same, for many puzzles of one model. They share a solver where their rules allow it.
    pub(crate) fn for_many(&self) -> Options {
        Options { alike: Some(Arc::default()), ..self.clone() }
    }

    /// The bytes that work may have in use.
    fn allowance(&self) -> usize {
        self.memory.map_or_else(memory::process_allowance, memory::allowance)
    }

    /// Stops the run, and says why, unless so many more bytes fit.
    pub(crate) fn reserve(&self, bytes: usize, purpose: &str) -> crate::error::Result<()> {
        memory::expect_room(bytes, self.allowance()).map_err(|why| {
            self.control.warn(format!("cannot {purpose}: {why}"));
            crate::Error::Stopped
        })
    }
}

/// How much of an answer is established.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// There is a solution, and any optimum or count that was asked for is exact.
    Proved,
    /// There is no solution.
    Impossible,
    /// The time limit or an interrupt came first.
    Stopped,
}

/// What is known when a run ends.
#[derive(Clone, Debug)]
pub struct Answer {
    pub status: Status,
    pub engine: &'static str,
    pub optimum: Option<i64>,
    /// The value of the best solution found, when that is not proved to be the optimum.
    pub best: Option<i64>,
    /// The value that the objective is proved not to beat, when there is no optimum to give.
    pub bound: Option<i64>,
    pub total: Option<BigUint>,
    /// How many solutions a stopped count had found.
    pub at_least: Option<BigUint>,
    /// The number of classes of each size.
    pub classes_of: Option<BTreeMap<u64, BigUint>>,
    /// For each value of what the totals were counted by, the number of solutions.
    pub totals_by: Option<BTreeMap<i64, BigUint>>,
    pub symmetries: Option<Asymmetry>,
    pub solution: Option<Placement>,
}

/// That only some of the declared symmetries are known to keep the rules, so that the classes may surprise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Asymmetry {
    /// How many symmetries define the classes.
    pub declared: usize,
    /// How many of them are known to keep the rules.
    pub kept: usize,
}

impl fmt::Display for Asymmetry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Asymmetry { declared, kept } = *self;
        let verb = if kept == 1 { "is" } else { "are" };
        write!(out, "only {kept} of the {declared} declared symmetries {verb} known to keep the rules; ")?;
        out.write_str("a class holds just those images that obey them")
    }
}

impl Answer {
    pub fn new(status: Status, engine: &'static str) -> Answer {
        Answer {
            status,
            engine,
            optimum: None,
            best: None,
            bound: None,
            total: None,
            at_least: None,
            classes_of: None,
            totals_by: None,
            symmetries: None,
            solution: None,
        }
    }

    /// A finished count, from the number of classes of each size.
    pub fn counted(engine: &'static str, optimum: Option<i64>, classes_of: BTreeMap<u64, BigUint>) -> Answer {
        let total = count::tally::total(&classes_of);
        let status = if total.is_zero() { Status::Impossible } else { Status::Proved };
        Answer { optimum, total: Some(total), classes_of: Some(classes_of), ..Answer::new(status, engine) }
    }

    pub fn fundamental(&self) -> Option<BigUint> {
        self.classes_of.as_ref().map(|classes_of| classes_of.values().sum())
    }
}
