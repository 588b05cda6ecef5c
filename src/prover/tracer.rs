//! Writes what the clause-learning core derives as the steps of a proof.

use std::io::{self, Write};
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::cdcl::{ClauseId, Tracer};
use crate::encode::proof::{ConstraintId, Proof};
use crate::encode::write_clause;
use crate::logic::Literal;

/// A step with more hints than this is left for the checker to propagate, which keeps the file small.
const MOST_HINTS: usize = 1000;

/// Each clause is a `rup` step, with the constraints that it was learnt from as hints.
pub struct VeriPb<'a> {
    proof: Proof<'a>,
    /// The derived clauses that have not been deleted. A given clause never is: others may share its constraint.
    live: FxHashSet<ClauseId>,
}

impl<'a> VeriPb<'a> {
    pub fn new(proof: Proof<'a>) -> VeriPb<'a> {
        VeriPb { proof, live: FxHashSet::default() }
    }

    /// Deletes the derived clauses that are left.
    pub fn finish(self) {
        let live = self.live.into_iter().sorted_by_key(|id| id.0);
        self.proof.delete_all(&live.map(ConstraintId::from).collect_vec());
    }
}

impl Tracer for VeriPb<'_> {
    fn derive(&mut self, clause: &[Literal], hints: &[ClauseId]) -> ClauseId {
        let hints = if hints.len() <= MOST_HINTS { hints } else { &[] };
        let hints = hints.iter().dedup().map(|&hint| ConstraintId::from(hint)).collect_vec();
        let id = self.proof.rup(clause, &hints).into();
        self.live.insert(id);
        id
    }

    fn delete(&mut self, _: &[Literal], id: ClauseId) {
        if self.live.remove(&id) {
            self.proof.delete(id.into());
        }
    }
}

/// The DRAT format, as text.
pub struct Drat<'a, W> {
    pub out: W,
    /// Takes the first failure to write.
    pub failure: &'a OnceLock<io::Error>,
}

impl<W: Write> Drat<'_, W> {
    fn write(&mut self, prefix: &[u8], clause: &[Literal]) {
        if let Err(failure) = self.out.write_all(prefix).and_then(|()| write_clause(&mut self.out, clause)) {
            self.failure.get_or_init(|| failure);
        }
    }
}

impl<W: Write + Send> Tracer for Drat<'_, W> {
    fn derive(&mut self, clause: &[Literal], _: &[ClauseId]) -> ClauseId {
        self.write(b"", clause);
        ClauseId::default()
    }

    fn delete(&mut self, clause: &[Literal], _: ClauseId) {
        self.write(b"d ", clause);
    }
}
