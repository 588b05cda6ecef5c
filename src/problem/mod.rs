//! The [`Problem`]: inequalities over a circuit, which every engine, export and proof reads.

mod constraints;
mod rows;

pub use constraints::{Constraint, Problem, Source};
pub use rows::Signed;
