//! Reads another solver's proof: DRAT or LRAT, as text or in binary.

use std::io::BufRead;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::logic::{Literal, Variable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dialect {
    /// LRAT numbers its clauses, and says which ones each follows from.
    pub has_hints: bool,
    pub is_binary: bool,
}

/// How a proof refers to a clause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    /// The formula's clauses have the first numbers.
    Number(i64),
    /// Sorted.
    Literals(Vec<Literal>),
}

#[derive(Debug, PartialEq)]
pub enum Step {
    /// A negative hint begins the case of a RAT.
    Add {
        name: Name,
        clause: Vec<Literal>,
        hints: Vec<i64>,
    },
    Delete(Vec<Name>),
}

/// Whether a line deletes, and its numbers with the zeros that end its lists.
type Line = (bool, Vec<i64>);

pub fn read_steps(
    dialect: Dialect,
    mut proof: impl BufRead,
    mut take: impl FnMut(Step) -> Result<()>,
) -> Result<()> {
    let format = if dialect.has_hints { "LRAT" } else { "DRAT" };
    for number in 1u64.. {
        let damaged = || {
            Error::Rejected(format!("step {number} of the solver's proof is cut short, or is no {format}"))
        };
        if proof.fill_buf().map_err(|_| damaged())?.is_empty() {
            break;
        }
        let line = if dialect.is_binary { binary_line(&mut proof, dialect) } else { text_line(&mut proof) };
        match line.ok_or_else(damaged)? {
            (false, numbers) if numbers.is_empty() => {}
            line => take(step(line, dialect).ok_or_else(damaged)?)?,
        }
    }
    Ok(())
}

fn text_line(proof: &mut impl BufRead) -> Option<Line> {
    let mut line = String::new();
    proof.read_line(&mut line).ok()?;
    let code = if line.starts_with('c') { "" } else { &line };
    // LRAT has a number before its `d`, which means nothing.
    let (deletes, numbers) = code.split_once('d').map_or((false, code), |(_, numbers)| (true, numbers));
    Some((deletes, numbers.split_ascii_whitespace().map(str::parse).try_collect().ok()?))
}

fn binary_line(proof: &mut impl BufRead, dialect: Dialect) -> Option<Line> {
    let mut bytes = Vec::new();
    proof.read_until(0, &mut bytes).ok()?;
    let deletes = [b'a', b'd'].iter().position(|mark| bytes.first() == Some(mark))? == 1;
    if dialect.has_hints && !deletes {
        proof.read_until(0, &mut bytes).ok()?;
    }
    // Seven bits to a byte, the lowest first, and the lowest of all is the sign.
    let number = |bytes: &[u8]| {
        let bits = bytes.iter().rfold(0u64, |bits, byte| bits << 7 | u64::from(byte & 127));
        (bytes.len() <= 9).then_some(if bits & 1 == 0 { (bits >> 1) as i64 } else { -((bits >> 1) as i64) })
    };
    Some((deletes, bytes[1..].split_inclusive(|&byte| byte < 128).map(number).collect::<Option<_>>()?))
}

fn step((deletes, numbers): Line, dialect: Dialect) -> Option<Step> {
    let literal = |&number: &i64| {
        (1..1 << 30)
            .contains(&number.unsigned_abs())
            .then(|| Variable::new(number.unsigned_abs() as usize - 1).is(number > 0))
    };
    let clause = |numbers: &[i64]| numbers.iter().map(literal).collect::<Option<Vec<_>>>();
    let name = |clause: &[Literal]| Name::Literals(clause.iter().copied().sorted().dedup().collect());
    let lists = numbers.strip_suffix(&[0])?.split(|&number| number == 0).collect_vec();
    Some(match (dialect.has_hints, deletes, &lists[..]) {
        (false, false, [literals]) => {
            let clause = clause(literals)?;
            Step::Add { name: name(&clause), clause, hints: Vec::new() }
        }
        (false, true, [literals]) => Step::Delete(vec![name(&clause(literals)?)]),
        (true, false, [[number, literals @ ..], hints]) => {
            Step::Add { name: Name::Number(*number), clause: clause(literals)?, hints: hints.to_vec() }
        }
        (true, true, [numbers]) => Step::Delete(numbers.iter().copied().map(Name::Number).collect()),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(has_hints: bool, is_binary: bool, proof: &[u8]) -> Option<Vec<Step>> {
        let mut steps = Vec::new();
        let take = |step| {
            steps.push(step);
            Ok(())
        };
        read_steps(Dialect { has_hints, is_binary }, proof, take).ok().map(|()| steps)
    }

    #[test]
    fn text_and_binary_say_the_same() {
        let drat = read(false, false, b"c a comment\n-63 129 0\n\nd 129 -63 0\r\n0\n").unwrap();
        assert_eq!(drat.len(), 3);
        assert_eq!(read(false, true, b"a\x7f\x82\x02\0d\x82\x02\x7f\0a\0"), Some(drat));
        let lrat = read(true, false, b"5 -1 0 1 2 0\n5 d 1 2 0\n").unwrap();
        assert_eq!(lrat[1], Step::Delete(vec![Name::Number(1), Name::Number(2)]));
        assert_eq!(read(true, true, b"a\x0a\x03\0\x02\x04\0d\x02\x04\0"), Some(lrat));
    }

    #[test]
    fn a_proof_that_is_cut_short_is_refused() {
        for (has_hints, is_binary, proof) in [
            (false, false, &b"1 2"[..]),
            (false, false, b"5 1 0 2 0\n"),
            (false, false, b"UNSAT\n"),
            (true, false, b"5 1 0\n"),
            (false, true, b"a\x02"),
            (true, true, b"a\x0a\x02\0"),
        ] {
            assert_eq!(read(has_hints, is_binary, proof), None, "{proof:?}");
        }
    }
}
