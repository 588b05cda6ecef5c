//! From a puzzle to a certificate: an engine finds the answer, and a prover refutes every other.

use std::fs::{self, File};
use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use itertools::Itertools;

use super::drat::write_drat;
use super::goal::{Goal, Routes, unwritable};
use super::parts::Parts;
use super::plan::{Plan, Planner};
use crate::answer::{self, EngineChoice, Options};
use crate::certificate::{
    Claim, Contents, Format, Formula, SolutionList, Status, VERSION, expect_few, expect_room,
};
use crate::encode::proof::solution_literals;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::problem::Problem;
use crate::puzzle::{Placement, Puzzle, Variant};
use crate::runtime::Control;
use crate::scratch::Scratch;
use crate::symmetry::{Permutation, automorphisms, detect};
use crate::threads::in_parallel;

/// How long to count before listing. That often shows far sooner that there are too many solutions.
const FIRST_COUNT: Duration = Duration::from_millis(500);
const AUTOMORPHISM_TICKS: u64 = 30_000_000;
const MOST_AUTOMORPHISMS: usize = 40;

#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// Whether to certify the number of solutions too.
    pub count: bool,
    pub format: Format,
}

/// Writes a certificate. The folder changes only once the whole proof has been found.
pub fn prove(
    model: &Model,
    puzzle: Puzzle,
    request: Request,
    options: &Options,
    folder: &Path,
) -> Result<Contents> {
    expect_room(folder, &puzzle, None)?;
    let contents = find_claim(model, puzzle, request, options)?;
    let formula = contents.formula()?;
    formula.save_certificate(folder, |file, draft| match request.format {
        Format::Drat => write_drat(&formula, file, draft, &options.control),
        Format::Veripb => write_steps(&formula, options, draft, file),
    })?;
    Ok(contents)
}

/// Everything in a certificate but its formula and proof.
pub fn find_claim(model: &Model, puzzle: Puzzle, request: Request, options: &Options) -> Result<Contents> {
    let answer = answer::solve(&puzzle, options)?;
    let status = match answer.status {
        answer::Status::Proved => Status::Proved,
        answer::Status::Impossible => Status::Impossible,
        answer::Status::Stopped => return Err(Error::Stopped),
    };
    let mut solution_list = request.count.then(|| SolutionList::new(&puzzle, answer.optimum)).transpose()?;
    let boards = match (&mut solution_list, answer.solution) {
        (_, None) => Vec::new(),
        (None, Some(witness)) => vec![witness],
        (Some(solution_list), Some(_)) => {
            orbits(&puzzle, solution_list, &Options { bound: answer.optimum, ..options.clone() })?
        }
    };
    let Variant { case, params } = puzzle.settled_variant();
    let claim = Claim {
        version: VERSION,
        format: request.format,
        model: model.name().into(),
        case,
        params,
        status,
        optimum: answer.optimum,
        total: solution_list.as_ref().map(SolutionList::total),
        fundamental: solution_list.as_ref().map(SolutionList::fundamental),
    };
    Ok(Contents::new(model.clone(), puzzle, claim, boards))
}

/// Fills the list, and gives the first placement of each orbit.
fn orbits(puzzle: &Puzzle, solution_list: &mut SolutionList, options: &Options) -> Result<Vec<Placement>> {
    let control = Control::with_time_limit(Some(FIRST_COUNT));
    let counted = answer::count(puzzle, &Options { engine: EngineChoice::Auto, control, ..options.clone() })?;
    counted.total.or(counted.at_least).iter().try_for_each(expect_few)?;
    let (mut firsts, mut failure) = (Vec::new(), None);
    answer::list(puzzle, options, false, &mut |placement, _| {
        match solution_list.add(placement) {
            Ok(is_new) => firsts.extend(is_new.then(|| placement.clone())),
            Err(error) => failure = Some(error),
        }
        if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    failure.map_or(Ok(firsts), Err)
}

/// Hands over what the formula's proof must refute.
pub fn with_goal<T>(formula: &Formula, symmetry: bool, work: impl FnOnce(Goal) -> Result<T>) -> Result<T> {
    let (problem, numbering) = (&formula.problem, formula.opb()?);
    let symmetries = &if symmetry { generators(problem)? } else { Vec::new() };
    let best = formula.contents.boards.first().filter(|_| problem.cost.is_some());
    // Cuts stand in for the connectivity of routes alone, not that of sets.
    let plain = formula.with_routes.as_ref().filter(|plain| symmetry && !plain.has_connected_sets());
    let hidden = plain.map(generators).transpose()?.filter(|all| all.len() > symmetries.len());
    let routes = plain.zip(hidden.as_deref()).map(|(problem, symmetries)| Routes { problem, symmetries });
    work(Goal { problem, symmetries, numbering: &numbering, best, routes })
}

/// The board's symmetries and the exchanges of kinds, and then any other automorphisms, such as exchanges of rows.
pub fn generators(problem: &Problem) -> Result<Vec<Permutation>> {
    let (group, others) = (detect(problem), automorphisms(problem, AUTOMORPHISM_TICKS, &|_| Ok(()))?);
    let all = group.breakers(&problem.layout).into_iter().chain(others.into_iter().take(MOST_AUTOMORPHISMS));
    Ok(all.unique().collect())
}

/// Chooses how to prove a claim, and writes any attempts in `folder`. See [`Planner`] for `rounds`.
pub fn plan(formula: &Formula, rounds: i32, options: &Options, folder: &Path) -> Result<Plan> {
    if let Some(witness) =
        formula.contents.boards.first().filter(|_| formula.contents.statement.claim.is_existence())
    {
        return Plan::of_steps(&format!("sol {};\n", solution_literals(&formula.problem, witness)), folder);
    }
    let (threads, control) = (options.threads, &options.control);
    with_goal(formula, options.symmetry, |goal| Planner { goal, folder, rounds, threads, control }.plan())
}

/// Writes every step of a claim's VeriPB proof, with working files in `draft`.
pub fn write_steps(formula: &Formula, options: &Options, draft: &Path, out: &mut File) -> Result<()> {
    let (method, count) = match plan(formula, i32::MAX, options, draft)? {
        Plan::Proved(steps) => {
            return File::open(steps.path())
                .and_then(|mut steps| io::copy(&mut steps, out))
                .map(drop)
                .map_err(unwritable);
        }
        Plan::InParts(method, count) => (method, count),
    };
    let (threads, control) = (options.threads, &options.control);
    with_goal(formula, options.symmetry, |goal| {
        let (parts, folder) =
            (Parts::new(goal, method, count, control)?, Scratch::folder(draft).map_err(unwritable)?);
        let (path, done) = (|part: usize| folder.path().join(part.to_string()), AtomicUsize::new(0));
        in_parallel(count, threads, |index| {
            parts.write(index + 1, File::create(path(index + 1)).map_err(unwritable)?, control)?;
            control.report_share((done.fetch_add(1, Relaxed) + 1) as f64 / count as f64);
            Ok(())
        })?;
        // Each part is removed once it has been copied, so the disk never holds the proof twice.
        let take = |part: usize| {
            let _ = fs::remove_file(path(part - 1));
            path(part)
        };
        parts.split.assemble(out, take).map_err(unwritable)
    })
}
