//! What follows from a problem's constraints. No deduction adds or removes a placement. A [`Subproblem`] may: it
//! restricts or relaxes a problem on purpose.
//!
//! [`presolve`] propagates and counts, and [`Components`] separates, before any engine starts. [`eliminate`] argues by
//! parity, once a problem has turned out hard. [`Numbers`], other views and bicliques are for clause learning.
//! [`Conflicts`] is the graph of
//! literals that exclude each other. [`classify`] sorts constraints by kind for the search, on bit sets.
//!
//! [`Blocks`] come with the reasons that a proof needs. They give lower bounds on sums that must stay small. On 8 x 8,
//! "at least 14 bishops" is "at most 50 empty squares". A diagonal holds at most one bishop, so it is a block: all
//! its squares but one are empty. Disjoint blocks add up to a lower bound on the sum, and only the excess over that
//! bound is left to count.

mod bicliques;
pub mod classify;
mod cliques;
mod colours;
mod components;
mod conflicts;
mod counting;
mod equations;
mod ladder;
mod locality;
mod matching;
pub mod modular;
mod numbers;
mod partition;
mod propagate;
mod simplify;
mod subproblem;
#[cfg(test)]
mod tests;
mod views;

pub use bicliques::{Bicliques, bicliques};
pub use cliques::grow_clique;
pub use colours::Coloured;
pub use components::{Components, component_of, route_scopes};
pub use conflicts::Conflicts;
pub use counting::{Comparison, comparisons, tight_limits};
pub use equations::implied_equations;
pub use locality::Locality;
pub use modular::{Residues, Subspace, eliminate};
pub use numbers::{Addend, IntegerRow, Number, Numbers, may_have_numbers};
pub use partition::{Blocks, Partition};
pub use propagate::{Mark, Propagator};
pub use simplify::{presolve, reduce, simplify};
pub use subproblem::Subproblem;
pub use views::{Channel, channel, converses, may_have_views};

use crate::logic::Literal;

/// Literals of which at least `least` hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Sorted.
    pub literals: Vec<Literal>,
    pub least: usize,
    pub reason: Reason,
}

/// Why a block's literals hold as often as it says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The cardinality constraint with this index says so, even if all its other literals hold.
    Constraint(usize),
    /// All but one hold, because unit propagation refutes any two of them failing together.
    Pairs,
}
