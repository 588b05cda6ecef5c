//! Checks a DRAT proof, restated for the VeriPB checker. Each added clause must follow by unit propagation,
//! unless its first literal is of a variable that the formula does not have: it may then be a RAT on that literal.

use std::io::BufRead;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::checker::{Checker, Excerpt};
use super::dimacs::{Dimacs, clause, constraint};
use crate::error::{Error, Result};

pub fn check_refutation(formula: &Dimacs, name: &str, drat: impl BufRead) -> Result<()> {
    let mut rows = Excerpt::named("formula.opb")?;
    for clause in &formula.clauses {
        rows.add(&format!("{} ;", constraint(clause)))?;
    }
    Checker::new()?.check(rows.path()?, restate(name, drat, formula.variables)?, "UNSAT", name)
}

fn restate(name: &str, drat: impl BufRead, variables: usize) -> Result<Excerpt> {
    let mut steps = Excerpt::proof()?;
    steps.resume_at(1);
    // Only added clauses are deleted again, which is all that speed needs.
    let mut labels: FxHashMap<Vec<i32>, Vec<usize>> = FxHashMap::default();
    for (line, number) in drat.lines().zip(1..) {
        let damaged =
            || Error::Rejected(format!("{name}, line {number}: this is cut short, or is no clause"));
        let line = line.map_err(|_| damaged())?;
        let deleted = line.strip_prefix("d ");
        let clause = clause(deleted.unwrap_or(&line)).ok_or_else(damaged)?;
        let pivot = clause.first().copied().filter(|first| first.unsigned_abs() as usize > variables);
        let clause = clause.into_iter().sorted().dedup().collect_vec();
        if deleted.is_none() {
            let constraint = constraint(&clause);
            steps.add(&match pivot {
                Some(pivot) => {
                    format!(
                        "@c{number} red {constraint} : x{} -> {};",
                        pivot.unsigned_abs(),
                        u8::from(pivot > 0)
                    )
                }
                None => format!("@c{number} rup {constraint};"),
            })?;
            labels.entry(clause).or_default().push(number);
        } else if let Some(label) = labels.get_mut(&clause).and_then(Vec::pop) {
            steps.add(&format!("deld @c{label};"))?;
        } else {
            steps.add("")?;
        }
    }
    Ok(steps)
}
