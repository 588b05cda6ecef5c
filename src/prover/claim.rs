//! Finds what a certificate is to claim, and the boards that go with that.

use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::BigUint;

use super::plan::Lead;
use crate::answer::{self, EngineChoice, Options};
use crate::certificate::{Claim, Contents, Format, SolutionList, Status, VERSION};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::puzzle::{Placement, Puzzle, Variant};
use crate::referee;

/// How long to count before choosing how to certify a count. That often shows that there are too many solutions to list.
const FIRST_COUNT: Duration = Duration::from_millis(500);

/// That a board is a best one or, given none, that there is no solution.
pub fn claim_best(
    model: &Model,
    puzzle: Puzzle,
    format: Format,
    best: Option<Placement>,
) -> Result<Contents> {
    let (Variant { case, params }, (model, _)) = (puzzle.settled_variant(), model.uncounted()?);
    let verdict = best.as_ref().map(|best| referee::confirmed(&puzzle, best)).transpose()?;
    let claim = Claim {
        version: VERSION,
        format,
        model: model.name().into(),
        case,
        params,
        status: if best.is_some() { Status::Proved } else { Status::Impossible },
        optimum: verdict.and_then(|verdict| verdict.score),
        total: None,
        fundamental: None,
        by: None,
        totals_by: None,
        diagrams: None,
    };
    Ok(Contents::new(model, puzzle, claim, Vec::from_iter(best)))
}

/// What `solve` gives, and how it found that.
pub fn claim_answer(
    model: &Model,
    puzzle: Puzzle,
    format: Format,
    options: &Options,
) -> Result<(Contents, Lead)> {
    let stats = options.control.stats();
    let (before, answer) = (stats.total("ticks"), answer::solve(&puzzle, options)?);
    if answer.status == answer::Status::Stopped {
        return Err(Error::Stopped);
    }
    let lead = Lead { engine: answer.engine, work: stats.total("ticks") - before };
    Ok((claim_best(model, puzzle, format, answer.solution)?, lead))
}

/// What a short count shows.
pub struct Glimpse {
    pub total: Option<BigUint>,
    pub at_least: BigUint,
}

pub fn glimpse(contents: &Contents, options: &Options) -> Result<Glimpse> {
    let (bound, engine) = (contents.statement.claim.optimum, EngineChoice::Auto);
    let options = Options { engine, bound, classes: false, ..options.within(FIRST_COUNT) };
    let answer::Answer { total, at_least, .. } = answer::count(&contents.statement.puzzle, &options)?;
    Ok(Glimpse { at_least: total.clone().or(at_least).unwrap_or_default(), total })
}

/// Adds the count to a claim, with the first placement of each orbit.
pub fn list_solutions(contents: &mut Contents, options: &Options) -> Result<()> {
    let (puzzle, claim) = (&contents.statement.puzzle, &mut contents.statement.claim);
    let mut solution_list = SolutionList::new(puzzle, claim.optimum)?;
    let (mut firsts, mut failure) = (Vec::new(), None);
    if claim.status == Status::Proved {
        answer::list(
            puzzle,
            &Options { bound: claim.optimum, ..options.clone() },
            false,
            &mut |placement, _| {
                match solution_list.add(placement) {
                    Ok(is_new) => firsts.extend(is_new.then(|| placement.clone())),
                    Err(error) => failure = Some(error),
                }
                if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        )?;
    }
    failure.map_or(Ok(()), Err)?;
    claim.total = Some(solution_list.total().into());
    claim.fundamental = Some(solution_list.fundamental().into());
    contents.boards = firsts;
    Ok(())
}
