//! A refutation by clause learning: the encoder logs a reason for each clause, and the tracer the core's steps.

use itertools::Itertools;

use super::goal::{Goal, has_solution, unwritable};
use super::tracer::VeriPb;
use crate::encode::cnf::encoder::Encoder;
use crate::encode::cnf::lex::{Breaker, break_symmetries};
use crate::encode::cnf::polarity::Polarity;
use crate::encode::proof::{ConstraintId, Proof, ProofLog};
use crate::engine::sat::cores::search_cores;
use crate::engine::sat::solver::{Solved, Solver};
use crate::error::Result;
use crate::logic::Literal;
use crate::platform::files::File;
use crate::runtime::{self, Context, Control, Incumbent, Meter, Ticks};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tactic {
    /// One call of the solver, with the cost limited by a counter.
    Direct,
    /// Core-guided search raises a bound until it meets the best placement.
    Cores,
}

impl Tactic {
    pub fn all_for(goal: Goal) -> &'static [Tactic] {
        if goal.best.is_some() { &[Tactic::Cores, Tactic::Direct] } else { &[Tactic::Direct] }
    }

    /// Writes a whole refutation, and says whether `effort` was enough for it.
    pub fn attempt(self, goal: Goal, effort: Ticks, file: File, control: &Control) -> Result<bool> {
        let log = ProofLog::in_file(file, goal.numbering.rows());
        let cheaper = goal.suppose_cheaper(Proof(Some(&log)));
        self.finish(goal, log, cheaper, effort, control)
    }

    /// The same, where the log has the id of the bound on the cost already.
    pub fn finish(
        self,
        goal: Goal,
        log: ProofLog,
        cheaper: ConstraintId,
        effort: Ticks,
        control: &Control,
    ) -> Result<bool> {
        let meter = Meter::default();
        let attempt = Context::alone(control, &meter).within(effort);
        let outcome =
            runtime::finish(attempt.run(|context| self.refute(goal, Proof(Some(&log)), cheaper, context)));
        log.close().map_err(unwritable)?;
        Ok(outcome?.is_some())
    }

    async fn refute(
        self,
        goal: Goal<'_>,
        proof: Proof<'_>,
        cheaper: ConstraintId,
        context: Context<'_>,
    ) -> Result<()> {
        let (tracer, control) = (&mut VeriPb::new(proof), context.control);
        match (self, goal.best.zip(goal.problem.cost.as_ref())) {
            (Tactic::Cores, Some((best, cost))) => {
                let encoder = encode_rules(goal, proof, control)?;
                let incumbent = Incumbent::default();
                incumbent.offer(best.clone(), goal.problem.cost_of(best));
                search_cores(Solver::proving(encoder, tracer, context), cost, &incumbent, cheaper).await?;
                if incumbent.cost() <= goal.most() {
                    return Err(has_solution());
                }
            }
            _ => {
                let encoder = encode(goal, proof, cheaper, control)?;
                refute_cube(&mut Solver::proving(encoder, tracer, context), &[]).await?;
            }
        }
        proof.rup(&[], &[]);
        Ok(())
    }
}

async fn refute_cube(solver: &mut Solver<'_>, cube: &[Literal]) -> Result<()> {
    match solver.solve(cube).await? {
        Solved::Found(_) => Err(has_solution()),
        Solved::Refuted(_) => Ok(()),
    }
}

/// The clauses of the rules and the lex-leader clauses.
fn encode_rules<'a>(goal: Goal<'a>, proof: Proof<'a>, control: &'a Control) -> Result<Encoder<'a>> {
    let problem = goal.problem;
    let mut encoder = Encoder::tuned(problem, control).proving(proof, goal.numbering);
    let breakers = Breaker::proved(proof, problem, goal.symmetries.to_vec());
    break_symmetries(&mut encoder.clauses, &breakers, problem.layout.decisions())?;
    proof.write("% Cliques and counters, and then the solver's steps.");
    encoder.rules(Polarity::Cost)?;
    Ok(encoder)
}

/// The same, with a counter that limits the cost, given the id of its bound.
pub fn encode<'a>(
    goal: Goal<'a>,
    proof: Proof<'a>,
    cheaper: ConstraintId,
    control: &'a Control,
) -> Result<Encoder<'a>> {
    let mut encoder = encode_rules(goal, proof, control)?;
    if let Some((cost, most)) = goal.problem.cost.as_ref().zip(goal.most()) {
        let mut budget = encoder.budget(cost.terms());
        encoder.limit(&mut budget, most - cost.least(), Literal::FALSE, cheaper)?;
    }
    Ok(encoder)
}

/// Cube and conquer: writes a part that follows the steps of [`encode`], with a lemma against each cube.
pub fn refute_cubes(goal: Goal, cubes: &[&[Literal]], file: File, control: &Control) -> Result<()> {
    let log = ProofLog::in_memory(goal.numbering.rows());
    let proof = Proof(Some(&log));
    let (mut tracer, meter) = (VeriPb::new(proof), Meter::default());
    let encoder = encode(goal, proof, goal.suppose_cheaper(proof), control)?;
    let mut solver = Solver::proving(encoder, &mut tracer, Context::alone(control, &meter));
    log.start_part(file);
    let refute = |cube: &&[Literal]| {
        runtime::finish(refute_cube(&mut solver, cube))?;
        proof.rup(&cube.iter().map(|&literal| !literal).collect_vec(), &[]);
        Ok(())
    };
    let outcome = cubes.iter().try_for_each(refute);
    drop(solver);
    tracer.finish();
    log.close().map_err(unwritable).and(outcome)
}
