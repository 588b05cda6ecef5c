//! Literals, sums and gates over 0-1 variables: the words that every later stage speaks.

mod circuit;
mod linear;
mod literal;

pub use circuit::{Assignment, Circuit, Gate};
pub use linear::{Inequality, Sum, Term};
pub use literal::{Literal, Variable};
