//! An encoder feeding varisat, which can be stopped, and whose placements have connected routes.

use std::io::{self, Write};

use varisat::{ExtendFormula, Lit, ProofFormat};

use super::cnf::encode;
use super::encoder::Encoder;
use super::proof::Fact;
use crate::engine::{Control, Task};
use crate::error::{Error, Result};
use crate::logic::{Literal, Variable};
use crate::model::Placement;

pub struct Solver<'a> {
    pub encoder: Encoder<'a>,
    varisat: varisat::Solver<'a>,
}

pub enum Outcome {
    Found(Placement),
    /// Assumptions that cannot all hold. None of them, if the clauses alone have no solution.
    Core(Vec<Literal>),
}

/// varisat has no way to interrupt it, but it gives up when it cannot write its proof, which it does every
/// few dozen conflicts. Only its own format copes with assumptions and with clauses added later.
struct Interrupter<'a>(&'a Control);

impl Write for Interrupter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.check().map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<'a> Solver<'a> {
    pub fn new(task: Task<'a>, control: &'a Control) -> Result<Solver<'a>> {
        control.check()?;
        let encoder = encode(Encoder::tuned(task.problem, control), task)?;
        let mut varisat = tuned_varisat();
        varisat.write_proof(Interrupter(control), ProofFormat::Varisat);
        Ok(Solver { encoder, varisat })
    }

    pub fn add(&mut self, clause: impl IntoIterator<Item = Literal>) -> Result<()> {
        self.encoder.clauses.add(clause, Fact::UNSTATED)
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
        self.confirmed_core(assumptions).map(Outcome::Core)
    }

    /// varisat 0.2.2 leaves a mark behind when an assumption is false outright, which can cut a later core
    /// short. So a core counts only once it has been refuted by itself. That often shrinks it too.
    fn confirmed_core(&mut self, assumptions: &[Literal]) -> Result<Vec<Literal>> {
        let mut confirmed = assumptions.to_vec();
        loop {
            let core = self.varisat.failed_core().unwrap_or_default();
            let core: Vec<Literal> = core.iter().map(|&lit| from_varisat(lit)).collect();
            if core.len() >= confirmed.len() || self.is_satisfiable(&core)? {
                return Ok(confirmed);
            }
            confirmed = core;
        }
    }

    fn is_satisfiable(&mut self, assumptions: &[Literal]) -> Result<bool> {
        let clauses = &mut self.encoder.clauses;
        for batch in std::mem::take(&mut clauses.fresh).chunks(1 << 12) {
            clauses.check()?;
            load(&mut self.varisat, batch);
        }
        self.varisat.assume(&assumptions.iter().map(|&literal| to_varisat(literal)).collect::<Vec<_>>());
        let satisfiable = self.varisat.solve();
        clauses.check()?;
        satisfiable.map_err(|cause| Error::Fault(format!("varisat failed: {cause}")))
    }
}

pub fn tuned_varisat<'a>() -> varisat::Solver<'a> {
    let mut varisat = varisat::Solver::new();
    let mut settings = varisat::config::SolverConfigUpdate::new();
    settings.vsids_decay = Some(super::knob("DECAY", 950) as f32 / 1000.0);
    settings.luby_restart_interval_scale = Some(super::knob("LUBY", 128) as u64);
    settings.reduce_locals_interval = Some(super::knob("LOCALS", 15000) as u64);
    settings.reduce_mids_interval = Some(super::knob("MIDS", 10000) as u64);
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
