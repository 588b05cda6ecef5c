//! The solutions that a few placements stand for, each shown to exist by a refereed placement.
//!
//! Symmetry only suggests placements here. A symmetry that was wrong would be caught by the referee, and one
//! that was missed would leave a solution unblocked, so that no proof could exist.

use std::collections::BTreeSet;

use itertools::Itertools;
use num_bigint::BigUint;

use crate::compile::translate_watching;
use crate::error::{Error, Result};
use crate::logic::{Inequality, Literal};
use crate::problem::{Constraint, Problem, Source};
use crate::puzzle::{Placement, Puzzle};
use crate::referee;
use crate::symmetry::{Permutation, Projection, detect};

/// The most constraints against counted solutions that a formula may have.
pub const MOST_BLOCKED: usize = 200_000;

pub fn expect_few(blocked: &BigUint) -> Result<()> {
    if *blocked <= BigUint::from(MOST_BLOCKED) {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "too many solutions to certify as a list: the formula needs a constraint against each, under every \
         interchange of kinds, and the limit is {MOST_BLOCKED}"
    )))
}

pub struct SolutionList<'a> {
    puzzle: &'a Puzzle,
    optimum: Option<i64>,
    problem: Problem,
    projection: Projection,
    symmetries: Vec<Permutation>,
    solutions: BTreeSet<Placement>,
    blocked: BigUint,
}

impl<'a> SolutionList<'a> {
    pub fn new(puzzle: &'a Puzzle, optimum: Option<i64>) -> Result<SolutionList<'a>> {
        puzzle.expect_few_shifts()?;
        let mut projection = Projection::of(puzzle);
        let problem;
        (problem, projection.shown) = translate_watching(puzzle, &projection.shown);
        let symmetries = detect(&problem).breakers(&problem.layout);
        Ok(SolutionList {
            puzzle,
            optimum,
            problem,
            projection,
            symmetries,
            solutions: BTreeSet::new(),
            blocked: BigUint::ZERO,
        })
    }

    /// Counts the solutions in a good placement's orbit, and says whether they are new.
    pub fn add(&mut self, placement: &Placement) -> Result<bool> {
        let known = self.solutions.len();
        let mut pending = vec![placement.clone()];
        while let Some(placement) = pending.pop() {
            let solution = self.projection.solution(&self.problem, placement.clone());
            if self.solutions.contains(&solution) {
                continue;
            }
            let verdict = referee::confirmed(self.puzzle, &placement)?;
            if !verdict.is_valid() || verdict.score != self.optimum {
                return Err(Error::Fault("the referee rejects the image of a solution".into()));
            }
            self.blocked += self.projection.interchange.renamings(&self.projection.layout, &solution);
            expect_few(&self.blocked)?;
            self.solutions.insert(solution);
            pending.extend(self.symmetries.iter().map(|symmetry| symmetry.apply(&placement)));
        }
        Ok(self.solutions.len() > known)
    }

    pub fn total(&self) -> usize {
        self.solutions.len()
    }

    /// The number of classes under the declared symmetries.
    pub fn fundamental(&self) -> usize {
        let declared = self.puzzle.layout.board.symmetries(self.puzzle.symmetries);
        let (mut left, mut classes) = (self.solutions.clone(), 0);
        while let Some(solution) = left.pop_first() {
            for image in self.projection.images(&declared, &solution) {
                left.remove(&image);
            }
            classes += 1;
        }
        classes
    }

    /// The placements that would upset the count: those as good as the optimum that are none of the
    /// solutions, and all better ones.
    pub fn others(self) -> Problem {
        let SolutionList { puzzle, optimum, mut problem, projection, solutions, .. } = self;
        let least_cost = optimum.zip(puzzle.objective.as_ref()).map(|(value, goal)| goal.sense.orient(value));
        let mut is_better = Literal::FALSE;
        if let Some((cost, least)) = problem.cost.clone().zip(least_cost) {
            // A solution that does not fix the placement may also be that of a better one.
            if !projection.is_clear || !projection.interchange.is_trivial() {
                is_better = problem.circuit.reify(cost.at_most(least - 1));
            }
            problem = problem.bounded(least);
        }
        problem.cost = None;
        let differs = |solution: &Placement| {
            let shown = projection.layout.variables().zip(&projection.shown);
            Inequality::clause(shown.map(|(v, &l)| if solution.holds(v) { !l } else { l }).chain([is_better]))
        };
        let clauses = interchanged(&projection, solutions).iter().map(differs).collect_vec();
        let clauses = clauses.into_iter().filter(|clause| clause.as_constant() != Some(true));
        problem
            .constraints
            .extend(clauses.map(|inequality| Constraint { inequality, source: Source::Restriction }));
        problem
    }
}

/// The solutions with their interchangeable sets in every order.
fn interchanged(projection: &Projection, mut all: BTreeSet<Placement>) -> BTreeSet<Placement> {
    let exchanges = projection.interchange.breakers(&projection.layout);
    let mut pending = all.iter().cloned().collect_vec();
    while let Some(solution) = pending.pop() {
        let images = exchanges.iter().map(|exchange| exchange.apply(&solution));
        pending.extend(images.filter(|image| all.insert(image.clone())));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ground::tests::puzzle;
    use crate::position::read_position;

    #[test]
    fn a_better_board_upsets_a_count_even_if_it_is_a_counted_solution() {
        for (rules, counted, better) in [
            ("require a1 in A maximize count(B) distinct by [A]", "A .", "A B"),
            ("require occupied == {a1} maximize count(A) interchangeable [A, B]", "B .", "A ."),
        ] {
            let puzzle = puzzle(&format!("board 2 by 1 piece A piece B {rules}"));
            let [counted, better] = [counted, better].map(|text| read_position(&puzzle, "", text).unwrap());
            let solution_list = || SolutionList::new(&puzzle, Some(0)).unwrap();
            assert!(solution_list().add(&better).is_err(), "it does not have the claimed value");
            let mut solution_list = solution_list();
            assert!(solution_list.add(&counted).unwrap());
            let others = solution_list.others();
            assert!(others.admits(&better) && !others.admits(&counted), "{rules}");
        }
    }
}
