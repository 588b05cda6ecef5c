//! A question in independent parts, whose findings add up to the answer in any order.
//!
//! A part is a list of weighted cubes. Its finding names the best board that it knew of, its own or not,
//! and says that nothing in its cubes is better and what they hold of just that value. So a finding stands
//! by itself: it stays true whatever becomes of the part that the board came from.

use std::cmp::Ordering;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::optimum::{bounded, find, refereed};
use super::{Answer, Floor, Options, Outsider, SolutionSet, Status, Tally};
use crate::board::Symmetries;
use crate::compile::{Problem, translate};
use crate::engine::{Cube, Descent, Enumeration, Found, Outcome, WorkUnit};
use crate::error::{Error, Result};
use crate::model::{Placement, Puzzle, Sense};
use crate::runtime::{Context, Incumbent, Meter};
use crate::symmetry::Group;
use crate::symmetry::Task;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Solve,
    Count,
}

/// What a part's tally holds. Tallies of different sorts do not add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TallySort {
    Weights,
    /// The same with no symmetries declared, which gives the total alone.
    Total,
    /// The solutions in its cubes, and their images under so many board symmetries.
    Solutions {
        symmetries: usize,
    },
}

/// A refereed board, and its objective's value.
#[derive(Clone, Debug)]
pub struct Witness {
    pub board: Placement,
    pub value: Option<i64>,
}

/// What one part, or several, came to.
#[derive(Debug, Default)]
pub struct Finding {
    pub best: Option<Witness>,
    pub tally: Tally,
    pub engine: &'static str,
}

/// The question that all the parts share.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub puzzle: &'a Puzzle,
    pub question: Question,
    /// Asks for an objective of this value or better, in place of the best.
    pub bound: Option<i64>,
    /// A value that the objective is proved not to beat.
    pub limit: Option<i64>,
    /// Whether a count also sorts its solutions into classes.
    pub classes: bool,
}

impl Inquiry<'_> {
    /// Whether the answer has a board or an optimum, which a first search of the whole may help to find.
    pub fn seeks_board(&self) -> bool {
        self.question == Question::Solve || self.sense().is_some()
    }

    /// Whether no better board is wanted, or none can exist.
    pub fn is_unbeatable(&self, best: Option<&Witness>) -> bool {
        best.is_some_and(|best| self.sense().is_none() || best.value == self.limit)
    }

    /// Whether this board is the whole answer, so that no part need be searched.
    pub fn is_settled_by(&self, best: Option<&Witness>) -> bool {
        self.question == Question::Solve && self.is_unbeatable(best)
    }

    pub fn witness(&self, board: Placement) -> Result<Witness> {
        Ok(Witness { value: refereed(self.puzzle, &board, self.bound)?, board })
    }

    /// Better boards come first, and no board last.
    pub fn compare(&self, a: Option<&Witness>, b: Option<&Witness>) -> Ordering {
        let cost = |best: &Witness| self.sense().zip(best.value).map(|(sense, value)| sense.orient(value));
        (a.is_none(), a.map(cost)).cmp(&(b.is_none(), b.map(cost)))
    }

    /// What a count's tallies hold, and the number of variables that a solution in them is written on.
    pub fn tally_sort(&self) -> Result<(TallySort, usize)> {
        let options = Options::default();
        let solutions = SolutionSet::new(self.puzzle, self.bound, &options)?;
        let sort = match solutions.is_plain() {
            true if self.classes => TallySort::Weights,
            true => TallySort::Total,
            false => TallySort::Solutions {
                symmetries: solutions.steady_boards(self.symmetries(&solutions)).len(),
            },
        };
        Ok((sort, solutions.projection.layout.decisions()))
    }

    /// Cubes that cover, exactly once, all that can still matter once `best` is known. The group keeps the
    /// objective, so they serve for any better value too.
    pub fn cut(&self, best: Option<&Witness>, units: usize, options: &Options) -> Result<Vec<WorkUnit>> {
        let value = match self.question {
            Question::Solve => self.better_by(1, best),
            Question::Count => self.better_by(0, best),
        };
        let solutions = SolutionSet::new(self.puzzle, value, options)?;
        let task =
            Task { problem: solutions.problem(), group: &solutions.pruning(self.symmetries(&solutions)) };
        options.portfolio().split(task, units)
    }

    /// Does one part, given the best board known. `announce` hears of each better one at once.
    pub fn search(
        &self,
        cubes: &[Cube],
        best: Option<Witness>,
        options: &Options,
        announce: &dyn Fn(&Witness) -> Result<()>,
    ) -> Result<Finding> {
        let mut finding = Finding { best, ..Finding::default() };
        if cubes.is_empty() {
            return Ok(finding);
        }
        // The engines do better with the whole search if they may choose how to cut it.
        let cubes = (cubes != [Cube::whole()]).then_some(cubes);
        let is_empty = self.seeks_board() && !self.climb(cubes, &mut finding, options, announce)?;
        if self.question == Question::Count && !is_empty {
            let solutions = SolutionSet::new(self.puzzle, self.better_by(0, finding.best.as_ref()), options)?;
            let total = solutions.total(Some(self.symmetries(&solutions)), cubes, &Floor::default())?;
            finding.engine = total.engine;
            finding.tally = solutions.tally(total, self.symmetries(&solutions), cubes)?;
        }
        Ok(finding)
    }

    /// Adds a part's finding to those of other parts. Only tallies at the best value are kept.
    pub fn add(&self, sum: &mut Finding, finding: Finding) {
        // If one part is on an outsider's word, so is the whole.
        let keeps_name = finding.engine.is_empty() || Outsider::named(sum.engine).is_some();
        let engine = if keeps_name { sum.engine } else { finding.engine };
        match self.compare(finding.best.as_ref(), sum.best.as_ref()) {
            Ordering::Less => *sum = finding,
            Ordering::Equal => sum.tally.absorb(finding.tally),
            Ordering::Greater => {}
        }
        sum.engine = engine;
    }

    /// The answer, from the sum of all the parts' findings.
    pub fn answer(&self, Finding { best, tally, engine }: Finding) -> Result<Answer> {
        let optimum = self.sense().and(best.as_ref()).and_then(|best| best.value);
        if self.question == Question::Solve {
            let Some(Witness { board, value }) = best else {
                return Ok(Answer::new(Status::Impossible, engine));
            };
            let best = value.filter(|_| optimum.is_none());
            return Ok(Answer {
                optimum,
                best,
                solution: Some(board),
                ..Answer::new(Status::Proved, engine)
            });
        }
        let options = Options::default();
        let solutions = SolutionSet::new(self.puzzle, optimum.or(self.bound), &options)?;
        let classes = solutions.classes(self.symmetries(&solutions), tally)?;
        let symmetries = solutions.asymmetry(self.puzzle.symmetries).filter(|_| self.classes);
        let answer = Answer { symmetries, ..Answer::counted(engine, optimum, classes) };
        if best.is_some() && answer.status == Status::Impossible {
            return Err(Error::Fault("there is a best board, and yet no part counts it".into()));
        }
        Ok(if self.classes { answer } else { Answer { classes_of: None, ..answer } })
    }

    /// What the sum of only some parts' findings shows.
    pub fn answer_so_far(&self, Finding { best, tally, engine }: Finding) -> Result<Answer> {
        let at_least = match self.question {
            Question::Solve => None,
            Question::Count if self.sense().is_none() || self.is_unbeatable(best.as_ref()) => {
                Some(SolutionSet::new(self.puzzle, self.bound, &Options::default())?.at_least(&tally))
            }
            // One better board in a missing part would void all that has been counted.
            Question::Count => Some(BigUint::ZERO),
        };
        let at_least = at_least.map(|found| found.max(u8::from(best.is_some()).into()));
        let (best, solution) = best.map_or((None, None), |best| (best.value, Some(best.board)));
        Ok(Answer { best, bound: self.limit, at_least, solution, ..Answer::new(Status::Stopped, engine) })
    }

    /// Solutions that are remembered cost the same with their classes or without.
    fn symmetries(&self, solutions: &SolutionSet) -> Symmetries {
        if self.classes || !solutions.is_plain() { self.puzzle.symmetries } else { Symmetries::NONE }
    }

    fn sense(&self) -> Option<Sense> {
        self.puzzle.objective.as_ref().filter(|_| self.bound.is_none()).map(|objective| objective.sense)
    }

    /// The value to ask for, if it is to beat `best` by so much.
    fn better_by(&self, margin: i64, best: Option<&Witness>) -> Option<i64> {
        let known = self.sense().zip(best.and_then(|best| best.value));
        known.map(|(sense, value)| sense.orient(sense.orient(value).saturating_sub(margin))).or(self.bound)
    }

    /// Improves the finding's board until the cubes hold no better. Says whether they may hold its equal.
    fn climb(
        &self,
        cubes: Option<&[Cube]>,
        finding: &mut Finding,
        options: &Options,
        announce: &dyn Fn(&Witness) -> Result<()>,
    ) -> Result<bool> {
        let (rules, incumbent, sense) = (translate(self.puzzle), Incumbent::default(), self.sense());
        let cost = |value: Option<i64>| sense.zip(value).map_or(0, |(sense, value)| sense.orient(value));
        let tie = self.better_by(0, finding.best.as_ref()).filter(|_| finding.best.is_some());
        let is_unbeatable = self.is_unbeatable(finding.best.as_ref());
        finding.best.iter().for_each(|best| incumbent.offer(best.board.clone(), cost(best.value)));
        let mut decide = |wanted: Option<i64>| {
            let problem = Problem { cost: None, ..bounded(self.puzzle, rules.clone(), wanted)? };
            let Found { value: board, engine } = find_among(&problem, cubes, options)?;
            finding.engine = engine;
            let Some(board) = board else { return Ok(Outcome::Refuted) };
            let found = Witness { value: refereed(self.puzzle, &board, wanted)?, board };
            if self.compare(Some(&found), finding.best.as_ref()).is_lt() {
                announce(&found)?;
            }
            incumbent.offer(found.board.clone(), cost(found.value));
            finding.best = Some(found);
            Ok(Outcome::Open)
        };
        // A count first asks for a tie: most parts have none, and are then done in one search.
        if self.question == Question::Count
            && tie.is_some()
            && !is_unbeatable
            && decide(tie)? == Outcome::Refuted
        {
            return Ok(false);
        }
        let least = rules.cost.as_ref().filter(|_| sense.is_some()).map_or(0, |sum| sum.least());
        let least = self.limit.map_or(least, |limit| cost(Some(limit)).max(least));
        let meter = Meter::default();
        let mut descent = Descent::new(least, &incumbent, Context::alone(&options.control, &meter));
        while let Some(question) = descent.next_question() {
            let outcome = decide(
                sense.zip(question.target).map(|(sense, target)| sense.orient(target)).or(self.bound),
            )?;
            descent.record(&question, outcome);
        }
        Ok(incumbent.cost().is_some())
    }
}

/// Any placement of a problem with no cost that lies in one of the cubes.
fn find_among(
    problem: &Problem,
    cubes: Option<&[Cube]>,
    options: &Options,
) -> Result<Found<Option<Placement>>> {
    let Some(cubes) = cubes else {
        return Ok(Found { value: find(problem, options)?, engine: options.engine.name() });
    };
    let task = Task { problem, group: &Group::default() };
    let enumeration = Enumeration { task, projection: None, cubes: Some(cubes) };
    let take_first =
        |found: &OnceLock<Placement>, placement, _: &_| ControlFlow::Break(_ = found.set(placement));
    let Found { value, engine } = options.portfolio().enumerate(enumeration, take_first, |_| {})?;
    Ok(Found { value: value.into_inner(), engine })
}
