//! Proofs by weights: a dual solution of the linear relaxation, in whole numbers small enough to check by eye.
//!
//! The objective must count pieces. Each *group* is a set of places, of which at least (to minimise) or at most (to
//! maximise) so many hold a piece. Give the groups weights, and let a place's *load* be the weight of the groups
//! that it is in. Counting the pairs of a piece and a group in two ways gives
//!
//! ```text
//! pieces * greatest load >= sum(weight * least)      pieces * least load <= sum(weight * most)
//! ```
//!
//! The solver only suggests the weights. The argument is checked in integers.

use std::cell::Cell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::board::Square;
use crate::compile::{translate, translate_watching};
use crate::engine::lp::{RowReason, dual_bound};
use crate::error::{Error, Result};
use crate::logic::{Gate, Inequality, Literal, Variable};
use crate::problem::{Problem, Source};
use crate::puzzle::{Decision, Kind, Puzzle};
use crate::runtime::Control;

/// Larger numbers are no longer checked by eye.
const MOST_WEIGHT: i64 = 999;
/// About two seconds.
const MOST_TICKS: u64 = 2_000_000_000;

#[derive(Clone, Debug)]
pub struct Weights {
    pub kind: Kind,
    /// Whether the groups need pieces, rather than limit them.
    pub is_covering: bool,
    pub groups: Vec<Group>,
    /// For each square, its load, or `None` if a rule keeps the pieces off it.
    pub loads: Vec<Option<i64>>,
    /// The number of pieces that is shown to be too few, or too many.
    pub pieces: i64,
    /// The indices of the rules that the groups come from.
    pub rules: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub squares: Vec<Square>,
    /// The least or the most pieces on them.
    pub pieces: i64,
    pub weight: i64,
    /// The square that a piece in the group covers, if that is what the rule asks for.
    pub covers: Option<Square>,
}

impl Weights {
    /// What the groups need, or allow, in all.
    pub fn total(&self) -> i64 {
        self.groups.iter().map(|group| group.weight * group.pieces).sum()
    }

    /// The most that a piece can give, or the least that it takes.
    pub fn per_piece(&self) -> i64 {
        let loads = self.loads.iter().flatten().copied();
        if self.is_covering { loads.max() } else { loads.min() }.unwrap_or(0)
    }

    /// Whether each weight belongs on a square of its own.
    pub fn is_on_squares(&self) -> bool {
        self.groups.iter().all(|group| group.covers.is_some())
            && self.groups.iter().map(|group| group.covers).all_unique()
    }

    fn is_proof(&self) -> bool {
        let reached = i128::from(self.pieces) * i128::from(self.per_piece());
        let total = i128::from(self.total());
        !self.groups.is_empty() && if self.is_covering { reached < total } else { reached > total }
    }
}

/// A proof by weights that no solution has an objective of `bound` or better, if one is found.
pub fn weigh(puzzle: &Puzzle, bound: i64, control: &Control) -> Result<Option<Weights>> {
    let (problem, most) = (translate(puzzle), puzzle.cost_limit(bound)?);
    let Some((kind, is_covering, pieces)) = counted_pieces(&problem, most) else { return Ok(None) };
    let counted: FxHashSet<Literal> =
        problem.cost.iter().flat_map(|cost| cost.terms()).map(|term| term.literal).collect();
    let is_ban = |row: &Inequality| row.terms().len() == 1 && !row.terms()[0].literal.is_positive();
    let is_group =
        |row: &Inequality| row.is_cardinality() && row.literals().all(|literal| counted.contains(&literal));
    let mut relaxed = problem.clone();
    relaxed
        .constraints
        .retain(|constraint| is_group(&constraint.inequality) || is_ban(&constraint.inequality));
    let left = Cell::new(MOST_TICKS);
    let spend = |ticks: u64| {
        left.set(left.get().checked_sub(ticks).ok_or(Error::Stopped)?);
        control.check()
    };
    let dual = match dual_bound(&relaxed, &spend) {
        Ok(Some(dual)) if dual.least_cost() > most => dual,
        Ok(_) | Err(Error::Stopped) => return control.check().map(|()| None),
        Err(error) => return Err(error),
    };

    let layout = &problem.layout;
    let square = |literal: Literal| layout.squares(literal.variable())[0];
    let mut loads: Vec<Option<i64>> = vec![None; layout.board.area()];
    counted.iter().for_each(|&literal| loads[square(literal).index()] = Some(0));
    let bans = relaxed.inequalities().filter(|row| is_ban(row)).map(|row| row.terms()[0].literal);
    let bans = bans.filter(|&literal| counted.contains(&literal) || counted.contains(&!literal));
    bans.for_each(|literal| loads[square(literal).index()] = None);
    let (covered, mut groups, mut rules) = (covered_squares(puzzle), Vec::new(), Vec::new());
    for (multiplier, row) in
        dual.rows.iter().filter(|(_, row)| is_group(&row.inequality) && !is_ban(&row.inequality))
    {
        let (inequality, variables) =
            (&row.inequality, row.inequality.literals().map(Literal::variable).collect_vec());
        let squares: Vec<Square> =
            inequality.literals().map(square).filter(|square| loads[square.index()].is_some()).collect();
        let pieces = if is_covering { inequality.degree() } else { inequality.slack() };
        let covers = covered.get(&variables).copied().filter(|_| is_covering && pieces == 1);
        groups.push(Group { squares, pieces, weight: *multiplier, covers });
        // A clique comes from the rules that forbid its pairs.
        let is_source = |index: usize, stated: &Inequality| match row.reason {
            RowReason::Constraint(own) => own == index,
            _ => stated.literals().all(|literal| variables.contains(&literal.variable())),
        };
        let sources = relaxed
            .constraints
            .iter()
            .enumerate()
            .filter(|(index, stated)| is_source(*index, &stated.inequality));
        rules.extend(sources.filter_map(|(_, stated)| {
            if let Source::Rule(rule) = stated.source { Some(rule) } else { None }
        }));
    }
    let exact = Weights {
        kind,
        is_covering,
        groups,
        loads,
        pieces,
        rules: rules.into_iter().sorted().dedup().collect(),
    };
    let unit =
        i128::from(dual.scale) * i128::from(problem.cost.as_ref().map_or(1, |cost| cost.terms()[0].weight));
    Ok((1..=MOST_WEIGHT)
        .map(|load| rounded(&exact, load, unit, layout.board.squares()))
        .find(Weights::is_proof))
}

/// If the cost counts pieces of one kind: that kind, whether fewer are better, and the number that a cost of
/// `most` allows, or needs.
fn counted_pieces(problem: &Problem, most: i64) -> Option<(Kind, bool, i64)> {
    let (cost, layout) = (problem.cost.as_ref()?, &problem.layout);
    let kind = |variable: Variable| match (variable.index() < layout.decisions())
        .then(|| layout.decision(variable))?
    {
        Decision::Piece(kind, _) => Some(kind),
        _ => None,
    };
    let terms = cost
        .terms()
        .iter()
        .map(|term| (kind(term.literal.variable()), term.literal.is_positive(), term.weight));
    let (kind, is_covering, weight) = terms.dedup().exactly_one().ok()?;
    let holding = most.checked_sub(cost.least()).filter(|&spare| spare >= 0)? / weight;
    Some((kind?, is_covering, if is_covering { holding } else { cost.terms().len() as i64 - holding }))
}

/// The weights in the units in which a piece's load is about `load`, where it is `unit` in the exact ones.
fn rounded(exact: &Weights, load: i64, unit: i128, squares: impl Iterator<Item = Square>) -> Weights {
    let mut weights = exact.clone();
    for group in &mut weights.groups {
        group.weight = ((2 * i128::from(group.weight) * i128::from(load) + unit) / (2 * unit)) as i64;
        for square in &group.squares {
            weights.loads[square.index()] = weights.loads[square.index()].map(|load| load + group.weight);
        }
    }
    weights.groups.retain(|group| group.weight > 0);
    // A square is a group too: it holds at most one piece.
    for square in squares.filter(|_| !exact.is_covering) {
        if let Some(own) = weights.loads[square.index()].as_mut().filter(|own| **own < load) {
            let weight = load - std::mem::replace(own, load);
            weights.groups.push(Group { squares: vec![square], pieces: 1, weight, covers: None });
        }
    }
    weights
}

/// For each set of places, the square that a rule finds at fault when none of them holds a piece.
fn covered_squares(puzzle: &Puzzle) -> FxHashMap<Vec<Variable>, Square> {
    let faults = puzzle.rules.iter().flat_map(|rule| &rule.origin.faults).collect_vec();
    let (problem, literals) =
        translate_watching(puzzle, &faults.iter().map(|(_, literal)| *literal).collect_vec());
    let places = |fault: Literal| match problem.circuit.gate(fault.variable()) {
        Some(Gate::And(inputs)) if fault.is_positive() => {
            inputs.iter().map(|input| input.variable()).collect()
        }
        _ => vec![fault.variable()],
    };
    literals.into_iter().zip(faults).map(|(literal, &(square, _))| (places(literal), square)).collect()
}
