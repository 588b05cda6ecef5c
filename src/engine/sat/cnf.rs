//! A problem as clauses, for other solvers.

use super::encoder::Encoder;
use super::lex::{Breaker, break_symmetries};
use super::reading::Reading;
use crate::engine::{Control, Task};
use crate::error::Result;
use crate::logic::Literal;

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
        Ok(encode(Encoder::plain(task.problem, &Control::default()), task, Reading::Gates)?.into())
    }

    /// The same solutions, with counters over the partitions that follow from the constraints.
    pub fn tuned(task: Task) -> Result<Cnf> {
        Ok(encode(Encoder::tuned(task.problem, &Control::default()), task, Reading::Gates)?.into())
    }
}

impl From<Encoder<'_>> for Cnf {
    fn from(encoder: Encoder) -> Cnf {
        Cnf { variables: encoder.clauses.variables, clauses: encoder.clauses.fresh }
    }
}

pub(super) fn encode<'a>(mut encoder: Encoder<'a>, task: Task, reading: Reading) -> Result<Encoder<'a>> {
    let layout = &task.problem.layout;
    let breakers: Vec<Breaker> = task.group.breakers(layout).into_iter().map(Breaker::unproved).collect();
    encoder.rules(reading)?;
    break_symmetries(&mut encoder.clauses, &breakers, layout.decisions())?;
    Ok(encoder)
}
