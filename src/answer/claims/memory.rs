//! The measures of one model, each worked out once, whether a claim or a snapshot asks for it.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ClaimReport;
use super::gallery::Gallery;
use crate::answer::count::tally::{self, Total};
use crate::answer::list::MOST_SORTED;
use crate::answer::optimum::{find, solve};
use crate::answer::possible::{Conditions, possible};
use crate::answer::{Answer, CountSoFar, Options, SolutionSet, Status, Tally};
use crate::compile::translate_watching;
use crate::error::{Error, Result};
use crate::ground::Measures;
use crate::logic::{Literal, Sum};
use crate::model::{Claim, Model, Params};
use crate::platform::{HAS_CLOCK, Instant};
use crate::puzzle::{Placement, Puzzle, Variant};
use crate::referee;

pub struct Memory<'m> {
    model: &'m Model,
    options: Options,
    /// If boards will be wanted: the time for a count, of which half may go on listing them.
    listing_time: Option<Duration>,
    solved: FxHashMap<Variant, Answer>,
    totals: FxHashMap<Variant, Total>,
    classes: FxHashMap<Variant, BTreeMap<u64, BigUint>>,
    /// All the solutions of a puzzle, or `None` if they are too many.
    listed: FxHashMap<Variant, Option<FxHashSet<Placement>>>,
    measured: Vec<Variant>,
}

impl<'m> Memory<'m> {
    pub fn new(model: &'m Model, options: &Options) -> Memory<'m> {
        Memory {
            model,
            options: Options { bound: None, ..options.clone() },
            listing_time: None,
            solved: Default::default(),
            totals: Default::default(),
            classes: Default::default(),
            listed: Default::default(),
            measured: Vec::new(),
        }
    }

    /// One that will be asked for the boards that the model pins. So it counts by listing where it can.
    pub fn for_boards(model: &'m Model, listing_time: Duration, options: &Options) -> Memory<'m> {
        Memory { listing_time: Some(listing_time), ..Memory::new(model, options) }
    }

    pub fn check(&mut self, claim: Claim, params: &Params) -> ClaimReport<'m> {
        let model = self.model;
        let start = HAS_CLOCK.then(Instant::now);
        self.measured.clear();
        let checked = model.check(&claim, params, self);
        let measured = self.measured.drain(..).unique().collect();
        let seconds = start.map_or(0.0, |start| start.elapsed().as_secs_f64());
        ClaimReport { model, claim, checked, measured, seconds }
    }

    /// Does some work that stops once `limit` has passed.
    pub fn within<T>(&mut self, limit: Duration, work: impl FnOnce(&mut Self) -> T) -> T {
        let limited = self.options.control.child_with_deadline(limit);
        let run = std::mem::replace(&mut self.options.control, limited);
        let outcome = work(self);
        self.options.control = run;
        outcome
    }

    /// The number of classes of each size.
    pub fn classes(&mut self, puzzle: &Puzzle) -> Result<&BTreeMap<u64, BigUint>> {
        self.measured.push(puzzle.variant.clone());
        self.count_by_listing(puzzle)?;
        if !self.classes.contains_key(&puzzle.variant) {
            let total = self.totalled(puzzle)?.clone();
            let solutions = self.solutions(puzzle)?;
            let classes =
                solutions.classes(puzzle.symmetries, solutions.tally(total, puzzle.symmetries, None)?)?;
            self.classes.insert(puzzle.variant.clone(), classes);
        }
        Ok(&self.classes[&puzzle.variant])
    }

    pub fn gallery(&mut self, puzzle: &Puzzle) -> Result<Gallery> {
        if puzzle.objective.is_some() && self.solved(puzzle)?.optimum.is_none() {
            return Ok(Gallery::default());
        }
        let (value, listed) = (self.value(puzzle)?, self.listed.remove(&puzzle.variant));
        let solutions = SolutionSet::new(puzzle, value, &self.options)?;
        let listed = match listed {
            Some(listed) => listed,
            None => solutions.all_up_to(solutions.most_in_gallery())?,
        };
        solutions.gallery(listed.as_ref(), value)
    }

    fn solved(&mut self, puzzle: &Puzzle) -> Result<&Answer> {
        if !self.solved.contains_key(&puzzle.variant) {
            match solve(puzzle, &self.options)? {
                Answer { status: Status::Stopped, .. } => return Err(Error::Stopped),
                answer => self.solved.insert(puzzle.variant.clone(), answer),
            };
        }
        Ok(&self.solved[&puzzle.variant])
    }

    /// The value that good placements have. If there are none, any will do.
    fn value(&mut self, puzzle: &Puzzle) -> Result<Option<i64>> {
        puzzle.objective.as_ref().map(|_| Ok(self.solved(puzzle)?.optimum.unwrap_or(0))).transpose()
    }

    fn solutions<'p>(&'p mut self, puzzle: &'p Puzzle) -> Result<SolutionSet<'p>> {
        SolutionSet::new(puzzle, self.value(puzzle)?, &self.options)
    }

    /// The total, from which the classes can be had later without counting it again.
    fn totalled(&mut self, puzzle: &Puzzle) -> Result<&Total> {
        if !self.totals.contains_key(&puzzle.variant) {
            let total = self.solutions(puzzle)?.total(None, None, &CountSoFar::default())?;
            self.totals.insert(puzzle.variant.clone(), total);
        }
        Ok(&self.totals[&puzzle.variant])
    }

    /// If the boards are wanted and the solutions are few, one search gives the total, the classes and the boards.
    fn count_by_listing(&mut self, puzzle: &Puzzle) -> Result<()> {
        let (variant, Some(limit)) = (&puzzle.variant, self.listing_time) else { return Ok(()) };
        let is_tried = self.listed.contains_key(variant) || self.totals.contains_key(variant);
        if is_tried || !self.model.pinned(variant.case.as_deref())?.boards {
            return Ok(());
        }
        let value = self.value(puzzle)?;
        let options =
            Options { control: self.options.control.child_with_deadline(limit / 2), ..self.options.clone() };
        let solutions = SolutionSet::new(puzzle, value, &options)?;
        let listed = match solutions.all_up_to(solutions.most_in_gallery().max(MOST_SORTED)) {
            // A count that does not list may still finish, in the other half of the time.
            Err(Error::Stopped) => return self.options.control.check(),
            listed => listed?,
        };
        if let Some(all) = &listed {
            let tally = Tally { solutions: all.clone(), ..Tally::default() };
            self.classes.insert(variant.clone(), solutions.classes(puzzle.symmetries, tally)?);
        }
        self.listed.insert(variant.clone(), listed);
        Ok(())
    }
}

/// The solutions in a placement's class; none if it is not a good one, whose objective is `value`.
fn class(solutions: &SolutionSet, value: Option<i64>, placement: &Placement) -> Result<Vec<Placement>> {
    let verdict = referee::confirmed(solutions.puzzle, placement)?;
    if !verdict.is_valid() || verdict.score != value {
        return Ok(Vec::new());
    }
    let solution = solutions.projection.solution(&solutions.problem, placement.clone());
    solutions.class(&solutions.declared(solutions.puzzle.symmetries), &solution)
}

impl Measures for Memory<'_> {
    fn solvable(&mut self, puzzle: &Puzzle) -> Result<bool> {
        let mut problem = translate_watching(puzzle, &[]).0;
        problem.cost = None;
        Ok(find(&problem, &self.options)?.is_some())
    }

    fn optimum(&mut self, puzzle: &Puzzle) -> Result<Option<i64>> {
        self.measured.push(puzzle.variant.clone());
        Ok(self.solved(puzzle)?.optimum)
    }

    fn total(&mut self, puzzle: &Puzzle) -> Result<BigUint> {
        self.measured.push(puzzle.variant.clone());
        self.count_by_listing(puzzle)?;
        match self.classes.get(&puzzle.variant) {
            Some(classes) => Ok(tally::total(classes)),
            None => Ok(self.totalled(puzzle)?.by_value.values().sum()),
        }
    }

    fn totals_by(&mut self, puzzle: &Puzzle, by: &Sum) -> Result<BTreeMap<i64, BigUint>> {
        self.measured.push(puzzle.variant.clone());
        let puzzle = &Puzzle { count_by: Some(by.clone()), ..puzzle.clone() };
        Ok(self.solutions(puzzle)?.total(None, None, &CountSoFar::default())?.by_value)
    }

    fn fundamental(&mut self, puzzle: &Puzzle) -> Result<BigUint> {
        Ok(self.classes(puzzle)?.values().sum())
    }

    fn classes_of(&mut self, puzzle: &Puzzle, size: u64) -> Result<BigUint> {
        Ok(self.classes(puzzle)?.get(&size).cloned().unwrap_or_default())
    }

    fn possible(&mut self, puzzle: &Puzzle, literals: &[Literal]) -> Result<Vec<bool>> {
        let (conditions, value) = (Conditions { circuit: &puzzle.circuit, literals }, self.value(puzzle)?);
        Ok(possible(puzzle, conditions, value, None, &self.options)?.can_hold)
    }

    fn valid(&mut self, puzzle: &Puzzle, placement: &Placement) -> Result<bool> {
        Ok(referee::confirmed(puzzle, placement)?.is_valid())
    }

    fn class_size(&mut self, puzzle: &Puzzle, placement: &Placement) -> Result<u64> {
        let value = self.value(puzzle)?;
        Ok(class(&self.solutions(puzzle)?, value, placement)?.len() as u64)
    }

    fn represents(&mut self, puzzle: &Puzzle, placements: &[Placement]) -> Result<bool> {
        let (value, solutions) = (self.value(puzzle)?, self.solutions(puzzle)?);
        let mut leaders = FxHashSet::default();
        for placement in placements {
            let leader = class(&solutions, value, placement)?.into_iter().next();
            if !leader.is_some_and(|leader| leaders.insert(leader)) {
                return Ok(false);
            }
        }
        Ok(self.fundamental(puzzle)? == leaders.len().into())
    }
}
