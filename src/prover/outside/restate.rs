//! Another solver's proof, as the steps of a certificate.

use std::io::{BufRead, Write};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::steps::{Dialect, Name, Step, read_steps};
use crate::encode::proof::{self, ConstraintId, Proof};
use crate::encode::write_clause;
use crate::error::Result;
use crate::logic::Literal;
use crate::prover::goal::unwritable;
use crate::runtime::Control;

const STEPS_PER_CHECK: u64 = 4096;

pub enum Output<'a> {
    /// With the number of the formula's variables, and the constraint behind each of its clauses.
    VeriPb {
        proof: Proof<'a>,
        variables: usize,
        reasons: &'a [ConstraintId],
    },
    Drat(&'a mut dyn Write),
}

/// The clauses that have been added and not deleted. The formula's own are never deleted, since several may share a constraint.
type Live = FxHashMap<Name, Vec<(Vec<Literal>, ConstraintId)>>;

pub fn restate(dialect: Dialect, proof: impl BufRead, mut output: Output, control: &Control) -> Result<()> {
    let (mut live, mut steps, mut is_refuted) = (Live::default(), 0u64, false);
    read_steps(dialect, proof, |step| {
        steps += 1;
        if steps.is_multiple_of(STEPS_PER_CHECK) {
            control.check()?;
        }
        match step {
            _ if is_refuted => {}
            Step::Add { name, clause, hints } => {
                is_refuted = clause.is_empty();
                let id = output.add(&clause, &hints, &live)?;
                live.entry(name).or_default().push((clause, id));
            }
            Step::Delete(names) => {
                for name in names {
                    let Some(mut alike) = live.remove(&name) else { continue };
                    // Checkers of DRAT ignore the deletion of a unit, and some solvers rely on that.
                    if let Some((clause, id)) = alike.pop_if(|(clause, _)| clause.len() > 1) {
                        output.delete(&clause, id)?;
                    }
                    live.extend((!alike.is_empty()).then_some((name, alike)));
                }
            }
        }
        Ok(())
    })?;
    if is_refuted { Ok(()) } else { output.add(&[], &[], &live).map(drop) }
}

impl Output<'_> {
    fn add(&mut self, clause: &[Literal], hints: &[i64], live: &Live) -> Result<ConstraintId> {
        let (proof, variables, reasons) = match self {
            Output::Drat(out) => {
                return write_clause(out, clause).map(|()| ConstraintId::UNSTATED).map_err(unwritable);
            }
            Output::VeriPb { proof, variables, reasons } => (*proof, *variables, *reasons),
        };
        let id = |&hint: &i64| match live.get(&Name::Number(hint)) {
            Some(added) => added.last().map(|&(_, id)| id),
            None => reasons.get(usize::try_from(hint - 1).ok()?).copied(),
        };
        let hints: Vec<ConstraintId> = hints.iter().map(id).collect::<Option<_>>().unwrap_or_default();
        let distinct = clause.iter().copied().unique().collect_vec();
        Ok(match clause.first().filter(|first| hints.is_empty() && first.variable().index() >= variables) {
            // A solver defines a variable of its own by RATs on it. No row of the formula has that variable.
            Some(&pivot) => {
                let terms = distinct.iter().map(|&literal| format!("1 {} ", proof::Name(literal))).join("");
                let (name, value) = (proof::Name(pivot.variable().positive()), u8::from(pivot.is_positive()));
                proof.step(1, format_args!("red {terms}>= 1 : {name} -> {value};"))
            }
            None => proof.rup(&distinct, &hints.into_iter().filter(|id| id.number().is_some()).collect_vec()),
        })
    }

    fn delete(&mut self, clause: &[Literal], id: ConstraintId) -> Result<()> {
        match self {
            Output::Drat(out) => {
                out.write_all(b"d ").and_then(|()| write_clause(out, clause)).map_err(unwritable)
            }
            Output::VeriPb { proof, .. } => {
                proof.delete(id);
                Ok(())
            }
        }
    }
}
