//! Multipliers from the simplex method, on a relaxation that its symmetry has made smaller (Grohe, Kersting,
//! Mladenov and Selman, *Dimension reduction via colour refinement*, 2014).
//!
//! Some optimum gives equal values to the columns of one colour, and equal multipliers to the rows of one. So
//! each colour needs one column or one row, whose dual value is shared among the rows that it stands for.

use std::time::Duration;

use good_lp::{Expression, ProblemVariables, SolverModel, variable};
use indexmap::IndexMap;
use itertools::Itertools;

use super::{DualBound, Row, relaxation};
use crate::error::Result;
use crate::logic::Sum;
use crate::platform::HAS_CLOCK;
use crate::problem::{Problem, Signed};
use crate::symmetry::{Colour, ColouredGraph, Spend, colour};

/// microlp cannot be interrupted, so it pauses, at first this often. The slices grow, since a pause costs a little.
const SLICE: Duration = Duration::from_millis(5);
/// The scale of multipliers that are no fractions with a small denominator.
const FINE_SCALE: i64 = 1 << 28;

/// The bound of the problem's linear relaxation, unless the solver fails. With no cost, a bound above 0 refutes it.
pub fn dual_bound(problem: &Problem, spend: Spend) -> Result<Option<DualBound>> {
    spend(Reduced::setup_ticks(problem))?;
    let reduced = Reduced::of(problem, spend)?;
    spend(reduced.ticks)?;
    reduced.solve(spend)
}

/// A relaxation whose columns and rows have their colours.
pub struct Reduced {
    rows: Vec<Row>,
    cost: Sum,
    variables: usize,
    /// Those of the variables, and then those of the rows.
    colours: Vec<Colour>,
    /// About what solving it takes.
    pub ticks: u64,
}

impl Reduced {
    pub fn setup_ticks(problem: &Problem) -> u64 {
        400 * problem.size() as u64
    }

    pub fn of(problem: &Problem, spend: Spend) -> Result<Reduced> {
        let (rows, cost) = (relaxation(problem)?, problem.cost.clone().unwrap_or_default());
        let (signed, variables) =
            (rows.iter().map(|row| Signed::from(&row.inequality)).collect_vec(), problem.circuit.variables());
        let colours = equitable_colours(&signed, &Signed::from(&cost), variables, spend)?;
        let (column_colours, row_colours) = colours.split_at(variables);
        // A few pivots for each row or column, whichever are fewer, and each reads a part of the matrix.
        let kept = signed
            .iter()
            .zip(row_colours)
            .unique_by(|(_, colour)| *colour)
            .map(|(row, _)| 4 + row.coefficients.len())
            .collect_vec();
        let pivots = kept.len().min(2 * column_colours.iter().unique().count()) as u64;
        Ok(Reduced { ticks: 15 * kept.iter().sum::<usize>() as u64 * pivots, rows, cost, variables, colours })
    }

    pub fn solve(&self, spend: Spend) -> Result<Option<DualBound>> {
        let Reduced { rows, cost, .. } = self;
        let Some(duals) = duals(self, spend)? else { return Ok(None) };
        let at_scale = |scale: i64| {
            let multipliers = duals.iter().map(|dual| (dual * scale as f64).round() as i64).zip(rows);
            DualBound::new(
                cost,
                scale,
                multipliers.filter(|(times, _)| *times > 0).map(|(m, row)| (m, row.clone())),
            )
        };
        // Of equal bounds the last is taken, which has the small numbers.
        let scales = [Some(FINE_SCALE), common_denominator(&duals)];
        Ok(scales.into_iter().flatten().filter_map(at_scale).max_by_key(DualBound::least_cost))
    }
}

/// A dual value for each row.
fn duals(Reduced { rows, cost, variables, colours, .. }: &Reduced, spend: Spend) -> Result<Option<Vec<f64>>> {
    // microlp reads the clock.
    if !HAS_CLOCK {
        return Ok(None);
    }
    let (rows, cost) =
        (rows.iter().map(|row| Signed::from(&row.inequality)).collect_vec(), Signed::from(cost));
    let (column_colours, row_colours) = colours.split_at(*variables);
    let mut row_classes = IndexMap::<Colour, (&Signed, f64)>::new();
    rows.iter()
        .zip(row_colours)
        .for_each(|(row, &colour)| row_classes.entry(colour).or_insert((row, 0.0)).1 += 1.0);

    let (mut columns, mut column_of) = (ProblemVariables::new(), IndexMap::new());
    for colour in column_colours {
        column_of.entry(colour).or_insert_with(|| columns.add(variable().clamp(0, 1)));
    }
    let reduced = |sum: &Signed| -> Expression {
        sum.coefficients
            .iter()
            .map(|&(weight, v)| weight as f64 * column_of[&column_colours[v.index()]])
            .sum()
    };
    // With no cost, what is minimised is how far every row may fall short.
    let shortfall =
        columns.add(variable().clamp(0, if cost.coefficients.is_empty() { f64::INFINITY } else { 0.0 }));
    let mut model = columns.minimise(reduced(&cost) + shortfall).using(good_lp::microlp);
    for (row, _) in row_classes.values() {
        model.add_constraint((reduced(row) + shortfall).geq(-row.constant as f64));
    }

    let mut options = microlp::SolveOptions::default();
    options.time_limit = Some(SLICE);
    let mut attempt = model.as_inner().solve_with(options);
    while let Ok(outcome) = attempt {
        if outcome.is_optimal() {
            // good_lp turns each row round into `<=`, which negates its dual value.
            let share = |duals: &[f64], colour| {
                row_classes.get_full(colour).map_or(0.0, |(at, _, c)| -duals[at] / c.1)
            };
            let duals = outcome.solution().and_then(microlp::Solution::duals);
            return Ok(duals.map(|duals| row_colours.iter().map(|colour| share(duals, colour)).collect()));
        }
        spend(0)?;
        let mut options = outcome.last_resume_options();
        options.time_limit = options.time_limit.map(|slice| (slice * 5 / 4).min(100 * SLICE));
        attempt = outcome.resume_with(options);
    }
    Ok(None)
}

/// The colours of the variables, and then those of the rows.
fn equitable_colours(rows: &[Signed], cost: &Signed, variables: usize, spend: Spend) -> Result<Vec<Colour>> {
    let mut graph = ColouredGraph::default();
    graph.colours.resize(variables, colour("free"));
    cost.coefficients.iter().for_each(|(weight, v)| graph.colours[v.index()] = colour(("cost", weight)));
    for row in rows {
        let vertex = graph.add_vertex(colour(("row", row.constant)));
        row.coefficients.iter().for_each(|(weight, v)| graph.add_edge(vertex, v.index(), colour(weight)));
    }
    graph.refine(graph.colours.clone(), spend)
}

/// The least number that makes all the values whole, if it is small. Euclid's algorithm finds their common measure.
fn common_denominator(values: &[f64]) -> Option<i64> {
    values.iter().filter(|&&value| value > 0.0).try_fold(1, |scale: i64, value| {
        let (mut larger, mut smaller) = (1.0, (value * scale as f64).fract());
        while smaller > 1e-6 {
            (larger, smaller) = (smaller, larger % smaller);
        }
        Some(scale * (1.0 / larger).round() as i64).filter(|&scale| scale < 1 << 20)
    })
}
