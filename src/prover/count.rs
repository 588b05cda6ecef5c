//! Certifies a count: by a list if the solutions are few, and by decision diagrams if the states are.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::claim::{Glimpse, glimpse, list_solutions};
use super::forecast::announce_size;
use super::goal::unwritable;
use super::states::Drawer;
use crate::answer::Options;
use crate::certificate::diagram::{Miter, MiterOpb};
use crate::certificate::{Contents, Destination, Format, MOST_BLOCKED, ProofFile, Status, expect_few};
use crate::encode::proof::ProofLog;
use crate::error::{Error, Result};
use crate::runtime::{Context, Meter};

/// So few solutions are listed, since a reader can look at them.
const ALWAYS_LISTED: u64 = 2_000;
/// For more, diagrams are preferred if they have at most so many states for each solution.
const STATES_PER_SOLUTION: u64 = 10;
const LEAST_STATES: u64 = 20_000;
/// The checker would take days over more.
const MOST_STATES: u64 = 20_000_000;

pub enum Counted {
    /// The certificate has been written.
    ByDiagrams,
    /// The claim has its list, and it is left to prove that there is no other solution.
    Listed,
}

/// `by` is the expression that the puzzle's totals are counted by.
pub fn certify_count(
    contents: &mut Contents,
    by: Option<String>,
    options: &Options,
    destination: Destination,
) -> Result<Counted> {
    let claim = &contents.statement.claim;
    if claim.format == Format::Drat && by.is_some() {
        return Err(Error::Input("totals by a value need decision diagrams, and so --format veripb".into()));
    } else if claim.format == Format::Drat || claim.status == Status::Impossible {
        return list(contents, "decision diagrams need --format veripb", options).map(|()| Counted::Listed);
    }
    let Glimpse { total, at_least } = glimpse(contents, options)?;
    let few = at_least.to_u64().filter(|&few| few <= MOST_BLOCKED as u64 && by.is_none());
    let attempt = |contents: &mut Contents, most_states| {
        write_diagrams(contents, by.clone(), total.as_ref(), most_states, options, destination)
    };
    let mut list_flaw = None;
    if let Some(few) = few {
        if few > ALWAYS_LISTED {
            match attempt(contents, LEAST_STATES.max(STATES_PER_SOLUTION * few)) {
                Err(Error::Declined(_) | Error::TooLarge(_) | Error::OutOfWork) => {}
                outcome => return outcome.map(|()| Counted::ByDiagrams),
            }
        }
        match list_solutions(contents, options) {
            Err(Error::TooLarge(why)) => list_flaw = Some(why),
            outcome => return outcome.map(|()| Counted::Listed),
        }
    }
    let diagram_flaw = match attempt(contents, MOST_STATES) {
        Err(Error::Declined(why) | Error::TooLarge(why)) => why,
        Err(Error::OutOfWork) => {
            format!("a decision diagram is likely to need more than {MOST_STATES} states")
        }
        outcome => return outcome.map(|()| Counted::ByDiagrams),
    };
    let list_flaw = list_flaw.or_else(|| expect_few(&at_least).err().map(|error| error.to_string()));
    Err(Error::Input(list_flaw.map_or(diagram_flaw.clone(), |why| format!("{why}; and {diagram_flaw}"))))
}

/// Adds the list of solutions to a claim, where there can be no diagrams for the reason given.
pub fn list(contents: &mut Contents, no_diagrams: &str, options: &Options) -> Result<()> {
    let is_solvable = contents.statement.claim.status == Status::Proved;
    let at_least = if is_solvable { glimpse(contents, options)?.at_least } else { BigUint::ZERO };
    expect_few(&at_least).and_then(|()| list_solutions(contents, options)).map_err(|error| match error {
        Error::TooLarge(why) => Error::Input(format!("{why}; {no_diagrams}")),
        error => error,
    })
}

/// `total` is what the engines have counted, if they have.
pub(super) fn write_diagrams(
    contents: &mut Contents,
    by: Option<String>,
    total: Option<&BigUint>,
    most_states: u64,
    options: &Options,
    destination: Destination,
) -> Result<()> {
    let (meter, statement) = (Meter::default(), &mut contents.statement);
    let context = Context { stage: "prover", ..Context::alone(&options.control, &meter) };
    let mut drawer = Drawer::new(context, most_states);
    let miter = &Miter::new(&statement.puzzle, statement.claim.optimum, options.classes, &mut drawer)?;
    if total.is_some_and(|total| *total != miter.counts.total()) {
        return Err(Error::Fault("a decision diagram and the engines disagree on a count".into()));
    }
    statement.claim.by = by;
    statement.claim = statement.claim.clone().with_counts(miter);
    announce_size(drawer.bytes(miter) as f64, &options.control);
    let opb = &MiterOpb::new(miter)?;
    contents.save(destination, "UNSAT", |draft| {
        draft.write_count(&contents.statement.puzzle, miter, opb, |out: &mut ProofFile| {
            let log = ProofLog::in_file(out.try_clone().map_err(unwritable)?, opb.rows);
            drawer.write_steps(miter, opb, &log)?;
            log.close().map_err(unwritable)
        })
    })
}
