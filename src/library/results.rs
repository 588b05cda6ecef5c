//! What the questions give.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;

use super::solution::Subject;
use super::{Picture, Solution};
use crate::answer::{self, Asymmetry, Outsider, Status};
use crate::board::Square;
use crate::puzzle::{Origin, Puzzle};
use crate::render::json::Record;

/// What is known when a run ends. The fields are those of the command line's JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// How much of the answer is established.
    pub status: Status,
    /// The objective's proved best value.
    pub optimum: Option<i64>,
    /// The value of the best solution found, when that is not proved to be the optimum.
    pub best: Option<i64>,
    /// The value that a stopped run had proved the objective not to beat.
    pub bound: Option<i64>,
    /// The number of solutions.
    pub total: Option<BigUint>,
    /// The number of classes.
    pub fundamental: Option<BigUint>,
    /// The number of classes of each size.
    pub classes_of: Option<BTreeMap<u64, BigUint>>,
    /// The total for each value of the expression given to [`crate::Model::counting_by`].
    pub totals_by: Option<BTreeMap<i64, BigUint>>,
    /// How many solutions a stopped count had found.
    pub at_least: Option<BigUint>,
    /// Given with the classes, if not all the symmetries that define them are known to keep the rules.
    pub symmetries: Option<Asymmetry>,
    /// The solver that is trusted, unchecked, for there being no board, no better one or no other.
    pub on_word_of: Option<Outsider>,
    /// A board that the referee has passed.
    pub solution: Option<Solution>,
    /// All this as `render` takes it, with the engine's name.
    pub(crate) full: answer::Answer,
}

impl Answer {
    pub(super) fn of(puzzle: &Arc<Puzzle>, answer: answer::Answer) -> Answer {
        Answer {
            full: answer.clone(),
            fundamental: answer.fundamental(),
            symmetries: answer.symmetries.filter(|_| answer.classes_of.is_some()),
            on_word_of: answer.on_word_of(),
            solution: answer.solution.as_ref().map(|placement| Solution::of(puzzle, placement)),
            status: answer.status,
            optimum: answer.optimum,
            best: answer.best,
            bound: answer.bound,
            total: answer.total,
            at_least: answer.at_least,
            classes_of: answer.classes_of,
            totals_by: answer.totals_by,
        }
    }
}

/// How far a run has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The objective's best value so far.
    pub best: Option<i64>,
    /// The value that the objective is proved not to beat.
    pub bound: Option<i64>,
    /// The share of the search in hand that is done, from 0 to 1.
    pub share: Option<f64>,
    /// The best board so far, which the referee has passed.
    pub solution: Option<Solution>,
}

/// One instance of a rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rule {
    /// From 1.
    pub line: usize,
    /// The `require`'s label, or words for what a declaration implies.
    pub label: Option<String>,
    /// The values of its loop variables.
    pub instance: Option<String>,
    /// The statement.
    pub text: String,
    /// Where a position breaks it.
    pub squares: Vec<String>,
    pub(crate) origin: Origin,
    pub(crate) marked: Vec<Square>,
}

impl Rule {
    pub(super) fn of(puzzle: &Puzzle, origin: Origin, marked: Vec<Square>) -> Rule {
        let (label, text) = (origin.label.as_deref().map(str::to_owned), origin.text.to_string());
        let squares = puzzle.layout.board.names(marked.clone());
        Rule { line: origin.line, label, instance: origin.instance.clone(), text, squares, origin, marked }
    }
}

/// What the referee says of a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The position's line, in a text that holds several.
    pub line: Option<usize>,
    /// Whether it obeys every rule.
    pub valid: bool,
    /// The objective's value, which need not be the best.
    pub score: Option<i64>,
    /// The rules that it breaks.
    pub broken: Vec<Rule>,
    /// What the reader took for granted, such as that `#` is an empty square.
    pub notes: Vec<String>,
    /// The position, with the offending squares marked.
    pub picture: Picture,
}

/// Why there is no solution, if there is none.
#[derive(Clone, Debug)]
pub enum Explanation {
    /// The rules can all hold, as they do here.
    Solution(Solution),
    /// They cannot.
    #[non_exhaustive]
    Conflict {
        /// These cannot hold together with what the declarations imply, and the bound.
        rules: Vec<Rule>,
        /// Whether each is known to be needed, as it is unless the run was stopped.
        is_minimal: bool,
        /// Why the bound cannot be reached, if weights show that.
        weights: Option<Weights>,
        /// The solver that is trusted, unchecked, for the conflict.
        on_word_of: Option<Outsider>,
    },
}

/// A proof of a bound by weights on the squares, which can be checked by eye. It displays as the whole argument.
#[derive(Clone, Debug)]
pub struct Weights {
    pub(super) puzzle: Arc<Puzzle>,
    pub(super) weights: answer::Weights,
}

impl Weights {
    /// The board with its weights.
    pub fn picture(&self) -> Picture {
        Picture { puzzle: self.puzzle.clone(), subject: Subject::Weights(self.weights.clone()) }
    }

    pub(crate) fn json(&self) -> Record {
        self.weights.json(&self.puzzle)
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Weights { puzzle, weights } = self;
        weights.lines(puzzle).iter().try_for_each(|line| writeln!(f, "{line}"))?;
        write!(f, "\n{}\n{}", weights.diagram(puzzle), weights.sentences(puzzle).join("\n"))
    }
}
