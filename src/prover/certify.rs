//! From a puzzle to a certificate: an engine finds the answer, and a prover refutes every other.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::Itertools;

use super::claim::{claim_answer, claim_best};
use super::count::{Counted, certify_count};
use super::drat::write_drat;
use super::goal::{Goal, Routes, has_solution, unwritable};
use super::outside::{Solver, Verdict};
use super::parts::Parts;
use super::plan::{Lead, Plan, Planner};
use crate::answer::{self, EngineChoice, Options};
use crate::certificate::{
    Contents, Destination, Draft, Format, Formula, ProofFile, check_refutation_in, expect_room,
};
use crate::encode::proof::solution_literals;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::platform::files::{self, File};
use crate::problem::Problem;
use crate::puzzle::{Placement, Puzzle};
use crate::runtime::{Incumbent, Ticks};
use crate::scratch::{Scratch, locked};
use crate::symmetry::{Permutation, automorphisms, detect};
use crate::threads::in_parallel;

/// How long our own engines look for a good board, before another solver is asked to beat it.
const FIRST_LOOK: Duration = Duration::from_secs(1);
pub const AUTOMORPHISM_TICKS: Ticks = 30_000_000;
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
    let destination = Destination { folder, compress: options.compress };
    let solver = outside_solver(options, folder)?;
    let options = &match solver {
        Some(_) => Options { engine: EngineChoice::Auto, ..options.clone() },
        None => options.clone(),
    };
    if let Some(solver) = solver.as_ref().filter(|_| !request.count) {
        return descend(model, puzzle, request.format, solver, options, destination);
    }
    let (mut contents, mut lead) = claim_answer(model, puzzle, request.format, options)?;
    if request.count {
        if let Counted::ByDiagrams = certify_count(&mut contents, model.uncounted()?.1, options, destination)?
        {
            return Ok(contents);
        }
        lead = Lead::NONE;
    }
    match solver {
        Some(solver) => {
            save_outside(&contents, &solver, options, destination)?.map_or(Ok(()), |_| Err(has_solution()))
        }
        None => save(&contents, lead, options, destination),
    }?;
    Ok(contents)
}

fn save(contents: &Contents, lead: Lead, options: &Options, destination: Destination) -> Result<()> {
    let formula = &contents.formula()?;
    contents.save(destination, &formula.conclusion()?, |draft| match contents.statement.claim.format {
        Format::Drat => write_drat(formula, draft, &options.control),
        Format::Veripb => draft.write_veripb(formula, |out: &mut ProofFile| {
            write_steps(formula, lead, options, draft.folder, out)
        }),
    })
}

/// The solver that the options name, if it writes proofs.
fn outside_solver(options: &Options, folder: &Path) -> Result<Option<Solver>> {
    let EngineChoice::External(command) = &options.engine else { return Ok(None) };
    let within = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    let solver = Solver::probe(command, within, &options.control)?;
    if solver.is_none() {
        options.control.warn(format!(
            "`{command} FORMULA PROOF` writes no DRAT or LRAT proof, so it only finds the answer"
        ));
    }
    Ok(solver)
}

/// Has the solver beat the best board until it cannot. So its longest run, the last, is made only once.
fn descend(
    model: &Model,
    puzzle: Puzzle,
    format: Format,
    solver: &Solver,
    options: &Options,
    destination: Destination,
) -> Result<Contents> {
    let (incumbent, sense) =
        (Arc::new(Incumbent::default()), puzzle.objective.as_ref().map(|goal| goal.sense));
    options.control.begin("external");
    options.control.watch(incumbent.clone(), sense);
    let mut best = answer::solve(&puzzle, &options.within(FIRST_LOOK))?.solution;
    loop {
        let contents = claim_best(model, puzzle.clone(), format, best.clone())?;
        let claim = &contents.statement.claim;
        let cost = claim.optimum.zip(sense).map_or(0, |(optimum, sense)| sense.orient(optimum));
        if let Some(best) = best {
            let is_better = incumbent.cost().is_none_or(|known| cost < known);
            if !is_better || answer::refereed(&puzzle, &best, None).is_err() {
                return Err(Error::Rejected(format!("{} gave values that break its formula", solver.name())));
            }
            incumbent.offer(best, cost);
        }
        if claim.is_existence() {
            return save(&contents, Lead::NONE, options, destination).map(|()| contents);
        }
        best = save_outside(&contents, solver, options, destination)?;
        if best.is_none() {
            return Ok(contents);
        }
    }
}

/// Writes the certificate once the solver's proof has been checked, or else gives a placement that upsets the claim.
fn save_outside(
    contents: &Contents,
    solver: &Solver,
    options: &Options,
    destination: Destination,
) -> Result<Option<Placement>> {
    let (formula, mut found) = (&contents.formula()?, None);
    let write = |draft: &Draft| match solver.refute(formula, draft, options.symmetry, &options.control)? {
        Verdict::Refuted => check_refutation_in(draft.folder, formula, options.threads),
        Verdict::Found(placement) => {
            found = Some(placement);
            Err(has_solution())
        }
    };
    let outcome = contents.save(destination, &formula.conclusion()?, write);
    if found.is_some() {
        return Ok(found);
    }
    // That proof may have taken a week.
    let kept = PathBuf::from(format!("{}-solver", destination.folder.components().as_path().display()));
    if outcome.is_err() && solver.keep_files(&kept) {
        options.control.warn(format!("the solver's formula and proof are kept in {}", kept.display()));
    }
    outcome.map(|()| None)
}

/// Hands over what the formula's proof must refute.
pub fn with_goal<T>(formula: &Formula, symmetry: bool, work: impl FnOnce(Goal) -> Result<T>) -> Result<T> {
    with_symmetries(formula, symmetry.then_some(AUTOMORPHISM_TICKS), work)
}

/// The same, given the ticks for finding automorphisms. With none, the goal has no symmetry.
fn with_symmetries<T>(
    formula: &Formula,
    ticks: Option<Ticks>,
    work: impl FnOnce(Goal) -> Result<T>,
) -> Result<T> {
    let generators = |problem| ticks.map_or(Ok(Vec::new()), |ticks| generators(problem, ticks));
    let (problem, numbering) = (&formula.problem, formula.opb()?);
    let symmetries = &generators(problem)?;
    let best = formula.contents.boards.first().filter(|_| problem.cost.is_some());
    // Cuts stand in for the connectivity of routes alone, not that of sets.
    let plain = formula.with_routes.as_ref().filter(|plain| !plain.has_connected_sets());
    let hidden = plain.map(generators).transpose()?.filter(|all| all.len() > symmetries.len());
    let routes = plain.zip(hidden.as_deref()).map(|(problem, symmetries)| Routes { problem, symmetries });
    work(Goal { problem, symmetries, numbering: &numbering, best, routes })
}

/// The board's symmetries and the exchanges of kinds, and then any other automorphisms, such as exchanges of rows.
pub fn generators(problem: &Problem, ticks: Ticks) -> Result<Vec<Permutation>> {
    let (group, others) = (detect(problem), automorphisms(problem, ticks, &|_| Ok(()))?);
    let all = group.breakers(&problem.layout).into_iter().chain(others.into_iter().take(MOST_AUTOMORPHISMS));
    Ok(all.unique().collect())
}

/// Chooses how to prove a claim, and writes any attempts in `folder`. See [`Planner`] for `rounds`.
pub fn plan(formula: &Formula, lead: Lead, rounds: i32, options: &Options, folder: &Path) -> Result<Plan> {
    if let Some(witness) =
        formula.contents.boards.first().filter(|_| formula.contents.statement.claim.is_existence())
    {
        return Plan::of_steps(&format!("sol {};\n", solution_literals(&formula.problem, witness)), folder);
    }
    let (threads, control) = (options.threads, &options.control);
    // The engine that won by its automorphisms has looked longer for them.
    let ticks =
        if lead.engine == "lex-leader" { options.config.automorphism_work } else { AUTOMORPHISM_TICKS };
    with_symmetries(formula, options.symmetry.then_some(ticks), |goal| {
        Planner { goal, lead, folder, rounds, threads, control }.plan()
    })
}

/// Writes every step of a claim's VeriPB proof, with working files in `draft`.
pub fn write_steps(
    formula: &Formula,
    lead: Lead,
    options: &Options,
    draft: &Path,
    out: &mut ProofFile,
) -> Result<()> {
    let (method, count) = match plan(formula, lead, i32::MAX, options, draft)? {
        Plan::Proved(steps) => return out.append(steps.path()).map_err(unwritable),
        Plan::InParts(method, count) => (method, count),
    };
    let (threads, control) = (options.threads, &options.control);
    with_goal(formula, options.symmetry, |goal| {
        let (parts, folder) =
            (Parts::new(goal, method, count, control)?, Scratch::folder(draft).map_err(unwritable)?);
        let path = |part: usize| folder.path().join(part.to_string());
        parts.split.write_head(out).map_err(unwritable)?;
        // A part is moved as soon as those before it have been, so the disk never holds the proof twice.
        let queue = Mutex::new((&mut *out, 1, BTreeSet::new()));
        in_parallel(count, threads, |index| {
            parts.write(index + 1, File::create(path(index + 1)).map_err(unwritable)?, control)?;
            let (out, next, waiting) = &mut *locked(&queue);
            waiting.insert(index + 1);
            while waiting.remove(next) {
                parts.split.append_part(out, *next, &path(*next)).map_err(unwritable)?;
                let _ = files::remove_file(path(*next));
                *next += 1;
            }
            control.report_share((*next - 1 + waiting.len()) as f64 / count as f64);
            Ok(())
        })?;
        parts.split.write_cover(out).map_err(unwritable)
    })
}
