//! One model against brute force, in one way of answering.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use itertools::Itertools;
use varisat::{ExtendFormula, Lit, Solver};

use super::brute::{BruteForce, Truth, solution};
use super::generate::MOST_TRIED;
use super::ground;
use crate::answer::{self, Answer, EngineChoice, Finding, Inquiry, Options, Question, Status};
use crate::certificate;
use crate::error::{Error, Result};
use crate::export::{self, Format, Request};
use crate::ground::Measures;
use crate::logic::Sum;
use crate::model::{Checked, Model};
use crate::prover;
use crate::puzzle::{Placement, Puzzle};
use crate::runtime::{Config, Control, Ticks};

/// Past so many placements, those ways that meet them one by one are not asked to count.
const MOST_LISTED: usize = 500;
const MOST_LISTED_BY_MIP: usize = 24;
const MOST_CERTIFIED: usize = 100;

/// To run out of this is a failure.
const WORK: Ticks = 120_000_000_000;
/// The linear solver takes minutes over some tiny models, and only a clock can stop it.
pub const MIP_TIME: Duration = Duration::from_millis(300);

#[derive(Clone, Debug)]
pub enum Way {
    Engine {
        engine: EngineChoice,
        symmetry: bool,
        threads: usize,
        query: Query,
    },
    Export,
    Split,
    Certificate {
        count: bool,
    },
    /// A certificate in the DRAT format, which always derives the clauses of the CNF encoder.
    Clausal,
    /// A count by decision diagrams, however few its solutions.
    Diagrams,
    /// An optimum, or that there is no solution, by each prover that follows an engine.
    Provers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Solve,
    Count,
    List,
    Classes,
    Claim,
}

pub struct Trial {
    model: Model,
    pub puzzle: Puzzle,
    pub truth: Truth,
    /// The thresholds for a run on one thread.
    pub one_thread: Config,
    /// Gathers the engines' statistics.
    pub control: Control,
    /// Whether the `mip` engine has refused a query, or run out of time.
    pub is_beyond_mip: Cell<bool>,
    /// Whether the rules were not local enough for the frontier engine.
    pub is_beyond_frontier: Cell<bool>,
    /// The provers and the sorts of diagram whose certificates have been verified.
    pub certified_by: RefCell<Vec<String>>,
}

fn agree<T: PartialEq + Debug>(what: &str, found: T, expected: T) -> Result<()> {
    let disagreement = || Error::Fault(format!("{what} gives {found:?}, but brute force gives {expected:?}"));
    if found == expected { Ok(()) } else { Err(disagreement()) }
}

fn finished(answer: Answer) -> Result<Answer> {
    if answer.status == Status::Stopped { Err(Error::Stopped) } else { Ok(answer) }
}

pub fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::Fault("a panic".into())))
}

/// Counts in three parts, each of which knows the best board of those before it.
pub fn count_in_parts(puzzle: &Puzzle, options: &Options) -> Result<Answer> {
    let inquiry = Inquiry { puzzle, question: Question::Count, bound: None, limit: None, classes: true };
    let pieces = inquiry.cut(None, 6, options)?;
    let mut sum = Finding::default();
    for part in 0..3 {
        let cubes = pieces.iter().skip(part).step_by(3).map(|piece| piece.cube.clone()).collect_vec();
        let finding = inquiry.search(&cubes, sum.best.clone(), options, &|_| Ok(()))?;
        inquiry.add(&mut sum, finding);
    }
    inquiry.answer(sum)
}

impl Trial {
    /// `None` if the text is no model, or too large a one.
    pub fn new(text: &str) -> Option<Trial> {
        let (model, puzzle) = ground(text).ok()?;
        let truth = Truth::of(&puzzle, MOST_TRIED)?;
        Some(Trial::knowing(model, puzzle, truth))
    }

    /// For a larger model, whose valid placements are all among some candidates.
    pub fn among(text: &str, candidates: fn(&Puzzle) -> Vec<Placement>) -> Option<Trial> {
        let (model, puzzle) = ground(text).ok()?;
        let truth = Truth::among(&puzzle, candidates(&puzzle).into_iter());
        Some(Trial::knowing(model, puzzle, truth))
    }

    fn knowing(model: Model, puzzle: Puzzle, truth: Truth) -> Trial {
        Trial {
            model,
            puzzle,
            truth,
            one_thread: Config::DEFAULT,
            control: Control::default(),
            is_beyond_mip: Cell::default(),
            is_beyond_frontier: Cell::default(),
            certified_by: RefCell::default(),
        }
    }

    /// What goes wrong, be it a wrong answer, an error or a panic.
    pub fn fault(&self, way: &Way) -> Option<String> {
        caught(|| self.run(way)).err().map(|error| error.to_string())
    }

    fn run(&self, way: &Way) -> Result<()> {
        match way.clone() {
            Way::Engine { engine, symmetry, threads, query } => {
                let is_mip = engine == EngineChoice::Mip;
                // Brute force can check only tiny models, so half the runs take those down the paths of large ones.
                let config = if threads == 2 { Config::EAGER } else { self.one_thread.clone() };
                let config = Config { most_work: WORK, ..config };
                let control = if is_mip {
                    self.control.child_with_deadline(MIP_TIME)
                } else {
                    self.control.child_without_progress()
                };
                let options = Options { engine, symmetry, threads, control, config, ..Options::default() };
                match self.ask(query, &options) {
                    Err(Error::Stopped) if is_mip => self.is_beyond_mip.set(true),
                    Err(Error::Input(why)) if why.contains("too large for the mip") => {
                        self.is_beyond_mip.set(true)
                    }
                    Err(Error::Input(why))
                        if why.contains("frontier engine") && options.engine == EngineChoice::Frontier =>
                    {
                        self.is_beyond_frontier.set(true)
                    }
                    outcome => return outcome,
                }
                Ok(())
            }
            Way::Export => self.export(),
            Way::Split => self.split(),
            Way::Certificate { count } => self
                .certificate(count && self.truth.good.len() <= MOST_CERTIFIED, certificate::Format::Veripb),
            Way::Clausal => self.certificate(false, certificate::Format::Drat),
            Way::Diagrams => self.diagrams(),
            Way::Provers => self.provers(),
        }
    }

    fn split(&self) -> Result<()> {
        let config = if self.truth.good.len().is_multiple_of(2) { Config::EAGER } else { Config::DEFAULT };
        let answer = count_in_parts(&self.puzzle, &Options { threads: 1, config, ..Options::default() })?;
        agree(
            "the parts",
            (answer.optimum, answer.classes_of),
            (self.truth.optimum, Some(self.truth.classes_of())),
        )
    }

    fn contents(&self) -> Result<certificate::Contents> {
        let (format, best) = (certificate::Format::Veripb, self.truth.good.first().cloned());
        prover::claim_best(&self.model, self.puzzle.clone(), format, best)
    }

    fn diagrams(&self) -> Result<()> {
        let scratch = tempfile::tempdir().expect("there is room for a folder");
        if self.truth.good.is_empty()
            || !prover::tests::certify_by_diagrams(&mut self.contents()?, scratch.path())?
        {
            return Ok(());
        }
        self.verify(scratch.path(), true)
    }

    fn provers(&self) -> Result<()> {
        let contents = self.contents()?;
        if !contents.statement.claim.is_existence() {
            self.certified_by.borrow_mut().extend(prover::tests::certify_by_each(&contents)?);
        }
        Ok(())
    }

    fn certificate(&self, count: bool, format: certificate::Format) -> Result<()> {
        let scratch = tempfile::tempdir().expect("there is room for a folder");
        let (request, options) =
            (prover::Request { count, format }, Options { threads: 1, ..Options::default() });
        prover::prove(&self.model, self.puzzle.clone(), request, &options, scratch.path())?;
        self.verify(scratch.path(), count)
    }

    fn verify(&self, folder: &std::path::Path, count: bool) -> Result<()> {
        let claim = certificate::verify(folder, 1)?.statement.claim;
        let sort = |diagrams| if diagrams > 1 { "several diagrams" } else { "one diagram" }.to_owned();
        self.certified_by.borrow_mut().extend(claim.diagrams.map(sort));
        agree("the certified optimum", claim.optimum, self.truth.optimum)?;
        let counts = [claim.total, claim.fundamental].map(|number| number.map(|number| number.to_string()));
        let expected = [self.truth.solutions.len(), self.truth.class_sizes.len()];
        agree("the certified count", counts, expected.map(|number| count.then(|| number.to_string())))
    }

    fn ask(&self, query: Query, options: &Options) -> Result<()> {
        let most = if options.engine == EngineChoice::Mip { MOST_LISTED_BY_MIP } else { MOST_LISTED };
        match query {
            Query::Solve => self.solve(options),
            Query::Count if !options.engine.counts_by_listing() => self.count(options),
            _ if self.truth.good.len() > most => Ok(()),
            Query::Count => self.count(options),
            Query::List | Query::Classes => self.list(options, query == Query::Classes),
            Query::Claim => self.claims(options),
        }
    }

    fn solve(&self, options: &Options) -> Result<()> {
        let answer = finished(answer::solve(&self.puzzle, options)?)?;
        let status = if self.truth.good.is_empty() { Status::Impossible } else { Status::Proved };
        agree("solve", (answer.status, answer.optimum), (status, self.truth.optimum))?;
        let is_good = answer.solution.is_some_and(|board| self.truth.good.contains(&board));
        agree("whether solve's board is good", is_good, status == Status::Proved)
    }

    fn count(&self, options: &Options) -> Result<()> {
        let answer = finished(answer::count(&self.puzzle, options)?)?;
        let expected = (Some(self.truth.solutions.len().into()), Some(self.truth.classes_of()));
        agree("count", (answer.total, answer.classes_of), expected)?;
        // By a sum that reordering kinds keeps, but reversing a route or `distinct by` may not.
        let layout = &self.puzzle.layout;
        let weight = |variable| layout.squares(variable)[0].index() as i64 % 3 - 1;
        let by = Sum::new(layout.variables().map(|v| (weight(v), v.positive())), 2).expect("it is small");
        let expected = BruteForce([(self.puzzle.variant.clone(), self.truth.clone())].into())
            .totals_by(&self.puzzle, &by);
        if self.truth.good.len()
            > if options.engine.counts_by_listing() { MOST_LISTED_BY_MIP } else { MOST_LISTED }
        {
            return Ok(());
        }
        let puzzle = &Puzzle { count_by: Some(by), ..self.puzzle.clone() };
        match answer::count(puzzle, &Options { classes: false, ..options.clone() }).and_then(finished) {
            Err(Error::Input(why)) if why.contains("one value for each solution") => {
                agree("the refusal", true, expected.is_err())
            }
            answer => agree("count by a value", answer?.totals_by, expected.ok()),
        }
    }

    fn list(&self, options: &Options, classes: bool) -> Result<()> {
        let mut listed = Vec::new();
        answer::list(&self.puzzle, options, classes, &mut |placement, size| {
            listed.push((placement.clone(), size));
            ControlFlow::Continue(())
        })?;
        let (truth, puzzle) = (&self.truth, &self.puzzle);
        let firsts = truth.good.iter().unique_by(|good| solution(puzzle, good));
        let class = |good: &Placement| truth.class(puzzle, good);
        let expected = match classes {
            true => firsts
                .unique_by(|good| class(good))
                .map(|g| (g.clone(), class(g).map(|c| truth.class_sizes[c])))
                .collect_vec(),
            false => firsts.map(|good| (good.clone(), None)).collect(),
        };
        agree("the length of list", listed.len(), expected.len())?;
        listed.into_iter().zip(expected).try_for_each(|(found, expected)| agree("list", found, expected))
    }

    fn claims(&self, options: &Options) -> Result<()> {
        let mut brute_force = BruteForce([(self.puzzle.variant.clone(), self.truth.clone())].into());
        let mut outcome = Ok(());
        let params = BTreeMap::new();
        answer::check(std::slice::from_ref(&self.model), &|_| true, &params, options, &mut |report| {
            if let Err(error @ (Error::Stopped | Error::Input(_))) = &report.checked
                && (matches!(error, Error::Stopped) || error.to_string().contains(" engine"))
            {
                outcome = Err(error.clone());
                return ControlFlow::Break(());
            }
            let expected = self.model.check(&report.claim, &params, &mut brute_force);
            let shown =
                |checked: Result<_>| checked.map_or_else(|e| e.to_string(), |c: Checked| c.value.to_string());
            outcome = agree("the claim", shown(report.checked), shown(expected));
            ControlFlow::Break(())
        })?;
        outcome
    }

    /// Projected on the decision variables, the DIMACS file has exactly the placements within its bound. With
    /// symmetry broken it has some of them, and still a best one.
    fn export(&self) -> Result<()> {
        let is_bounded = self.truth.valid.len() > MOST_LISTED || self.truth.valid.len().is_multiple_of(2);
        let expected = if is_bounded { &self.truth.good } else { &self.truth.valid };
        if expected.len() > MOST_LISTED {
            return Ok(());
        }
        let bound = self.truth.optimum.filter(|_| is_bounded);
        agree("the export", &self.exported(bound, false, expected.len())?, expected)?;
        let some = self.exported(bound, true, expected.len())?;
        agree(
            "whether symmetry breaking adds no board",
            some.iter().all(|each| expected.contains(each)),
            true,
        )?;
        let has_best = some.iter().any(|each| self.truth.good.contains(each));
        agree("whether symmetry breaking keeps a best board", has_best, !expected.is_empty())
    }

    /// The placements of a DIMACS file in order, unless there are more than `most`.
    fn exported(&self, bound: Option<i64>, break_symmetry: bool, most: usize) -> Result<Vec<Placement>> {
        let fault = |cause: &dyn ToString| Error::Fault(cause.to_string());
        let mut file = Vec::new();
        let request = Request { format: Format::Dimacs, bound, break_symmetry };
        export::export(&self.puzzle, request, &answer::cubes, |write| {
            write(&mut file).map_err(|cause| fault(&cause))
        })?;
        let mut solver = Solver::new();
        solver.add_dimacs_cnf(&file[..]).map_err(|cause| fault(&cause))?;
        let decisions = self.puzzle.layout.variables();
        let mut found = Vec::new();
        while found.len() <= most && solver.solve().map_err(|cause| fault(&cause))? {
            let held = solver.model().unwrap_or_default();
            let placement: Placement = decisions
                .clone()
                .filter(|variable| held.contains(&Lit::from_index(variable.index(), true)))
                .collect();
            let another = decisions
                .clone()
                .map(|variable| Lit::from_index(variable.index(), !placement.holds(variable)));
            solver.add_clause(&another.collect_vec());
            found.push(placement);
        }
        found.sort();
        Ok(found)
    }
}
