//! Finds the symmetries that keep a [`Problem`](crate::compile::Problem), and works with their orbits.

mod detect;
mod group;
mod lattice;
mod permutation;
#[cfg(test)]
mod tests;

pub use detect::{can_shift, detect, extend};
pub use group::Group;
pub use lattice::{Lattice, Subgroup};
pub use permutation::{Permutation, carry};
