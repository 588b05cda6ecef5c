//! Local search by constraint weighting (as in Luteberget and Sartor, *Feasibility Jump*, 2023), with tabu moves.
//!
//! It flips the variables of the linear rows, gates included. One row, the *budget*, is kept: the bound on the cost
//! or, with no cost, the longest row. Each step mends a broken row and pays for that within the budget. A row that
//! stays broken grows heavier, until mending it is worth breaking others.
//!
//! Invariant: a variable's score is how much the weighted shortfall of the other rows would fall if it were flipped.

use std::cell::LazyCell;

use fastrand::Rng;
use itertools::Itertools;

use super::Walk;
use super::sparse_set::SparseSet;
use crate::engine::lp::plain_rows;
use crate::error::Result;
use crate::logic::{Inequality, Literal, Sum, Term, Variable};
use crate::presolve::Blocks;
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::Ticks;

/// The best of a longer list is taken from a sample of this size.
const MOST_COMPARED: usize = 512;
/// A step reads all of each broken row, so a longer one is replaced by short ones if it can be.
const LONGEST_ROW: usize = 2_048;

struct Row {
    terms: Vec<Term>,
    /// The weight that holds, less the degree. The row is broken if it is negative.
    surplus: i64,
    heaviest: i64,
    weight: f64,
}

#[derive(Clone, Copy)]
struct Flip {
    score: f64,
    /// What the score is multiplied by: one over the variable's weight in the budget.
    rate: f64,
    step: u64,
}

pub struct Weighting {
    decisions: usize,
    rows: Vec<Row>,
    /// By variable: each row that it is in, and what the row's surplus gains when it becomes true.
    occurrences: Vec<Vec<(u32, i64)>>,
    values: Vec<bool>,
    flips: Vec<Flip>,
    broken: SparseSet,
    /// By literal, its weight in the budget's sum; that sum; and the variables that add to it.
    prices: Vec<i64>,
    spent: i64,
    spenders: SparseSet,
    /// The budget, if it is not the cost's.
    own_budget: Option<i64>,
    steps: u64,
    work: Ticks,
    random: Rng,
}

impl Weighting {
    pub fn new(problem: &Problem, start: &Placement, random: Rng) -> Result<Weighting> {
        let (variables, assignment) = (problem.circuit.variables(), problem.evaluate(start));
        let mut rows = shortened(problem, plain_rows(problem)?);
        let (budget, own_budget) = match &problem.cost {
            Some(cost) => (cost.clone(), None),
            None => take_budget(&mut rows, variables),
        };
        let mut search = Weighting {
            decisions: problem.layout.decisions(),
            rows: Vec::new(),
            occurrences: vec![Vec::new(); variables],
            values: (0..variables).map(|index| assignment.holds(Variable::new(index).positive())).collect(),
            flips: vec![Flip { score: 0.0, rate: 1.0, step: 0 }; variables],
            broken: SparseSet::new(rows.len()),
            prices: vec![0; 2 * variables],
            spent: budget.least(),
            spenders: SparseSet::new(variables),
            own_budget,
            steps: 4,
            work: 0,
            random,
        };
        for &Term { literal, weight } in budget.terms() {
            let variable = literal.variable().index();
            (search.prices[literal.index()], search.flips[variable].rate) = (weight, 1.0 / weight as f64);
            if search.holds(literal) {
                search.spent += weight;
                search.spenders.insert(variable);
            }
        }
        rows.iter().for_each(|row| search.add_row(row));
        Ok(search)
    }

    fn add_row(&mut self, row: &Inequality) {
        let (index, terms) = (self.rows.len(), row.terms().to_vec());
        for &Term { literal, weight } in &terms {
            let gain = if literal.is_positive() { weight } else { -weight };
            self.occurrences[literal.variable().index()].push((index as u32, gain));
        }
        let held: i64 = terms.iter().filter(|term| self.holds(term.literal)).map(|term| term.weight).sum();
        let heaviest = terms.iter().map(|term| term.weight).max().unwrap_or(0);
        self.rows.push(Row { terms, surplus: held - row.degree(), heaviest, weight: 0.0 });
        self.broken.set(index, held < row.degree());
        self.add_weight(index);
    }

    fn holds(&self, literal: Literal) -> bool {
        self.values[literal.variable().index()] == literal.is_positive()
    }

    fn add_weight(&mut self, index: usize) {
        let row = &mut self.rows[index];
        row.weight += 1.0;
        self.work += 5 + 2 * row.terms.len() as Ticks;
        for term in &row.terms {
            let change = change(&self.values, term);
            self.flips[term.literal.variable().index()].score += relief(row.surplus, change) as f64;
        }
    }

    fn flip(&mut self, variable: usize) {
        let (value, score) = (!self.values[variable], self.flips[variable].score);
        self.work += 20 + 3 * self.occurrences[variable].len() as Ticks;
        for &(index, gain) in &self.occurrences[variable] {
            let row = &mut self.rows[index as usize];
            let (before, after) = (row.surplus, row.surplus + if value { gain } else { -gain });
            row.surplus = after;
            // No single flip can matter to a row with so much to spare.
            if before.min(after) >= row.heaviest {
                continue;
            } else if (before < 0) != (after < 0) {
                self.broken.set(index as usize, after < 0);
            }
            self.work += 10 + 2 * row.terms.len() as Ticks;
            for term in &row.terms {
                let change = change(&self.values, term);
                let difference = relief(after, change) - relief(before, change);
                self.flips[term.literal.variable().index()].score += row.weight * difference as f64;
            }
        }
        self.values[variable] = value;
        (self.flips[variable].score, self.flips[variable].step) = (-score, self.steps);
        let literal = Variable::new(variable).is(value);
        self.spent += self.prices[literal.index()] - self.prices[(!literal).index()];
        self.spenders.set(variable, self.prices[literal.index()] > 0);
    }

    /// The variable with the best score, and of those the longest left alone. One that is tabu comes last.
    fn best(
        &mut self,
        count: usize,
        candidate: impl Fn(&Weighting, usize) -> Option<usize>,
    ) -> Option<usize> {
        let newest = self.steps - self.random.u64(1..=2);
        let (mut best, mut best_rank) = (None, (false, f64::NEG_INFINITY, 0));
        for place in 0..count.min(MOST_COMPARED) {
            let place = if count > MOST_COMPARED { self.random.usize(..count) } else { place };
            let Some(variable) = candidate(self, place) else { continue };
            let Flip { score, rate, step } = self.flips[variable];
            let rank = (step < newest, score * rate, !step);
            if rank > best_rank {
                (best, best_rank) = (Some(variable), rank);
            }
        }
        self.work += 10 + 3 * count.min(MOST_COMPARED) as Ticks;
        best
    }

    fn save(&mut self) -> Option<()> {
        let variable = self.best(self.spenders.len(), |search, place| Some(search.spenders[place]))?;
        self.flip(variable);
        Some(())
    }

    /// The best literal to make true in some broken row.
    fn mend(&mut self) -> Option<Literal> {
        let row = self.broken.choose(&mut self.random)?;
        let variable = self.best(self.rows[row].terms.len(), |search, place| {
            let literal = search.rows[row].terms[place].literal;
            (!search.holds(literal)).then(|| literal.variable().index())
        })?;
        Some(Variable::new(variable).is(!self.values[variable]))
    }

    fn step(&mut self, budget: i64) {
        self.steps += 1;
        let mut literal = self.mend();
        if literal.is_some_and(|literal| self.spent + self.prices[literal.index()] > budget) {
            self.save();
            literal = self.mend();
        }
        literal.into_iter().for_each(|literal| self.flip(literal.variable().index()));
        while self.spent > budget && self.save().is_some() {}
        (0..self.broken.len()).for_each(|place| self.add_weight(self.broken[place]));
    }
}

impl Walk for Weighting {
    fn run(&mut self, target: i64, ticks: Ticks) -> (Option<Placement>, Ticks) {
        let budget = self.own_budget.unwrap_or(target);
        self.work = 0;
        while self.work < ticks {
            if self.broken.is_empty() && self.spent <= budget {
                let placement = (0..self.decisions).filter(|&index| self.values[index]).map(Variable::new);
                return (Some(placement.collect()), self.work + 10 * self.decisions as Ticks);
            }
            self.step(budget);
            self.work += 20;
        }
        (None, self.work)
    }
}

/// What a flip of a term's variable adds to its row's surplus.
fn change(values: &[bool], term: &Term) -> i64 {
    if values[term.literal.variable().index()] == term.literal.is_positive() {
        -term.weight
    } else {
        term.weight
    }
}

/// How much a row's shortfall falls when its surplus changes.
fn relief(surplus: i64, change: i64) -> i64 {
    (surplus + change).min(0) - surplus.min(0)
}

/// The rows, with the longest shared out among blocks where they are tight.
fn shortened(problem: &Problem, rows: Vec<Inequality>) -> Vec<Inequality> {
    let is_long = |row: &Inequality| row.terms().len() > LONGEST_ROW.max(problem.layout.decisions() / 8);
    let (long, mut rows): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_long);
    let blocks = LazyCell::new(|| Blocks::new(problem));
    for row in long {
        rows.extend(blocks.share_out(&row).unwrap_or_else(|| vec![row]));
    }
    rows.retain(|row| row.as_constant().is_none());
    rows
}

/// Takes out the longest row, as a sum and the most that it may be. Of the two halves of `count(X) == 8`, it takes
/// the one that the other rows work against.
fn take_budget(rows: &mut Vec<Inequality>, variables: usize) -> (Sum, Option<i64>) {
    let mut uses = vec![0; 2 * variables];
    rows.iter().flat_map(Inequality::literals).for_each(|literal| uses[literal.index()] += 1);
    let opposition = |row: &Inequality| row.literals().map(|literal| uses[(!literal).index()]).sum::<usize>();
    let longest = rows.iter().position_max_by_key(|row| (row.terms().len(), opposition(row)));
    match longest.map(|index| rows.swap_remove(index)) {
        Some(row) => (row.left_side().negated(), Some(-row.degree())),
        None => (Sum::default(), Some(0)),
    }
}
