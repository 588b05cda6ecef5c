//! From a [`Puzzle`](crate::model::Puzzle) to a [`Problem`], and what follows from its constraints.

mod problem;
mod translate;

pub use problem::{Constraint, Problem, Source};
pub use translate::{translate, translate_watching};
