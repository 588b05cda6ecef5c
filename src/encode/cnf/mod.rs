//! A problem as clauses, for other solvers.

mod adder;
pub mod clauses;
pub mod counter;
mod disconnected;
pub mod encoder;
mod integers;
pub mod lex;
pub mod polarity;
mod shared;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::error::Result;
use crate::logic::Literal;
use crate::runtime::Control;
use crate::symmetry::{Permutation, Task};
use encoder::Encoder;
use lex::{Breaker, break_symmetries};
use polarity::Polarity;

/// The problem's variables keep their numbers, and its gates are fully defined. Its cost
/// and the connectedness of its routes are left out.
#[derive(Clone, Debug)]
pub struct Cnf {
    pub variables: usize,
    pub clauses: Vec<Vec<Literal>>,
}

impl Cnf {
    /// The gates and constraints, and lex-leader clauses for the task's group.
    #[cfg(test)]
    pub fn plain(task: Task) -> Result<Cnf> {
        Ok(encode(Encoder::plain(task.problem, &Control::default()), task, Polarity::Gates)?.into())
    }

    /// The same solutions, with counters over the partitions that follow from the constraints.
    pub fn tuned(task: Task) -> Result<Cnf> {
        Cnf::breaking(task, &[])
    }

    /// The same, with lex-leader clauses for some other symmetries too.
    pub fn breaking(task: Task, others: &[Permutation]) -> Result<Cnf> {
        let control = &Control::default();
        let mut encoder = encode(Encoder::tuned(task.problem, control), task, Polarity::Gates)?;
        let breakers: Vec<Breaker> = others.iter().cloned().map(Breaker::unproved).collect();
        break_symmetries(&mut encoder.clauses, &breakers, task.problem.layout.decisions())?;
        Ok(encoder.into())
    }

    /// Writes a bare DIMACS file, with some further clauses.
    pub fn save<'a>(
        &'a self,
        path: &Path,
        extra: impl Iterator<Item = &'a Vec<Literal>> + Clone,
    ) -> io::Result<()> {
        let mut out = BufWriter::new(File::create(path)?);
        writeln!(out, "p cnf {} {}", self.variables, self.clauses.len() + extra.clone().count())?;
        self.clauses.iter().chain(extra).try_for_each(|clause| write_clause(&mut out, clause))?;
        out.flush()
    }
}

impl From<Encoder<'_>> for Cnf {
    fn from(encoder: Encoder) -> Cnf {
        Cnf { variables: encoder.clauses.variables, clauses: encoder.clauses.fresh }
    }
}

pub fn encode<'a>(mut encoder: Encoder<'a>, task: Task, polarity: Polarity) -> Result<Encoder<'a>> {
    let layout = &task.problem.layout;
    let breakers: Vec<Breaker> = task.group.breakers(layout).into_iter().map(Breaker::unproved).collect();
    encoder.rules(polarity)?;
    break_symmetries(&mut encoder.clauses, &breakers, layout.decisions())?;
    Ok(encoder)
}

/// Writes literals as a line of a DIMACS file.
pub fn write_clause(out: &mut dyn Write, literals: &[Literal]) -> io::Result<()> {
    literals.iter().try_for_each(|literal| write!(out, "{} ", literal.dimacs()))?;
    writeln!(out, "0")
}
