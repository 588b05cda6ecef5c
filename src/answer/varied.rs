//! The board that a seed picks. The engines are made to be quick, and left to themselves give the same few boards.

use super::Options;
use crate::engine::sat::at_random;
use crate::error::{Error, Result};
use crate::presolve::{Subproblem, presolve};
use crate::problem::Problem;
use crate::puzzle::Placement;
use crate::runtime::{Context, Meter, Ticks, finish};

/// The work that the pick may take, besides twice what the first board took: a few seconds.
const LEAST_WORK: Ticks = 3_000_000_000;

/// A placement that costs no more than `cost`, as one is known to. `None`, with a warning, if none is soon found.
pub fn varied(problem: &Problem, cost: i64, options: &Options) -> Result<Option<Placement>> {
    let lost = || Error::Fault("a solved problem has no board for this seed".into());
    let Subproblem { problem, lift } =
        presolve(Subproblem::whole(problem.bounded(cost)))?.ok_or_else(lost)?;
    let (control, meter) = (&options.control, &Meter::default());
    let context = Context { memory: options.allowance(), stage: "seed", ..Context::alone(control, meter) };
    let attempt = context.within(LEAST_WORK.saturating_add(control.stats().total("ticks").saturating_mul(2)));
    match finish(attempt.run(|context| at_random(&problem, options.config.seed, context))) {
        Ok(Some(found)) => Ok(Some(lift.apply(&found.ok_or_else(lost)?))),
        Ok(None) | Err(Error::Stopped | Error::TooLarge(_)) => {
            control.warn("no random board was found in time, so other seeds may give this one too".into());
            Ok(None)
        }
        Err(error) => Err(error),
    }
}
