//! Counts varisat's conflicts, which it tells only through its proof.

use std::io::{self, Write};

use varisat_internal_proof::ProofStep;
use varisat_internal_proof::binary_format::Parser;

use crate::runtime::Context;

/// Reading a batch ends in an error at the step that is cut short, which is costly if backtraces are on.
const BATCH: usize = 1 << 16;

/// Takes a proof in varisat's own format, in pieces that may end anywhere.
pub struct ConflictCounter<'a> {
    context: Context<'a>,
    parser: Parser,
    unread: Vec<u8>,
    /// How much was left unread last time. Waiting for twice as much keeps the time linear when a step is long.
    left_over: usize,
}

impl<'a> ConflictCounter<'a> {
    pub fn new(context: Context<'a>) -> ConflictCounter<'a> {
        ConflictCounter { context, parser: Parser::default(), unread: Vec::new(), left_over: 0 }
    }
}

impl Write for ConflictCounter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unread.extend(bytes);
        if self.unread.len() >= BATCH.max(2 * self.left_over) {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let (mut rest, mut conflicts) = (&self.unread[..], 0);
        self.left_over = rest.len();
        while !rest.is_empty()
            && let Ok(step) = self.parser.parse_step(&mut rest)
        {
            // A clause that follows from only one other was strengthened by units, not learnt.
            conflicts +=
                u64::from(matches!(step, ProofStep::AtClause { propagation_hashes: [_, _, ..], .. }));
            self.left_over = rest.len();
        }
        self.unread.drain(..self.unread.len() - self.left_over);
        self.context.count("conflicts", conflicts);
        Ok(())
    }
}

/// A solver that is stopped does not flush its proof.
impl Drop for ConflictCounter<'_> {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

#[cfg(test)]
mod tests {
    use varisat::{ExtendFormula, Lit, ProofFormat};

    use super::*;
    use crate::runtime::{Control, Meter};

    fn proof_of(clauses: &[Vec<isize>]) -> Vec<u8> {
        let mut proof = Vec::new();
        let mut solver = varisat::Solver::new();
        solver.write_proof(&mut proof, ProofFormat::Varisat);
        for clause in clauses {
            solver.add_clause(&clause.iter().map(|&number| Lit::from_dimacs(number)).collect::<Vec<_>>());
        }
        solver.solve().unwrap();
        drop(solver);
        proof
    }

    fn conflicts(proof: &[u8], piece: usize) -> u64 {
        let (control, meter) = (Control::default(), Meter::default());
        let context = Context::alone(&control, &meter);
        let mut counter = ConflictCounter::new(context);
        proof
            .chunks(piece)
            .for_each(|piece| counter.write_all(piece).and_then(|()| counter.flush()).unwrap());
        control.stats().get(context.stage, "conflicts")
    }

    #[test]
    fn conflicts_are_counted_however_the_proof_is_cut() {
        // All 64 clauses on 6 variables. Their search tree has 32 leaves, each a conflict.
        let clause = |signs: isize| (1..=6).map(|n| if signs >> (n - 1) & 1 == 1 { n } else { -n }).collect();
        let proof = proof_of(&(0..64).map(clause).collect::<Vec<_>>());
        let whole = conflicts(&proof, proof.len());
        assert!((16..=32).contains(&whole), "{whole}");
        assert_eq!([1, 7].map(|piece| conflicts(&proof, piece)), [whole; 2]);
    }

    #[test]
    fn strengthening_is_no_conflict() {
        assert_eq!(conflicts(&proof_of(&[vec![1, 2, 3, 4], vec![-1]]), 5), 0);
    }
}
