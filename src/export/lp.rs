//! The CPLEX LP format, with the rows that our own MIP engine would use.
//!
//! Variable `v` is `x{v + 1}`, since a square's name such as `e4` would read as an exponent. Some readers
//! refuse a constant in the objective, or a file with no row, so a column `one` is fixed at 1.

use std::io::{self, Write};

use itertools::Itertools;

use super::legend;
use crate::encode::Program;
use crate::error::{Error, Result};
use crate::logic::Variable;
use crate::problem::Signed;
use crate::puzzle::{Puzzle, Sense};

/// Readers take numbers as floats, which are exact up to this.
const LARGEST_EXACT: i64 = 1 << 53;

/// With the longest numbers, this stays within the 255 characters that readers allow a line.
const TERMS_PER_LINE: usize = 6;

pub struct Lp<'a> {
    puzzle: &'a Puzzle,
    program: Program,
    preamble: Vec<String>,
}

impl<'a> Lp<'a> {
    pub fn new(puzzle: &'a Puzzle, program: Program, preamble: Vec<String>) -> Result<Lp<'a>> {
        let mut sums = program.rows.iter().map(|row| row.left_side()).chain([program.cost.clone()]);
        if sums.any(|sum| sum.greatest().max(-sum.least()).max(sum.greatest() - sum.least()) > LARGEST_EXACT)
        {
            let complaint = "the model's numbers are too large for an LP file: the limit for a sum is 2^53";
            return Err(Error::Input(complaint.into()));
        }
        Ok(Lp { puzzle, program, preamble })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut comment = |text: &str| writeln!(out, "\\ {text:.200}");
        self.preamble.iter().try_for_each(|line| comment(line))?;
        for variable in self.puzzle.layout.variables() {
            comment(&format!("{} says: {}", legend::name(variable), legend::meaning(self.puzzle, variable)))?;
        }
        self.write_objective(out)?;
        writeln!(out, "Subject To\n unit: one = 1")?;
        for (number, (row, is_equation)) in (1..).zip(self.program.paired_rows()) {
            let Signed { coefficients, constant } = row.into();
            write!(out, " r{number}:")?;
            write_terms(out, &coefficients)?;
            let filler = if coefficients.is_empty() { " 0 one" } else { "" };
            writeln!(out, "{filler} {} {}", if is_equation { "=" } else { ">=" }, -constant)?;
        }
        writeln!(out, "Binary\n one")?;
        for line in &self.columns().map(legend::name).chunks(16) {
            writeln!(out, " {}", line.format(" "))?;
        }
        writeln!(out, "End")
    }

    /// Names every column, in order, so that readers number them as we do and drop none.
    fn write_objective(&self, out: &mut dyn Write) -> io::Result<()> {
        let sense = self.puzzle.objective.as_ref().map_or(Sense::Minimize, |objective| objective.sense);
        let cost = Signed::from(&self.program.cost);
        let mut terms = self.columns().map(|column| (0, column)).collect_vec();
        for (weight, column) in cost.coefficients {
            terms[column.index()].0 = sense.orient(weight);
        }
        write!(out, "{}\n objective:", if sense == Sense::Minimize { "Minimize" } else { "Maximize" })?;
        write_terms(out, &terms)?;
        writeln!(out, " {} one", signed(sense.orient(cost.constant)))
    }

    fn columns(&self) -> impl Iterator<Item = Variable> + use<> {
        (0..self.program.columns).map(Variable::new)
    }
}

fn write_terms(out: &mut dyn Write, terms: &[(i64, Variable)]) -> io::Result<()> {
    terms.iter().enumerate().try_for_each(|(index, &(weight, column))| {
        let gap = if index > 0 && index % TERMS_PER_LINE == 0 { "\n  " } else { " " };
        write!(out, "{gap}{} {}", signed(weight), legend::name(column))
    })
}

fn signed(number: i64) -> String {
    format!("{} {}", if number < 0 { '-' } else { '+' }, number.abs())
}
