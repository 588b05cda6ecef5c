//! From a [`Puzzle`](crate::model::Puzzle) to a [`Problem`], and what follows from its constraints.

mod colours;
mod connect;
mod eliminate;
mod problem;
mod propagate;
mod rows;
mod subproblem;
mod translate;

pub use colours::Coloured;
pub use problem::{Constraint, Problem, Source};
pub use propagate::{Mark, Propagator};
pub use rows::Signed;
pub use subproblem::Subproblem;
pub use translate::{translate, translate_watching};
