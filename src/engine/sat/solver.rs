//! An encoder that feeds the clause-learning core, and turns its solutions into placements.

use itertools::Itertools;

use crate::cdcl::{ClauseId, Core, Status, Tracer};
use crate::encode::cnf::encode;
use crate::encode::cnf::encoder::{Encoder, Native};
use crate::encode::cnf::polarity::Polarity;
use crate::encode::proof::ConstraintId;
use crate::error::{Error, Result};
use crate::logic::Literal;
use crate::puzzle::Placement;
use crate::runtime::{Context, Ticks};
use crate::symmetry::Task;

/// The core works for about this long between two pauses.
const SLICE: Ticks = 500_000;

pub struct Solver<'a> {
    pub encoder: Encoder<'a>,
    core: Core<'a>,
    context: Context<'a>,
}

pub enum Solved {
    Found(Placement),
    Refuted(Refutation),
}

pub struct Refutation {
    /// Assumptions that cannot all hold. None of them, if the clauses alone have no solution.
    pub failed: Vec<Literal>,
    /// The clause that says so.
    pub id: ConstraintId,
}

impl<'a> Solver<'a> {
    /// The problem has its [routes as graphs](crate::problem::Problem::with_routes_as_graphs).
    pub async fn new(task: Task<'a>, polarity: Polarity, context: Context<'a>) -> Result<Solver<'a>> {
        assert!(task.problem.connected.is_empty(), "a route would be left unconnected");
        context.pay(50_000 + 300 * task.problem.size() as Ticks).await?;
        let encoder = encode(Encoder::for_propagators(task.problem, context.control), task, polarity)?;
        Ok(Solver { encoder, core: Core::default(), context })
    }

    /// A solver whose own steps go into the encoder's proof.
    pub fn proving(encoder: Encoder<'a>, tracer: &'a mut dyn Tracer, context: Context<'a>) -> Solver<'a> {
        Solver { encoder, core: Core::traced(tracer), context }
    }

    pub fn add(&mut self, clause: impl IntoIterator<Item = Literal>) -> Result<()> {
        self.encoder.clauses.add(clause, ConstraintId::UNSTATED)
    }

    /// Rules out the placements that agree with this one on all the literals, or else on all the decisions.
    pub fn block(&mut self, placement: &Placement, literals: Option<&[Literal]>) -> Result<()> {
        self.add(blocking_clause(&self.encoder, placement, literals))
    }

    /// Lets these literals hold only when they really do, as [`Polarity::Rules`] has done for those of the rules.
    pub fn define(&mut self, literals: &[Literal]) -> Result<()> {
        let problem = self.encoder.problem;
        let is_gate =
            |it: &Literal| it.as_constant().is_none() && problem.circuit.gate(it.variable()).is_some();
        let gates = literals.iter().copied().filter(is_gate).collect_vec();
        if gates.is_empty() {
            return Ok(());
        }
        let [done, wanted] = [problem, &problem.assuming(&gates)].map(|it| Polarity::Rules.guarded(it));
        for (variable, gate) in problem.circuit.gates() {
            for output in [variable.is(true), variable.is(false)] {
                if wanted[output.index()] && !done[output.index()] {
                    self.encoder.guard(output, gate)?;
                }
            }
        }
        Ok(())
    }

    /// See [`Core::prefer`]. Constants are passed over.
    pub async fn prefer(&mut self, literals: impl Iterator<Item = (Literal, f64)>) -> Result<()> {
        self.load().await?;
        let open = literals.filter(|(literal, _)| literal.as_constant().is_none());
        open.for_each(|(literal, part)| self.core.prefer(literal, part));
        Ok(())
    }

    /// See [`Core::fixed`].
    pub fn fixed(&self) -> &[Literal] {
        self.core.fixed()
    }

    /// See [`Core::best_clauses`].
    pub fn best_clauses(&self) -> Vec<Vec<Literal>> {
        self.core.best_clauses()
    }

    /// Takes back the best clauses of a solver that was given the same constraints in the same order.
    pub async fn recall(&mut self, clauses: &[Vec<Literal>]) -> Result<()> {
        self.load().await?;
        clauses.iter().for_each(|clause| self.core.recall(clause));
        Ok(())
    }

    /// No assumption may be a constant.
    pub async fn solve(&mut self, assumptions: &[Literal]) -> Result<Solved> {
        loop {
            if let Some(outcome) = self.step(assumptions).await? {
                return Ok(outcome);
            }
        }
    }

    /// One slice of [`Solver::solve`]. Constraints may be added between two.
    pub async fn step(&mut self, assumptions: &[Literal]) -> Result<Option<Solved>> {
        let problem = self.encoder.problem;
        self.load().await?;
        let status = self.core.solve(assumptions, SLICE);
        let effort = self.core.take_effort();
        self.context.count("conflicts", effort.conflicts);
        self.context.pay(effort.ticks).await?;
        self.encoder.clauses.check()?;
        match status {
            Status::Paused => Ok(None),
            Status::Refuted { failed, id } => Ok(Some(Solved::Refuted(Refutation { failed, id: id.into() }))),
            Status::Satisfiable => {
                self.context.spend(2000 + 10 * problem.size() as Ticks)?;
                let held = problem.layout.variables().filter(|variable| self.core.holds(variable.positive()));
                Ok(Some(Solved::Found(held.collect())))
            }
        }
    }

    /// Refutes the failed assumptions by themselves until they stop shrinking.
    pub async fn trim(&mut self, mut refutation: Refutation) -> Result<Refutation> {
        while refutation.failed.len() > 1 {
            match self.solve(&refutation.failed).await? {
                Solved::Found(_) => return Err(Error::Fault("refuted assumptions have a solution".into())),
                Solved::Refuted(again) if again.failed.len() < refutation.failed.len() => refutation = again,
                Solved::Refuted(_) => break,
            }
        }
        Ok(refutation)
    }

    async fn load(&mut self) -> Result<()> {
        load(&mut self.encoder, &mut self.core, self.context).await
    }
}

/// Hands the core what has been encoded since the last call.
pub async fn load(encoder: &mut Encoder<'_>, core: &mut Core<'_>, context: Context<'_>) -> Result<()> {
    let clauses = &mut encoder.clauses;
    context.count("clauses", clauses.fresh.len() as u64);
    core.grow(clauses.variables);
    let mut reasons = std::mem::take(&mut clauses.reasons).into_iter();
    for (index, clause) in std::mem::take(&mut clauses.fresh).into_iter().enumerate() {
        core.add_clause(&clause, reasons.next().map_or(ClauseId::default(), ClauseId::from));
        if (index + 1).is_multiple_of(1 << 12) {
            context.pay(core.take_effort().ticks).await?;
        }
    }
    let Some(Native { rows, sums, graphs }) = encoder.native.as_mut().map(std::mem::take) else {
        return Ok(());
    };
    if !rows.is_empty() || !graphs.is_empty() {
        context.count("rows", rows.len() as u64);
        context.count("graphs", graphs.len() as u64);
    }
    rows.iter().for_each(|(row, inactive)| core.add_row(row, *inactive, ClauseId::default()));
    for (sum, inactive) in sums {
        let (ladders, degree) = sum.ladders();
        core.add_sum(ladders, degree, inactive);
    }
    for (graph, guard) in graphs {
        match graph.quota() {
            Some(_) => core.add_quota(graph, guard, guard.is_positive()),
            None => core.add_connected(graph, guard),
        }
    }
    Ok(())
}

/// That a placement differs from this one on some of the literals, or else on some decision.
pub fn blocking_clause(
    encoder: &Encoder,
    placement: &Placement,
    literals: Option<&[Literal]>,
) -> Vec<Literal> {
    let problem = encoder.problem;
    let Some(literals) = literals else {
        return problem.layout.variables().map(|variable| variable.is(!placement.holds(variable))).collect();
    };
    let values = problem.evaluate(placement);
    literals.iter().map(|&literal| if values.holds(literal) { !literal } else { literal }).collect_vec()
}

/// The core knows a clause by the number of a constraint that propagates as it does.
impl From<ConstraintId> for ClauseId {
    fn from(id: ConstraintId) -> ClauseId {
        ClauseId(id.number().unwrap_or(0).try_into().expect("a proof has fewer than 2^32 steps"))
    }
}

impl From<ClauseId> for ConstraintId {
    fn from(id: ClauseId) -> ConstraintId {
        ConstraintId::Number(id.0 as usize)
    }
}
