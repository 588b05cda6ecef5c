//! The plain way from a model through CNF to a solver that we did not write, and so a second opinion on the core.
//!
//! varisat cannot be paused, so this engine runs alone and blocks. Sets are spelt out, and routes are cut lazily.

use std::io::{self, Write};

use async_trait::async_trait;
use itertools::Itertools;
use varisat::solver::SolverError;
use varisat::{ExtendFormula, Lit, ProofFormat};

use super::solver::blocking_clause;
use crate::encode::cnf::encode;
use crate::encode::cnf::encoder::Encoder;
use crate::encode::cnf::polarity::Polarity;
use crate::encode::proof::ConstraintId;
use crate::engine::leaders::{self, Lister, Receiver};
use crate::engine::{Engine, Enumeration, Visitor};
use crate::error::{Error, Result};
use crate::logic::{Literal, Variable};
use crate::puzzle::Placement;
use crate::runtime::{Context, Incumbent, Ticks};
use crate::symmetry::Task;

/// varisat shows its work only in the bytes of its proof, a few hundred for each conflict.
const TICKS_PER_BYTE: Ticks = 80;

pub struct Varisat;

#[async_trait]
impl Engine for Varisat {
    fn name(&self) -> &'static str {
        "sat"
    }

    async fn optimize(&self, task: Task<'_>, incumbent: &Incumbent, context: Context<'_>) -> Result<()> {
        let problem = &*task.problem.with_connectivity_defined()?;
        let cost = problem.cost.clone().unwrap_or_default();
        let mut adapter = Adapter::new(Task { problem, ..task }, Polarity::Cost, context)?;
        let mut budget = adapter.encoder.budget(cost.terms());
        incumbent.raise_bound(cost.least() + budget.tightest().floor());
        while !incumbent.is_optimal() {
            if let Some(best) = incumbent.cost() {
                adapter.encoder.limit(
                    &mut budget,
                    best - 1 - cost.least(),
                    Literal::FALSE,
                    ConstraintId::UNSTATED,
                )?;
            }
            let Some(placement) = adapter.solve()? else { break };
            let cost = problem.cost_of(&placement);
            incumbent.offer(placement, cost);
        }
        if let Some(best) = incumbent.cost() {
            incumbent.raise_bound(best);
        }
        Ok(())
    }

    async fn enumerate(
        &self,
        enumeration: Enumeration<'_>,
        context: Context<'_>,
        visit: Visitor<'_>,
    ) -> Result<()> {
        leaders::enumerate(self, enumeration, context, visit).await
    }
}

/// By blocking clauses.
#[async_trait]
impl Lister for Varisat {
    async fn list(
        &self,
        task: Task<'_>,
        projection: Option<&[Literal]>,
        context: Context<'_>,
        receive: Receiver<'_>,
    ) -> Result<()> {
        let problem = &*task.problem.with_connectivity_defined()?;
        let polarity = if projection.is_some() { Polarity::Gates } else { Polarity::Rules };
        let mut adapter = Adapter::new(Task { problem, ..task }, polarity, context)?;
        while let Some(placement) = adapter.solve()? {
            adapter.add(blocking_clause(&adapter.encoder, &placement, projection))?;
            if receive(placement).is_break() {
                break;
            }
        }
        Ok(())
    }
}

struct Adapter<'a> {
    encoder: Encoder<'a>,
    varisat: varisat::Solver<'a>,
    context: Context<'a>,
}

impl<'a> Adapter<'a> {
    fn new(task: Task<'a>, polarity: Polarity, context: Context<'a>) -> Result<Adapter<'a>> {
        let encoder = encode(Encoder::tuned(task.problem, context.control), task, polarity)?;
        let mut varisat = varisat::Solver::new();
        // Fewer restarts and fewer learnt clauses than its defaults suit counting constraints.
        let mut settings = varisat::config::SolverConfigUpdate::new();
        settings.luby_restart_interval_scale = Some(512);
        settings.reduce_locals_interval = Some(5000);
        settings.reduce_mids_interval = Some(5000);
        varisat.config(&settings).expect("the settings are in range");
        varisat.write_proof(Meter(context), ProofFormat::Varisat);
        Ok(Adapter { encoder, varisat, context })
    }

    fn add(&mut self, clause: Vec<Literal>) -> Result<()> {
        self.encoder.clauses.add(clause, ConstraintId::UNSTATED)
    }

    fn solve(&mut self) -> Result<Option<Placement>> {
        let problem = self.encoder.problem;
        while self.is_satisfiable()? {
            let held = self.varisat.model().into_iter().flatten().filter(|lit| lit.is_positive());
            let decided = held.map(Lit::index).filter(|&index| index < problem.layout.decisions());
            let placement: Placement = decided.map(Variable::new).collect();
            let cuts = problem.cuts(&placement);
            if cuts.is_empty() {
                return Ok(Some(placement));
            }
            cuts.into_iter().try_for_each(|cut| self.add(cut))?;
        }
        Ok(None)
    }

    fn is_satisfiable(&mut self) -> Result<bool> {
        let clauses = std::mem::take(&mut self.encoder.clauses.fresh);
        self.context.count("calls", 1);
        self.context.count("clauses", clauses.len() as u64);
        self.context.spend(20 * self.encoder.clauses.variables as Ticks)?;
        for batch in clauses.chunks(1 << 12) {
            self.context.spend(200 * batch.len() as Ticks)?;
            batch.iter().for_each(|clause| self.varisat.add_clause(&lits(clause)));
        }
        self.varisat.solve().map_err(|cause| match (self.context.spend(0), cause) {
            (Err(stop), _) => stop,
            (Ok(()), SolverError::ProofIoError { .. }) => Error::OutOfWork,
            (Ok(()), cause) => Error::Fault(format!("varisat failed: {cause}")),
        })
    }
}

pub fn lits(literals: &[Literal]) -> Vec<Lit> {
    literals
        .iter()
        .map(|literal| Lit::from_index(literal.variable().index(), literal.is_positive()))
        .collect_vec()
}

/// Takes varisat's proof and drops it. varisat has no way to interrupt it, but it gives up when it cannot write.
struct Meter<'a>(Context<'a>);

impl Write for Meter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.spend(bytes.len() as Ticks * TICKS_PER_BYTE).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
