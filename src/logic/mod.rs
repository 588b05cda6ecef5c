//! Literals, sums and gates over 0-1 variables: the words that every later stage speaks.

pub mod bits;
mod circuit;
mod elimination;
mod graph;
mod linear;
mod literal;

pub use circuit::{Assignment, Circuit, Gate};
pub use elimination::{Elimination, Links, elimination_order};
pub use graph::{Graph, Quota, UnionFind};
pub use linear::{Inequality, Sum, Term};
pub use literal::{Literal, Variable};
