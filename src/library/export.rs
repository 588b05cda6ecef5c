//! Files for other solvers, and their answers read back.

use std::io::Write;

use super::{Puzzle, Solution};
use crate::answer::cubes;
use crate::error::{Error, Result};
use crate::export::{self, Decoded, Format, Request, Writer};

/// The format of a file for another solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(any(feature = "web", test), derive(serde::Deserialize))]
#[non_exhaustive]
pub enum ExportFormat {
    /// Clauses, for SAT solvers and projected model counters.
    Dimacs,
    /// Clauses and the objective, for MaxSAT solvers.
    Wcnf,
    /// The plain translation of the rules, for pseudo-Boolean solvers.
    Opb,
    /// CPLEX LP, for MIP solvers.
    Lp,
    /// Clauses and cubes, for cube-and-conquer solvers.
    Icnf,
}

impl Puzzle {
    /// Writes the puzzle for another solver. `bound` asks for an objective of that value or better, and
    /// `break_symmetry` leaves out symmetric copies of boards.
    pub fn export(
        &self,
        out: &mut dyn Write,
        format: ExportFormat,
        bound: Option<i64>,
        break_symmetry: bool,
    ) -> Result<()> {
        self.export_by(format, bound, break_symmetry, &mut |contents| {
            contents(out).map_err(|cause| Error::Input(format!("cannot write the export: {cause}")))
        })
    }

    /// Calls `deliver` once nothing but the writing can fail, so that no file need be opened before.
    pub(crate) fn export_by(
        &self,
        format: ExportFormat,
        bound: Option<i64>,
        break_symmetry: bool,
        deliver: &mut dyn FnMut(Writer) -> Result<()>,
    ) -> Result<()> {
        let format = match format {
            ExportFormat::Dimacs => Format::Dimacs,
            ExportFormat::Wcnf => Format::Wcnf,
            ExportFormat::Opb => Format::Opb,
            ExportFormat::Lp => Format::Lp,
            ExportFormat::Icnf => Format::Icnf,
        };
        export::export(&self.ground, Request { format, bound, break_symmetry }, &cubes, deliver)
    }

    /// The refereed board in what another solver printed for an export, or `None` if it says that there is none.
    /// `name` stands for the text in messages. A board that falls short of `bound` gives [`Error::Rejected`].
    pub fn decode(&self, name: &str, text: &str, bound: Option<i64>) -> Result<Option<Solution>> {
        let decoded = export::decode(&self.ground, name, text)?;
        let most = bound.map(|bound| self.ground.cost_limit(bound)).transpose()?;
        let Decoded::Found { placement, score } = decoded else { return Ok(None) };
        match (&self.ground.objective, score, bound.zip(most)) {
            (Some(objective), Some(score), Some((bound, most))) if objective.sense.orient(score) > most => {
                Err(Error::Rejected(format!(
                    "the board's objective is {score}, which falls short of {bound}"
                )))
            }
            _ => Ok(Some(self.solution(&placement))),
        }
    }
}
