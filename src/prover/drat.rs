//! A refutation in the DRAT format: clauses, the VeriPB steps that derive them from the plain translation, and the core's
//! proof that they are contradictory. So the clauses may be whatever suits the solver.

use std::io::{BufWriter, Write};
use std::sync::OnceLock;

use super::certify::with_goal;
use super::clauses::encode;
use super::goal::{has_solution, unwritable};
use super::tracer::Drat;
use crate::cdcl::{ClauseId, Core, Status};
use crate::certificate::{Draft, Format, Formula, ProofFile};
use crate::encode::Cnf;
use crate::encode::proof::{Name, Proof, ProofLog};
use crate::error::Result;
use crate::export::Clausal;
use crate::lang::printable;
use crate::platform::files::File;
use crate::runtime::Control;

/// The ticks between two looks at the stop.
const SLICE: u64 = 1_000_000;

pub fn write_drat(formula: &Formula, draft: &Draft, control: &Control) -> Result<()> {
    let cnf = write_clauses(formula, draft, control)?;
    if formula.contents.statement.claim.is_existence() {
        return Ok(());
    }
    refute(cnf, draft.create_proof(Format::Drat)?, control)
}

/// Writes `formula.cnf`, and the steps that derive it.
pub fn write_clauses(formula: &Formula, draft: &Draft, control: &Control) -> Result<Cnf> {
    let mut derived = None;
    draft.write_encoding(formula, |encoding: &mut ProofFile| {
        derive_clauses(formula, encoding, control).map(|clauses| derived = Some(clauses))
    })?;
    let clauses = derived.expect("the steps have been written");
    let mut out =
        BufWriter::new(File::create(draft.folder.join(Format::Drat.formula())).map_err(unwritable)?);
    clauses.write_dimacs(&mut out).and_then(|()| out.flush()).map_err(unwritable)?;
    Ok(clauses.cnf)
}

fn derive_clauses<'a>(formula: &Formula<'a>, encoding: &ProofFile, control: &Control) -> Result<Clausal<'a>> {
    let statement = &formula.contents.statement;
    with_goal(formula, false, |goal| {
        let log = ProofLog::in_file(encoding.try_clone().map_err(unwritable)?, goal.numbering.rows());
        let proof = Proof(Some(&log));
        let cnf = Cnf::from(encode(goal, proof, goal.suppose_cheaper(proof), control)?);
        let preamble = vec![
            printable(&statement.puzzle.heading()),
            "the rules, less the boards that the claim allows".into(),
        ];
        let clauses = Clausal { puzzle: &statement.puzzle, cnf, preamble };
        for literal in clauses.fixed_literals() {
            let (variable, value) = (Name(literal.variable().positive()), u8::from(literal.is_positive()));
            proof.step(1, format_args!("red 1 {} >= 1 : {variable} -> {value};", Name(literal)));
        }
        log.close().map_err(unwritable).map(|()| clauses)
    })
}

/// Refutes the clauses in the DRAT format, as text.
fn refute(cnf: Cnf, file: ProofFile, control: &Control) -> Result<()> {
    let failure = OnceLock::new();
    let mut drat = Drat { out: BufWriter::with_capacity(1 << 20, file), failure: &failure };
    let mut core = Core::traced(&mut drat);
    core.grow(cnf.variables);
    cnf.clauses.into_iter().for_each(|clause| core.add_clause(&clause, ClauseId::default()));
    while failure.get().is_none() {
        match core.solve(&[], SLICE) {
            Status::Satisfiable => return Err(has_solution()),
            Status::Refuted { .. } => break,
            Status::Paused => control.check()?,
        }
    }
    // An empty clause that was given has not been written.
    let ending = writeln!(drat.out, "0").and_then(|()| drat.out.flush());
    drop(drat);
    failure.into_inner().map_or(ending, Err).map_err(unwritable)
}
