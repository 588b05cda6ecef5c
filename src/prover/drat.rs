//! A refutation in the DRAT format: clauses, the VeriPB steps that derive them from the plain translation, and varisat's
//! proof that they are contradictory. So the clauses may be whatever suits the solver.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use varisat::ProofFormat;

use super::certify::with_goal;
use super::clauses::encode;
use super::goal::{has_solution, unwritable};
use crate::certificate::{Format, Formula};
use crate::encode::Cnf;
use crate::encode::proof::{Name, Proof, ProofLog};
use crate::engine::sat::solver::{Interruptible, tuned_varisat};
use crate::error::{Error, Result};
use crate::export::Clausal;
use crate::lang::printable;
use crate::runtime::Control;

/// Writes the steps in `encoding`, and the clauses and any proof in `folder`.
pub fn write_drat(formula: &Formula, encoding: &File, folder: &Path, control: &Control) -> Result<()> {
    let dimacs = folder.join(Format::Drat.formula());
    let clauses = derive_clauses(formula, encoding, control)?;
    let mut out = BufWriter::new(File::create(&dimacs).map_err(unwritable)?);
    clauses.write_dimacs(&mut out).and_then(|()| out.flush()).map_err(unwritable)?;
    drop(clauses);
    if formula.contents.statement.claim.is_existence() {
        return Ok(());
    }
    let proof = File::create(folder.join(Format::Drat.proof())).map_err(unwritable)?;
    refute(File::open(&dimacs).map_err(Error::file("read", &dimacs))?, &proof, control)
}

fn derive_clauses<'a>(formula: &Formula<'a>, encoding: &File, control: &Control) -> Result<Clausal<'a>> {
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

/// Refutes a DIMACS formula in the DRAT format, as text.
fn refute(dimacs: impl io::Read, mut file: &File, control: &Control) -> Result<()> {
    let mut varisat = tuned_varisat();
    varisat.write_proof(Interruptible(file, |_| control.check().is_ok()), ProofFormat::Drat);
    varisat
        .add_dimacs_cnf(dimacs)
        .map_err(|cause| Error::Fault(format!("varisat cannot read the formula: {cause}")))?;
    let outcome = varisat.solve().and_then(|satisfiable| varisat.close_proof().map(|()| satisfiable));
    control.check()?;
    match outcome {
        // varisat leaves the empty clause out when unit clauses clash.
        Ok(false) => writeln!(file, "0").map_err(unwritable),
        Ok(true) => Err(has_solution()),
        Err(cause) => Err(unwritable(io::Error::other(cause.to_string()))),
    }
}
