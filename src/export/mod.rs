//! Files for other solvers, and their answers read back.
//!
//! Projected on the decision variables, an export has exactly the placements that obey the rules and the
//! bound or, with symmetry broken, at least one of each orbit. The same input gives the same
//! bytes.

mod clausal;
mod cubes;
mod decode;
mod fingerprint;
pub mod legend;
mod listing;
mod lp;
pub mod opb;
mod presolved;
#[cfg(test)]
mod tests;

pub use clausal::Clausal;
pub use decode::{Decoded, decode};

use std::io::{self, Write};

use crate::compile::translate;
use crate::encode::lex_leader_rows;
use crate::error::Result;
use crate::logic::Literal;
use crate::problem::{Problem, Source};
use crate::puzzle::Puzzle;

use lp::Lp;
use opb::Opb;
use presolved::Presolved;

/// How many pairs of variables a lex-leader row of an OPB file compares. Its sums then fit in 32 bits.
const OPB_PLACES: usize = 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Dimacs,
    Wcnf,
    Opb,
    Lp,
    Icnf,
}

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub format: Format,
    /// Asks for an objective of this or better.
    pub bound: Option<i64>,
    pub break_symmetry: bool,
}

/// Writes a file that is ready: nothing but the writing can still fail.
pub type Writer<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// Cuts the placements of a problem into disjoint cubes of about equal work.
pub type Splitter<'a> = &'a dyn Fn(&Problem) -> Result<Vec<Vec<Literal>>>;

/// Builds an export and hands it to `deliver`, so that no file is touched if the model is refused.
pub fn export(
    puzzle: &Puzzle,
    request: Request,
    split: Splitter,
    deliver: impl FnOnce(Writer) -> Result<()>,
) -> Result<()> {
    if request.format == Format::Opb {
        let problem = plain(puzzle, request)?;
        let file = Opb::new(puzzle, &problem, "symmetry breaking: no image of the board comes before it")?;
        return deliver(&|out| file.write(out));
    }
    let (presolved, preamble) = (Presolved::of(puzzle, request)?, preamble(puzzle, request));
    if request.format == Format::Lp {
        let file = Lp::new(puzzle, presolved.program()?, preamble)?;
        return deliver(&|out| file.write(out));
    }
    let (cnf, cost) = presolved.cnf()?;
    let file = Clausal { puzzle, cnf, preamble };
    match request.format {
        Format::Wcnf => deliver(&|out| file.write_wcnf(out, cost.as_ref())),
        Format::Icnf => {
            let mut cubes = cubes::partition(split(&presolved.problem)?);
            let numbers = presolved.numbers(presolved.problem.layout.decisions());
            cubes.iter_mut().flatten().for_each(|literal| *literal = literal.substitute(&numbers));
            deliver(&|out| file.write_icnf(out, &cubes))
        }
        _ => deliver(&|out| file.write_dimacs(out)),
    }
}

/// The plain translation, within the bound and with any lex-leader rows. The cost stays.
fn plain(puzzle: &Puzzle, request: Request) -> Result<Problem> {
    let whole = translate(puzzle);
    let mut problem = match request.bound {
        Some(bound) => Problem { cost: whole.cost.clone(), ..whole.bounded(puzzle.cost_limit(bound)?) },
        None => whole.clone(),
    }
    .with_connectivity_encoded()?;
    if request.break_symmetry {
        let (group, others) = presolved::symmetries(&whole)?;
        for row in lex_leader_rows(&[group.breakers(&whole.layout), others].concat(), OPB_PLACES, |_| ()) {
            problem.require(row, Source::Restriction);
        }
    }
    Ok(problem)
}

fn preamble(puzzle: &Puzzle, request: Request) -> Vec<String> {
    let bound = request.bound.map(|bound| format!("only boards whose objective is {bound} or better"));
    let symmetry = request.break_symmetry.then(|| "symmetry is broken: some boards are left out".to_string());
    [legend::title(puzzle)].into_iter().chain(bound).chain(symmetry).collect()
}
