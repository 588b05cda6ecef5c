//! Cubes that cover every assignment, and the proof that they do.

use itertools::Itertools;

use crate::encode::proof::Proof;
use crate::logic::Literal;

/// A tree of decisions, with each node given by the path to it.
#[derive(Default)]
pub struct Cubes {
    /// The nodes that were split, parents first. A node's children are `l1`, `not l1 and l2`, and so on, and
    /// last the one in which all those literals fail.
    pub inner: Vec<Vec<Literal>>,
    pub leaves: Vec<Vec<Literal>>,
}

impl Cubes {
    /// Given a lemma against each leaf, refutes each inner node and so the root. Under a node's decisions, its
    /// children's lemmas make `l1`, `l2`, ... fail one after another, and the last child's is in conflict.
    pub fn prove_cover(&self, proof: Proof) {
        for path in self.inner.iter().skip(1).rev() {
            proof.rup(&path.iter().map(|&literal| !literal).collect_vec(), &[]);
        }
        proof.rup(&[], &[]);
    }
}
