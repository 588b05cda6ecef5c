//! A refutation by tree search: lemmas, symmetry at the root, and then a nogood for each dead end.
//!
//! It suits what a bit-set search suits: few pieces, and rules that reach across the board. Its size can be
//! estimated beforehand, and its cubes share nothing, so it splits into parts at no loss.

mod coverage;
mod dfs;
pub mod dolls;
mod flatten;
mod lemmas;
mod propagator;
mod symmetry;
mod tree;

#[cfg(test)]
pub use tree::Branching;
pub use {
    propagator::{Database, Propagator},
    symmetry::{MOST_LEADERS, Symmetries},
    tree::Strategy,
};

use dfs::{Dfs, Leaves};
use lemmas::Lemmas;
use tree::{HOPELESS, ProofTree};

use super::cubes::Cubes;
use super::goal::{Goal, has_solution};
use super::row::Row;
use super::split::Head;
use crate::encode::order::order;
use crate::encode::proof::{ConstraintId, Proof, ProofLog};
use crate::error::Result;
use crate::logic::{Inequality, Literal, Variable};
use crate::runtime::Control;

/// The lemmas, which every strategy shares.
pub struct Prepared<'a> {
    goal: Goal<'a>,
    lemmas: Lemmas,
    symmetries: Symmetries,
    log: ProofLog,
    /// The bound on the cost.
    pub cheaper: ConstraintId,
}

pub struct Search<'a> {
    tree: ProofTree<'a>,
    leaves: Leaves<'a>,
    ordered: Vec<Variable>,
}

impl<'a> Prepared<'a> {
    pub fn new(goal: Goal<'a>, control: &Control) -> Result<Prepared<'a>> {
        let log = ProofLog::in_memory(goal.numbering.rows());
        let proof = Proof(Some(&log));
        let cheaper = goal.suppose_cheaper(proof);
        let lemmas = Lemmas::derive(goal, proof, cheaper, control)?;
        Ok(Prepared { goal, symmetries: Symmetries::new(goal, &lemmas.bounds), lemmas, log, cheaper })
    }

    /// The strategy with the least estimate, and that estimate, in ticks. Each is sampled for about `budget`.
    pub fn best_strategy(&self, budget: u64, control: &Control) -> Result<(Strategy, f64)> {
        let has_counts = self.lemmas.demands.iter().filter(|row| !row.inequality.is_clause()).count() > 1;
        let mut best = (Strategy { branching: tree::Branching::Narrowest, all_gates: true }, HOPELESS);
        for all_gates in [false, true].into_iter().filter(|all| !all || !self.lemmas.rest.is_empty()) {
            for branching in [tree::Branching::Narrowest, tree::Branching::Nearest]
                .into_iter()
                .take(1 + usize::from(has_counts))
            {
                let strategy = Strategy { branching, all_gates };
                let ticks = self.tree(strategy, Proof(None)).0.estimate(budget, control)?;
                if ticks < best.1 {
                    best = (strategy, ticks);
                }
            }
        }
        Ok(best)
    }

    /// The search, the log of the steps that it builds on, and the rows among those that break symmetry.
    pub fn finish(self, strategy: Strategy) -> (Search<'a>, ProofLog, Vec<Row>) {
        let (tree, rows) = self.tree(strategy, Proof(Some(&self.log)));
        let ordered = self.symmetries.ordered(&tree.leaders);
        (Search { tree, leaves: Leaves::new(self.goal), ordered }, self.log, rows)
    }

    /// Cubes that cover every placement, for a prover that breaks symmetry in another way.
    pub fn plain_cubes(&self, strategy: Strategy, wanted: usize, control: &Control) -> Result<Cubes> {
        ProofTree::new(self.goal, &self.lemmas, strategy, Vec::new(), &[]).split(wanted, control)
    }

    fn tree(&self, strategy: Strategy, proof: Proof) -> (ProofTree<'a>, Vec<Row>) {
        let plain = ProofTree::new(self.goal, &self.lemmas, strategy, Vec::new(), &[]);
        if self.symmetries.is_empty() {
            return (plain, Vec::new());
        }
        let leaders = plain.leaders(&self.symmetries);
        let rows = self.symmetries.prove(proof, &leaders);
        (ProofTree::new(self.goal, &self.lemmas, strategy, leaders, &rows), rows)
    }
}

impl Search<'_> {
    /// The steps that load the symmetries' order. They go before all others: the checker would require every symmetry
    /// to keep whatever has been derived by then.
    pub fn order(&self) -> String {
        if self.ordered.is_empty() { String::new() } else { order(&self.ordered) + "\n" }
    }

    pub fn split(&self, wanted: usize, control: &Control) -> Result<Cubes> {
        self.tree.split(wanted, control)
    }

    /// Logs a lemma against each cube.
    pub fn refute(&self, cubes: &[&[Literal]], proof: Proof, control: &Control) -> Result<()> {
        let mut dfs = Dfs::new(&self.tree, Some(&self.leaves), proof);
        for cube in cubes.iter().take_while(|_| !proof.has_failed()) {
            if !dfs.refute(cube, &|_| control.check())? {
                return Err(has_solution());
            }
        }
        Ok(())
    }
}

/// Logs a lemma against each cube, after a head that another search wrote. The search's own lemmas are implications,
/// so a part may derive them.
pub fn refute_alone(
    goal: Goal,
    strategy: Strategy,
    head: &Head,
    cubes: &[&[Literal]],
    log: &ProofLog,
    control: &Control,
) -> Result<()> {
    let proof = Proof(Some(log));
    let cheaper = head.bound_id.map_or(ConstraintId::UNSTATED, ConstraintId::Number);
    let lemmas = Lemmas::derive(goal, proof, cheaper, control)?;
    let derived: Vec<_> = (head.last_id + 1..=log.last_id()).map(ConstraintId::Number).collect();
    let row = |(id, inequality): &(usize, Inequality)| Row {
        inequality: inequality.clone(),
        id: ConstraintId::Number(*id),
    };
    let facts: Vec<Row> = head.facts.iter().map(row).collect();
    let tree = ProofTree::new(goal, &lemmas, strategy, Vec::new(), &facts);
    Search { tree, leaves: Leaves::new(goal), ordered: Vec::new() }.refute(cubes, proof, control)?;
    proof.delete_all(&derived);
    Ok(())
}
