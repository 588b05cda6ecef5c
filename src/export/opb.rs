//! The OPB format, in the strict grammar of the 2006 pseudo-Boolean competition.
//!
//! Variable `v` is `x{v + 1}`. Every row is a single `>=`, so its number in a VeriPB proof is its place in
//! the file, and VeriPB's normal form of it is the [`Inequality`](crate::logic::Inequality) itself.

use std::io::{self, Write};
use std::ops::Range;

use super::legend;
use super::listing::{Line, Listing};
use crate::error::Result;
use crate::logic::Variable;
use crate::problem::{Problem, Signed};
use crate::puzzle::{Puzzle, Sense};

pub struct Opb<'a>(Listing<'a>);

impl<'a> Opb<'a> {
    /// The problem must have its connectivity [encoded eagerly](Problem::with_connectivity_encoded). `restriction` says in words what its constraints
    /// of source [`Restriction`](crate::problem::Source::Restriction) are for, if it has any.
    pub fn new(puzzle: &'a Puzzle, problem: &'a Problem, restriction: &str) -> Result<Opb<'a>> {
        Listing::new(puzzle, problem, restriction).map(Opb)
    }

    /// The number of rows, which is also the last one's number.
    pub fn rows(&self) -> usize {
        self.0.rows
    }

    /// The number of the row for `problem.constraints[index]`.
    pub fn constraint_number(&self, index: usize) -> usize {
        self.0.numbers[index]
    }

    /// The numbers of a gate's rows, in the order of [`Gate::rows`](crate::logic::Gate::rows).
    pub fn gate_numbers(&self, gate: Variable) -> Range<usize> {
        self.0.definitions[gate.index()].clone()
    }

    /// The cost less the file's `min:` sum, since the format has no constant there.
    pub fn cost_offset(&self) -> i64 {
        self.0.problem.cost.as_ref().map_or(0, |cost| Signed::from(cost).constant)
    }

    /// The header's `intsize`: the bits of the greatest sum of absolute values in a row or the objective.
    fn integer_bits(&self) -> u32 {
        let size =
            |sum: &Signed| sum.coefficients.iter().map(|(weight, _)| weight.unsigned_abs()).sum::<u64>();
        let rows = self.0.lines.iter().filter_map(|line| match line {
            Line::Row(row) => Some(Signed::from(row)),
            _ => None,
        });
        let cost = self.0.problem.cost.iter().map(|cost| size(&cost.into()));
        rows.map(|row| size(&row) + row.constant.unsigned_abs()).chain(cost).fold(1, u64::max).ilog2() + 1
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Listing { puzzle, problem, lines, .. } = &self.0;
        let (variables, rows, bits) = (problem.circuit.variables().max(1), self.rows(), self.integer_bits());
        writeln!(out, "* #variable= {variables} #constraint= {rows} #equal= 0 intsize= {bits}")?;
        writeln!(out, "* {}\n*", legend::title(puzzle))?;
        for variable in puzzle.layout.variables() {
            writeln!(out, "* {} says: {}", legend::name(variable), legend::meaning(puzzle, variable))?;
        }
        if let Some((cost, objective)) = problem.cost.as_ref().zip(puzzle.objective.as_ref()) {
            let sign = if objective.sense == Sense::Minimize { "plus" } else { "minus" };
            let offset = objective.sense.orient(self.cost_offset());
            writeln!(out, "*\n* {}", legend::statement(&objective.origin))?;
            write!(out, "* its value is {offset} {sign} this sum\nmin: ")?;
            write_terms(out, &cost.into())?;
            writeln!(out, ";")?;
        }
        lines.iter().try_for_each(|line| match line {
            Line::Heading(text) => writeln!(out, "*\n* {text}"),
            Line::Comment(text) => writeln!(out, "* {text}"),
            Line::Row(row) => write_row(out, &row.into()),
        })
    }
}

/// That a sum is at least 0.
pub fn write_row(out: &mut dyn Write, sum: &Signed) -> io::Result<()> {
    write_terms(out, sum)?;
    writeln!(out, ">= {} ;", -sum.constant)
}

fn write_terms(out: &mut dyn Write, sum: &Signed) -> io::Result<()> {
    if sum.coefficients.is_empty() {
        // The grammar has no empty sum.
        return write!(out, "+0 x1 ");
    }
    let mut terms = sum.coefficients.iter();
    terms.try_for_each(|&(coefficient, variable)| write!(out, "{coefficient:+} {} ", legend::name(variable)))
}
