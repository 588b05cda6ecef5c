//! Finds the symmetries that keep a [`Problem`](crate::compile::Problem), and works with their orbits.

mod detect;
mod group;
mod permutation;

pub use detect::{detect, extend};
pub use group::Group;
pub use permutation::Permutation;
