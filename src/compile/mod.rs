//! The plain translation of a puzzle into a problem, and of connectivity into constraints. Stored data depends on both.

mod connect;
mod eliminate;
mod translate;

pub use translate::{normalise, translate, translate_watching};
