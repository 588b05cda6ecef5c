//! `formula.cnf`, read strictly, so that any DRAT checker finds the same clauses in it.

use std::io::BufRead;

use itertools::Itertools;

use crate::error::{Error, Result};

pub struct Dimacs {
    pub variables: usize,
    pub clauses: Vec<Vec<i32>>,
}

impl Dimacs {
    pub fn read(name: &str, text: impl BufRead) -> Result<Dimacs> {
        let (mut header, mut clauses) = (None, Vec::new());
        for (line, number) in text.split(b'\n').zip(1usize..) {
            let flaw = |flaw: &str| Error::Rejected(format!("{name}, line {number}: {flaw}"));
            let line = line.map_err(|cause| flaw(&cause.to_string()))?;
            let line = String::from_utf8_lossy(line.trim_ascii_end());
            if line.is_empty() || line.starts_with('c') && !line.contains('\r') {
                continue;
            }
            let Some((variables, _)) = header else {
                header = Some(sizes(&line).ok_or_else(|| flaw("expected `p cnf`, and two numbers"))?);
                continue;
            };
            let is_known = |clause: &Vec<i32>| clause.iter().all(|l| l.unsigned_abs() as usize <= variables);
            clauses.push(
                clause(&line).filter(is_known).ok_or_else(|| flaw("this is no clause on its variables"))?,
            );
        }
        match header {
            Some((variables, count)) if count == clauses.len() => Ok(Dimacs { variables, clauses }),
            _ => {
                Err(Error::Rejected(format!("{name} does not have as many clauses as its `p cnf` line says")))
            }
        }
    }

    /// The first way in which this is not the other.
    pub fn difference(&self, other: &Dimacs) -> Option<String> {
        let mut pairs = self.clauses.iter().zip_longest(&other.clauses);
        match pairs.position(|pair| pair.both().is_none_or(|(own, other)| own != other)) {
            Some(index) => Some(format!("clause {} differs", index + 1)),
            None => (self.variables != other.variables).then(|| "the number of variables differs".into()),
        }
    }
}

fn sizes(line: &str) -> Option<(usize, usize)> {
    let (variables, clauses) = line.strip_prefix("p cnf ")?.split_once(' ')?;
    variables.parse().ok().zip(clauses.parse().ok())
}

/// The literals of a line that ends in its only zero.
pub fn clause(line: &str) -> Option<Vec<i32>> {
    let mut literals: Vec<i32> = line.split_ascii_whitespace().map(str::parse).try_collect().ok()?;
    (literals.pop() == Some(0) && !literals.contains(&0)).then_some(literals)
}

/// A clause as VeriPB writes it.
pub fn constraint(clause: &[i32]) -> String {
    let term =
        |&literal: &i32| format!("1 {}x{} ", if literal < 0 { "~" } else { "" }, literal.unsigned_abs());
    clause.iter().sorted().dedup().map(term).chain([">= 1".into()]).collect()
}

#[test]
fn a_clause_ends_in_its_only_zero() {
    assert_eq!(["2 -1 0", "2 -1", "2 0 1 0", ""].map(clause), [Some(vec![2, -1]), None, None, None]);
}
