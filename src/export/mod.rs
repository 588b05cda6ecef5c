//! Files for other solvers, and their answers read back.

mod legend;
mod listing;
pub mod opb;
