//! An encoder feeding varisat, which can be stopped, and whose placements have connected routes.

use std::collections::BTreeSet;
use std::io::{self, Write};

use varisat::checker::ProofProcessor;
use varisat::solver::SolverError;
use varisat::{ExtendFormula, Lit, ProofFormat};

use super::conflicts::ConflictCounter;
use crate::encode::cnf::encode;
use crate::encode::cnf::encoder::Encoder;
use crate::encode::cnf::polarity::Polarity;
use crate::encode::proof::ConstraintId;
use crate::error::{Error, Result};
use crate::logic::{Literal, Variable};
use crate::model::Placement;
use crate::runtime::{Context, Ticks};
use crate::symmetry::Task;

pub struct Solver<'a> {
    pub encoder: Encoder<'a>,
    varisat: varisat::Solver<'a>,
    /// One that writes a proof is metered by its tracer.
    context: Option<Context<'a>>,
    /// Literals that hold outright, and whose negations were once assumed. varisat 0.2.2 leaves a mark on such
    /// a variable, which would cut a later core short if its number were reused. Assuming it prevents that.
    settled: BTreeSet<Literal>,
    added: usize,
}

/// varisat counts its work only in the bytes of its proof, a few hundred for each conflict.
const TICKS_PER_BYTE: Ticks = 80;

pub enum Outcome {
    Found(Placement),
    /// Assumptions that cannot all hold. None of them, if the clauses alone have no solution.
    Core(Vec<Literal>),
}

/// varisat has no way to interrupt it, but it gives up when it cannot write its proof, which it does every
/// few dozen conflicts. Only its own format copes with assumptions and with clauses added later.
pub struct Interruptible<W, F>(pub W, pub F);

impl<W: Write, F: Fn(usize) -> bool> Write for Interruptible<W, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1(bytes.len()) { self.0.write(bytes) } else { Err(io::Error::other(Error::Stopped)) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<'a> Solver<'a> {
    /// `on_work` is called about every millisecond.
    pub fn new(
        task: Task<'a>,
        polarity: Polarity,
        context: Context<'a>,
        on_work: &'a dyn Fn(),
    ) -> Result<Solver<'a>> {
        let terms: usize = task.problem.inequalities().map(|row| row.terms().len()).sum();
        context.spend(500_000 + 600 * (terms + task.problem.circuit.wires()) as Ticks)?;
        let encoder = encode(Encoder::tuned(task.problem, context.control), task, polarity)?;
        let mut varisat = tuned_varisat();
        let may_go_on = move |bytes| {
            on_work();
            context.count("proof bytes", bytes as u64);
            context.spend(bytes as Ticks * TICKS_PER_BYTE).is_ok()
        };
        varisat.write_proof(Interruptible(ConflictCounter::new(context), may_go_on), ProofFormat::Varisat);
        Ok(Solver { encoder, varisat, context: Some(context), settled: BTreeSet::new(), added: 0 })
    }

    /// A solver whose own steps go into the encoder's proof.
    pub fn proving(encoder: Encoder<'a>, tracer: &'a mut dyn ProofProcessor) -> Solver<'a> {
        let mut varisat = tuned_varisat();
        varisat.add_proof_processor(tracer);
        Solver { encoder, varisat, context: None, settled: BTreeSet::new(), added: 0 }
    }

    /// varisat simplifies all its clauses whenever a new one has a literal that is false outright, which would
    /// make listing quadratic. So such literals are looked for now and then, and left out.
    pub fn add(&mut self, clause: impl IntoIterator<Item = Literal>) -> Result<()> {
        let mut clause: Vec<Literal> = clause.into_iter().collect();
        self.added += 1;
        if self.added.is_multiple_of(clause.len().max(32) / 2) {
            clause.iter().try_for_each(|&literal| self.probe(literal))?;
        }
        clause.retain(|&literal| !self.settled.contains(&!literal));
        self.encoder.clauses.add(clause, ConstraintId::UNSTATED)
    }

    /// Assuming a literal both ways fails at once, and the core shows whether one way is enough.
    fn probe(&mut self, literal: Literal) -> Result<()> {
        if literal.as_constant().is_none() && !self.settled.contains(&!literal) {
            self.is_satisfiable(&[!literal, literal])?;
            self.core();
        }
        Ok(())
    }

    fn core(&mut self) -> Vec<Literal> {
        let core = self.varisat.failed_core().unwrap_or_default();
        let core: Vec<Literal> = core.iter().map(|&lit| from_varisat(lit)).collect();
        if let [only] = core[..] {
            self.settled.insert(!only);
        }
        core
    }

    /// Rules out the placements that agree with this one on all the literals.
    pub fn block(&mut self, placement: &Placement, literals: Option<&[Literal]>) -> Result<()> {
        let problem = self.encoder.problem;
        let Some(literals) = literals else {
            return self
                .add(problem.layout.variables().map(|variable| variable.is(!placement.holds(variable))));
        };
        let values = problem.evaluate(placement);
        self.add(literals.iter().map(|&literal| if values.holds(literal) { !literal } else { literal }))
    }

    /// No assumption may be a constant.
    pub fn solve(&mut self, assumptions: &[Literal]) -> Result<Outcome> {
        let problem = self.encoder.problem;
        while self.is_satisfiable(assumptions)? {
            let placement = placement(&self.varisat, problem.layout.decisions());
            let cuts = problem.cuts(&placement);
            if cuts.is_empty() {
                return Ok(Outcome::Found(placement));
            }
            cuts.into_iter().try_for_each(|cut| self.add(cut))?;
        }
        self.trimmed_core(assumptions.len()).map(Outcome::Core)
    }

    /// The first core that the solver finds, if the clauses so far rule the assumptions out.
    pub fn refute(&mut self, assumptions: &[Literal]) -> Result<Option<Vec<Literal>>> {
        Ok(if self.is_satisfiable(assumptions)? { None } else { Some(self.core()) })
    }

    /// Refutes the core by itself until it stops shrinking.
    fn trimmed_core(&mut self, mut size: usize) -> Result<Vec<Literal>> {
        loop {
            let core = self.core();
            if core.is_empty() || core.len() >= std::mem::replace(&mut size, core.len()) {
                return Ok(core);
            } else if self.is_satisfiable(&core)? {
                return Err(Error::Fault("varisat gave a core that has a solution".into()));
            }
        }
    }

    fn is_satisfiable(&mut self, assumptions: &[Literal]) -> Result<bool> {
        let clauses = &mut self.encoder.clauses;
        if let Some(context) = self.context {
            context.count("calls", 1);
            context.count("clauses", clauses.fresh.len() as u64);
            context.spend((200 * clauses.fresh.len() + 20 * clauses.variables) as Ticks)?;
        }
        for batch in std::mem::take(&mut clauses.fresh).chunks(1 << 12) {
            clauses.check()?;
            load(&mut self.varisat, batch);
        }
        self.varisat.assume(
            &self.settled.iter().chain(assumptions).map(|&literal| to_varisat(literal)).collect::<Vec<_>>(),
        );
        let satisfiable = self.varisat.solve();
        clauses.check()?;
        satisfiable.map_err(|cause| match cause {
            SolverError::ProofIoError { .. } => Error::OutOfWork,
            _ => Error::Fault(format!("varisat failed: {cause}")),
        })
    }
}

/// Fewer restarts and fewer learnt clauses than the defaults, which saves a third of the time on the Amazons.
pub fn tuned_varisat<'a>() -> varisat::Solver<'a> {
    let mut varisat = varisat::Solver::new();
    let mut settings = varisat::config::SolverConfigUpdate::new();
    settings.luby_restart_interval_scale = Some(512);
    settings.reduce_locals_interval = Some(5000);
    settings.reduce_mids_interval = Some(5000);
    varisat.config(&settings).expect("the settings are in range");
    varisat
}

pub fn load(varisat: &mut varisat::Solver, clauses: &[Vec<Literal>]) {
    let mut lits = Vec::new();
    for clause in clauses {
        lits.clear();
        lits.extend(clause.iter().map(|&literal| to_varisat(literal)));
        varisat.add_clause(&lits);
    }
}

/// The decision variables that hold in the solution just found.
pub fn placement(varisat: &varisat::Solver, decisions: usize) -> Placement {
    let held =
        varisat.model().into_iter().flatten().filter(|lit| lit.is_positive() && lit.index() < decisions);
    held.map(|lit| Variable::new(lit.index())).collect()
}

pub fn to_varisat(literal: Literal) -> Lit {
    Lit::from_index(literal.variable().index(), literal.is_positive())
}

pub fn from_varisat(lit: Lit) -> Literal {
    Variable::new(lit.index()).is(lit.is_positive())
}
